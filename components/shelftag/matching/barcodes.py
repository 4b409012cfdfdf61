"""Barcodes that name one product everywhere: EAN, UPC, GTIN and ISBN-13."""

import logging
import re
from collections.abc import Iterable

from shelftag.tables.cells import as_text

_MARKS = re.compile(r"[\s'-]|\.0$")
_DIGITS = re.compile(r"[0-9]{8}|[0-9]{11,14}")
_ROUNDED = re.compile(r"\s*\d(?:[.,]\d+)?[eE]\+?(?:0?[7-9]|1[0-3])\s*")
# GS1 leaves these to each shop, for what it weighs and packs itself.
_IN_STORE = ("02", "04", "2")


def read_barcode(cell: object) -> int:
    """The number, or 0 if it is no valid barcode. Leading zeros, which spreadsheets drop, don't matter."""
    digits = _MARKS.sub("", as_text(cell))
    if not _DIGITS.fullmatch(digits) or len(set(digits.lstrip("0")[:-1])) < 2:
        return 0
    padded = digits.zfill(14)
    is_valid = (3 * sum(map(int, padded[::2])) + sum(map(int, padded[1::2]))) % 10 == 0
    is_own = padded[1:].startswith(_IN_STORE) or (int(digits) < 10**8 and padded[6] == "2")
    return int(digits) if is_valid and not is_own else 0


def warn_of_rounding(name: str, cells: Iterable[object]) -> bool:
    """A spreadsheet saves 5000157024671 as 5.00016E+12, and the digits are lost. Says whether it warned."""
    found = next((cell for cell in cells if isinstance(cell, str) and _ROUNDED.fullmatch(cell)), None)
    if found:
        logging.getLogger(__name__).warning(
            f"{name} has barcodes that a spreadsheet rounded, such as {found.strip()[:30]}, and those aren't "
            "used. Export it again with the column formatted as text."
        )
    return bool(found)
