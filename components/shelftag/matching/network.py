"""A small network that reads a pair word by word: its place, role and meaning, and whether it was found."""

from typing import NamedTuple

import numpy as np
from numba import njit
from numpy.typing import NDArray

from shelftag.layers.kernels.cpu.matmul import affine
from shelftag.layers.kernels.cpu.simd import LANES, load, maximum, splat, store
from shelftag.matching.comparison import Comparison
from shelftag.matching.words import COLOR_WORD, NUMBER, ROLES

VIEWS = 10
"""A word's vector is the sum of this many rows. The last two know the word itself, and row 0 is zeros."""
_VIEW_ROWS = 3 * 64
SHAPE_ROWS = 1 + (VIEWS - 2) * _VIEW_ROWS
ROWS = 1 << 15
POOLED = 4 * LANES
SUM_SCALE = 0.25
_NO_WORD, _EDGE = len(ROLES), 3


class Network(NamedTuple):
    word_table: NDArray[np.float32]
    hidden: NDArray[np.float32]
    """From the pair's features and pooled words. The last row is the bias."""
    output: NDArray[np.float32]

    def logits(self, pairs: Comparison, features: NDArray) -> NDArray[np.float32]:
        inputs = np.hstack([features, pool(self.word_table, word_rows(pairs), pairs.word_sizes)])
        return np.einsum("ph,h->p", affine(inputs, self.hidden[:-1], self.hidden[-1], True), self.output)

    def is_sound(self, width: int) -> bool:
        shapes = (ROWS, LANES), (width + POOLED + 1, len(self.output))
        return (self.word_table.shape, self.hidden.shape) == shapes


def word_rows(pairs: Comparison) -> NDArray[np.int32]:
    """(words, VIEWS), for the words as in `found`."""
    return _word_rows(pairs.listings.words, pairs.listings.bounds, pairs.pairs.ravel(), pairs.found)


@njit(cache=True, inline="always")
def _level(found: float) -> int:
    return int(found > 0) + int(found == 1)


@njit(cache=True)
def _word_rows(words: NDArray, bounds: NDArray, titles: NDArray, found: NDArray) -> NDArray[np.int32]:
    rows, at = np.zeros((len(found), VIEWS), np.int32), 0
    for side, title in enumerate(titles):
        first, end, in_code = bounds[title], bounds[title + 1], 0
        for i in range(first, end):
            word, level, is_last = words[i], _level(found[at]), i + 1 == end
            before = _level(found[at - 1]) if i > first else _EDGE
            after = _EDGE if is_last else _level(found[at + 1])
            in_code = word.code if word.code else max(in_code - 1, 0)
            joints = int(word.glued) + 2 * int(word.after_plus) + 4 * (not is_last and words[i + 1].glued)
            shapes = (
                4 * int(word.role) + before,
                4 * int(word.sort) + after,
                2 * int(word.kind) + (word.family > 0) + 12 * ((in_code > 0) + (word.code > 0)),
                min(i - first, 12) + 13 * (side % 2),
                int(6 * word.rarity) + 7 * min(int(word.length), 6),
                4 * (int(words[i - 1].role) if i > first else _NO_WORD) + before,
                4 * (_NO_WORD if is_last else int(words[i + 1].role)) + after,
                joints + 8 * before + 32 * (word.sort == NUMBER),
            )
            for view, shape in enumerate(shapes):
                rows[at, view] = 1 + view * _VIEW_ROWS + 3 * shape + level
            # Else a title with no size would fit "256 GB" better than "128 GB", by chance.
            name = 0 if word.sort in (NUMBER, COLOR_WORD) else np.int64(word.meaning or word.key)
            for view, key in ((-2, name), (-1, np.int64(word.family))):
                if key:
                    rows[at, view] = SHAPE_ROWS + (2 * key + (level > 0)) % (ROWS - SHAPE_ROWS)
            at += 1
    return rows


@njit(cache=True)
def pool(table: NDArray, rows: NDArray, sizes: NDArray) -> NDArray[np.float32]:
    """For each side of each pair, the sum and the maximum of its words' rectified vectors."""
    pooled, start = np.empty((sizes.size, 2 * LANES), np.float32), 0
    for side, size in enumerate(sizes.ravel()):
        total = peak = splat(0)
        for word in range(start, start + size):
            vector = splat(0)
            for view in range(VIEWS):
                vector = vector + load(table, rows[word, view], 0)
            total, peak = total + maximum(vector, 0), maximum(peak, vector)
        store(pooled, side, 0, total * SUM_SCALE)
        store(pooled, side, LANES, peak)
        start += size
    return pooled.reshape(len(sizes), POOLED)


@njit(cache=True)
def backprop_pool(
    table: NDArray, rows: NDArray, sizes: NDArray, pooled: NDArray, d_pooled: NDArray, d_table: NDArray
) -> None:
    peaks, d_sides = pooled.reshape(sizes.size, 2, LANES)[:, 1], d_pooled.reshape(sizes.size, 2, LANES)
    start, vector = 0, np.empty((1, LANES), np.float32)
    for side, size in enumerate(sizes.ravel()):
        for word in range(start, start + size):
            store(vector, 0, 0, 0)
            for row in rows[word]:
                store(vector, 0, 0, load(vector, 0, 0) + load(table, row, 0))
            for u, value in enumerate(vector[0]):
                to_peak = d_sides[side, 1, u] * (value == peaks[side, u])
                vector[0, u] = (d_sides[side, 0, u] * SUM_SCALE + to_peak) * (value > 0)
            for row in rows[word]:
                store(d_table, row, 0, load(d_table, row, 0) + load(vector, 0, 0))
        start += size
