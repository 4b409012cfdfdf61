"""Fitting a model to labelled pairs. Calibration and the threshold come from products held out in turn."""

import logging
import warnings
from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components
from scipy.special import expit
from threadpoolctl import threadpool_limits

from shelftag.errors import ShelftagError
from shelftag.matching.comparison import Comparison
from shelftag.matching.context import Context, sampled_keys, title_keys
from shelftag.matching.differences import RULES
from shelftag.matching.evidence import Evidence
from shelftag.matching.learner import Folds, Learner, Part, blend, regress
from shelftag.matching.listings import Listings
from shelftag.matching.model import RULINGS, Model, give_rarity, rarities, shipped_model

FOLDS = 4
ENOUGH = 100
"""With fewer pairs of either label, the shipped model is only adjusted."""
_STRAY = 0.2


def fit(listings: Listings, pairs: NDArray, labels: NDArray[np.bool_]) -> Model:
    fewest = min(labels.sum(), (~labels).sum())
    if fewest < 2:
        raise ShelftagError(
            f"{labels.sum()} labelled pairs match and {(~labels).sum()} don't. Label at least 2 of each."
        )
    # Small sets gain nothing from threads, which crawl on a busy machine.
    with warnings.catch_warnings(action="ignore"), threadpool_limits(1):
        model = _fit(listings, pairs, labels, bool(fewest >= ENOUGH))
    _report(expit(model.label_logits) >= model.threshold, labels)
    return model


def _is_new(listings: Listings) -> bool:
    """On titles that it was fitted to, the shipped model seems better than it is, and outweighs the rest."""
    is_seen = np.isin(sampled_keys(listings), shipped_model().seen)
    return bool(5 * is_seen.sum() <= len(is_seen))


def _fit(listings: Listings, pairs: NDArray, labels: NDArray[np.bool_], is_ample: bool) -> Model:
    base, is_new = shipped_model(), _is_new(listings)
    rarity = rarities(listings) if is_ample else base.rarity
    give_rarity(listings, rarity := np.minimum(rarity, base.rarity) if is_new else rarity)
    evidence, products = Evidence.of(Comparison(listings, pairs)), products_of(pairs, labels, len(listings))
    learner = Learner(evidence, labels, np.ones(len(labels)), rarity)
    parts: list[Part] = [partial(learner.adjusted, base=base)]
    if is_ample:
        trees = partial(learner.trees, count=300, rate=0.04, products=products[pairs])
        parts = [trees, learner.linear, learner.network, *[lambda rows: base] * is_new]
    rulings = _rulings(evidence, labels, is_ample)
    ruled = evidence.certain @ rulings
    held_out = learner.held_out(parts, _folds(pairs, labels, len(listings)))
    is_free = ruled == 0 if len(set(labels[ruled == 0])) == 2 else np.ones(len(labels), bool)
    mix, bias = regress(held_out[is_free], labels[is_free], 1) if is_ample else (np.ones(1), 0.0)
    logits = held_out @ mix + bias + ruled
    model = replace(
        blend([part(np.arange(len(labels))) for part in parts], mix, bias),
        rulings=rulings,
        threshold=best_threshold(expit(logits[is_free]), labels[is_free]) if is_ample else base.threshold,
        labelled=title_keys(listings)[pairs],
        labels=labels,
        label_logits=logits,
    )
    # A model is harsher on a title that it knows from other pairs, so here only pairs are held out.
    model.context_weights = _context_weights(
        model, is_ample, lambda: learner.held_out(parts, _split(_in_turn(labels))) @ mix + bias + ruled
    )
    return model


def _rulings(evidence: Evidence, labels: NDArray[np.bool_], is_ample: bool) -> NDArray:
    """A rule stands until the labels go against it. Few labels can't replace it, so a stray one doesn't."""
    against = evidence.certain & (labels[:, None] == (RULINGS < 0))
    if is_ample:
        return RULINGS * ~against.any(0)
    is_lifted = against.sum(0) > _STRAY * evidence.certain.sum(0)
    for rule in np.flatnonzero(is_lifted):
        first = evidence.pairs.pairs[against[:, rule].argmax()]
        left, right = (evidence.pairs.listings.items[place].title for place in first)
        logging.getLogger(__name__).warning(
            f"The rule on {list(RULES)[rule]} is lifted, since {against[:, rule].sum()} of your labels "
            f"went against it, as for {left!r:.80} and {right!r:.80}."
        )
    return RULINGS * ~is_lifted


def products_of(pairs: NDArray, labels: NDArray, titles: int) -> NDArray:
    """Each title's product: matching pairs join them."""
    graph = coo_array((np.ones(labels.sum()), tuple(pairs[labels].T)), (titles, titles))
    return connected_components(graph, directed=False)[1]


def _folds(pairs: NDArray, labels: NDArray, titles: int) -> Folds:
    """The pairs to learn from and those to score. The first have no title of the products held out."""
    folds = np.unique(products_of(pairs, labels, titles), return_inverse=True)[1][pairs] % FOLDS
    if any(len(set(labels[(folds != fold).all(1)])) < 2 for fold in range(FOLDS)):
        folds = _in_turn(labels)
    return _split(folds)


def _in_turn(labels: NDArray) -> NDArray:
    """A fold for each pair, so that all have their share of either label."""
    return np.argsort(np.argsort(labels, kind="stable"))[:, None] % FOLDS


def _split(folds: NDArray) -> Folds:
    return [
        (np.flatnonzero((folds != fold).all(1)), np.flatnonzero(folds[:, 0] == fold)) for fold in range(FOLDS)
    ]


def best_threshold(scores: NDArray, labels: NDArray) -> float:
    """For calibrated scores, the cut with the best F1 is half that F1. This is steadier than a search."""
    order = np.argsort(-scores)
    best = (2 * labels[order].cumsum() / (np.arange(1, len(labels) + 1) + labels.sum())).max()
    return round(float(best) / 2, 3)


def _report(same: NDArray, labels: NDArray) -> None:
    f1 = 200 * (same & labels).sum() / (same.sum() + labels.sum())
    logging.getLogger(__name__).info(f"Trained on {len(labels):,} pairs. F1 on held-out products: {f1:.1f}.")


def _context_weights(model: Model, is_ample: bool, new_pair_logits: Callable[[], NDArray]) -> NDArray:
    """These leave a logit as it is, unless many labelled pairs share a title with another."""
    context, labels = Context(model.labelled, model.labels, model.label_logits), model.labels
    features, is_known, _ = context.describe(model.labelled, model.label_logits)
    weights = np.eye(features.shape[1])[0]
    if is_ample and min(labels[is_known].sum(), (~labels[is_known]).sum()) >= ENOUGH // 2:
        features = context.describe(model.labelled, new_pair_logits())[0][is_known]
        change, bias = regress(features, labels[is_known], 1, features[:, 0])
        weights += change
        weights[-1] += bias
    return weights
