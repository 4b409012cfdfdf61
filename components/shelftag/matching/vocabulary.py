"""What sort of word each is, by the languages' lists, and which marks tell it from its look-alikes."""

import re
import unicodedata
from functools import cache, lru_cache
from itertools import repeat

import numpy as np
from numpy.typing import NDArray

from shelftag.matching.facts import key_of
from shelftag.text.folding import plain_words
from shelftag.text.word_lists import word_list

SORTS = (
    "", "number", "edition", "accessory", "with", "adding", "without", "for", "for_after", "filler", "color",
    "shade", "condition", "flavour", "standard",
)  # fmt: skip
_VOWEL_MARKS = "\u0300\u0301\u0302\u0303\u0306\u0309\u031b\u0323"
_SYLLABLE = re.compile(f"[^aeiouy]*((?:[aeiouy][{_VOWEL_MARKS}]*)+)[^aeiouy]*")


@lru_cache(maxsize=30_000)
def marks_of(word: str) -> int:
    """A bit for each mark on the vowels of a lone syllable: "dừa" is a coconut, and "dứa" a pineapple.

    Which vowel bears a mark varies by writer, and a longer word is plain enough without its marks.
    """
    syllable = _SYLLABLE.fullmatch(unicodedata.normalize("NFD", word.lower()))
    return sum(1 << bit for bit, mark in enumerate(_VOWEL_MARKS) if mark in syllable[1]) if syllable else 0


def spell(written: list[str]) -> tuple[list[str], NDArray[np.uint32], NDArray[np.uint8]]:
    """Each token's plain spelling, its key and its marks. The "+" of "S21+" is read out."""
    spelt = ["plus" if word == "+" else word for word in plain_words(written)]
    marks = np.array([0 if word.isascii() else marks_of(word) for word in written], np.uint8)
    return spelt, np.fromiter(map(key_of, spelt), np.uint32, len(spelt)), marks


@cache
def _listed(lang: str) -> tuple[dict[str, int], dict[tuple[str, int], int]]:
    """Sorts by plain spelling, and by that with its marks."""
    listed = dict.fromkeys(word_list(lang, "colors"), "color")
    listed |= dict.fromkeys(word_list(lang, "conditions"), "condition") | word_list(lang, "matching")
    spelt, sorts = plain_words(list(listed)), list(map(SORTS.index, listed.values()))
    marked = zip(spelt, map(marks_of, listed), strict=True)
    return dict(zip(spelt, sorts, strict=True)), dict(zip(marked, sorts, strict=True))


def sorts_of(spelt: list[str], marks: NDArray, lang: str) -> tuple[NDArray[np.uint8], NDArray[np.uint8]]:
    """Each plain word's sort in a title that was typed without marks, and in one that has them."""
    loosely, exactly = _listed(lang)
    loose = np.fromiter(map(loosely.get, spelt, repeat(0)), np.uint8, len(spelt))
    exact, listed = loose.copy(), np.flatnonzero(loose)
    exact[listed] = [exactly.get((spelt[place], marks[place]), 0) for place in listed.tolist()]
    is_number = np.fromiter(map(str.isdigit, spelt), bool, len(spelt))
    loose[is_number] = exact[is_number] = SORTS.index("number")
    return loose, exact
