"""Model codes, found by their shape, and how those of two titles compare."""

from typing import Any

import numpy as np
from numba import njit
from numpy.typing import NDArray

from shelftag.matching.alignment import common_start, kernel
from shelftag.matching.facts import key_of
from shelftag.matching.words import MODEL, NUMBER, QUANTITY, SIZE, STANDARD

CODE_FEATURES = (
    "codes", "longest_code", "shared_code", "missing_codes", "longest_missing", "part_found",
    "part_share", "least_share", "rival_start", "rival_share", "rival_digits", "extended",
    "same_digits",
)  # fmt: skip
_LONGEST = 32
_TIMES = key_of("x")


@njit(cache=True)
def find_codes(words: NDArray, bounds: NDArray) -> NDArray[np.uint8]:
    """At the first word of each code, how many words it has. A code mixes letters and digits, or is long."""
    sizes = np.zeros(len(words), np.uint8)
    for title in range(len(bounds) - 1):
        start = bounds[title]
        while start < bounds[title + 1]:
            end, digits, letters, measured, parts = start, 0, 0, 0, 0
            while end < bounds[title + 1] and (end == start or words[end].glued):
                if words[end].sort == NUMBER:
                    digits += words[end].length
                else:
                    letters += words[end].length
                measured += words[end].role == SIZE or words[end].role == QUANTITY
                parts += 1
                end += 1
            is_mixed = digits > 0 and letters > 0 and digits + letters >= 3
            # "1400rpm" is a measure, whatever the tagger made of it.
            is_measure = measured == parts or (
                words[start].sort == NUMBER
                and (words[start].role != MODEL or digits == 1)
                and 0 < letters <= 4
                and digits <= 4
                and letters == words[end - 1].length
            )
            # So is "24x330ml".
            is_measure |= (
                parts > 2
                and words[start].sort == words[start + 2].sort == NUMBER
                and words[start + 1].key == _TIMES
            )
            # Many products meet "ISO 9001".
            named = start - (start > bounds[title] and words[start].sort == NUMBER)
            # "Madagascar3" is a name and a number.
            is_name = parts == 2 and words[start].length == letters > 5 and digits <= 2
            is_general = is_measure or is_name or words[named].sort == STANDARD
            if (is_mixed or digits >= 4) and not is_general and digits + letters <= _LONGEST:
                sizes[start] = parts
            start = end
    return sizes


@njit(cache=True, inline="always")
def _extent(words: NDArray, first: int) -> tuple[Any, Any]:
    last = words[first + words[first].code - 1]
    return np.int64(words[first].letter), np.int64(last.letter) + last.length


@kernel
def _longest_part(a: NDArray, start: int, end: int, b: NDArray) -> int:
    """The longest stretch of a code that stands anywhere in the other title, with a digit in it."""
    longest = 0
    for i in range(start, end):
        if end - i <= longest:
            break
        for j in range(len(b)):
            if a[i] == b[j]:
                length = common_start(a, i, end, b, j, len(b))
                if length > longest:
                    for k in range(i, i + length):
                        if 48 <= a[k] <= 57:
                            longest = length
    return longest


@njit(cache=True, inline="always")
def _numbers_found(words: NDArray, first: int, found: NDArray) -> bool:
    all_found = True
    for i in range(first, first + words[first].code):
        all_found &= words[i].sort != NUMBER or found[i] > 0
    return all_found


@kernel
def compare_codes(
    ours: NDArray, a: NDArray, found: NDArray, theirs: NDArray, b: NDArray, their_found: NDArray, out: Any
) -> tuple[int, int, int]:
    """Fills CODE_FEATURES. Gives our shared code, and the likest two that the other title lacks, or -1."""
    shared = rival = their_rival = -1
    out.least_share = 1
    for i in range(len(ours)):
        if not ours[i].code:
            continue
        start, end = _extent(ours, i)
        size, part = end - start, _longest_part(a, start, end, b)
        out.codes += 1
        out.longest_code, out.least_share = max(out.longest_code, size), min(out.least_share, part / size)
        numbers_found = _numbers_found(ours, i, found)
        # "S2" is no part of "S21", though its letters are.
        if part == size and (numbers_found or size > 6):
            if size > out.shared_code:
                out.shared_code, shared = size, i
            continue
        out.missing_codes += 1
        out.longest_missing, out.part_found, out.part_share = (
            max(out.longest_missing, size),
            max(out.part_found, part),
            max(out.part_share, part / size),
        )
        out.same_digits = max(out.same_digits, part * numbers_found)
        for j in range(len(theirs)):
            if not theirs[j].code:
                continue
            their_start, their_end = _extent(theirs, j)
            their_size = their_end - their_start
            same = common_start(a, start, end, b, their_start, their_end)
            their_numbers_found = _numbers_found(theirs, j, their_found)
            if same == their_size and their_numbers_found:
                out.extended = max(out.extended, same / size)
            elif not their_numbers_found or _longest_part(b, their_start, their_end, a) < their_size:
                tail, short = 0, min(size, their_size)
                while same + tail < short and a[end - 1 - tail] == b[their_end - 1 - tail]:
                    tail += 1
                share = (same + tail + 0.1) / max(size, their_size)
                if share > out.rival_share:
                    out.rival_start, out.rival_share, rival, their_rival = same, share, i, j
                    out.rival_digits = not numbers_found and not their_numbers_found
    return shared, rival, their_rival
