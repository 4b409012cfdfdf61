"""Everything that is known about some pairs of listings, for a model to score and a reason to quote."""

from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from shelftag.layers.kernels import ranges
from shelftag.matching import facts
from shelftag.matching.listings import Listings
from shelftag.matching.overlap import CLUES, FEATURES, compare_words

BUCKETS = 1 << 18
"""Words are hashed into this many, for their counts and their weights."""


class Comparison:
    """Side 0 is the shorter listing, so a pair compares alike either way round."""

    def __init__(self, listings: Listings, pairs: NDArray[np.integer]) -> None:
        sizes = listings.letter_bounds[pairs + 1] - listings.letter_bounds[pairs]
        self.swapped, ties = sizes[:, 0] > sizes[:, 1], np.flatnonzero(sizes[:, 0] == sizes[:, 1])
        self.swapped[ties] = [listings.items[a] > listings.items[b] for a, b in pairs[ties].tolist()]
        self.listings = listings
        self.pairs = np.where(self.swapped[:, None], pairs[:, ::-1], pairs).astype(np.int64, order="C")
        self.states, self.shown, self.gaps = facts.compare_facts(
            listings.facts, listings.fact_bounds, self.pairs
        )
        self.sides, self.clues, self.found = compare_words(listings, self.pairs, self.states)

    def __len__(self) -> int:
        return len(self.pairs)

    def __getitem__(self, feature: str) -> NDArray[np.float32]:
        """One of FEATURES, with a column a side."""
        # With each side's column in one piece, NumPy joins the two ten times as fast.
        return np.asfortranarray(self.sides[:, :, FEATURES.index(feature)])

    def only(self, chosen: NDArray[np.bool_]) -> "Comparison":
        part = object.__new__(Comparison)
        part.listings, part.found = self.listings, self.found[chosen.repeat(self.word_sizes.sum(1))]
        for name in ("swapped", "pairs", "states", "shown", "gaps", "sides", "clues"):
            setattr(part, name, getattr(self, name)[chosen])
        return part

    def clue(self, name: str) -> NDArray[np.int16]:
        """One of CLUES: a word's place in its title or -1, with a column a side."""
        return self.clues[:, :, CLUES.index(name)]

    @cached_property
    def word_sizes(self) -> NDArray[np.int64]:
        return self.listings.bounds[self.pairs + 1] - self.listings.bounds[self.pairs]

    @cached_property
    def word_keys(self) -> NDArray[np.uint32]:
        """The words of each pair's titles, end to end, as in `found`."""
        starts = self.listings.bounds[self.pairs]
        return self.listings.words["key"][ranges(starts.ravel(), self.word_sizes.ravel())]

    @cached_property
    def word_counts(self) -> csr_array:
        """A column for each word that both titles have, and another for each that only one has."""
        keys, is_own = self.word_keys % BUCKETS, self.found == 0
        values = np.where(is_own, np.float32(1), np.float32(0.35))
        bounds = np.concatenate([[0], self.word_sizes.sum(1).cumsum()])
        return csr_array((values, keys + BUCKETS * is_own, bounds), (len(self), 2 * BUCKETS))
