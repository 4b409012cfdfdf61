"""What a model weighs: a comparison, the rules that it meets, and both as a row of numbers a pair."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import NDArray

from shelftag.matching import facts
from shelftag.matching.comparison import Comparison
from shelftag.matching.differences import RULES, Flags, apply_rules, certain
from shelftag.matching.leftovers import LEFTOVER_FEATURES, describe_leftovers
from shelftag.matching.overlap import FEATURES
from shelftag.matching.senses import SENSE_FEATURES
from shelftag.matching.variants import VARIANT_FEATURES

WIDTH = 3 * (len(FEATURES) + len(LEFTOVER_FEATURES) + len(facts.ATTRIBUTES)) + 1 + len(RULES)
"""How many features a pair has. The rules are the last."""
_VARIANTS, _SENSES = FEATURES.index(VARIANT_FEATURES[0]), FEATURES.index(SENSE_FEATURES[0])


@dataclass
class Evidence:
    pairs: Comparison
    rules: Flags
    certain: Flags

    @classmethod
    def of(cls, pairs: Comparison) -> Self:
        rules = apply_rules(pairs)
        return cls(pairs, rules, certain(pairs, rules))

    def only(self, chosen: Flags) -> Self:
        return type(self)(self.pairs.only(chosen), self.rules[chosen], self.certain[chosen])

    @cached_property
    def features(self) -> NDArray[np.float32]:
        """A stored model knows these by their places."""
        pairs = self.pairs
        sides = np.log1p(pairs.sides)
        leftovers = np.log1p(describe_leftovers(pairs.listings, pairs.pairs, pairs.found))
        columns = [
            *_by_side(sides[:, :, :_VARIANTS]),
            *_by_state(pairs.states[:, : facts.GENDER]),
            pairs.gaps[:, :1],
            *_by_side(np.dstack([sides[:, :, _VARIANTS:_SENSES], leftovers])),
            *_by_state(pairs.states[:, facts.GENDER :]),
            *_by_side(sides[:, :, _SENSES:]),
            self.rules,
        ]
        return np.hstack(columns, dtype=np.float32)


def _by_side(sides: NDArray) -> list[NDArray]:
    return [sides[:, 0], sides[:, 1], np.minimum(sides[:, 0], sides[:, 1])]


def _by_state(states: NDArray) -> list[NDArray]:
    return [states == state for state in (facts.ONE_SIDED, facts.AGREES, facts.DIFFERS)]
