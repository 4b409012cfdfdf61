"""The parts of a model, each fitted to some of the labelled pairs, and their blend."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize
from scipy.sparse import hstack
from scipy.special import expit
from sklearn.ensemble import HistGradientBoostingClassifier

from shelftag.matching.comparison import BUCKETS
from shelftag.matching.differences import RULES
from shelftag.matching.evidence import WIDTH, Evidence
from shelftag.matching.model import Model
from shelftag.matching.network_fitting import fit_network
from shelftag.matching.tallies import Tallied
from shelftag.matching.trees import DEPTH, flatten

Part = Callable[[NDArray], Model]
"""Fits a model to the pairs at these places."""
Folds = list[tuple[NDArray, NDArray]]


@dataclass
class Learner:
    evidence: Evidence
    labels: NDArray
    weights: NDArray
    rarity: NDArray

    def held_out(self, parts: Sequence[Part], folds: Folds) -> NDArray:
        """Each pair's logit by each part, fitted without its fold."""
        found = np.zeros((len(self.labels), len(parts)))
        for seen, unseen in folds:
            found[unseen] = np.column_stack([part(seen).logits(self.evidence)[unseen] for part in parts])
        return found

    def trees(self, rows: NDArray, *, count: int, rate: float, products: NDArray | None = None) -> Model:
        """With each pair's `products`, they also read the tallies of words."""
        booster = HistGradientBoostingClassifier(
            max_iter=count,
            learning_rate=rate,
            max_depth=DEPTH,
            max_features=0.1,
            min_samples_leaf=5,
            l2_regularization=1,
            max_bins=32,
            early_stopping=False,
            random_state=0,
        )
        model, features = Model(self.rarity), self.evidence.features
        if products is not None:
            model.tallies, tallied = Tallied(self.evidence.pairs).learn(rows, self.labels, products)
            features = np.hstack([features, tallied])
        model.trees, model.bias = flatten(booster.fit(features[rows], self.labels[rows], self.weights[rows]))
        return model

    def network(self, rows: NDArray) -> Model:
        return Model(self.rarity, networks=(fit_network(self.evidence, rows, self.labels, self.weights),))

    def adjusted(self, rows: NDArray, base: Model) -> Model:
        """`base` with weights added, most freely for words and rules."""
        freedom = np.where(np.arange(WIDTH) < WIDTH - len(RULES), 0.05 * self._scale, 3)
        logits = base.logits(self.evidence)[rows]
        return blend([base, self.linear(rows, freedom, logits)], np.ones(2), 0)

    def linear(self, rows: NDArray, freedom: NDArray | None = None, offsets: NDArray | float = 0) -> Model:
        features, counts = self.evidence.features[rows], self.evidence.pairs.word_counts[rows]
        scale, mean = 0.4 * self._scale if freedom is None else freedom, features.mean(0)
        words = np.unique(counts.indices)
        inputs = hstack([(features - mean) * scale, counts[:, words]], "csr")
        found, bias = regress(inputs, self.labels[rows], 0.7, offsets)
        weights, word_weights = found[:WIDTH] * scale, np.zeros(2 * BUCKETS, np.float32)
        word_weights[words] = found[WIDTH:]
        return Model(self.rarity, weights=weights, word_weights=word_weights, bias=bias - weights @ mean)

    @cached_property
    def _scale(self) -> NDArray:
        return 1 / (self.evidence.features.std(0) + 0.1)


def regress(
    inputs: Any, labels: NDArray, freedom: float, offsets: NDArray | float = 0
) -> tuple[NDArray, float]:
    """Logistic regression on top of given logits, which scikit-learn's can't take."""

    def loss(weights: NDArray) -> tuple[float, NDArray]:
        logits = inputs @ weights[:-1] + weights[-1] + offsets
        errors = expit(logits) - labels
        total = np.logaddexp(0, logits).sum() - logits @ labels + weights @ weights / (2 * freedom)
        return total, np.append(inputs.T @ errors, errors.sum()) + weights / freedom

    start = np.zeros(inputs.shape[1] + 1)
    weights = minimize(loss, start, jac=True, method="L-BFGS-B", options={"maxiter": 200, "ftol": 1e-6}).x
    return weights[:-1], float(weights[-1])


def blend(models: Sequence[Model], mix: NDArray, bias: float) -> Model:
    """Their weighted sum. Only the first may have tallies."""
    shares = list(zip(models, mix.tolist(), strict=True))
    trees = np.concatenate([model.trees for model in models])
    trees["value"] *= np.repeat(mix, [len(model.trees) for model in models])[:, None]
    networks = tuple(
        net._replace(output=net.output * share) for model, share in shares for net in model.networks
    )
    sums: dict[str, Any] = {
        name: sum(getattr(model, name) * share for model, share in shares)
        for name in ("weights", "word_weights", "bias")
    }
    sums["bias"] += bias
    return Model(models[0].rarity, trees, networks, tallies=models[0].tallies, **sums)
