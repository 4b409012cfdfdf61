"""Listings to groups. Two groups join only if their members match on average, and none rules another out."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array
from scipy.special import expit

from shelftag.layers.kernels import ranges
from shelftag.matching.candidates import nearest
from shelftag.matching.listings import Listings
from shelftag.matching.scoring import Scorer

NEIGHBOURS = 7
"""Beside a listing itself. Few will do, since it also joins its neighbours' groups."""
SAME_SHOP = 3.0
"""What the logit of two groups loses if one shop has a listing in both."""
_TIE, _NEAR_MISS = 2.0, 0.7
_SPEAKERS = 12
_SLACK = 1.0


class Scores:
    """Scores each pair once."""

    def __init__(self, scorer: Scorer, advance: Callable[[int], object]) -> None:
        self.scorer, self._advance, self._size = scorer, advance, len(scorer.listings)
        self._keys = np.array([self._size**2])
        self._logits, self._barred = np.zeros(1, np.float32), np.zeros(1, bool)

    def of(self, pairs: NDArray) -> tuple[NDArray, NDArray]:
        keys, places = np.unique(_keys(pairs, self._size), return_inverse=True)
        at = np.searchsorted(self._keys, keys)
        is_new = self._keys[at] != keys
        logits, barred = self.scorer.score(_pairs(keys[is_new], self._size), self._advance, hasty=True)
        self._keys, self._logits, self._barred = (
            np.insert(old, at[is_new], new)
            for old, new in ((self._keys, keys[is_new]), (self._logits, logits), (self._barred, barred))
        )
        at = (at + is_new.cumsum() - is_new)[places]
        return self._logits[at], self._barred[at]

    def bar(self, pairs: NDArray) -> None:
        self._barred[np.searchsorted(self._keys, _keys(pairs, self._size))] = True


def _keys(pairs: NDArray, size: int) -> NDArray:
    return np.minimum(pairs[:, 0], pairs[:, 1]) * size + np.maximum(pairs[:, 0], pairs[:, 1])


def _pairs(keys: NDArray, size: int) -> NDArray:
    return np.column_stack(np.divmod(keys, size))


def _distinct(pairs: NDArray, size: int) -> NDArray:
    keys = np.sort(_keys(pairs[pairs[:, 0] != pairs[:, 1]], size))
    return _pairs(keys[np.diff(keys, prepend=-1) > 0], size)


def are_tied(logits: NDArray, best: NDArray, cut: float) -> NDArray[np.bool_]:
    """Whether each is about as good as the best match. Chance may put one of two alike just under the cut."""
    return logits > best - np.where(logits >= cut, _TIE, _NEAR_MISS)


def cluster(scores: Scores, shops: csr_array | None) -> tuple[NDArray, NDArray]:
    """Each listing's group, named by its first listing, and the sum of its scores in that group.

    `shops` has a row for each listing, and a column for each shop.
    """
    scorer, listings = scores.scorer, scores.scorer.listings
    size, everything = len(listings), np.ones(len(listings), bool)
    edges = _distinct(nearest(listings, everything, everything, NEIGHBOURS + 1), size)
    logits, _ = scores.of(edges)
    is_near = logits >= scorer.cut - _NEAR_MISS
    scores.bar(_vague(listings, edges[is_near], logits[is_near], scores))
    edges, logits = edges[logits >= scorer.cut], logits[logits >= scorer.cut]
    groups, speakers = _by_barcode(listings), _Speakers(listings)
    links = _distinct(groups[edges], size)
    while len(links):
        strengths = speakers.strengths(groups, links, scores)
        if shops is not None:
            stocked = csr_array((np.ones(size), (groups, np.arange(size))), (size, size)) @ shops
            strengths -= SAME_SHOP * (stocked[links[:, 0]].multiply(stocked[links[:, 1]]).sum(1) > 0)
        links, strengths = links[strengths >= scorer.cut], strengths[strengths >= scorer.cut]
        renamed = _join(links, strengths, size)
        groups, links = renamed[groups], _distinct(renamed[links], size)
    inside = groups[edges[:, 0]] == groups[edges[:, 1]]
    return groups, np.bincount(edges[inside].ravel(), expit(logits[inside]).repeat(2), size)


def _by_barcode(listings: Listings) -> NDArray[np.int64]:
    _, first, places = np.unique(listings.barcodes, return_index=True, return_inverse=True)
    return np.where(listings.barcodes > 0, first[places], np.arange(len(listings)))


def _vague(listings: Listings, edges: NDArray, logits: NDArray, scores: Scores) -> NDArray:
    """The edges of titles such as "iPhone 13", which fit two different products about equally well."""
    arrows, logits = np.vstack([edges, edges[:, ::-1]]), np.tile(logits, 2)
    order = np.lexsort((arrows[:, 1], -logits, arrows[:, 0]))
    (titles, matches), logits = arrows[order].T, logits[order]
    # Only a match that says more can be the wrong one of two.
    says_more = np.diff(listings.bounds)[matches] > np.diff(listings.bounds)[titles]
    says_more |= listings.barcodes[matches] > listings.barcodes[titles]
    is_close = are_tied(logits, logits[np.searchsorted(titles, titles)], scores.scorer.cut)
    titles, matches = titles[says_more & is_close], matches[says_more & is_close]
    best = matches[np.searchsorted(titles, titles)]
    titles, matches, best = (part[matches != best] for part in (titles, matches, best))
    is_torn = scores.of(np.column_stack([matches, best]))[1]
    return np.vstack([np.column_stack([titles, other])[is_torn] for other in (matches, best)])


class _Speakers:
    """A large group is compared through a few members: first one for each barcode and set of facts."""

    def __init__(self, listings: Listings) -> None:
        owners = np.repeat(np.arange(len(listings)), np.diff(listings.fact_bounds))
        self._stated = (
            np.bincount(owners, np.sqrt(listings.facts["value"] + 2), len(listings)) + listings.barcodes
        )
        self._lengths = np.diff(listings.bounds)
        self._by_barcode = _by_barcode(listings) if listings.barcodes.any() else None

    def strengths(self, groups: NDArray, links: NDArray, scores: Scores) -> NDArray:
        """The mean logit between each link's groups, or minus infinity if a pair is ruled out."""
        members = np.flatnonzero(np.isin(groups, links, kind="table"))
        members = members[np.lexsort((-self._lengths[members], self._stated[members], groups[members]))]
        is_repeat = (np.diff(self._stated[members], prepend=-1) == 0) & (
            np.diff(groups[members], prepend=-1) == 0
        )
        members = members[np.lexsort((-self._stated[members], is_repeat, groups[members]))]
        counts = np.bincount(groups[members], minlength=len(groups))
        starts, counts = (counts.cumsum() - counts)[links], np.minimum(counts, _SPEAKERS)[links]
        crossed = counts.prod(1)
        link = np.repeat(np.arange(len(links)), crossed)
        offsets = np.column_stack(np.divmod(ranges(0 * crossed, crossed), counts[link, 1]))
        pairs = members[starts[link] + offsets]
        logits, barred = scores.of(pairs)
        if self._by_barcode is not None:
            # Listings with one barcode are one product, so the likest of them speaks for all.
            units = self._by_barcode[pairs] @ np.array([len(groups), 1])
            order = np.lexsort((-logits, units))
            best = order[np.diff(units[order], prepend=-1) > 0]
            link, logits, barred = link[best], logits[best], barred[best]
        means = np.bincount(link, np.clip(logits, -8, 16)) / np.bincount(link)
        return np.where(np.bincount(link, barred) > 0, -np.inf, means)


def _join(links: NDArray, strengths: NDArray, size: int) -> NDArray[np.int64]:
    """Each group's new name. It joins at most one other in a round, and waits if that isn't near its best."""
    best = np.full(size, -np.inf)
    np.maximum.at(best, links.ravel(), strengths.repeat(2))
    is_near_best = strengths >= best[links].max(1) - _SLACK
    renamed, taken = np.arange(size), set[int]()
    for first, second in links[is_near_best][np.argsort(-strengths[is_near_best], kind="stable")].tolist():
        if first not in taken and second not in taken:
            taken.update((first, second))
            renamed[second] = first
    return renamed
