"""What a record states that tells products apart, in common units, and how two titles' facts compare."""

import re
import struct
from functools import lru_cache
from typing import Any, NamedTuple
from zlib import crc32

import numpy as np
import orjson
from numba import njit
from numpy.typing import NDArray

from shelftag.pipes.docs import Result
from shelftag.tables.cells import as_json
from shelftag.values.units import GRAMS, MILLILITRES, SCALE_OF

ATTRIBUTES = ("size", "quantity", "color", "condition", "gender", "age", "material", "attribute")
SIZE, QUANTITY, COLOR, CONDITION, GENDER, AGE, MATERIAL, OWN = range(len(ATTRIBUTES))
UNSTATED, ONE_SIDED, AGREES, DIFFERS = range(4)
FACT = np.dtype([("attribute", "u1"), ("family", "u4"), ("unit", "u4"), ("value", "f8"), ("sure", "f4")])

_MOST_FACTS = 48
_NUMBERED = re.compile(r"(?:(?P<system>[A-Z/]{2,}) )?(?P<number>\d\d?(?:\.5)?)(?: (?P<width>\S+))?")
_LEAST_CONTINENTAL = 20


class Fact(NamedTuple):
    attribute: int
    packed: bytes
    """As one FACT."""
    shown: str


def _fact(attribute: int, family: int, unit: int, value: float, sure: float, shown: str) -> Fact:
    """Only facts of one family are compared: two lengths, but not a length and a weight.

    `unit` is 0 for a name or a count, which must be equal.
    """
    return Fact(attribute, struct.pack("=BIIdf", attribute, family, unit, value, sure), shown)


def key_of(text: str) -> int:
    return crc32(text.encode(errors="replace"))


def _unit_key(unit: str) -> int:
    return key_of(unit) & ~_LIQUID | 1 | _LIQUID * (unit in MILLILITRES)


CONTENT = key_of("content")
"""The family of weights and volumes."""
LENGTH = key_of(next(iter(SCALE_OF["in"])))
_LIQUID = 2
_OUNCE, _AS_FLUID = _unit_key("oz"), MILLILITRES["floz"] / GRAMS["oz"]


def facts_of(result: Result, own_keys: list[str]) -> list[Fact]:
    """`own_keys` are the record's keys for labels that the user trained."""
    record, facts, counted = result["record"], [], 1.0
    for span in result["spans"]:
        if span["label"] == "SIZE" and span["value"]:
            facts += _sizes(as_json(span["value"]))
        elif span["label"] == "QUANTITY":
            counted = span.get("score") or 1.0
            if span["value"] and span["value"]["count"] > 1 and record["quantity"] is None:
                facts.append(_fact(QUANTITY, 0, 0, span["value"]["count"], 0, str(span["value"]["count"])))
    if count := record["quantity"]:
        facts.append(_fact(QUANTITY, 0, 0, count, counted, str(count)))
    for name in record["colors"]:
        facts.append(_named(COLOR, name))
    for name in record["materials"]:
        facts.append(_named(MATERIAL, name))
    if record["condition"]:
        facts.append(_named(CONDITION, record["condition"]))
    if record["gender"] and record["gender"] != "unisex":
        facts.append(_named(GENDER, record["gender"]))
    if record["age"] and (record["min_age_months"] or record["max_age_months"]):
        months = f"{record['min_age_months'] or 0:g}-{record['max_age_months'] or ''} months"
        facts.append(_named(AGE, months.replace("- ", "+ ")))
    for key in own_keys:
        facts += (_named(OWN, f"{key} {name.lower()}", key) for name in record[key])
    return facts[:_MOST_FACTS]


@lru_cache(maxsize=10_000)
def _named(attribute: int, name: str, family: str = "") -> Fact:
    return _fact(attribute, key_of(family), 0, key_of(name), 1, name)


def _named_sizes(name: str) -> list[Fact]:
    """ "UK 8" agrees with "8" and differs from "US 8". Nothing is known of it beside "EU 42"."""
    if not (size := _NUMBERED.fullmatch(name)):
        if not re.search(r"\d(?!X)", name):
            return [_named(SIZE, name, "named")]
        # "W33 L32" is "33/32".
        return [_fact(SIZE, key_of("numbered"), 0, key_of(re.sub(r"[WL](?=\d)|[ /-]", "", name)), 1, name)]
    number, system = float(size["number"]), size["system"]
    found = [_fact(SIZE, key_of("numbered") ^ (number >= _LEAST_CONTINENTAL), 0, number, 1, name)]
    for part, stated in (("system", system and system[:2]), ("width", size["width"])):
        found += [_fact(SIZE, key_of(f"{part} of {number}"), 0, key_of(stated), 1, name)] if stated else []
    return found


@lru_cache(maxsize=30_000)
def _sizes(encoded: bytes) -> list[Fact]:
    """From a span's value as JSON, which a cache can hold."""
    value = orjson.loads(encoded)
    if "name" in value:
        return _named_sizes(value["name"])
    unit = value.get("unit") or ""
    scale = SCALE_OF.get(unit, {unit: 1})
    family = "content" if scale is MILLILITRES or "oz" in scale else next(iter(scale))
    amounts = value.get("dimensions") or [value.get(end) for end in ("amount", "min", "max")]
    amounts = [amount for amount in amounts if amount is not None]
    shown = f"{(' x ' if 'dimensions' in value else '-').join(f'{a:.10g}' for a in amounts)} {unit}".strip()
    # The longest side is compared with the longest, in whatever order they are written.
    families = (
        [family] if len(amounts) == 1 else [f"{family} {n}/{len(amounts)}" for n in range(len(amounts))]
    )
    return [
        _fact(SIZE, key_of(own), _unit_key(unit), amount * scale[unit], 1, shown)
        for own, amount in zip(families, sorted(amounts), strict=True)
    ]


@njit(cache=True, inline="always")
def _gap(one: Any, other: Any) -> float:
    """0 for the same value, else the relative difference. A label rounds when it converts a unit."""
    if one.unit == 0:
        return 0.0 if one.value == other.value else 1.0
    # An ounce of a drink is a fluid one.
    ours = one.value * (_AS_FLUID if one.unit == _OUNCE and other.unit & _LIQUID else 1)
    theirs = other.value * (_AS_FLUID if other.unit == _OUNCE and one.unit & _LIQUID else 1)
    gap = abs(ours - theirs) / max(ours, theirs, 1e-9)
    return 0.0 if gap <= (0.002 if one.unit == other.unit else 0.045) else gap


@njit(cache=True, inline="always")
def _is_each_and_all(one: Any, other: Any, count: float) -> bool:
    """As in "18 x 16 g" and "288 g, 18 sachets". Six bottles, though, may be of 250 ml or of 1.5 l."""
    each, whole = min(one.value, other.value), max(one.value, other.value)
    return one.family == CONTENT and count >= 10 and each < 100 and abs(each * count - whole) < 0.02 * whole


@njit(cache=True)
def compare_facts(facts: NDArray, bounds: NDArray, pairs: NDArray) -> tuple[NDArray, NDArray, NDArray]:
    """For each pair and attribute: its state, the fact on each side that shows it, and their gap.

    Facts differ when each title has a value that the other lacks. "8 GB 128 GB" agrees with "128 GB",
    but "black and red" is not "black".
    """
    states = np.zeros((len(pairs), len(ATTRIBUTES)), np.uint8)
    shown = np.full((len(pairs), len(ATTRIBUTES), 2), -1, np.int32)
    gaps = np.zeros((len(pairs), len(ATTRIBUTES)), np.float32)
    nearest = np.empty((2, _MOST_FACTS))
    for pair in range(len(pairs)):
        a, a_end = bounds[pairs[pair, 0]], bounds[pairs[pair, 0] + 1]
        b, b_end = bounds[pairs[pair, 1]], bounds[pairs[pair, 1] + 1]
        for side, (start, end) in enumerate(((a, a_end), (b, b_end))):
            for i in range(start, end):
                nearest[side, i - start] = 2.0
                states[pair, facts[i].attribute], shown[pair, facts[i].attribute, side] = ONE_SIDED, i
        for is_measured in (False, True):
            for i in range(a, a_end):
                for j in range(b, b_end):
                    attribute = facts[i].attribute
                    if attribute != facts[j].attribute or facts[i].family != facts[j].family:
                        continue
                    gap, ours, theirs = _gap(facts[i], facts[j]), nearest[0, i - a], nearest[1, j - b]
                    if not is_measured:
                        nearest[0, i - a], nearest[1, j - b] = min(ours, gap), min(theirs, gap)
                        state, is_shown = AGREES, gap == 0
                    else:
                        # The widest gap between counterparts is the one to show.
                        is_wider = states[pair, attribute] != DIFFERS or gaps[pair, attribute] < gap <= ours
                        unmatched = max(ours, theirs) if attribute in (COLOR, QUANTITY) else min(ours, theirs)
                        state, is_shown = DIFFERS, unmatched > 0 and gap > 0 and is_wider
                    if is_shown:
                        states[pair, attribute], gaps[pair, attribute] = state, gap
                        shown[pair, attribute, 0], shown[pair, attribute, 1] = i, j
        if states[pair, SIZE] == DIFFERS and states[pair, QUANTITY] == AGREES:
            one, other = facts[shown[pair, SIZE, 0]], facts[shown[pair, SIZE, 1]]
            if _is_each_and_all(one, other, facts[shown[pair, QUANTITY, 0]].value):
                states[pair, SIZE], gaps[pair, SIZE] = AGREES, 0
    return states, shown, gaps
