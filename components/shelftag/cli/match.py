"""`shelftag match`."""

import gc
from pathlib import Path
from typing import Annotated

import typer

from shelftag.cli import matching_options as shared
from shelftag.cli.options import Column, Encoding, Sheet
from shelftag.errors import ShelftagError


def match(
    file: Annotated[
        str | None, typer.Argument(help="Pairs in the columns left and right, or with --against, titles.")
    ] = None,
    against: Annotated[
        str | None, typer.Option(help="Your catalogue. Each row gets its product's id.")
    ] = None,
    id_column: Annotated[str | None, typer.Option("--id", help="The catalogue's column of ids.")] = None,
    train: Annotated[
        list[str] | None,
        typer.Option(help="Pairs with a column match (1 or 0) to learn from. May be repeated."),
    ] = None,
    save: Annotated[
        Path | None, typer.Option("--save", "--save-model", help="Keep the trained model here.")
    ] = None,
    model: shared.SavedModel = None,
    output: shared.Output = None,
    ignore: shared.Ignore = None,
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
    """Score pairs of titles, or find each row's product in a catalogue."""
    if file is None and (save is None or against or output):
        raise ShelftagError("Give a file to match, or only --train and --save.")
    if against is None and (id_column or column):
        raise ShelftagError(
            "--id and --column go with --against CATALOGUE. Pairs are in the columns left and right."
        )
    if output and save and output.resolve() == save.resolve():
        raise ShelftagError("-o and --save name the same file. Give each its own.")

    from shelftag.matching.files import match_against, match_pairs
    from shelftag.matching.matcher import Matcher, check_training
    from shelftag.matching.sources import Reading
    from shelftag.reports.outputs import rows_writer
    from shelftag.reports.progress import progress
    from shelftag.tables.whole import check_output
    from shelftag.tables.writing import write_rows

    check_training(bool(train), save is not None, model is not None)
    for path in filter(None, (output, save)):
        check_output(path, filter(None, (file, against, model, *(train or ()))))
    writer = rows_writer(output, "Matches")
    matcher = Matcher(pipeline, lang=lang, locale=locale, model=model, ignore=ignore or (), workers=workers)
    gc.freeze()
    reading = Reading(matcher.lang, column, brand_column, barcode_column, sheet, encoding)
    tables = (
        [] if file is None else reading.open_all([file, against]) if against else [reading.open_pairs(file)]
    )
    if train:
        matcher.train([example for path in train for example in reading.examples(path)])
    if save:
        matcher.model.save(save)
    if not tables:
        return
    with progress("Matching", tables[0].size) as advance:
        if against:
            rows = match_against(matcher, reading, tables, id_column, writer, advance)
        else:
            rows = match_pairs(matcher, reading, tables[0], writer, advance)
        write_rows(rows, output, writer)
