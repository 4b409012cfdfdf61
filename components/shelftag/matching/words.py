"""Titles as flat arrays of plain words, each with the part that it plays."""

from collections.abc import Collection
from itertools import repeat

import numpy as np
from numba import njit
from numpy.typing import NDArray

from shelftag.layers.kernels import first_rows, ranges
from shelftag.matching.facts import key_of
from shelftag.matching.meanings import OTHER_SENSE, give_meanings
from shelftag.matching.vocabulary import SORTS, sorts_of, spell
from shelftag.taggers.spans import SpanTable
from shelftag.text.characters import code_points
from shelftag.text.tokenizer import GLUED_BEFORE, tokenize

ROLES = (
    "", "BRAND", "MODEL", "PRODUCT", "FITS", "COLOR", "SIZE", "QUANTITY", "GENDER", "MATERIAL",
    "AGE", "PROMO",
)  # fmt: skip
NO_ROLE, BRAND, MODEL, PRODUCT, FITS, COLOR, SIZE, QUANTITY, GENDER, MATERIAL, AGE, PROMO = range(len(ROLES))
(
    ORDINARY, NUMBER, EDITION, ACCESSORY, WITH, ADDING, WITHOUT, FOR, FOR_AFTER, FILLER, COLOR_WORD,
    SHADE, CONDITION_WORD, FLAVOUR, STANDARD,
) = range(len(SORTS))  # fmt: skip
WORD = np.dtype(
    [
        ("key", "u4"),
        ("letter", "u4"),  # Where it starts among its title's letters.
        ("rarity", "f4"),
        ("meaning", "u4"),  # Of the listed phrase that it is part of. Synonyms have the same.
        ("family", "u2"),  # Two meanings of one family are rivals.
        ("length", "u2"),
        ("offset", "u2"),  # Where it, or what it is glued to, starts in the title as written.
        ("span_start", "u2"),
        ("span_end", "u2"),
        ("role", "u1"),
        ("sort", "u1"),
        ("code", "u1"),  # How many words the model code has that starts here.
        ("glued", "?"),  # Whether it goes on from the word before, as each part of "KX-TG43" does.
        ("marks", "u2"),
        ("after_plus", "?"),
        ("kind", "u1"),
    ],
    align=True,
)
_ROLE_OF = {label: role for role, label in enumerate(ROLES)}
_JOINTS = list(b"-.,'_")
_BREAKS = list(b",;()[]|")
_UNMARKED = 1 << 8


def read_words(texts: list[str], spans: SpanTable, lang: str, ignore: Collection[str]) -> tuple[NDArray, ...]:
    """The words, how many each title has, their letters end to end, and how many each title has."""
    tokens = tokenize(texts)
    types, examples = _types(tokens.keys)
    spelt, keys, marks = spell(tokens.words(examples))
    lengths = np.fromiter(map(len, spelt), np.int64, len(spelt))
    points = code_points("".join(spelt) + " ")
    firsts = np.where(lengths > 0, points[first_rows(lengths)], ord(" "))

    words = np.zeros(len(tokens), WORD)
    words["key"] = keys[types]
    words["length"], words["marks"] = lengths[types], marks[types]
    words["offset"] = tokens.starts
    _give_roles(words, tokens.owners, *spans[:3], roles_of(spans))
    loose, exact = sorts_of(spelt, marks, lang)
    has_marks = np.bincount(tokens.owners, words["marks"], len(texts)) > 0
    words["sort"] = np.where(has_marks[tokens.owners], exact[types], loose[types])
    # Among marked words, the little word "cho" is no careless "chó".
    words["marks"][has_marks[tokens.owners] & ((exact >= FOR) & (exact <= FILLER) & (marks == 0))[types]] = (
        _UNMARKED
    )

    kept = np.strings.isalnum(firsts.astype(np.uint32).view("U1"))[types]
    glued = (tokens.spacing & GLUED_BEFORE) > 0
    is_sign = (words["key"] == key_of("plus")) & (tokens.ends - tokens.starts == 1)
    kept &= ~is_sign | (tokens.spacing == GLUED_BEFORE)
    if ignore:
        kept &= ~_ignored(words, ignore)
    is_joint = (np.isin(firsts, _JOINTS) & (lengths == 1))[types] & glued & np.roll(kept, 1)
    words["glued"] = glued & np.roll(kept | is_joint, 1) & ~is_sign
    words["after_plus"] = np.roll(is_sign, 1)
    places, all_types = np.flatnonzero(kept), types
    words, types, owners = words.take(places), types[places], tokens.owners[places]
    clauses = np.isin(firsts, _BREAKS)[all_types].cumsum()[places] + owners
    give_meanings(words, has_marks[owners], clauses, lang)
    words["sort"][(words["kind"] == OTHER_SENSE) & np.isin(words["sort"], (EDITION, ACCESSORY, FLAVOUR))] = 0
    # Whatever the tagger took it for, "ISO 9001" is no brand or model.
    is_standard = words["sort"] == STANDARD
    is_standard[1:] |= is_standard[:-1] & (words["sort"][1:] == NUMBER) & (owners[1:] == owners[:-1])
    words["role"][is_standard & np.isin(words["role"], (BRAND, MODEL))] = NO_ROLE

    words["offset"] = words["offset"][np.maximum.accumulate(np.arange(len(words)) * ~words["glued"])]
    counts = np.bincount(owners, minlength=len(texts))
    sizes = np.bincount(owners, words["length"], len(texts)).astype(np.int64)
    words["letter"] = first_rows(lengths[types]) - first_rows(sizes)[owners]
    letters = points.astype(np.uint16)[ranges(first_rows(lengths)[types], lengths[types])]
    return words, counts, letters, sizes


def _types(keys: NDArray) -> tuple[NDArray, NDArray]:
    """Each token's type, and a token of each type. Asking for the first would take a slower sort."""
    distinct, types = np.unique(keys, return_inverse=True)
    examples = np.empty(len(distinct), np.int64)
    examples[types] = np.arange(len(keys))
    return types, examples


def roles_of(spans: SpanTable) -> NDArray[np.uint8]:
    return np.frombuffer(bytes(map(_ROLE_OF.get, spans.labels.tolist(), repeat(NO_ROLE))), np.uint8)


@njit(cache=True)
def _give_roles(
    words: NDArray, titles: NDArray, owners: NDArray, starts: NDArray, ends: NDArray, roles: NDArray
) -> None:
    span = 0
    for place, word in enumerate(words):
        while span < len(owners) and (owners[span], ends[span]) <= (titles[place], word.offset):
            span += 1
        if span < len(owners) and owners[span] == titles[place] and starts[span] <= word.offset:
            word.role, word.span_start, word.span_end = roles[span], starts[span], ends[span]


def _ignored(words: NDArray, ignore: Collection[str]) -> NDArray[np.bool_]:
    ignored = np.isin(words["role"], [_ROLE_OF[name.upper()] for name in ignore if name.upper() in _ROLE_OF])
    # A colour word in a name, as in "Black+Decker" or "green tea", stays.
    unnamed = ~np.isin(words["role"], (BRAND, PRODUCT))
    sorts = [SORTS.index(name) for name in ignore if name in SORTS] + [SHADE] * ("color" in ignore)
    return ignored | (unnamed & np.isin(words["sort"], sorts))
