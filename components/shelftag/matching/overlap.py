"""What two titles' words have in common, as numbers. Each title is described against the other."""

from typing import Any

import numpy as np
from numba import njit
from numpy.typing import NDArray

from shelftag.matching import facts
from shelftag.matching import words as w
from shelftag.matching.alignment import align, kernel, words_of
from shelftag.matching.codes import CODE_FEATURES, compare_codes
from shelftag.matching.listings import Listings
from shelftag.matching.senses import (
    SENSE_FEATURES,
    compare_meanings,
    describe_doubts,
    describe_thing,
    describe_unlisted,
    may_be_short_brand,
)
from shelftag.matching.variants import VARIANT_FEATURES, describe_variants, is_minor

_ROLES = ("brand", "model", "product", "fits", "color")
WORD_FEATURES = (
    "words", "weight", "found", "weight_found", "start_found", "in_order", "first_found",
    "own_words", "own_weight", "own_rarest", "shared_rarest", "numbers", "own_numbers",
    "own_measures", "editions", "accessories", "own_accessories", "swapped_words",
    "swapped_numbers", "lead", "own_names",
    *(f"has_{role}" for role in _ROLES), *(f"own_{role}" for role in _ROLES),
)  # fmt: skip
FEATURES = WORD_FEATURES + CODE_FEATURES + VARIANT_FEATURES + SENSE_FEATURES
CLUES = (
    "shared_code", "code", "their_code", "word", "number", "edition", "accessory", *_ROLES,
)  # fmt: skip
"""Words that a reason can quote. "their_" ones are the other title's."""
_HAS, _OWN_CLUES = FEATURES.index("has_brand"), CLUES.index("brand")
_NAMED, _NAMED_CLUES = (
    np.dtype([(name, "f4") for name in FEATURES]),
    np.dtype([(name, "i2") for name in CLUES]),
)
_STATED = np.array([facts.COLOR, facts.SIZE, facts.QUANTITY, facts.GENDER, facts.MATERIAL, facts.AGE])


@njit(cache=True, inline="always")
def _swapped(i: int, found: NDArray, partners: NDArray, their_found: NDArray) -> int:
    """The word of theirs that stands where our own word `i` does, beside the same neighbour."""
    for step in (-1, 1):
        if 0 <= i + step < len(found) and partners[i + step] >= 0:
            j = partners[i + step] - step
            if 0 <= j < len(their_found) and their_found[j] == 0:
                return j
    return -1


@njit(cache=True, inline="always")
def _is_edition(words: NDArray, i: int, found: NDArray, in_code: int) -> bool:
    """As "Pro" is after a name that both titles have, and "air" isn't in "air fryer"."""
    word = words[i]
    if word.sort != w.EDITION or in_code > 1 or (word.role in (w.SIZE, w.QUANTITY) and not word.glued):
        return False
    follows_name = i > 0 and found[i - 1] > 0 and (word.role != w.PRODUCT or word.length > 3)
    return follows_name or word.length > 5 or word.role in (w.MODEL, w.FITS)


@njit(cache=True, inline="always")
def _ends_their_model(words: NDArray, i: int, partners: NDArray, theirs: NDArray) -> bool:
    """Beside "Pixel 8", the "a" of "Pixel 8a" names another model, even if it looks like a unit."""
    word = words[i]
    if word.length > 1 or not word.glued or word.sort == w.NUMBER or words[i - 1].sort != w.NUMBER:
        return False
    # After a longer number, a letter is often a colour's or a region's.
    j, is_short = partners[i - 1], word.role == w.SIZE or words[i - 1].length <= 2
    # In "Pixel 5 5G", only the first 5 follows the name.
    if not is_short or j < 1 or i < 2 or partners[i - 2] != j - 1:
        return False
    return theirs[j].role == w.MODEL and not (j + 1 < len(theirs) and theirs[j + 1].glued)


@kernel
def _describe(
    ours: NDArray,
    found: NDArray,
    partners: NDArray,
    theirs: NDArray,
    their_found: NDArray,
    out: Any,
    clues: Any,
) -> None:
    """Fills WORD_FEATURES, but for the roles."""
    early, lead, last_with, in_code, numbered = 1e-6, True, -9, 0, 0
    for word in ours:
        numbered |= (word.sort == w.NUMBER) << word.role
    for i in range(len(ours)):
        word, level = ours[i], found[i]
        in_code = word.code if word.code else max(in_code - 1, 0)
        last_with = i if word.sort in (w.WITH, w.ADDING, w.WITHOUT) else last_with
        is_slight = (is_minor(word) and not in_code) or word.role == w.PROMO
        weight = word.rarity * (0.2 if is_slight else 1.0)
        lead = lead and level > 0
        early += weight / (i + 2)
        out.words += 1
        out.weight += weight
        out.found += level
        out.weight_found += weight * level
        out.start_found += weight * level / (i + 2)
        out.in_order += i > 0 and partners[i - 1] >= 0 and partners[i] == partners[i - 1] + 1
        out.shared_rarest = max(out.shared_rarest, weight * level)
        out.lead += lead
        is_measure = word.role in (w.SIZE, w.QUANTITY)
        is_accessory = word.sort == w.ACCESSORY and i - last_with > 4 and word.role != w.BRAND
        out.numbers += word.sort == w.NUMBER and not is_measure
        out.accessories += is_accessory
        if level < 1 and (
            _is_edition(ours, i, found, in_code) or _ends_their_model(ours, i, partners, theirs)
        ):
            out.editions += 1 - level
            clues.edition = i if level == 0 else clues.edition
        if level > 0 or is_slight:
            continue
        j = _swapped(i, found, partners, their_found)
        if word.sort == w.NUMBER:
            out.own_measures += is_measure
            out.own_numbers += not is_measure
            is_swap = j >= 0 and theirs[j].sort == w.NUMBER
            # Two measures are rivals only in one unit.
            if is_swap and is_measure and theirs[j].role == word.role:
                is_swap = i + 1 < len(ours) and partners[i + 1] == j + 1
            out.swapped_numbers += is_swap
            clues.number = i if is_swap or clues.number < 0 else clues.number
        elif is_measure:
            # "Twin pack" and "XL" have no number to stand for them.
            out.own_measures += not numbered >> word.role & 1
        elif not in_code:
            out.own_words += 1
            out.own_weight += weight
            out.swapped_words += j >= 0 and theirs[j].sort != w.NUMBER
            out.own_names += word.role != w.PRODUCT
            if weight > out.own_rarest:
                out.own_rarest, clues.word = weight, i
            if is_accessory:
                out.own_accessories, clues.accessory = (
                    max(out.own_accessories, 1 + (word.role == w.PRODUCT)),
                    i,
                )
    count = max(len(ours), 1)
    out.found, out.weight_found, out.start_found, out.in_order = (
        out.found / count,
        out.weight_found / (out.weight + 1e-6),
        out.start_found / early,
        out.in_order / count,
    )
    out.first_found = found[0] if len(ours) else 0


@kernel
def _describe_roles(ours: NDArray, found: NDArray, out: NDArray, clues: NDArray) -> None:
    """For each of _ROLES: whether we have it, the share of its words that are our own, and the first."""
    for i in range(len(ours)):
        role = int(ours[i].role) - w.BRAND
        if 0 <= role < len(_ROLES) and not is_minor(ours[i]):
            out[role] += 1
            out[len(_ROLES) + role] += found[i] == 0
            if found[i] == 0 and clues[role] < 0:
                clues[role] = i
    for role in range(len(_ROLES)):
        out[len(_ROLES) + role] /= max(out[role], 1)
        out[role] = min(out[role], 1)


def compare_words(listings: Listings, pairs: NDArray, states: NDArray) -> tuple[NDArray, NDArray, NDArray]:
    """FEATURES and CLUES for each pair and side, and how far each word was found, in the pairs' order."""
    features = np.zeros((len(pairs), 2, len(FEATURES)), np.float32)
    clues = np.full((len(pairs), 2, len(CLUES)), -1, np.int16)
    count = (listings.bounds[pairs + 1] - listings.bounds[pairs]).sum()
    found, partners = np.empty(count, np.float32), np.empty(count, np.int16)
    named = features.view(_NAMED), clues.view(_NAMED_CLUES)
    _compare(*listings.spelling, pairs, states, features, clues, *named, found, partners)
    return features, clues, found


@kernel
def _compare(
    words: NDArray, bounds: NDArray, letters: NDArray, letter_bounds: NDArray, pairs: NDArray,
    states: NDArray, features: NDArray, clues: NDArray, named: NDArray, named_clues: NDArray,
    all_found: NDArray, all_partners: NDArray,
) -> None:  # fmt: skip
    start = 0
    for pair in range(len(pairs)):
        ours, a = words_of(words, bounds, letters, letter_bounds, pairs[pair, 0])
        theirs, b = words_of(words, bounds, letters, letter_bounds, pairs[pair, 1])
        middle, end = start + len(ours), start + len(ours) + len(theirs)
        found, their_found = all_found[start:middle], all_found[middle:end]
        partners, their_partners, start = all_partners[start:middle], all_partners[middle:end], end
        align(ours, a, theirs, b, found, partners)
        align(theirs, b, ours, a, their_found, their_partners)
        _credit_facts(ours, partners, theirs, states[pair], found)
        _credit_facts(theirs, their_partners, ours, states[pair], their_found)
        for side in range(2):
            out, clue = named[pair, side, 0], named_clues[pair, side, 0]
            _describe(ours, found, partners, theirs, their_found, out, clue)
            _describe_roles(ours, found, features[pair, side, _HAS:], clues[pair, side, _OWN_CLUES:])
            codes = compare_codes(ours, a, found, theirs, b, their_found, out)
            clue.shared_code, clue.code, clue.their_code = codes
            variant = describe_variants(ours, a, found, partners, theirs, their_found, out)
            listed = compare_meanings(ours, found, theirs, their_found, out)
            clue.word = listed if listed >= 0 else variant if variant >= 0 else clue.word
            describe_unlisted(ours, found, out)
            negation = describe_doubts(ours, found, partners, theirs, out)
            clue.word = negation if clue.word < 0 else clue.word
            thing = describe_thing(ours, found, theirs, out)
            clue.accessory = thing if clue.accessory < 0 else clue.accessory
            out.short_brand = out.first_found == 0 and may_be_short_brand(ours, a, theirs, b)
            ours, a, found, theirs, b, their_found = theirs, b, their_found, ours, a, found
            partners = their_partners


@njit(cache=True, inline="always")
def _credit_facts(
    words: NDArray, partners: NDArray, theirs: NDArray, states: NDArray, found: NDArray
) -> None:
    """ "1.5 l" is found in "1500ml", and "gray" in "grey"."""
    spelt_alike = 0
    for i in range(len(words)):
        if found[i] == 1 and (words[i].sort == w.NUMBER or words[i].role == w.COLOR):
            spelt_alike |= 1 << words[i].role
    for i in range(len(words)):
        word = words[i]
        if found[i] > 0 or not w.COLOR <= word.role <= w.AGE or _ends_their_model(words, i, partners, theirs):
            continue
        # Where the titles agree as written, a further number or colour is the title's own. So is a shade.
        is_color = word.sort in (w.COLOR_WORD, w.SHADE)
        is_own = (is_color or word.sort == w.NUMBER) and spelt_alike >> word.role & 1
        is_shade = word.role == w.COLOR and not is_color
        if states[_STATED[word.role - w.COLOR]] == facts.AGREES and not is_own and not is_shade:
            found[i] = 0.6
