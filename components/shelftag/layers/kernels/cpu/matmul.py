"""Matrix products in which a row's result has the same bits whatever rows stand beside it.

BLAS picks its kernel, and so its order of summing, by the shape of the batch. It also can't be called
cheaply on the few rows of one LSTM step.
"""

import numpy as np
from llvmlite import binding
from numba import njit
from numpy.typing import NDArray

from shelftag.layers.kernels.cpu.simd import LANES, aligned, fma, load, maximum, padded, store, zeros_for

_FEATURES = binding.get_host_cpu_features()
# As many rows of sums as fit the registers beside a row of weights. A third would spill with AVX2 or NEON.
TILE = 6 if _FEATURES.get("avx512f") else 2
HAS_FAST_INT16 = bool(_FEATURES.get("avx2"))
BLOCK = 24
"""Rows that share a pass over the weights: a multiple of TILE that stays in the first-level cache."""


def pack(W: NDArray) -> NDArray:
    """W's columns in strips of LANES, one strip below the other, so that the product reads them in order."""
    inputs, outputs = W.shape
    strips = aligned(padded(outputs) // LANES, inputs, LANES)
    strips[:] = widen(W).reshape(inputs, -1, LANES).transpose(1, 0, 2)
    return strips.reshape(-1, LANES)


def pack_rounded(W: NDArray, input_limit: float) -> tuple[NDArray, float]:
    """`pack` in int16s, two rows to an int32, and the factor by which they are scaled.

    It is the largest at which no sum overflows, for inputs up to `input_limit`. W's sides are whole vectors.
    """
    strips = aligned(W.size // (2 * LANES), 2 * LANES, dtype=np.int16)
    return strips.view(np.int32), _pack_rounded(W, 0.99 * 2**31 / input_limit - len(W), strips)


@njit(cache=True)
def _pack_rounded(W: NDArray, room: float, strips: NDArray) -> float:
    sums, peaks = np.zeros((2, W.shape[1]), np.float32)
    for row in range(len(W)):
        for u in range(W.shape[1]):
            sums[u] += abs(W[row, u])
            peaks[u] = max(peaks[u], abs(W[row, u]))
    factor = np.float32(min(32_000 / (peaks.max() + 1e-9), room / (sums.max() + 1e-9)))
    for place in range(len(strips)):
        strip, pair = divmod(place, len(W) // 2)
        even, odd, out = W[2 * pair, strip * LANES :], W[2 * pair + 1, strip * LANES :], strips[place]
        for lane in range(LANES):
            out[2 * lane], out[2 * lane + 1] = np.rint(even[lane] * factor), np.rint(odd[lane] * factor)
    return float(factor)


def widen(array: NDArray, fill: float = 0.0) -> NDArray:
    """With its last axis padded to whole vectors."""
    width = array.shape[-1]
    if width == padded(width):
        return np.ascontiguousarray(array)
    wide = np.full((*array.shape[:-1], padded(width)), fill, np.float32)
    wide[..., :width] = array
    return wide


def affine(X: NDArray, W: NDArray, b: NDArray, relu: bool = False) -> NDArray:
    Y = aligned(len(X), padded(len(b)))
    _affine(np.ascontiguousarray(X), pack(W), widen(b[None]), relu, Y, aligned(BLOCK, Y.shape[1]))
    return Y[:, : len(b)]


@njit(cache=True)
def _affine(X: NDArray, strips: NDArray, b: NDArray, relu: bool, Y: NDArray, block: NDArray) -> None:
    for first in range(0, len(X), BLOCK):
        count = min(BLOCK, len(X) - first)
        multiply(X[first : first + count], strips, block)
        for row in range(count):
            for column in range(0, Y.shape[1], LANES):
                sums = load(block, row, column) + load(b, 0, column)
                store(Y, first + row, column, maximum(0, sums) if relu else sums)


@njit(cache=True)
def multiply(X: NDArray, strips: NDArray, out: NDArray) -> None:
    """out[: len(X)] = X @ W. It also scribbles on the rows up to the next multiple of TILE."""
    inputs, last = X.shape[1], len(X) - 1
    for strip in range(out.shape[1] // LANES):
        for row in range(0, len(X), TILE):
            x0, x1, x2 = X[row], X[min(row + 1, last)], X[min(row + 2, last)]
            x3, x4, x5 = X[min(row + 3, last)], X[min(row + 4, last)], X[min(row + 5, last)]
            y0 = y1 = y2 = y3 = y4 = y5 = zeros_for(strips)
            for k in range(inputs):
                w = load(strips, strip * inputs + k, 0)
                y0, y1 = fma(x0[k], w, y0), fma(x1[k], w, y1)
                if TILE == 6:
                    y2, y3 = fma(x2[k], w, y2), fma(x3[k], w, y3)
                    y4, y5 = fma(x4[k], w, y4), fma(x5[k], w, y5)
            store(out, row, strip * LANES, y0)
            store(out, row + 1, strip * LANES, y1)
            if TILE == 6:
                store(out, row + 2, strip * LANES, y2)
                store(out, row + 3, strip * LANES, y3)
                store(out, row + 4, strip * LANES, y4)
                store(out, row + 5, strip * LANES, y5)
