"""What one title has that the other lacks: where it stands, how it is spelt, and how rare it is."""

from typing import Any

import numpy as np
from numba import njit
from numpy.typing import NDArray

from shelftag.matching.alignment import kernel, words_of
from shelftag.matching.listings import Listings
from shelftag.matching.words import NUMBER

LEFTOVER_FEATURES = (
    "head", "inserted", "tail", "gaps", "longest_run", "rare_share", "rare_found", "rare_own",
    "triples", "sixes", "short_forms", "inside", "unexplained", "initials",
    "shared_numbers", "longest_shared_number", "own_number_weight", "longest_own_number",
    "rival_numbers", "units_found",
)  # fmt: skip
_NAMED = np.dtype([(name, "f4") for name in LEFTOVER_FEATURES])
_SLOTS, _SHIFT = 1 << 12, np.uint32(32 - 12)


@njit(cache=True, inline="always")
def _slots(letters: NDArray, at: int, before: Any) -> tuple[Any, Any, Any]:
    """The last six letters up to `at`, five bits each, and the slots of the last three and of all six."""
    six = np.uint32((before << np.uint32(5) | letters[at] % np.uint32(31) + np.uint32(1)) & 0x3FFFFFFF)
    three = six & np.uint32(0x7FFF)
    return (
        six,
        np.uint32(three * np.uint32(0x9E3779B1)) >> _SHIFT,
        np.uint32(six * np.uint32(0x85EBCA6B)) >> _SHIFT,
    )


@njit(cache=True, inline="always")
def _compare_letters(ours: NDArray, a: NDArray, found: NDArray, b: NDArray, seen: NDArray, out: Any) -> None:
    """Runs of letters cross the spaces, so they find "zx100" in "mdrzx100"."""
    seen[:], last = False, np.uint32(0)
    for at in range(len(b)):
        last, three, six = _slots(b, at, last)
        seen[three] = seen[six] = True
    last, triples, sixes = np.uint32(0), 0, 0
    for i in range(len(ours)):
        start, length, streak = np.int64(ours[i].letter), np.int64(ours[i].length), 0
        for at in range(start, start + length):
            last, three, six = _slots(a, at, last)
            triples += seen[three] & (at > 1)
            sixes += seen[six] & (at > 4)
            streak += seen[three] & (at > start + 1)
        is_inside = found[i] == 0 and length > 2 and streak == length - 2
        out.inside += is_inside
        out.unexplained += ours[i].rarity * (found[i] == 0 and not is_inside)
    out.triples, out.sixes = triples / max(len(a) - 2, 1), sixes / max(len(a) - 5, 1)


@njit(cache=True, inline="always")
def _is_short_for(short: Any, a: NDArray, long: Any, b: NDArray) -> bool:
    """As "mnt" is for "mount"."""
    used = 0
    for at in range(long.letter, long.letter + long.length):
        used += used < short.length and a[short.letter + used] == b[at]
    return used == short.length and used > 1


@njit(cache=True, inline="always")
def _describe_places(ours: NDArray, found: NDArray, out: Any) -> None:
    run, waiting, rare = 0, 0, 1e-6
    for i in range(len(ours)):
        weight = (ours[i].rarity * ours[i].rarity) ** 2
        rare += weight
        if found[i] == 0:
            out.gaps += waiting == 0
            out.rare_own += weight
            run, waiting = 0, waiting + 1
            continue
        if waiting == i:
            out.head = waiting
        else:
            out.inserted += waiting
        run, waiting = run + 1, 0
        out.longest_run = max(out.longest_run, run)
        out.rare_found += weight * found[i]
    out.tail, out.rare_share = waiting, out.rare_found / rare


@kernel
def _describe_words(
    ours: NDArray, a: NDArray, found: NDArray, theirs: NDArray, b: NDArray, their_found: NDArray, out: Any
) -> None:
    for i in range(len(ours)):
        word, has_rival = ours[i], False
        is_number = word.sort == NUMBER
        if found[i] > 0:
            out.shared_numbers += is_number
            out.longest_shared_number = max(out.longest_shared_number, word.length * is_number)
            continue
        for j in range(len(theirs)):
            other = theirs[j]
            if their_found[j] > 0 or is_number != (other.sort == NUMBER):
                continue
            if is_number:
                has_rival |= word.length == other.length
            elif a[word.letter] == b[other.letter]:
                has_rival |= _is_short_for(word, a, other, b) or _is_short_for(other, b, word, a)
        if is_number:
            out.rival_numbers += has_rival
            out.own_number_weight += word.rarity
            out.longest_own_number = max(out.longest_own_number, word.length)
            out.units_found += i + 1 < len(ours) and found[i + 1] == 1 and ours[i + 1].sort != NUMBER
        else:
            out.short_forms += has_rival
            out.initials += word.length < 3


def describe_leftovers(listings: Listings, pairs: NDArray, found: NDArray) -> NDArray[np.float32]:
    """LEFTOVER_FEATURES for each pair and side. `found` is as `compare_words` gives it."""
    features = np.zeros((len(pairs), 2, len(LEFTOVER_FEATURES)), np.float32)
    _describe(*listings.spelling, pairs, found, features.view(_NAMED), np.empty(_SLOTS, np.bool_))
    return features


@kernel
def _describe(
    words: NDArray, bounds: NDArray, letters: NDArray, letter_bounds: NDArray, pairs: NDArray, found: NDArray,
    named: NDArray, seen: NDArray,
) -> None:  # fmt: skip
    start = 0
    for pair in range(len(pairs)):
        first, second = pairs[pair]
        ours, a = words_of(words, bounds, letters, letter_bounds, first)
        theirs, b = words_of(words, bounds, letters, letter_bounds, second)
        middle, end = start + len(ours), start + len(ours) + len(theirs)
        our_found, their_found, start = found[start:middle], found[middle:end], end
        for side in range(2):
            _describe_places(ours, our_found, named[pair, side, 0])
            _compare_letters(ours, a, our_found, b, seen, named[pair, side, 0])
            _describe_words(ours, a, our_found, theirs, b, their_found, named[pair, side, 0])
            ours, a, our_found, theirs, b, their_found = theirs, b, their_found, ours, a, our_found
