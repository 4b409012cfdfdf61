"""Training the word network, by Adam on only the rows that a batch uses."""

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit

from shelftag.layers.kernels import first_rows, ranges
from shelftag.layers.kernels.cpu.simd import LANES
from shelftag.matching.evidence import Evidence
from shelftag.matching.network import POOLED, ROWS, SHAPE_ROWS, Network, backprop_pool, pool, word_rows

_HIDDEN, _EPOCHS = 64, 4
_DROPOUT, _WORD_DROPOUT = 0.15, 0.3
_RATE, _TABLE_RATE = 0.002, 0.01


class _Adam:
    def __init__(self, values: NDArray, rate: float) -> None:
        self.values, self._rate = values.astype(np.float32), rate
        self._means, self._squares = np.zeros((2, *values.shape), np.float32)

    def step(self, gradient: NDArray, pace: float, rows: NDArray | slice = slice(None)) -> None:
        means = self._means[rows] = 0.9 * self._means[rows] + 0.1 * gradient
        squares = self._squares[rows] = 0.999 * self._squares[rows] + 0.001 * gradient * gradient
        self.values[rows] -= self._rate * pace * means / (np.sqrt(squares) + 1e-8)


def fit_network(evidence: Evidence, chosen: NDArray, labels: NDArray, weights: NDArray) -> Network:
    """To the `chosen` pairs."""
    pairs, features = evidence.pairs, evidence.features
    chance, mean = np.random.default_rng(0), features[chosen].mean(0)
    scale = 1 / (features[chosen].std(0) + np.float32(0.1))
    width, all_rows, sizes = len(mean) + POOLED + 1, word_rows(pairs), pairs.word_sizes
    firsts = first_rows(sizes.sum(1))
    table = _Adam(np.zeros((ROWS, LANES)), _TABLE_RATE)
    table.values[1:SHAPE_ROWS] = chance.normal(0, 0.15, (SHAPE_ROWS - 1, LANES))
    hidden = _Adam(chance.uniform(-1, 1, (width, _HIDDEN)) / width**0.5, _RATE)
    output = _Adam(chance.uniform(-1, 1, _HIDDEN) / _HIDDEN**0.5, _RATE)
    d_table = np.zeros_like(table.values)

    def kept(*shape: int) -> NDArray:
        return (chance.random(shape, np.float32) > _DROPOUT) * np.float32(1 / (1 - _DROPOUT))

    count = -(-len(chosen) // min(256, 32 + len(chosen) // 150))
    batches = [batch for _ in range(_EPOCHS) for batch in np.array_split(chance.permutation(chosen), count)]
    for step, batch in enumerate(batches, 1):
        rows = all_rows[ranges(firsts[batch], sizes[batch].sum(1))]
        # As most words of a new product are unknown.
        rows[chance.random(len(rows)) < _WORD_DROPOUT, -2:] = 0
        pooled, kept_inputs = pool(table.values, rows, sizes[batch]), kept(len(batch), width)
        ones = np.ones((len(batch), 1), np.float32)
        inputs = np.hstack([(features[batch] - mean) * scale, pooled, ones]) * kept_inputs
        sums = inputs @ hidden.values
        gates = (sums > 0) * kept(*sums.shape)
        errors = ((expit(sums * gates @ output.values) - labels[batch]) * weights[batch]).astype(np.float32)
        d_sums = np.outer(errors, output.values) * gates
        d_pooled = d_sums @ hidden.values[len(mean) : -1].T * kept_inputs[:, len(mean) : -1]
        backprop_pool(table.values, rows, sizes[batch], pooled, d_pooled, d_table)
        used = np.unique(rows[rows > 0])
        pace = (1 - step / len(batches)) * (1 - 0.999**step) ** 0.5 / (1 - 0.9**step)
        table.step(d_table[used], pace, used)
        hidden.step(inputs.T @ d_sums, pace)
        output.step(errors @ (sums * gates), pace)
        d_table[used] = 0
    hidden.values[: len(mean)] *= scale[:, None]
    hidden.values[-1] -= mean @ hidden.values[: len(mean)]
    # Halves are stored, so a saved model scores as this one does.
    return Network(table.values.astype(np.float16).astype(np.float32), hidden.values, output.values)
