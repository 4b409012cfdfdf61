"""The columns beside the titles, in one file or several: ids, shops and prices."""

import logging
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from shelftag.errors import ShelftagError
from shelftag.matching.prices import Price, column_currency, column_scale, read_prices
from shelftag.tables.cells import Row, as_text, free_names
from shelftag.tables.conventions import find_column
from shelftag.tables.table import Table


def columns_in(tables: Sequence[Table], chosen: str | None, role: str, option: str) -> list[str | None]:
    """The chosen column in each table. One that lacks it gives its column of a usual name, if any."""
    if chosen is None:
        return [None] * len(tables)
    found = [find_column(table.all_columns, chosen=chosen) for table in tables]
    if not any(found):
        tables[0].column(chosen, role, option)
    return [name or table.find(role) for name, table in zip(found, tables, strict=True)]


def cells(table: Table, column: str | None) -> list[Any]:
    return [row.get(column) if column else None for _, row in table.rows()]


def catalogue_ids(table: Table, chosen: str | None) -> tuple[list[Any], Any]:
    """Every product's id, and their type."""
    column, ids = table.column(chosen, "id", "--id"), []
    for chunk in table.chunks():
        for line, row, text in zip(*chunk, strict=True):
            if text.strip() and not as_text(row.get(column)).strip():
                raise ShelftagError(
                    f"{table.where(line)}: {column!r} is empty. Give every product an id, "
                    "or name another column of ids with --id."
                )
            ids.append(row.get(column))
    return ids, table.kinds[column]


def shops_in(tables: Sequence[Table], chosen: str | None) -> list[str] | None:
    """Of several files, each is a shop, unless it has the chosen column."""
    if chosen is None and len(tables) == 1:
        return None
    names = [Path(table.name).name.removesuffix(".gz").rpartition(".")[0] or table.name for table in tables]
    names = names if len(set(names)) == len(names) else [table.name for table in tables]
    return [
        as_text(cell).strip() if column else name
        for table, name, column in zip(
            tables, names, columns_in(tables, chosen, "shop", "--shop"), strict=True
        )
        for cell in cells(table, column)
    ]


def _price_columns(tables: Sequence[Table], chosen: str) -> Iterator[tuple[Table, str]]:
    for table, found in zip(tables, columns_in(tables, chosen, "price", "--price"), strict=True):
        yield table, found or table.column(chosen, "price", "--price")


def price_cells(tables: Sequence[Table], chosen: str) -> list[Any]:
    return [cell for table, column in _price_columns(tables, chosen) for cell in cells(table, column)]


def prices_in(
    tables: Sequence[Table],
    chosen: str,
    shops: Sequence[str] | None,
    usual: str | None,
    lang: str,
    locale: str | None,
) -> list[Price | None]:
    """A bare number is in the currency of the cell beside it, or of its heading, or else in `usual`."""
    prices: list[Price | None] = []
    log = logging.getLogger(__name__)
    for table, column in _price_columns(tables, chosen):
        currency, default = table.find("currency") or "", column_currency(column, usual, locale)
        rows = [(row.get(column), row.get(currency) or default) for _, row in table.rows()]
        sellers = shops[len(prices) : len(prices) + len(rows)] if shops else [""] * len(rows)
        written, stated = [cell for cell, _ in rows], (stated for _, stated in rows)
        prices += read_prices(written, stated, sellers, lang, locale, table.name, column_scale(column))
    if len(kinds := {price.currency for price in prices if price}) > 1:
        listed = ", ".join(sorted(kind or "none stated" for kind in kinds)[:10])
        is_open = not all(kind and kind.isupper() for kind in kinds)
        advice = " If they are all in one, name it with --currency." * is_open
        log.warning(f"Prices are compared only within each currency: {listed}.{advice}")
    return prices


def joined(tables: Sequence[Table]) -> Table:
    """Several files as one, with a column that names each row's file."""
    if len(tables) == 1:
        return tables[0]
    columns = list(dict.fromkeys(name for table in tables for name in table.all_columns))
    file = free_names(["file"], columns)["file"]

    def rows() -> Iterator[tuple[int, Row]]:
        return ((line, {file: table.name} | row) for table in tables for line, row in table.rows())

    from_spreadsheet = any(table.from_spreadsheet for table in tables)
    return Table(tables[0].name, [file, *columns], rows, from_spreadsheet=from_spreadsheet)
