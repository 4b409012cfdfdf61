"""Which words of one title the other has too, allowing for spaces, short forms and slips."""

from typing import Any

import numpy as np
from numba import njit
from numpy.typing import NDArray

from shelftag.matching.meanings import COLORS, TELLING
from shelftag.matching.words import BRAND, NUMBER

NEARLY = 0.8
"""How far a word counts as found by its short form, or with a slip."""
_ZERO = ord("0")

kernel = njit(cache=True, _nrt=False)  # type: ignore[call-overload]
"""For a loop that allocates nothing. Counting the references to its slices would take a third of its time."""


@njit(cache=True, inline="always")
def words_of(
    words: NDArray, bounds: NDArray, letters: NDArray, letter_bounds: NDArray, title: int
) -> tuple[NDArray, NDArray]:
    """One title's words and letters."""
    return words[bounds[title] : bounds[title + 1]], letters[letter_bounds[title] : letter_bounds[title + 1]]


@njit(cache=True, inline="always")
def common_start(a: NDArray, i: int, a_end: int, b: NDArray, j: int, b_end: int) -> int:
    length = 0
    while i + length < a_end and j + length < b_end and a[i + length] == b[j + length]:
        length += 1
    return length


@njit(cache=True, inline="always")
def _is_same(one: Any, other: Any) -> bool:
    """Marks are often left out, but other marks make another word."""
    return one.key == other.key and (one.marks & other.marks) in (one.marks, other.marks)


@njit(cache=True, inline="always")
def _is_padded(one: Any, other: Any, a: NDArray, b: NDArray) -> bool:
    """As "01" is "1", but not in "1.01"."""
    if one.length + other.length != 3 or other.glued:
        return False
    first = a[one.letter] if one.length == 2 else b[other.letter]
    return first == _ZERO and a[one.letter + one.length - 1] == b[other.letter + other.length - 1]


@njit(cache=True, inline="always")
def _is_point_zero(ours: NDArray, i: int, a: NDArray, partners: NDArray, theirs: NDArray) -> bool:
    """As "3.0" is "3", but not "3.1"."""
    if not (
        ours[i].glued and ours[i].length == 1 and a[ours[i].letter] == _ZERO and ours[i - 1].sort == NUMBER
    ):
        return False
    after = partners[i - 1] + 1
    return after > 0 and not (after < len(theirs) and theirs[after].glued and theirs[after].sort == NUMBER)


@njit(cache=True, inline="always")
def _are_initials(short: Any, a: NDArray, words: NDArray, first: int, b: NDArray) -> bool:
    """Whether a word spells the initials of a brand that starts at `first`."""
    if not 2 <= short.length <= min(4, len(words) - first) or words[first].role != BRAND:
        return False
    spelt = short.sort != NUMBER
    for k in range(short.length):
        spelt &= a[short.letter + k] == b[words[first + k].letter]
    return spelt and words[first + 1].role == BRAND


@njit(cache=True, inline="always")
def _is_alike(one: Any, other: Any, a: NDArray, b: NDArray, start: int) -> bool:
    """Whether one word begins the other, or they differ by a slip. `start` letters are known to agree."""
    short, long = min(one.length, other.length), max(one.length, other.length)
    if one.marks or other.marks or (one.family and one.family == other.family):
        return False
    # Were they the same, the lists would have them as synonyms: "acısız" is not "acı".
    if one.kind and other.kind and TELLING in (one.kind, other.kind):
        return False
    if start >= short:
        return short >= 3 and (short > 3 or long - short < 2 or long > 5)
    if short < 5 or long - short > 1:
        return False
    end = 0
    while (
        start + end < short
        and a[one.letter + one.length - 1 - end] == b[other.letter + other.length - 1 - end]
    ):
        end += 1
    i, j, wrong = one.letter + start, other.letter + start, long - start - end
    if short == long and wrong == 2 and a[i] == b[j + 1] and a[i + 1] == b[j]:
        return True
    # Among short words, another letter is another word: "shirt" and "skirt".
    return wrong <= (1 if short < 9 else 2) and (short < long or short >= 7)


@kernel
def align(ours: NDArray, a: NDArray, theirs: NDArray, b: NDArray, found: NDArray, partners: NDArray) -> None:
    """Sets how far each of our words is found, and at which of theirs. `a` and `b` are the letters."""
    for i in range(len(ours)):
        found[i], partners[i] = 0, -1
        may_be_padded = ours[i].sort == NUMBER and ours[i].length <= 2 and not ours[i].glued
        for j in range(len(theirs)):
            is_same = _is_same(ours[i], theirs[j]) or (may_be_padded and _is_padded(ours[i], theirs[j], a, b))
            if is_same and (partners[i] < 0 or (i > 0 and partners[i - 1] == j - 1)):
                found[i], partners[i] = 1, j
        for j in range(len(theirs) if partners[i] < 0 and ours[i].meaning else 0):
            if ours[i].meaning == theirs[j].meaning and ours[i].family != COLORS:
                found[i], partners[i] = 1, j
                break
        if partners[i] < 0 and _is_point_zero(ours, i, a, partners, theirs):
            found[i], partners[i] = 1, partners[i - 1]
    for i in range(len(ours)):
        one = ours[i]
        for j in range(len(theirs)):
            other = theirs[j]
            if a[one.letter] != b[other.letter] or one.key == other.key:
                continue
            same = common_start(a, one.letter, len(a), b, other.letter, len(b))
            # "back pack" is "backpack": the same letters, up to where a word ends in both.
            last, their_last = i, j
            while True:
                end = np.int64(ours[last].letter) + ours[last].length - one.letter
                their_end = np.int64(theirs[their_last].letter) + theirs[their_last].length - other.letter
                if end == their_end or max(end, their_end) > same or min(end, their_end) == same:
                    break
                if end < their_end:
                    last += 1
                else:
                    their_last += 1
            if end == their_end and end <= same and (one.sort != NUMBER or end > 3):
                for k in range(i, last + 1):
                    if found[k] < 1:
                        found[k], partners[k] = 1, min(j + k - i, their_last)
            elif found[i] > 0 or one.sort == NUMBER:
                continue
            elif _is_alike(one, other, a, b, same) or _are_initials(one, a, theirs, j, b):
                found[i], partners[i] = NEARLY, j
            elif _are_initials(other, b, ours, i, a):
                for k in range(i, i + other.length):
                    if found[k] == 0:
                        found[k], partners[k] = NEARLY, j
