"""`shelftag fit-matcher`."""

from pathlib import Path
from typing import Annotated

import typer


def fit_matcher(
    data: Annotated[Path, typer.Argument(exists=True, help="A folder with matching/ and unlabelled/.")],
    assets: Annotated[Path, typer.Argument(exists=True, help="The project's assets/matching.")],
    output: Annotated[Path, typer.Option("--output", "-o", help="The model to write.")],
) -> None:
    """Rebuild the shipped matching model."""
    from shelftag.matching.shipping import build, examples_in

    build(list(examples_in(data, assets)), data).save(output)
