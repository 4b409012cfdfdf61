"""Words of a title's own that make it a variant of the other: a flavour, an addition, another name."""

from typing import Any

from numba import njit
from numpy.typing import NDArray

from shelftag.matching import words as w
from shelftag.matching.alignment import NEARLY, kernel
from shelftag.matching.meanings import HARMLESS

VARIANT_FEATURES = (
    "flavours", "additions", "shades", "other_colors", "replaced", "replaced_names", "naming_numbers",
    "own_digits", "repeats",
)  # fmt: skip
NAME_WORDS = 12
"""A long title names its product within this many words, and then praises it."""
_UNMEASURED = (w.NO_ROLE, w.PRODUCT, w.FITS)


@njit(cache=True, inline="always")
def is_minor(word: Any) -> bool:
    return w.WITH <= word.sort <= w.FILLER and word.role != w.MODEL and word.role != w.PRODUCT


@njit(cache=True, inline="always")
def _first_telling(words: NDArray, found: NDArray, start: int, end: int) -> int:
    """The first plain word of this stretch, if all of it is the title's own. Otherwise -1."""
    first = -1
    for i in range(start, end):
        word = words[i]
        if found[i] > 0:
            return -1
        is_plain = word.sort != w.NUMBER and word.role <= w.PRODUCT and not (word.code or word.glued)
        if first < 0 and is_plain and not is_minor(word):
            first = i
    return first


@njit(cache=True, inline="always")
def _describe_replaced(
    ours: NDArray, found: NDArray, partners: NDArray, theirs: NDArray, their_found: NDArray, out: Any
) -> int:
    """Finds own words where the other title has its own, between the same two neighbours."""
    before = -1
    for after in range(len(ours)):
        if partners[after] < 0:
            continue
        if 0 <= before < min(after - 1, NAME_WORDS):
            i = _first_telling(ours, found, before + 1, after)
            j = _first_telling(theirs, their_found, partners[before] + 1, partners[after])
            if i >= 0 and j >= 0:
                out.replaced = 1
                out.replaced_names = ours[i].role == theirs[j].role and ours[i].role in (w.BRAND, w.MODEL)
                return i
        before = after
    return -1


@njit(cache=True, inline="always")
def _is_added(ours: NDArray, found: NDArray, i: int) -> bool:
    """As the own word is in "pesto with truffles", "350 ml + 180 ml" and "T-shirt"."""
    word = ours[i]
    if word.kind == HARMLESS:
        return False
    if i > 0 and ours[i - 1].sort == w.ADDING and found[i - 1] == 0 and word.sort != w.NUMBER:
        return True
    if i > 0 and word.after_plus and ours[i - 1].role == w.SIZE and found[i - 1] > 0:
        return True
    is_initial = word.length == 1 and word.role == w.PRODUCT and word.sort != w.NUMBER
    return is_initial and i + 1 < len(ours) and ours[i + 1].glued and found[i + 1] > 0


@njit(cache=True, inline="always")
def _is_suffix(words: NDArray, found: NDArray, i: int) -> bool:
    """Whether this is an own letter that ends a code, as in "900F"."""
    if i >= len(words) or found[i] > 0 or not words[i].glued or words[i].length > 1:
        return False
    return words[i].sort != w.NUMBER and words[i].role not in (w.SIZE, w.QUANTITY)


@njit(cache=True, inline="always")
def _is_repeat(ours: NDArray, partners: NDArray, i: int) -> bool:
    """Whether a size is stated again as a count or an addition: "2 x 2 l", "36 g x 36", "450 ml + 450 ml"."""
    role = ours[i].role
    for k in range(i if role in (w.SIZE, w.QUANTITY) else 0):
        is_extra = ours[k].role != role or (role == w.SIZE and ours[i].after_plus)
        if is_extra and partners[k] == partners[i] and ours[k].role in (w.SIZE, w.QUANTITY):
            return True
    return False


@kernel
def describe_variants(
    ours: NDArray,
    letters: NDArray,
    found: NDArray,
    partners: NDArray,
    theirs: NDArray,
    their_found: NDArray,
    out: Any,
) -> int:
    """Fills VARIANT_FEATURES, and gives the word to quote, or -1."""
    quoted = _describe_replaced(ours, found, partners, theirs, their_found, out)
    for i in range(len(ours)):
        word = ours[i]
        if word.sort == w.NUMBER:
            out.own_digits += word.length * (found[i] == 0)
        if word.sort == w.NUMBER and partners[i] >= 0:
            is_year = word.length == 4 and letters[word.letter] == 50 and letters[word.letter + 1] == 48
            is_general = is_year or (i > 0 and ours[i - 1].sort == w.STANDARD)
            out.naming_numbers += word.role == w.MODEL or (word.role in _UNMEASURED and not is_general)
            if _is_repeat(ours, partners, i):
                out.repeats, out.additions, quoted = 1, out.additions + word.after_plus, i
            if _is_suffix(ours, found, i + 1) and _is_suffix(theirs, their_found, partners[i] + 1):
                out.replaced, out.replaced_names, quoted = 1, 1, i
        elif word.role == w.COLOR and found[i] < NEARLY and word.sort in (w.COLOR_WORD, w.SHADE):
            out.other_colors += 1
            out.shades += word.sort == w.SHADE
            quoted = i if quoted < 0 else quoted
        elif found[i] == 0 and not is_minor(word) and word.role != w.PROMO:
            is_flavour = word.sort == w.FLAVOUR and word.role != w.BRAND and word.role != w.COLOR
            is_added = _is_added(ours, found, i)
            quoted = i if (is_flavour or is_added) and not out.flavours + out.additions else quoted
            out.flavours += is_flavour
            out.additions += is_added
    return quoted
