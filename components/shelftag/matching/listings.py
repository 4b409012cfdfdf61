"""Distinct listings, each read once into the flat arrays that comparing them needs."""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from functools import partial
from itertools import chain, repeat
from operator import itemgetter
from typing import Any, NamedTuple, Self

import numpy as np
import orjson
from numpy.typing import ArrayLike, NDArray

from shelftag.errors import ShelftagError
from shelftag.extraction.files import LoadedExtractor
from shelftag.extraction.workers import map_in_order
from shelftag.matching.codes import find_codes
from shelftag.matching.facts import ATTRIBUTES, FACT, Fact, facts_of
from shelftag.matching.words import BRAND, FITS, MODEL, PRODUCT, PROMO, SIZE, read_words, roles_of
from shelftag.pipes.docs import Result
from shelftag.pipes.result_pipe import collection_paused
from shelftag.tables.cells import as_json
from shelftag.taggers.spans import SpanTable
from shelftag.text.folding import plain
from shelftag.values.memo import Memo
from shelftag.values.reading import Reading
from shelftag.values.title_records import TitleRecords

READ_CHARACTERS = 1000
"""The rest of a longer title is not compared, since the cost is the square of the length."""
PLACEHOLDERS = frozenset({"", "n/a", "#n/a", "na", "nan", "null", "none", "unknown", "untitled", "tbd"})
"""What exports write for a missing title or brand."""
_CHUNK = 4096
_AT_ONCE = 512
"""The results of this many titles stay in the processor's cache while they are read."""


class Listing(NamedTuple):
    title: str
    brand: str = ""
    barcode: int = 0
    """A valid one, or 0."""

    @property
    def text(self) -> str:
        """What is compared: the title, with any brand at its start."""
        if len(self.title) < 10 and self.title.lower() in PLACEHOLDERS:
            return ""
        if not self.brand:
            return self.title[:READ_CHARACTERS]
        start, after = self.title[: len(self.brand)], self.title[len(self.brand) : len(self.brand) + 1]
        is_named = plain(start) == plain(self.brand) and not after.isalpha()
        return (self.title if is_named else f"{self.brand} {self.title}")[:READ_CHARACTERS]


@dataclass
class Listings:
    """`bounds` are as in `Tokens`."""

    items: list[Listing]
    barcodes: NDArray[np.int64]
    words: NDArray
    bounds: NDArray[np.int64]
    letters: NDArray[np.uint16]
    letter_bounds: NDArray[np.int64]
    facts: NDArray
    fact_bounds: NDArray[np.int64]
    shown: list[str]
    """Each fact in words."""
    records: list[bytes]
    """If they were asked for. As JSON, which takes a quarter of the memory."""
    readings: Mapping[str, Memo[Reading]] = field(default_factory=dict)
    """What spells a span's text as records do, for each label."""

    @classmethod
    def joined(cls, parts: Sequence[Self]) -> Self:
        def join(name: str) -> Any:
            columns = [getattr(part, name) for part in parts]
            if name.endswith("bounds"):
                return _bounds(*map(np.diff, columns))
            if isinstance(columns[0], list):
                return list(chain(*columns))
            # As plain bytes: NumPy would copy records one field at a time.
            return np.concatenate([column.view(np.uint8) for column in columns]).view(columns[0].dtype)

        return cls(*(join(column.name) for column in fields(cls)[:-1]))

    def __len__(self) -> int:
        return len(self.items)

    @property
    def owners(self) -> NDArray[np.int32]:
        """Each word's listing."""
        return np.repeat(np.arange(len(self), dtype=np.int32), np.diff(self.bounds))

    @property
    def spelling(self) -> tuple[NDArray, NDArray, NDArray, NDArray]:
        """What the kernels take."""
        return self.words, self.bounds, self.letters, self.letter_bounds

    def record(self, index: int) -> dict[str, Any]:
        return orjson.loads(self.records[index])


def builder_of(loaded: LoadedExtractor) -> TitleRecords:
    if (builder := loaded.extractor.title_records) is None:
        raise ShelftagError(
            "Matching needs a pipeline that makes records of product titles, such as titles-en."
        )
    return builder


def read_listings(
    rows: Sequence[Listing],
    loaded: LoadedExtractor,
    ignore: Collection[str] = (),
    *,
    sort: bool = True,
    with_records: bool = False,
    workers: int = 1,
    advance: Callable[[int], object] = lambda count: None,
) -> tuple[Listings, NDArray[np.int64]]:
    """The distinct listings, and each row's place among them.

    Once they are sorted, nothing depends on the rows' order. Lone pairs don't need that.
    """
    items, places = _distinct(rows, sort)
    chunks = (items[start : start + _CHUNK] for start in range(0, len(items) or 1, _CHUNK))
    parts = []
    read = partial(_read, loaded, ignore, with_records)
    for part in map_in_order(read, chunks, workers if len(items) > _CHUNK else 1):
        parts.append(part)
        advance(len(part))
    return replace(Listings.joined(parts), items=items, readings=builder_of(loaded).readings), places


def _distinct(rows: Sequence[Listing], sort: bool) -> tuple[list[Listing], NDArray[np.int64]]:
    place_of: dict[Listing, int] = {}
    places = np.array([place_of.setdefault(row, len(place_of)) for row in rows], np.int64)
    items = list(place_of)
    if not sort:
        return items, places
    order = sorted(range(len(items)), key=items.__getitem__)
    return list(map(items.__getitem__, order)), np.argsort(order)[places]


def _bounds(*counts: ArrayLike) -> NDArray[np.int64]:
    return np.concatenate([[0], *counts]).cumsum()


@collection_paused()
def _read(
    loaded: LoadedExtractor, ignore: Collection[str], with_records: bool, items: list[Listing]
) -> Listings:
    builder, texts = builder_of(loaded), [item.text for item in items]
    spans = _with_brands(loaded.extractor.span_table(texts), items)
    own_keys = list(builder.own_keys.values())
    stated: list[list[Fact]] = []
    records: list[bytes] = []
    for results in _results(spans if with_records else _stating(spans), texts):
        builder.fill(results)
        stated += map(facts_of, results, repeat(own_keys))
        records += map(_packed, results, items[len(records) : len(stated)]) if with_records else ()
    if ignore:
        stated = [[fact for fact in facts if ATTRIBUTES[fact.attribute] not in ignore] for facts in stated]
    flat = list(chain.from_iterable(stated))
    words, counts, letters, sizes = read_words(texts, spans, loaded.extractor.lang, ignore)
    words["code"] = find_codes(words, bounds := _bounds(counts))
    return Listings(
        items,
        np.array([item.barcode for item in items], np.int64),
        words,
        bounds,
        letters,
        _bounds(sizes),
        np.frombuffer(b"".join([fact.packed for fact in flat]), FACT),
        _bounds(np.fromiter(map(len, stated), np.int64, len(stated))),
        [fact.shown for fact in flat],
        records,
    )


def _with_brands(spans: SpanTable, items: list[Listing]) -> SpanTable:
    """A given brand opens its listing's text, and is its only one."""
    lengths = np.fromiter(map(len, map(itemgetter(1), items)), np.int32, len(items))
    owners = np.flatnonzero(lengths)
    if not len(owners):
        return spans
    given = SpanTable(
        owners, 0 * owners, lengths[owners], np.full(len(owners), "BRAND", object), np.ones(len(owners))
    )
    ends = lengths[spans.owners]
    spans = SpanTable.joined(
        [given, spans.only((ends == 0) | ((spans.starts >= ends) & (spans.labels != "BRAND")))]
    )
    return spans.only(np.argsort(spans.owners, kind="stable"))


def _stating(spans: SpanTable) -> SpanTable:
    """Those that facts depend on. A product's name says only whether a weight is its own or its load."""
    roles = roles_of(spans)
    is_wanted = np.isin(roles, (BRAND, MODEL, FITS, PROMO), invert=True)
    return spans.only(is_wanted & ((roles != PRODUCT) | np.isin(spans.owners, spans.owners[roles == SIZE])))


def _results(spans: SpanTable, texts: list[str]) -> Iterator[list[Result]]:
    for start in range(0, len(texts), _AT_ONCE):
        part = spans.only((spans.owners >= start) & (spans.owners < start + _AT_ONCE))
        own = texts[start : start + _AT_ONCE]
        found = part._replace(owners=part.owners - start).by_text(own)
        yield [{"text": text, "spans": spans} for text, spans in zip(own, found, strict=True)]


def _packed(result: Result, item: Listing) -> bytes:
    if item.brand:
        result["record"]["brand"] = item.brand
    # orjson leaves a kilobyte of slack in each.
    return memoryview(as_json(result["record"])).tobytes()
