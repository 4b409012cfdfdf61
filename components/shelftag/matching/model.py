"""A matching model: the sum of boosted trees, word networks and weights. Stored as plain arrays."""

import zipfile
import zlib
from collections.abc import Callable
from dataclasses import dataclass, field, fields
from functools import cache, partial
from pathlib import Path
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from shelftag.errors import ShelftagError, check_format
from shelftag.matching.comparison import BUCKETS
from shelftag.matching.differences import RULES
from shelftag.matching.evidence import WIDTH, Evidence
from shelftag.matching.listings import Listings
from shelftag.matching.network import Network
from shelftag.matching.tallies import TALLY, TALLY_WIDTH, Tallied
from shelftag.matching.trees import TREE, sum_trees
from shelftag.tables.whole import whole_file

FORMAT = 3
SHIPPED = Path(__file__).with_name("shipped") / "model.npz"
RULINGS = np.array(list(RULES.values()))


def rarities(listings: Listings) -> NDArray[np.float32]:
    """1 for a word that hardly any title has, and near 0 for one that most have."""
    titles = max(len(listings), 1000)
    counts = np.bincount(listings.words["key"] % BUCKETS, minlength=BUCKETS)
    return np.clip(np.log(titles / (counts + 1)) / np.log(titles / 3), 0.05, 1).astype(np.float32)


def give_rarity(listings: Listings, rarity: NDArray) -> None:
    listings.words["rarity"] = rarity[listings.words["key"] % BUCKETS]


def _zeros(shape: Any, dtype: Any = float) -> Callable[[], NDArray]:
    return partial(np.zeros, shape, dtype)


@dataclass
class Model:
    rarity: NDArray
    trees: NDArray = field(default_factory=_zeros(0, TREE))
    networks: tuple[Network, ...] = ()
    weights: NDArray = field(default_factory=_zeros(WIDTH))
    word_weights: NDArray = field(default_factory=_zeros(2 * BUCKETS, np.float32))
    bias: float = 0
    rulings: NDArray = field(default_factory=_zeros(len(RULES)))
    """What each rule adds to a logit where it is certain."""
    threshold: float = 0.5
    labelled: NDArray = field(default_factory=_zeros((0, 2), np.int64))
    """The training pairs, as keys of their titles. The shipped model has none."""
    labels: NDArray = field(default_factory=_zeros(0, bool))
    label_logits: NDArray = field(default_factory=_zeros(0))
    """Of each training pair, from a model that hadn't seen its product."""
    context_weights: NDArray = field(default_factory=_zeros(0))
    tallies: NDArray = field(default_factory=_zeros(0, TALLY))
    """What the labels say of single words, for the trees. The shipped model has none."""
    seen: NDArray = field(default_factory=_zeros(0, np.int64))
    """Only for the shipped model: the `sampled_keys` of the titles that it was fitted to."""

    def logits(self, evidence: Evidence) -> NDArray[np.float64]:
        """Without the rulings."""
        pairs, features = evidence.pairs, evidence.features
        logits = sum(
            (network.logits(pairs, features) for network in self.networks),
            np.full(len(pairs), self.bias, float),
        )
        if self.weights.any():
            # einsum adds in one order, so a pair scores the same alone as among others.
            logits += np.einsum("pf,f->p", features, self.weights.astype(np.float32))
            logits += pairs.word_counts @ self.word_weights
        if len(self.tallies):
            features = np.hstack([features, Tallied(pairs).features(self.tallies)])
        return logits + sum_trees(self.trees, features)

    def save(self, path: str | Path) -> None:
        arrays = {part.name: getattr(self, part.name) for part in fields(self)}
        networks = arrays.pop("networks")
        for name, kind in zip(Network._fields, (np.float16, np.float32, np.float32), strict=True):
            arrays[name] = np.array([getattr(network, name) for network in networks], kind)
        with whole_file(path) as stream:
            np.savez_compressed(stream, format=FORMAT, **arrays)

    @classmethod
    def load(cls, path: str | Path) -> Self:
        if not Path(path).is_file():
            raise ShelftagError(f"There is no model {path}. Give a file that `shelftag match --save` wrote.")
        try:
            with np.load(path, allow_pickle=False) as stored:
                check_format(str(path), version := int(stored["format"]), FORMAT)
                arrays: dict[str, Any] = {name: stored[name][()] for name in stored if name != "format"}
            if version < FORMAT:
                model = cls(**_widened(arrays))
            else:
                parts = (arrays.pop(name).astype(np.float32, "C") for name in Network._fields)
                model = cls(networks=tuple(map(Network, *parts)), **arrays)
            if model._is_sound():
                return model
        except ShelftagError:
            raise
        except (ValueError, KeyError, TypeError, EOFError, AttributeError, zipfile.BadZipFile, zlib.error):
            pass
        raise ShelftagError(
            f"{path} is no matching model, or is damaged. Save one with `shelftag match --save`."
        )

    def _is_sound(self) -> bool:
        """The kernels check no index."""
        shapes = [part.shape for part in (self.weights, self.word_weights, self.rulings, self.rarity)]
        return (
            shapes == [(WIDTH,), (2 * BUCKETS,), RULINGS.shape, (BUCKETS,)]
            and all(network.is_sound(WIDTH) for network in self.networks)
            and self.trees.dtype == TREE
            and self.tallies.dtype == TALLY
            and bool(self.trees["feature"].max(initial=0) < WIDTH + TALLY_WIDTH * bool(len(self.tallies)))
        )


def _widened(arrays: dict[str, Any]) -> dict[str, Any]:
    """From format 1 or 2, which had only the first features, a quarter of the buckets, and no network."""
    weights, rules, features = arrays["weights"], arrays.pop("rule_weights"), arrays["trees"]["feature"]
    features[features >= len(weights)] += WIDTH - len(weights)
    return arrays | {
        "weights": np.concatenate([weights, np.zeros(WIDTH - len(weights) - len(rules)), rules]),
        "word_weights": np.tile(arrays["word_weights"].reshape(2, -1), 4).ravel(),
        "rarity": np.tile(arrays["rarity"], 4),
    }


@cache
def shipped_model() -> Model:
    return Model.load(SHIPPED)
