"""Boosted trees as one flat array, which is stored and run without scikit-learn."""

from typing import Any

import numpy as np
from numba import njit
from numpy.typing import NDArray

DEPTH = 5
_LEAVES = 1 << DEPTH
_TOGETHER = 16
TREE = np.dtype([("feature", "<u2", _LEAVES), ("cut", "<f4", _LEAVES), ("value", "<f4", _LEAVES)])
"""A full tree: node 1 is the root, and node n has the children 2n and 2n + 1."""


def flatten(booster: Any) -> tuple[NDArray, float]:
    """The trees of a fitted HistGradientBoostingClassifier, and the logit that they add to."""
    trees = np.zeros(len(booster._predictors), TREE)
    for tree, (predictor,) in zip(trees, booster._predictors, strict=True):
        level = predictor.nodes[:1]
        for depth in range(DEPTH):
            places = slice(1 << depth, 2 << depth)
            tree["feature"][places], tree["cut"][places] = level["feature_idx"], level["num_threshold"]
            # An early leaf is both of its own children.
            children = predictor.nodes[np.column_stack([level["left"], level["right"]]).ravel()]
            level = np.where(level["is_leaf"].repeat(2), level.repeat(2), children)
        tree["value"] = level["value"]
    return trees, float(booster._baseline_prediction.item())


@njit(cache=True)
def sum_trees(trees: NDArray, features: NDArray) -> NDArray[np.float64]:
    """A few rows go down a tree together, so that none waits for its own last step."""
    sums, nodes = np.zeros(len(features)), np.empty(_TOGETHER, np.uint64)
    for first in range(0, len(features), _TOGETHER):
        rows, own = features[first : first + _TOGETHER], sums[first : first + _TOGETHER]
        for tree in trees:
            nodes[:] = 1
            for _ in range(DEPTH):
                for row in range(len(rows)):
                    node = nodes[row]
                    nodes[row] = node + node + np.uint64(rows[row, tree.feature[node]] > tree.cut[node])
            for row in range(len(rows)):
                own[row] += tree.value[nodes[row] - np.uint64(_LEAVES)]
    return sums
