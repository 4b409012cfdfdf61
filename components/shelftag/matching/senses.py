"""A title's own words by what they mean: a rival of the other's, a variant, mere praise, or unknown."""

from typing import Any

from numba import njit
from numpy.typing import NDArray

from shelftag.matching import meanings as m
from shelftag.matching import words as w
from shelftag.matching.alignment import NEARLY, common_start, kernel
from shelftag.matching.facts import key_of
from shelftag.matching.variants import NAME_WORDS, is_minor

SENSE_FEATURES = (
    "rivals", "rival_variants", "rival_kinds", "rival_colors", "telling", "telling_in_role", "members",
    "further_members", "further_colors", "parts", "harmless", "shared_meanings",
    "unlisted", "unlisted_weight", "unlisted_rarest", "unlisted_early", "unlisted_enclosed", "after_name",
    "unlisted_in_name", "unlisted_in_product", "own_letters", "own_suffixes", "own_after_plus", "own_with",
    "last_found", "product_start_found", "product_end_found", "first_code_found", "shared_code_rarity",
    "own_code_rarity", "product_place", "unsettled", "credited", "nearly", "twice", "negated",
    "for_theirs", "own_decimals", "short_brand", "fitted_thing", "own_start", "own_end",
)  # fmt: skip
_ZERO = key_of("0")


@njit(cache=True, inline="always")
def _first_own(words: NDArray, found: NDArray, i: int) -> int:
    """Of the phrase that starts here, the first word that the other title lacks, or -1."""
    end = i
    while end < len(words) and words[end].meaning == words[i].meaning:
        is_slight = is_minor(words[end]) and words[end].sort != w.WITHOUT and _goes_on(words, i)
        if found[end] == 0 and not is_slight:
            return end
        end += 1
    return -1


@njit(cache=True, inline="always")
def _goes_on(words: NDArray, i: int) -> bool:
    return i + 1 < len(words) and words[i + 1].meaning == words[i].meaning


@njit(cache=True, inline="always")
def _has(words: NDArray, meaning: int) -> bool:
    for word in words:  # noqa: SIM110
        if word.meaning == meaning:
            return True
    return False


@kernel
def compare_meanings(ours: NDArray, found: NDArray, theirs: NDArray, their_found: NDArray, out: Any) -> int:
    """Gives the first of our words that has a rival, or else the first that marks a variant, or -1."""
    rivalled = telling = -1
    for i in range(len(ours)):
        word = ours[i]
        if word.kind in (m.UNLISTED, m.OTHER_SENSE) or (i > 0 and ours[i - 1].meaning == word.meaning):
            continue
        if _has(theirs, word.meaning):
            out.shared_meanings += word.kind != m.HARMLESS
            continue
        own = _first_own(ours, found, i)
        is_own, quoted, has_rival, has_family = own >= 0, max(own, i), False, False
        for j in range(len(theirs) if word.family else 0):
            if theirs[j].family != word.family or (j > 0 and theirs[j - 1].meaning == theirs[j].meaning):
                continue
            has_family = True
            if not _has(ours, theirs[j].meaning):
                has_rival |= is_own or _first_own(theirs, their_found, j) >= 0
        if word.family == m.COLORS:
            out.rival_colors += has_rival
            out.further_colors += is_own and has_family and not has_rival
        elif has_rival:
            out.rivals += 1
            out.rival_variants += word.kind == m.TELLING
            out.rival_kinds += word.role == w.PRODUCT
            rivalled = quoted if rivalled < 0 else rivalled
        elif is_own:
            is_in_role = word.role in (w.BRAND, w.COLOR, w.PROMO)
            out.telling += word.kind == m.TELLING and not is_in_role
            out.telling_in_role += word.kind == m.TELLING and is_in_role
            out.members += word.kind == m.PLAIN and word.family > 0
            out.further_members += has_family
            out.parts += word.kind == m.PART
            out.harmless += word.kind == m.HARMLESS
            telling = quoted if telling < 0 and word.kind == m.TELLING and not is_in_role else telling
    return rivalled if rivalled >= 0 else telling


@kernel
def describe_unlisted(ours: NDArray, found: NDArray, out: Any) -> None:
    """Where the own words stand that no list knows, and how rare the codes are."""
    in_code, has_code, has_product = 0, False, False
    for i in range(len(ours)):
        word, is_own = ours[i], found[i] == 0
        in_code = word.code if word.code else max(in_code - 1, 0)
        if word.code:
            rarity, least = 0.0, 1.0
            for k in range(i, i + word.code):
                rarity, least = max(rarity, ours[k].rarity), min(least, found[k])
            out.first_code_found = out.first_code_found if has_code else 1 + least
            out.shared_code_rarity = max(out.shared_code_rarity, rarity * (least > 0))
            out.own_code_rarity, has_code = max(out.own_code_rarity, rarity * (least == 0)), True
        if word.role == w.PRODUCT:
            if not has_product:
                out.product_start_found, out.product_place, has_product = 1 + found[i], i, True
            out.product_end_found = 1 + found[i]
        if not is_own:
            continue
        follows = i > 0 and found[i - 1] > 0
        is_measure = word.role in (w.SIZE, w.QUANTITY)
        out.own_after_plus += word.after_plus
        out.own_with += word.sort in (w.WITH, w.ADDING) and word.kind != m.HARMLESS
        out.own_suffixes += (
            word.glued and follows and not is_measure and (in_code > 0 or word.sort != w.FILLER)
        )
        if word.kind != m.UNLISTED or word.sort == w.NUMBER or in_code or is_measure or is_minor(word):
            continue
        out.unlisted += 1
        out.unlisted_weight += word.rarity
        out.unlisted_rarest = max(out.unlisted_rarest, word.rarity)
        out.unlisted_early += word.rarity * (0 < i < NAME_WORDS // 2)
        out.unlisted_enclosed += follows and i + 1 < len(ours) and found[i + 1] > 0
        out.after_name += follows and ours[i - 1].role in (w.BRAND, w.MODEL)
        out.unlisted_in_name += word.role == w.MODEL
        out.unlisted_in_product += word.role == w.PRODUCT
        out.own_letters += word.length == 1
    out.last_found = found[-1] if len(ours) else 0


@kernel
def describe_doubts(ours: NDArray, found: NDArray, partners: NDArray, theirs: NDArray, out: Any) -> int:
    """What may part two titles that have much the same words. Gives an own "non" or "without", or -1."""
    negation = -1
    for i in range(len(ours)):
        word, level = ours[i], found[i]
        ends_number = word.glued and ours[i - 1].sort == w.NUMBER
        out.unsettled += level < 1 and (word.sort != w.FILLER or ends_number)
        if level == 0 and ends_number and word.sort == w.NUMBER and found[i - 1] == 1:
            out.own_decimals += word.length == 1 and word.key != _ZERO and ours[i - 1].length <= 2
        out.nearly += NEARLY - 0.01 < level < 1
        out.credited += 0 < level < NEARLY - 0.01
        earlier = _count(ours[:i], word.key)
        if earlier and level == 1 and not is_minor(word):
            out.twice += earlier >= _count(theirs, word.key)
        if level > 0 or word.sort not in (w.WITHOUT, w.FOR, w.FOR_AFTER):
            continue
        # "No 5" is a number, and in Turkish "for" follows what it is about.
        following = partners[i + 1] if i + 1 < len(ours) else -1
        if word.sort == w.WITHOUT:
            if following >= 0 and ours[i + 1].sort != w.NUMBER:
                out.negated, negation = out.negated + 1, i
        else:
            for j in (following, partners[i - 1] if i else -1):
                out.for_theirs += j >= 0 and theirs[j].role in (w.BRAND, w.MODEL)
    return negation


@kernel
def describe_thing(ours: NDArray, found: NDArray, theirs: NDArray, out: Any) -> int:
    """Whether we sell a thing for the other title's product: "Liners for X", "X Uyumlu Hortum", "X Hinge".

    Gives the thing's first word, or -1.
    """
    out.own_start, out.own_end = _own_run(ours, found), _own_run(ours[::-1], found[::-1])
    i = _first_for(ours)
    if i < 0 or _first_for(theirs) >= 0:
        return -1
    thing, own, first, is_named = 0, 0, -1, False
    for k in range(len(ours)):
        if (k < i) != (ours[i].sort == w.FOR):
            is_named |= found[k] > 0 and (ours[k].code > 0 or ours[k].role in (w.BRAND, w.MODEL, w.FITS))
        elif not is_minor(ours[k]):
            is_repeated = _count(ours, ours[k].key) > _count(theirs, ours[k].key) > 0
            thing, own = thing + 1, own + (found[k] == 0 or is_repeated)
            first = k if first < 0 and found[k] == 0 else first
    out.fitted_thing = is_named * own / max(thing, 1)
    return first if out.fitted_thing > 0.5 else -1


@njit(cache=True, inline="always")
def _first_for(words: NDArray) -> int:
    for i in range(len(words)):
        if words[i].sort in (w.FOR, w.FOR_AFTER):
            return i
    return -1


@njit(cache=True, inline="always")
def _own_run(words: NDArray, found: NDArray) -> int:
    """How many own words open the title, if they may all be a thing's name."""
    for i in range(len(words)):
        if found[i] > 0:
            return i
        if words[i].kind == m.HARMLESS or words[i].sort in (w.NUMBER, w.WITH, w.ADDING):
            break
    return 0


@njit(cache=True, inline="always")
def may_be_short_brand(ours: NDArray, a: NDArray, theirs: NDArray, b: NDArray) -> bool:
    """Whether one title's first word may stand for the other's, as "KF" or "Philly" does."""
    start = common_start(a, 0, len(a), b, 0, len(b))
    return start > 2 or (start > 0 and min(ours[0].length, theirs[0].length) <= 4)


@njit(cache=True, inline="always")
def _count(words: NDArray, key: int) -> int:
    count = 0
    for word in words:
        count += word.key == key
    return count
