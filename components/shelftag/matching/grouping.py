"""Rows to groups of one product, each with a title, a merged record and its prices."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from shelftag.matching.clustering import Scores, cluster
from shelftag.matching.listings import Listing
from shelftag.matching.matcher import Matcher
from shelftag.matching.merging import Record, merge
from shelftag.matching.prices import PRICE_COLUMNS, Price, compare, per_unit
from shelftag.matching.scoring import as_scores
from shelftag.tables.cells import Row
from shelftag.text.folding import fold

GROUP_COLUMNS = {"group": int, "group_size": int, "group_title": str, "score": float}
_NO_PRICE = dict.fromkeys(PRICE_COLUMNS)
_KEPT_SUMMARIES = 200_000

Summary = tuple[Record, dict[Any, Row]]
"""A group's record, and its prices in each currency."""


class Grouping:
    """Groups are numbered from 1 in the sorted order of their titles, so the rows' order changes nothing."""

    def __init__(
        self,
        matcher: Matcher,
        rows: Sequence[Listing],
        shops: Sequence[str] | None = None,
        prices: Sequence[Price | None] | None = None,
        advance: Callable[[int], object] = lambda count: None,
    ) -> None:
        self.rows, self.prices, self.ignore = rows, prices, matcher.ignore
        self.shops = shops or [""] * len(rows)
        self._listings, self._places = listings, places = matcher.read(
            rows, with_records=True, advance=advance
        )
        scores = Scores(matcher.scorer(listings, as_corpus=True), advance)
        named, centrality = cluster(scores, _stock(places, shops, len(listings)) if shops else None)
        # The title that says most stands for its group, and among those the one likest the others.
        stated = np.minimum(np.diff(listings.fact_bounds), 3) - 9 * (np.diff(listings.bounds) == 0)
        self._ranks = np.argsort(np.lexsort((-centrality.round(3), -stated, named)))
        ranked = np.argsort(self._ranks)
        self._leaders = ranked[np.searchsorted(named[ranked], named)]
        led = np.flatnonzero(self._leaders != np.arange(len(listings)))
        self._scores = np.ones(len(listings))
        self._scores[led] = as_scores(scores.of(np.column_stack([led, self._leaders[led]]))[0].astype(float))
        # Rows with no words and no barcode have nothing in common.
        is_blank = ((np.diff(listings.bounds) == 0) & (listings.barcodes == 0))[places]
        names = np.where(is_blank, len(listings) + np.arange(len(rows)), named[places])
        self.groups = np.unique(names, return_inverse=True)[1] + 1
        self.sizes = np.bincount(self.groups)
        self._members, self._ends = np.lexsort((self._ranks[places], self.groups)), self.sizes.cumsum()
        self._summaries: dict[int, Summary] = {}

    def members(self, group: int) -> list[int]:
        """Its rows, the representative first."""
        return self._members[self._ends[group - 1] : self._ends[group]].tolist()

    def results(self) -> Iterator[Row]:
        return map(self.result, range(len(self.rows)))

    def result(self, row: int) -> Row:
        """GROUP_COLUMNS, with prices PRICE_COLUMNS, and the group's `record`."""
        place, group = self._places[row], int(self.groups[row])
        size = int(self.sizes[group])
        record, spreads = (self._summary if size > 1 else self._summarise)(group)
        title = self._listings.items[self._leaders[place]].title
        result: Row = {
            "group": group,
            "group_size": size,
            "group_title": title,
            "score": float(self._scores[place]),
        }
        if self.prices is not None:
            price = self.prices[row]
            own = record if self.ignore.isdisjoint(("size", "quantity")) else self._listings.record(place)
            result |= per_unit(price, own) | spreads[price.currency] if price else _NO_PRICE
        return result | {"record": record}

    def _summary(self, group: int) -> Summary:
        if group not in self._summaries:
            if len(self._summaries) >= _KEPT_SUMMARIES:
                self._summaries.clear()
            self._summaries[group] = self._summarise(group)
        return self._summaries[group]

    def _summarise(self, group: int) -> Summary:
        rows = self.members(group)
        places = dict.fromkeys(self._places[rows].tolist())
        record = merge([self._listings.record(place) for place in places], self.ignore)
        return record, compare((self.prices[row], self.shops[row]) for row in rows) if self.prices else {}


def _stock(places: NDArray, shops: Sequence[str], listings: int) -> csr_array:
    """Which shops have each listing. A blank shop is none."""
    spelt = {shop: fold(shop) for shop in set(shops)}
    numbers = {name: number for number, name in enumerate(sorted({"", *spelt.values()}))}
    columns = np.array([numbers[spelt[shop]] for shop in shops])
    return csr_array(((columns > 0) * 1.0, (places, columns)), (listings, len(numbers)))
