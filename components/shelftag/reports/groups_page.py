"""`shelftag group` for people: each product's listings, and with prices where it is cheapest."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby
from operator import itemgetter
from pathlib import Path
from typing import Any

import numpy as np

from shelftag.matching.grouping import Grouping
from shelftag.matching.prices import is_plain
from shelftag.reports.page_writers import SHOWN_ROWS, Shown
from shelftag.reports.pages import write_page
from shelftag.tables.cells import Row, as_text
from shelftag.tables.writers.base import Layout, Writer

_CHEAPEST_SHOPS = 8
_LONGEST_CELL = 200
_NAMES = {"colors": "colours", "promos": "promotions"}
_UNITS = {"weight_g": ("weight", "g"), "volume_ml": ("volume", "ml")}
# "age" says the same in words.
_UNSHOWN = ("min_age_months", "max_age_months")


def write_groups_page(path: Path, grouping: Grouping, price_cells: Sequence[object] = ()) -> None:
    """A price's cell is shown as written where it has more than an amount."""
    sizes, shown = grouping.sizes, Shown()
    products = _products(grouping, shown, price_cells)
    compared = [product for product in products if product["group_size"] > 1]
    wins = Counter(shop for product in compared for shop in product["cheapest"] if shop)
    write_page(
        path,
        "groups.html",
        shown=shown,
        products=len(sizes) - 1,
        several=int((sizes > 1).sum()),
        compared=compared,
        alone=[product for product in products if product["group_size"] == 1],
        wins=wins.most_common(_CHEAPEST_SHOPS),
        has_prices=grouping.prices is not None,
        has_shops=any(grouping.shops),
        money=_money,
        in_words=_in_words,
    )
    shown.report()


def listings_to_read(grouping: Grouping, writer: Writer) -> Iterator[Row]:
    """The page's listings in its order, in as few columns as a terminal can hold."""
    columns = ["group", *["shop"] * any(grouping.shops), "title"]
    columns += [] if grouping.prices is None else ["price", "unit price", "cheapest"]
    writer.layout = Layout(dict.fromkeys(columns, str))
    return (_to_read(row) for product in _products(grouping, Shown()) for row in product["listings"])


def _to_read(row: Row) -> Row:
    amount, unit, currency = (row.get(key) for key in ("price_amount", "unit_price", "price_currency"))
    return row | {
        "price": amount and _money(amount, currency),
        "unit price": unit and f"{_money(unit, currency)} / {row['price_unit']}",
        "cheapest": "yes" * row["is_cheapest"],
    }


def _products(grouping: Grouping, shown: Shown, price_cells: Sequence[object] = ()) -> list[dict[str, Any]]:
    """Those in several shops come first, and among them those with the widest spread of prices."""
    products = []
    for group in np.argsort(-grouping.sizes[1:], kind="stable") + 1:
        before = len(shown.rows)
        shown.add([_listing(grouping, row, price_cells) for row in grouping.members(group)[:SHOWN_ROWS]])
        if len(shown.rows) == before:
            break
        products.append(_product(shown.rows[before:]))
    shown.total = len(grouping.rows)
    return sorted(products, key=lambda product: (not product["in_several_shops"], -product["saving"]))


def _listing(grouping: Grouping, row: int, price_cells: Sequence[object]) -> Row:
    written = "" if not price_cells or is_plain(price_cells[row]) else as_text(price_cells[row])
    own = {"title": grouping.rows[row].title, "shop": grouping.shops[row], "written": written[:_LONGEST_CELL]}
    return grouping.result(row) | own


def _in_words(record: Row) -> Row:
    """A record under names for people, without a total that repeats its weight or volume."""
    shown = {}
    for key, value in record.items():
        if key in _UNITS:
            name, unit = _UNITS[key]
            shown[name] = value and {"amount": value, "unit": unit}
        elif key not in _UNSHOWN and not (key == "total" and value in shown.values()):
            shown[_NAMES.get(key, key.replace("_", " "))] = value
    return shown


def _product(listings: list[Row]) -> dict[str, Any]:
    priced = sorted((row for row in listings if row.get("price_amount")), key=_by_price)
    # One listing for each currency in which there is something to compare.
    counts = Counter(row["price_currency"] for row in priced)
    spreads = list(
        {row["price_currency"]: row for row in priced if counts[row["price_currency"]] > 1}.values()
    )
    shops = {
        name: {row["shop"] for row in rows} for name, rows in groupby(priced, itemgetter("price_currency"))
    }
    for row in listings:
        row["is_cheapest"] = (
            bool(row.get("price_amount"))
            and row["lowest_price"] == row["price_amount"] < row["highest_price"]
        )
    return listings[0] | {
        "listings": priced + [row for row in listings if not row.get("price_amount")],
        "spreads": spreads,
        "saving": max((1 - row["lowest_price"] / row["highest_price"] for row in spreads), default=0),
        "in_several_shops": len({row["shop"] for row in listings}) > 1,
        # A shop wins nothing by undercutting itself.
        "cheapest": dict.fromkeys(
            row["shop"] for row in priced if row["is_cheapest"] and len(shops[row["price_currency"]]) > 1
        ),
    }


def _by_price(row: Row) -> tuple[str, float, str]:
    return row["price_currency"] or "", row["price_amount"], row["shop"]


def _money(amount: float, currency: str | None) -> str:
    decimals = 4 if amount < 0.1 else 0 if amount >= 10_000 and amount % 1 == 0 else 2
    return f"{amount:,.{decimals}f} {currency or ''}".strip()
