"""Scores for pairs of listings: barcodes decide first, then the user's labels, then the model."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit, logit

from shelftag.matching.comparison import Comparison
from shelftag.matching.context import Context, title_keys
from shelftag.matching.differences import RULED_OUT
from shelftag.matching.evidence import Evidence
from shelftag.matching.listings import Listings
from shelftag.matching.model import Model, give_rarity, rarities

BY_MODEL, BY_BARCODE, BY_LABEL, BY_BLANK = range(4)
CERTAIN = 30.0
"""The logit of a pair that needs no model."""
_BATCH = 2048
SURELY_NOT = 2.0
"""A pair this far below the cut keeps two groups apart, however well their other members match."""
_MOST_AGAINST_RULE = 10.0


class Verdicts(NamedTuple):
    evidence: Evidence
    logits: NDArray[np.float64]
    decided: NDArray[np.uint8]


class Scorer:
    def __init__(self, model: Model, listings: Listings, *, variants_match: bool, as_corpus: bool) -> None:
        """If `variants_match`, two barcodes may be one product.

        `as_corpus`, words that are common here count less, and a title may have any number of matches.
        """
        self._has_context = not as_corpus
        self.model, self.listings, self.variants_match = model, listings, variants_match
        self.cut = float(logit(model.threshold))
        give_rarity(listings, np.minimum(model.rarity, rarities(listings)) if as_corpus else model.rarity)
        self._keys = title_keys(listings) if len(model.labels) else None
        self._context = Context(model.labelled, model.labels, model.label_logits)

    def judge(self, pairs: NDArray, *, hasty: bool = False) -> Iterator[Verdicts]:
        """In batches, which keep memory flat and the arrays in cache.

        If `hasty`, a pair that is ruled out gets the rules' logit alone.
        """
        for start in range(0, len(pairs), _BATCH):
            yield self._judge(Comparison(self.listings, pairs[start : start + _BATCH]), hasty)

    def score(
        self, pairs: NDArray, advance: Callable[[int], object] = lambda count: None, *, hasty: bool = False
    ) -> tuple[NDArray[np.float64], NDArray[np.bool_]]:
        """Each pair's logit, and whether it is surely another product."""
        logits = [np.zeros(0)]
        for verdicts in self.judge(pairs, hasty=hasty):
            advance(0)
            logits.append(verdicts.logits)
        found = np.concatenate(logits)
        return found, found < self.cut - SURELY_NOT

    def _judge(self, pairs: Comparison, hasty: bool) -> Verdicts:
        evidence = Evidence.of(pairs)
        logits, decided = evidence.certain @ self.model.rulings, np.zeros(len(pairs), np.uint8)
        is_open = logits > RULED_OUT
        if hasty:
            logits[is_open] += self.model.logits(evidence.only(is_open))
        else:
            # Words' weights add up without limit, and must not outvote a rule.
            logits += np.minimum(self.model.logits(evidence), np.where(is_open, np.inf, _MOST_AGAINST_RULE))

        def decide(rows: NDArray, same: NDArray | bool, by: int) -> None:
            logits[rows], decided[rows] = np.where(same, CERTAIN, -CERTAIN * np.ones(len(pairs)))[rows], by

        if self._keys is not None:
            features, is_known, labels = self._context.describe(self._keys[pairs.pairs], logits)
            is_known &= self._has_context
            logits[is_known] = np.einsum("pf,f->p", features[is_known], self.model.context_weights)
            if self._context.is_consistent:
                decide((labels == 0) | (labels == 1), labels == 1, BY_LABEL)
        decide((pairs["words"] == 0).any(1), False, BY_BLANK)
        ours, theirs = self.listings.barcodes[pairs.pairs].T
        is_same = ours == theirs
        decide((ours > 0) & (theirs > 0) & (is_same | (not self.variants_match)), is_same, BY_BARCODE)
        return Verdicts(evidence, logits, decided)


def as_scores(logits: NDArray) -> list[float]:
    return expit(logits).round(4).tolist()
