"""`shelftag group`."""

import gc
from typing import Annotated

import typer

from shelftag.cli import matching_options as shared
from shelftag.cli.options import Column, Encoding, Sheet


def group(
    files: Annotated[list[str], typer.Argument(help="One file of listings, or one for each shop.")],
    output: shared.Output = None,
    shop: Annotated[
        str | None, typer.Option(help="The shop's column. A shop seldom lists a product twice.")
    ] = None,
    price: Annotated[
        str | None, typer.Option(help="The price's column, to compare each group's prices.")
    ] = None,
    currency: Annotated[
        str | None, typer.Option(help="Such as GBP: the currency of prices that leave theirs open.")
    ] = None,
    ignore: shared.Ignore = None,
    model: shared.SavedModel = None,
    lang: shared.Lang = None,
    pipeline: shared.Pipeline = None,
    locale: shared.Locale = None,
    column: Column = None,
    brand_column: shared.Brand = None,
    barcode_column: shared.Barcode = None,
    workers: shared.Workers = 1,
    sheet: Sheet = None,
    encoding: Encoding = None,
) -> None:
    """Give the listings of each product one group id, and compare their prices."""
    from shelftag.matching.columns import price_cells
    from shelftag.matching.files import group_tables, grouped_rows
    from shelftag.matching.matcher import Matcher
    from shelftag.matching.sources import Reading
    from shelftag.reports.groups_page import listings_to_read, write_groups_page
    from shelftag.reports.outputs import is_page, rows_writer
    from shelftag.reports.progress import progress
    from shelftag.tables.whole import check_output
    from shelftag.tables.writing import write_rows

    if output is not None:
        check_output(output, filter(None, (*files, model)))
    writer = rows_writer(output, "Groups")
    matcher = Matcher(pipeline, lang=lang, locale=locale, model=model, ignore=ignore or (), workers=workers)
    gc.freeze()
    reading = Reading(matcher.lang, column, brand_column, barcode_column, sheet, encoding)
    tables = reading.open_all(files)
    with progress("Grouping", sum(table.size or 0 for table in tables) or None) as advance:
        grouping = group_tables(matcher, reading, tables, shop, price, advance, currency)
    if output is not None and is_page(output):
        write_groups_page(output, grouping, price_cells(tables, price) if price else ())
    elif writer.limit is not None:
        write_rows(listings_to_read(grouping, writer), output, writer)
    else:
        write_rows(grouped_rows(matcher, tables, grouping, writer), output, writer)
