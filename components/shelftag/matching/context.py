"""What the labelled pairs say about a new pair's titles: one that has its match seldom has a second."""

import hashlib

import numpy as np
from numpy.typing import NDArray

from shelftag.layers.kernels import ranges
from shelftag.matching.listings import Listings

_FAR = 4


def title_key(text: str) -> bytes:
    return hashlib.blake2b(text.encode(errors="replace"), digest_size=8).digest()


def title_keys(listings: Listings) -> NDArray[np.int64]:
    return np.frombuffer(b"".join(title_key(item.text) for item in listings.items), "<i8")


def sampled_keys(listings: Listings) -> NDArray[np.int64]:
    """Those of a sixteenth of the titles, and of the same titles in any file."""
    keys = title_keys(listings)
    return keys[keys % 16 == 0]


def _is_consistent(labelled: NDArray, labels: NDArray) -> bool:
    """Not if a repeated pair often has both labels: the labeller then saw more than the titles."""
    pairs = np.unique(np.sort(labelled, 1), axis=0, return_inverse=True)[1].ravel()
    counts, matches = np.bincount(pairs), np.bincount(pairs, labels)
    is_torn = (matches < counts)[(counts > 1) & (matches > 0)]
    return bool(is_torn.sum() <= max(3, len(is_torn) / 4))


class Context:
    def __init__(self, labelled: NDArray, labels: NDArray, logits: NDArray) -> None:
        order = np.argsort(labelled.ravel(), kind="stable")
        self._titles, self._others = labelled.ravel()[order], labelled[:, ::-1].ravel()[order]
        self._labels, self._logits = labels[order // 2], logits[order // 2]
        self.is_consistent = _is_consistent(labelled, labels)

    def describe(self, keys: NDArray, logits: NDArray) -> tuple[NDArray, NDArray, NDArray]:
        """Features from the other pairs of each title, whether there are any, and the pair's own label.

        That label is NaN where the pair has none, and a half where it has both.
        """
        starts, ends = (np.searchsorted(self._titles, keys.ravel(), side) for side in ("left", "right"))  # type: ignore[call-overload]
        known, sides = ranges(starts, ends - starts), np.repeat(np.arange(keys.size), ends - starts)
        is_own, labels = self._others[known] == keys[:, ::-1].ravel()[sides], self._labels[known]
        votes = [np.bincount(sides[is_own & chosen] // 2, minlength=len(keys)) for chosen in (labels, True)]
        own = np.divide(votes[0], votes[1], out=np.full(len(keys), np.nan), where=votes[1] > 0)
        counts, leads = [], []
        for chosen in (labels & ~is_own, ~labels & ~is_own):
            best = np.full(keys.size, -np.inf)
            np.maximum.at(best, sides[chosen], self._logits[known[chosen]])
            counts.append(np.bincount(sides[chosen], minlength=keys.size).reshape(-1, 2))
            leads.append(np.clip(best.reshape(-1, 2) - logits[:, None], -_FAR, _FAR) * (counts[-1] > 0))
        matched = counts[0] > 0
        by_side = [matched, leads[0], np.log1p(counts[1]) * ~matched, leads[1], counts[1] > 0]
        features = [logits, *(part.sum(1) for part in by_side), matched.all(1), np.ones(len(keys))]
        return np.column_stack(features), (counts[0] + counts[1]).sum(1) > 0, own
