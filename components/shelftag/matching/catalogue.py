"""Each crawled row's product in the user's own catalogue, or none."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from shelftag.matching.candidates import nearest
from shelftag.matching.clustering import are_tied
from shelftag.matching.listings import Listing, Listings
from shelftag.matching.matcher import Matcher
from shelftag.matching.reasons import reasons
from shelftag.matching.scoring import CERTAIN, SURELY_NOT, Scorer, as_scores
from shelftag.tables.cells import Row

_NEIGHBOURS, _LEAST_LIKENESS = 11, 0.3
_NOTHING = {"match": None, "match_title": None, "score": 0.0, "reason": "nothing like it in the catalogue"}
_NOTHING |= {"runner_up": None, "runner_up_score": None}


def catalogue_columns(id_kind: Any) -> dict[str, Any]:
    return dict(zip(_NOTHING, (id_kind, str, float, str, id_kind, float), strict=True))


def look_up(
    matcher: Matcher,
    rows: Sequence[Listing],
    catalogue: Sequence[Listing],
    ids: Sequence[Any],
    advance: Callable[[int], object] = lambda count: None,
) -> Iterator[Row]:
    """Without a match, `score` and `reason` are about the nearest product, which is the runner-up."""
    listings, places = matcher.read([*rows, *catalogue], advance=advance)
    scorer = matcher.scorer(listings, as_corpus=True)
    ids_of: dict[int, list[Any]] = defaultdict(list)
    for place, name in sorted(
        zip(places[len(rows) :].tolist(), ids, strict=True), key=lambda item: str(item[1])
    ):
        ids_of[place] += [] if name in ids_of[place][-1:] else [name]
    pairs = _candidates(listings, places[: len(rows)], places[len(rows) :])
    pairs, logits = _ranked(scorer, pairs)
    firsts = np.flatnonzero(np.diff(pairs[:, 0], prepend=-1))
    torn, scores = _torn(scorer, pairs, logits), as_scores(logits)
    said = (reason for verdicts in scorer.judge(pairs[firsts]) for reason in reasons(verdicts, scorer.cut))
    answers = {}
    for first, reason in zip(firsts.tolist(), said, strict=True):
        row, best = pairs[first].tolist()
        near = [at for at in (first, first + 1) if at < len(pairs) and pairs[at, 0] == row]
        ranked = [(name, scores[at]) for at in near for name in ids_of[pairs[at, 1]][:2]]
        answer = answers[row] = _NOTHING | {"score": scores[first], "reason": reason}
        if row in torn:
            answer["reason"] = f"fits two different products: {ranked[0][0]}, {ids_of[torn[row]][0]}"
        elif logits[first] >= scorer.cut:
            answer |= {"match": ranked.pop(0)[0], "match_title": listings.items[best].title}
        if ranked:
            answer["runner_up"], answer["runner_up_score"] = ranked[0]
    return (answers.get(place, _NOTHING).copy() for place in places[: len(rows)].tolist())


def _candidates(listings: Listings, rows: NDArray, catalogue: NDArray) -> NDArray[np.int64]:
    sought, offered = (np.bincount(places, minlength=len(listings)) > 0 for places in (rows, catalogue))
    barcodes = listings.barcodes.tolist()
    by_barcode = {barcodes[place]: place for place in np.flatnonzero(offered).tolist() if barcodes[place]}
    known = [
        (row, by_barcode[barcodes[row]])
        for row in np.flatnonzero(sought).tolist()
        if barcodes[row] in by_barcode
    ]
    known += [(row, row) for row in np.flatnonzero(sought & offered).tolist()]
    return np.unique(
        np.vstack([nearest(listings, sought, offered, _NEIGHBOURS), np.array(known, int).reshape(-1, 2)]),
        axis=0,
    )


def _ranked(scorer: Scorer, pairs: NDArray) -> tuple[NDArray, NDArray]:
    """Each row's candidates, the best first. Those that are surely other products rank by their words."""
    judged = [(found.logits, found.evidence.pairs["weight_found"].mean(1)) for found in scorer.judge(pairs)]
    logits, likeness = map(np.concatenate, zip(*judged, strict=True)) if judged else np.zeros((2, 0))
    is_possible = logits >= scorer.cut - SURELY_NOT
    merit = np.where(is_possible, logits, likeness - 2 * CERTAIN)
    order = np.lexsort((pairs[:, 1], pairs[:, 0] != pairs[:, 1], -merit, pairs[:, 0]))
    order = order[(is_possible | (likeness >= _LEAST_LIKENESS))[order]]
    return pairs[order], logits[order]


def _torn(scorer: Scorer, pairs: NDArray, logits: NDArray) -> dict[int, int]:
    """The rows that fit a second, different product about as well as their best, each with that product."""
    best = np.searchsorted(pairs[:, 0], pairs[:, 0])
    is_rival = (best != np.arange(len(pairs))) & (logits[best] >= scorer.cut)
    is_rival &= are_tied(logits, logits[best], scorer.cut)
    rivals = np.flatnonzero(is_rival)
    _, barred = scorer.score(np.column_stack([pairs[rivals, 1], pairs[best[rivals], 1]]))
    return dict(pairs[rivals[barred][::-1]].tolist())
