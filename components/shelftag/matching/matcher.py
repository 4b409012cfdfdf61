"""A pipeline, a model and the user's settings: what `match` and `group` both start from."""

import re
from collections.abc import Iterable, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from shelftag.errors import ShelftagError
from shelftag.extraction.bulk import Extractor, Pipeline
from shelftag.extraction.files import LoadedExtractor
from shelftag.extraction.loading import shipped_names
from shelftag.matching.barcodes import read_barcode
from shelftag.matching.facts import ATTRIBUTES
from shelftag.matching.listings import PLACEHOLDERS, Listing, Listings, builder_of, read_listings
from shelftag.matching.model import Model, shipped_model
from shelftag.matching.reasons import reasons
from shelftag.matching.scoring import Scorer, as_scores
from shelftag.pipes.result_pipe import collection_paused
from shelftag.tables.cells import Row, as_text
from shelftag.text.folding import plain

PAIR_COLUMNS = {"score": float, "same": bool, "reason": str}
IGNORABLE = ATTRIBUTES[:-1]
_SYNONYMS = {"colour": "color", "pack": "quantity", "count": "quantity", "quantities": "quantity"}
_NO_BRAND = PLACEHOLDERS | {"oem", "generic", "no brand", "unbranded", "-", "markasiz", "diger"}
_LABELS = dict.fromkeys(
    ("1", "1.0", "true", "yes", "y", "same", "match", "evet", "dogru", "co", "dung"), True
)
_LABELS |= dict.fromkeys(
    ("0", "0.0", "false", "no", "n", "different", "hayir", "yanlis", "khong", "sai"), False
)


def listing_of(title: object, brand: object = None, barcode: object = None) -> Listing:
    """From cells of any type."""
    name = "" if brand is None else " ".join(as_text(brand).split())
    name = "" if name and plain(name) in _NO_BRAND else name
    return Listing(as_text(title).strip(), name, 0 if barcode is None else read_barcode(barcode))


def read_label(cell: object, where: str) -> bool:
    label = _LABELS.get(plain(as_text(cell)).strip())
    if label is None:
        raise ShelftagError(
            f"{where}: {cell!r:.40} is no label. Give 1 for the same product, and 0 for another."
        )
    return label


def check_training(trains: bool, saves: bool, has_model: bool) -> None:
    if trains and has_model:
        raise ShelftagError("Give either labelled pairs to train on or a saved model, not both.")
    if saves and not trains:
        raise ShelftagError("There is no new model to save. Give labelled pairs to train on.")


def _ignored(names: str | Iterable[str]) -> frozenset[str]:
    found = set()
    for name in re.findall(r"[^\s,;]+", (names if isinstance(names, str) else ",".join(names)).lower()):
        attribute = _SYNONYMS.get(name) or _SYNONYMS.get(singular := name.removesuffix("s"), singular)
        if attribute not in IGNORABLE:
            raise ShelftagError(f"{name!r} can't be ignored. Give some of {', '.join(IGNORABLE)}.")
        found.add(attribute)
    return frozenset(found)


def _pipeline_for(lang: str | None) -> str:
    name = f"titles-{(lang or 'en').lower()}"
    if name not in shipped_names():
        raise ShelftagError(
            f"No pipeline for titles in {lang!r} is shipped. Give en, tr or vi, or a pipeline with -p."
        )
    return name


class Matcher:
    def __init__(
        self,
        pipeline: Pipeline | None = None,
        *,
        lang: str | None = None,
        locale: str | None = None,
        model: str | Path | None = None,
        ignore: str | Iterable[str] = (),
        workers: int = 1,
    ) -> None:
        self.ignore, self.locale, self.workers = _ignored(ignore), locale, workers
        self._model = None if model is None else Model.load(model)
        self.loaded = LoadedExtractor(partial(Extractor, pipeline or _pipeline_for(lang), locale=locale))
        self.lang = self.loaded.extractor.lang
        builder_of(self.loaded)

    @property
    def model(self) -> Model:
        return self._model or shipped_model()

    def read(self, rows: Sequence[Listing], **options: Any) -> tuple[Listings, NDArray[np.int64]]:
        """See `read_listings`."""
        return read_listings(rows, self.loaded, self.ignore, workers=self.workers, **options)

    def scorer(self, listings: Listings, *, as_corpus: bool = False) -> Scorer:
        return Scorer(self.model, listings, variants_match=bool(self.ignore), as_corpus=as_corpus)

    def train(self, examples: Sequence[tuple[Listing, Listing, bool]]) -> None:
        """Replaces the model with one fitted to these pairs."""
        from shelftag.matching.fitting import fit

        examples = sorted(examples)
        listings, places = self.read([side for example in examples for side in example[:2]])
        labels = np.array([example[2] for example in examples], bool)
        self._model = fit(listings, places.reshape(-1, 2), labels)

    @collection_paused()
    def match(self, pairs: Sequence[tuple[Listing, Listing]]) -> list[Row]:
        """PAIR_COLUMNS for each pair."""
        listings, places = self.read([side for pair in pairs for side in pair], sort=False)
        scorer = self.scorer(listings)
        return [
            {"score": score, "same": same, "reason": reason}
            for found in scorer.judge(places.reshape(-1, 2))
            for score, same, reason in zip(
                as_scores(found.logits),
                (found.logits >= scorer.cut).tolist(),
                reasons(found, scorer.cut),
                strict=True,
            )
        ]
