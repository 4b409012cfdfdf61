"""Users' files as listings and pairs."""

import logging
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from shelftag.errors import ShelftagError
from shelftag.matching.barcodes import warn_of_rounding
from shelftag.matching.columns import cells, columns_in
from shelftag.matching.listings import Listing
from shelftag.matching.matcher import listing_of, read_label
from shelftag.tables.cells import Row, as_text
from shelftag.tables.conventions import find_column, warn_of_language
from shelftag.tables.reading import open_table
from shelftag.tables.table import Table

_LABEL_COLUMNS = ("match", "same", "label", "is match")


@dataclass(frozen=True)
class Reading:
    """How the user said to read the files."""

    lang: str
    column: str | None = None
    brand: str | None = None
    barcode: str | None = None
    sheet: str | None = None
    encoding: str | None = None

    def open(self, path: str | Path, column: str | None = None) -> Table:
        table = open_table(
            path, column or self.column, lang=self.lang, sheet=self.sheet, encoding=self.encoding
        )
        if str(path) == "-":
            rows = list(table.rows())
            table.rows = lambda: iter(rows)
        return table

    def open_all(self, paths: Sequence[str | Path]) -> list[Table]:
        """`column` need only be in one file, if the others have a usual name for their titles."""
        tables = [replace(self, column=None).open(path) if len(paths) > 1 else None for path in paths]
        lacking = [
            bool(t and t.find("text") and not find_column(t.columns, chosen=self.column)) for t in tables
        ]
        return [
            table if table and lacks and not all(lacking) else self.open(path)
            for path, table, lacks in zip(paths, tables, lacking, strict=True)
        ]

    def listings(self, tables: Sequence[Table]) -> list[list[Listing]]:
        brands = columns_in(tables, self.brand, "brand", "--brand-column")
        barcodes = columns_in(tables, self.barcode, "barcode", "--barcode-column")
        for role, chosen in (("brand", self.brand), ("barcode", self.barcode)):
            if not chosen and (unused := next(filter(None, (table.find(role) for table in tables)), None)):
                logging.getLogger(__name__).info(f"To compare {role}s too, add --{role}-column {unused!r}.")
        found = [
            [
                listing_of(text, brand and row.get(brand), barcode and row.get(barcode))
                for chunk in table.chunks()
                for row, text in zip(chunk.rows, chunk.texts, strict=True)
            ]
            for table, brand, barcode in zip(tables, brands, barcodes, strict=True)
        ]
        for table, barcode, listings in zip(tables, barcodes, found, strict=True):
            if barcode:
                warn_of_rounding(table.name, cells(table, barcode))
            warn_of_language(table.name, [listing.title for listing in listings], self.lang, "--lang {}")
        return found

    def open_pairs(self, path: str | Path) -> Table:
        table = self.open(path, "left")
        for side in ("left", "right"):
            if find_column(table.all_columns, chosen=side) is None:
                raise ShelftagError(
                    f"{table.name} has no column {side!r}. Call a pair's titles left and right, "
                    "or match single titles with --against CATALOGUE."
                )
        return table

    def pairs(self, table: Table) -> Iterator[tuple[list[int], list[Row], list[tuple[Listing, Listing]]]]:
        """Lines, rows and pairs, a chunk at a time."""
        left, right = (
            [table.column(side), _sided(table, side, self.brand), _sided(table, side, self.barcode)]
            for side in ("left", "right")
        )
        barcodes = list(filter(None, (left[2], right[2])))
        for number, chunk in enumerate(table.chunks(16_384)):
            if number == 0:
                warn_of_language(table.name, chunk.texts, self.lang, "--lang {}")
            if warn_of_rounding(table.name, (row.get(name) for name in barcodes for row in chunk.rows)):
                barcodes = []
            sides = ([listing_of(*map(row.get, names)) for row in chunk.rows] for names in (left, right))  # type: ignore[arg-type]
            yield chunk.lines, chunk.rows, list(zip(*sides, strict=True))

    def examples(self, path: str | Path) -> list[tuple[Listing, Listing, bool]]:
        """A row with no label yet is left out."""
        table = self.open_pairs(path)
        label = next(
            filter(None, (find_column(table.all_columns, chosen=name) for name in _LABEL_COLUMNS)), None
        )
        if label is None:
            raise ShelftagError(
                f"{table.name} has no column 'match'. Add one, with 1 for the same product, else 0."
            )
        brand = self.brand if find_column(table.all_columns, chosen=f"left {self.brand}") else None
        return [
            (*pair, read_label(row[label], table.where(line)))
            for chunk in replace(self, brand=brand, barcode=None).pairs(table)
            for line, row, pair in zip(*chunk, strict=True)
            if as_text(row.get(label)).strip()
        ]


def _sided(table: Table, side: str, name: str | None) -> str | None:
    if name is None:
        return None
    found = (find_column(table.all_columns, chosen=chosen) for chosen in (f"{side} {name}", f"{name} {side}"))
    if column := next(filter(None, found), None):
        return column
    raise ShelftagError(f"{table.name} has no column {side}_{name}. Pairs need left_{name} and right_{name}.")
