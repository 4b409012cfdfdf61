"""Rules: the differences that make another product for a shopper, whatever else two titles share."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from shelftag.matching import facts
from shelftag.matching.comparison import Comparison
from shelftag.matching.variants import NAME_WORDS

Flags = NDArray[np.bool_]

_NAMES = ("brand", "model", "edition", "number", "product", "wording")
DIFFERENCES = ("accessory", "fits", *facts.ATTRIBUTES, *_NAMES)
"""In the order in which a reason names them."""
RULED_OUT = -14.0
RULES = dict.fromkeys(DIFFERENCES, RULED_OUT) | {"loosely alike": 0.0, "same words": 8.0}
"""What each adds to a pair's logit."""
_TELLING_CODE, _WHOLE_CODE = 5, 7
"""A shared code of the first length outweighs the words around it, and one of the second names the item."""


def apply_rules(pairs: Comparison) -> Flags:
    """A column for each of RULES."""
    code = pairs["shared_code"].max(1)
    found = _of_records(pairs, code) | _of_numbers(pairs, code) | _of_words(pairs, code)
    own = pairs["own_words"] + pairs["own_numbers"] + pairs["own_measures"] + pairs["missing_codes"]
    differs = np.any([found[name] for name in DIFFERENCES], 0)
    found["same words"] = ((own == 0) & (pairs["weight_found"] > 0.7)).all(1) & ~differs
    return np.column_stack([found[name] for name in RULES])


def certain(pairs: Comparison, rules: Flags) -> Flags:
    """Those of the `rules` that leave no doubt. The others are evidence for a model to weigh."""
    has_own_number = (pairs["own_measures"] + pairs["own_numbers"] > 0).all(1)
    is_counted = pairs.states[:, facts.QUANTITY] == facts.DIFFERS
    sure: dict[str, Any] = dict.fromkeys(("condition", "gender", "age", "attribute"), True)
    sure["quantity"] = np.where(is_counted, has_own_number, _agrees_in_content(pairs))
    sure["color"] = ((pairs["rival_colors"] > 0) & (pairs["own_color"] > 0)).all(1)
    sure["same words"] = (pairs["unsettled"] + pairs["twice"] + pairs["rivals"] == 0).all(1)
    sure["model"] = True
    sure["edition"] = _is_lettered_model(pairs)
    # "400 ml + 400 ml"
    sure["wording"] = ((pairs["repeats"] > 0) & (pairs["additions"] > 0)).any(1)
    sure["wording"] &= (pairs["unsettled"] == 0).all(1)
    is_swap = (pairs["swapped_numbers"] > 0).all(1)
    sure["number"] = (is_swap | _is_half_size(pairs)) & (pairs["own_words"] == 0).all(1)
    sure["brand"] = ((pairs["first_found"] + pairs["short_brand"] == 0) & (pairs["own_words"] <= 3)).all(1)
    sure["size"] = ~_is_rounded_length(pairs)
    return rules & np.column_stack([np.broadcast_to(sure.get(name, False), len(pairs)) for name in RULES])


def _of_records(pairs: Comparison, code: NDArray) -> dict[str, Flags]:
    uncoded = code < _TELLING_CODE
    found = dict(zip(facts.ATTRIBUTES, (pairs.states == facts.DIFFERS).T, strict=True))
    # Shops give the gross or the net litres of one fridge.
    found["size"] &= (code < _WHOLE_CODE) | (pairs.gaps[:, facts.SIZE] > 0.08)
    found["quantity"] |= _is_multipack_of_one(pairs)
    found["condition"] |= pairs.states[:, facts.CONDITION] == facts.ONE_SIDED
    found["material"] &= uncoded & (pairs["own_words"] > 0).all(1)
    return found | {
        "accessory": _is_accessory(pairs, uncoded).max(1),
        "fits": (pairs["own_fits"] > 0).all(1) & uncoded,
        "brand": (pairs["own_brand"] == 1).all(1) & uncoded,
    }


def _of_numbers(pairs: Comparison, code: NDArray) -> dict[str, Flags]:
    """These need no span, so they also catch a size that the tagger missed."""
    likeness = pairs["rival_share"].max(1)
    is_rival = (likeness > 0.5) | ((likeness > 0) & (pairs["part_share"] > 0.5).all(1) & (code == 0))
    is_swap = (pairs["swapped_numbers"] > 0).all(1) & (code < _TELLING_CODE)
    is_all_that_differs = (pairs.clue("number") >= 0).all(1) & (pairs["own_words"] <= 1).all(1)
    is_all_that_differs &= (pairs["codes"] == 0).all(1) & (pairs.states[:, facts.SIZE] != facts.AGREES)
    # The "2" of "Predator 2".
    is_sequel = pairs["own_digits"].sum(1) == 1
    is_sequel &= (pairs["own_words"] + pairs["own_measures"] == 0).all(1) & (code < _TELLING_CODE)
    missing = pairs["longest_missing"].min(1)
    is_rival |= (pairs["rival_start"].max(1) >= 2) & (missing >= 6) & (code < _TELLING_CODE)
    # A code far into two titles that name other models is a gift's, or that of what they fit.
    is_aside = (pairs.clue("shared_code") > NAME_WORDS).all(1) & (pairs["own_model"] > 0).all(1)
    return {
        "model": (is_rival & (missing >= code)) | (is_aside & (likeness > 0) & (missing >= 4)),
        "number": is_swap | is_all_that_differs | is_sequel | _is_half_size(pairs),
    }


def _of_words(pairs: Comparison, code: NDArray) -> dict[str, Flags]:
    """With no model in common, a word of each title's own is a flavour, a scent, a style or another thing."""
    uncoded, is_content = code < _TELLING_CODE, _agrees_in_content(pairs)
    has_model = ((pairs["has_model"] > 0) & (pairs["own_model"] == 0)).all(1)
    is_named = ((pairs["naming_numbers"] > 0).all(1) | has_model | ~uncoded) & ~is_content
    has_own, own, words = (pairs["own_names"] > 0).all(1), pairs["own_words"], pairs["words"]
    is_swap = (pairs["swapped_words"] > 0).all(1) & (own <= np.maximum(1, words / 5)).all(1) & (code == 0)
    is_swap &= has_own | ((pairs["own_names"] > 0).any(1) & ~has_model)
    is_close = (own <= np.maximum(3, words / 3)).all(1) & ~is_named
    is_flavour = is_content & (own > 0).all(1) & (pairs["own_names"] > 0).any(1)
    is_unlike = ((pairs["weight_found"] < 0.35) & (own > 0)).all(1)
    is_flavour |= _is_variant(pairs, is_named)
    is_listed = (pairs["rivals"] + pairs["telling"] > 0).any(1)
    return {
        "edition": (pairs.clue("edition") >= 0).any(1) & (code < _WHOLE_CODE),
        "product": (pairs["own_product"] == 1).all(1) & ~is_named & uncoded,
        "wording": (is_swap | (has_own & is_close) | is_flavour | is_unlike) & uncoded | is_listed,
        "loosely alike": has_own & ~is_named & uncoded,
    }


def _is_variant(pairs: Comparison, is_named: Flags) -> Flags:
    """Words that tell two products apart, however much else the titles share."""
    is_added = (pairs["additions"] > 0).any(1) & ~is_named
    is_shade = ((pairs["shades"] > 0) & (pairs["other_colors"][:, ::-1] > 0)).any(1)
    is_replaced = (pairs["replaced"] > 0).all(1) & (~is_named | (pairs["replaced_names"] > 0).all(1))
    return (pairs["flavours"] > 0).any(1) | is_added | is_shade | is_replaced


def _is_multipack_of_one(pairs: Comparison) -> Flags:
    """A title with no count sells one. But "80 tea bags" may well be the other title's "tea bags"."""
    found = pairs.states[:, facts.QUANTITY] == facts.ONE_SIDED
    shown = pairs.shown[found, facts.QUANTITY]
    count = pairs.listings.facts[shown.max(1)]
    is_pack = (pairs.states[found, facts.SIZE] == facts.AGREES) | (count["value"] <= 12)
    is_unshared = (pairs["own_measures"] + pairs["repeats"])[np.flatnonzero(found), shown.argmax(1)] > 0
    found[found] = (count["value"] > 1) & (count["sure"] > 0.3) & is_pack & is_unshared
    return found


def _is_lettered_model(pairs: Comparison) -> Flags:
    """Whether all that differs is a letter at the end of a short model name, as in "Pixel 8a"."""
    places = pairs.clue("edition")
    found = (places >= 0).any(1) & (pairs["unsettled"].sum(1) == 1)
    firsts = pairs.listings.bounds[pairs.pairs[found, places[found].argmax(1)]]
    words = pairs.listings.words[firsts + places[found].max(1)]
    found[found] = words["glued"] & (words["length"] == 1)
    return found


def _is_half_size(pairs: Comparison) -> Flags:
    """ "9" and "9.5", where the tagger found no two sizes to compare."""
    return (pairs["own_decimals"] > 0).any(1) & (pairs.states[:, facts.SIZE] < facts.AGREES)


def _is_rounded_length(pairs: Comparison) -> Flags:
    """A screen of 13.6 inches is also sold as one of 13."""
    found = (pairs.states[:, facts.SIZE] == facts.DIFFERS) & (pairs.gaps[:, facts.SIZE] < 0.05)
    found[found] = pairs.listings.facts["family"][pairs.shown[found, facts.SIZE, 0]] == facts.LENGTH
    return found


def _agrees_in_content(pairs: Comparison) -> Flags:
    """Whether both sell the same weight or volume and have no code, as the flavours of one food do."""
    found = (pairs.states[:, facts.SIZE] == facts.AGREES) & (pairs["longest_code"] < 6).all(1)
    found[found] = pairs.listings.facts["family"][pairs.shown[found, facts.SIZE, 0]] == facts.CONTENT
    return found


def _is_accessory(pairs: Comparison, uncoded: Flags) -> Flags:
    """For each side, whether it is a thing that goes with the other's."""
    has_fits, is_the_product = pairs["has_fits"] > 0, pairs["own_accessories"] == 2
    is_other_kind = pairs["own_product"] == 1
    by_name = (pairs["own_accessories"] > 0) & (pairs["accessories"][:, ::-1] == 0)
    by_name &= has_fits | is_other_kind | (uncoded[:, None] & (is_the_product | (pairs["has_product"] == 0)))
    by_fit = has_fits & (pairs["own_fits"] == 0) & ~has_fits[:, ::-1] & is_other_kind
    return by_name | by_fit | (pairs["fitted_thing"] > 0.5)
