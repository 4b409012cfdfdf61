"""What a title's words and phrases mean, by the languages' `meanings.txt`: synonyms, rivals and variants."""

from collections.abc import Iterator
from functools import cache
from typing import Any

import numpy as np
from numba import njit
from numpy.typing import NDArray

from shelftag.matching.facts import key_of
from shelftag.matching.vocabulary import spell
from shelftag.text.tokenizer import tokenize
from shelftag.text.word_lists import SHARED_LANGUAGE, own_entries, word_list

UNLISTED, PLAIN, TELLING, PART, HARMLESS, OTHER_SENSE = range(6)
COLORS = key_of("colour") & 0xFFFF
"""The family of colours."""
_KINDS = {"same": PLAIN, "variant!": TELLING, "accessory": PART, "harmless": HARMLESS, "none": OTHER_SENSE}
_ENTRY = np.dtype([("hash", "u8"), ("meaning", "u4"), ("family", "u2"), ("kind", "u1"), ("goes_on", "?")])
_PRIME, _MARKED = 0x100000001B3, 1 << 48


def _listed(lang: str) -> Iterator[tuple[str, str, str]]:
    """Each phrase with the name of its meaning and its line's key. A later one wins."""
    for name in ("shades", "colors"):
        yield from ((phrase, color, "colour") for phrase, color in word_list(lang, name).items())
    for own in dict.fromkeys((SHARED_LANGUAGE, lang)):
        entries = [(entry.split(" = "), key) for entry, key in own_entries(own, "meanings")]
        for ending in ("s", "") if own == SHARED_LANGUAGE else ("",):
            for phrases, key in entries:
                # "Ga" is no start of "gas".
                yield from ((p + ending, phrases[0], key) for p in phrases if len(p) > 2 or not ending)


@cache
def _lexicon(lang: str) -> NDArray:
    """A hash table of each phrase and each start of one, as typed with marks and without."""
    listed = list(_listed(lang))
    tokens = tokenize([phrase for phrase, _, _ in listed])
    spelt, keys, marks = spell(tokens.words())
    codes = tokens.by_text(list(zip(spelt, keys.tolist(), marks.tolist(), strict=True)))
    entries: dict[int, tuple[int, int, int]] = {}
    starts = set()
    for words, (_, name, key) in zip(codes, listed, strict=True):
        family = 0 if key in _KINDS else key_of(key.rstrip("!")) & 0xFFFF
        entry = key_of(name), family, _KINDS.get(key, TELLING if key.endswith("!") else PLAIN)
        for has_marks in (0, 1):
            hashed = 0
            for word, word_key, word_marks in words:
                if word.isalnum():
                    starts.add(hashed)
                    hashed = (hashed * _PRIME + (word_key | has_marks * (word_marks << 32 | _MARKED))) % 2**64
            entries[hashed] = entry
    rows = [
        (hashed, *entries.get(hashed, (0, 0, 0)), hashed in starts) for hashed in {*entries, *starts} - {0}
    ]
    return _hash_table(np.array(rows, _ENTRY), np.zeros(1 << (2 * len(rows)).bit_length(), _ENTRY))


@njit(cache=True, inline="always")
def _slot(table: NDArray, hashed: Any) -> Any:
    slot = np.int64(hashed ^ hashed >> np.uint64(32)) & (len(table) - 1)
    while table[slot].hash and table[slot].hash != hashed:
        slot = (slot + 1) & (len(table) - 1)
    return slot


@njit(cache=True)
def _hash_table(rows: NDArray, table: NDArray) -> NDArray:
    for row in rows:
        table[_slot(table, row.hash)] = row
    return table


def give_meanings(words: NDArray, has_marks: NDArray, clauses: NDArray, lang: str) -> None:
    """To each word of the longest listed phrase at each place. A phrase lies within one of the `clauses`."""
    _give_meanings(words, has_marks, clauses, _lexicon(lang))


@njit(cache=True)
def _give_meanings(words: NDArray, has_marks: NDArray, clauses: NDArray, table: NDArray) -> None:
    start = 0
    while start < len(words):
        hashed, end, best = np.uint64(0), start + 1, -1
        for last in range(start, len(words)):
            if clauses[last] != clauses[start]:
                break
            marks = (np.int64(words[last].marks & 0xFF) << 32 | _MARKED) * has_marks[last]
            hashed = hashed * np.uint64(_PRIME) + np.uint64(words[last].key | marks)
            slot = _slot(table, hashed)
            if table[slot].kind:
                best, end = slot, last + 1
            if not table[slot].goes_on:
                break
        for word in words[start : end if best >= 0 else start]:
            word.meaning, word.family, word.kind = table[best].meaning, table[best].family, table[best].kind
        start = end
