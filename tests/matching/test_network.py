import numpy as np
import pytest

from shelftag.layers.kernels.cpu.simd import LANES
from shelftag.matching.comparison import Comparison
from shelftag.matching.evidence import Evidence
from shelftag.matching.matcher import Matcher, listing_of
from shelftag.matching.network import SUM_SCALE, VIEWS, backprop_pool, pool
from shelftag.matching.network_fitting import fit_network

CHANCE = np.random.default_rng(0)
TABLE = CHANCE.normal(size=(40, LANES)).astype(np.float32)
SIZES = np.array([[2, 3], [0, 1]])
ROWS = CHANCE.integers(0, len(TABLE), (SIZES.sum(), VIEWS), np.int32)


def plain_pool(table):
    sides = np.split(table[ROWS].sum(1).clip(0), SIZES.cumsum()[:-1])
    return np.reshape([[SUM_SCALE * side.sum(0), side.max(0, initial=0)] for side in sides], (len(SIZES), -1))


def test_pooling_and_its_gradient_agree_with_plain_numpy():
    pooled = pool(TABLE, ROWS, SIZES)
    assert pooled == pytest.approx(plain_pool(TABLE), abs=1e-4)
    d_pooled, d_table = CHANCE.normal(size=pooled.shape).astype(np.float32), np.zeros_like(TABLE)
    backprop_pool(TABLE, ROWS, SIZES, pooled, d_pooled, d_table)
    step = 1e-6 * CHANCE.normal(size=TABLE.shape)
    change = (plain_pool(TABLE + step) - plain_pool(TABLE - step)) * d_pooled
    assert (d_table * step).sum() == pytest.approx(change.sum() / 2, rel=1e-3)


def test_the_network_learns_which_word_parts_two_products():
    titles = [f"Acme KT{n} Kettle{end}" for n in range(100, 600) for end in ("", " Zorp", "", " Blim")]
    listings, places = Matcher().read(list(map(listing_of, titles)))
    evidence, labels = Evidence.of(Comparison(listings, places.reshape(-1, 2))), np.arange(1000) % 2 == 1
    network = fit_network(evidence, np.arange(900), labels, np.ones(1000))
    assert ((network.logits(evidence.pairs, evidence.features) > 0) == labels)[900:].all()
