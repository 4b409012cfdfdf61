"""How many a title sells, and how much is in them. What the text leaves open stays null."""

import re
from itertools import pairwise
from math import prod
from typing import Any

from shelftag.text.folding import fold
from shelftag.values.memo import Memo
from shelftag.values.numbers import tidy
from shelftag.values.reading import Reading
from shelftag.values.sizes import BANDS, Content
from shelftag.values.words import words

Found = tuple[int, int, Reading]
"""A span's start, end and reading."""

_JOINT = re.compile(r"{0}(?:[xX×*ｘ✕]|&times;){0}".format(r"(?:[\s(),\[\]]|&nbsp;){0,4}"))
_TIMES_BEFORE = re.compile(rf"(?<![\d.,/-])(?<![^\W\dxX])(\d{{1,4}}){_JOINT.pattern}$")
# Not the "x 30 cm" of "500 g x 30 cm".
_TIMES_AFTER = re.compile(rf"{_JOINT.pattern}(\d{{1,4}})(?![.,]?\d| ?(?i:[cm]?m|m?l|k?g|oz|in)\b)")
_PLUS_BEFORE, _PLUS_AFTER = re.compile(r"\d\w{0,4} ?\+ ?$"), re.compile(r" ?\+ ?\d")
# "Bottle x3" and "200ml 10s".
_UNTAGGED_COUNT = re.compile(r" (?:(?<!\d )x\d\d?|\d\d?'?s)(?![\w.,/'-])")
# What may multiply a size or add to it.
_SIGNS = frozenset("xX×*ｘ✕+;&")
_NEARBY = 16
_HEAVY = 5000
# More grams than one tea bag or capsule has, and the most that a title boasts of a nutrient.
_LIGHT, _NUTRIENT = 30, 40
# A label rounds: 16 oz is 454 g, or 450 g.
_SAME = 1.06


class Contents:
    def __init__(self, lang: str) -> None:
        self._grammar, self._loads = words(lang, "grammar"), words(lang, "loads")
        self._each = tuple(phrase for phrase, role in self._grammar.keys.items() if role == "each")
        self._counts = words(lang, "counts")
        firsts = {
            phrase.split()[0] for phrase, key in self._loads.keys.items() if key in ("part", "nutrient")
        }
        self._may_be_part = re.compile("|".join(map(re.escape, sorted(firsts)))).search
        self._sorts = Memo(self._sort_of)

    def fill(
        self, record: dict[str, Any], text: str, sizes: tuple[Found, ...], counts: tuple[Found, ...]
    ) -> None:
        """`sizes` are the single weights and volumes."""
        if counts:
            counts = tuple([found for found in counts if self._is_count(text, found)])
            record["quantity"] = _quantity(text, counts)
        if not sizes:
            return
        content: Content = sizes[0][2].detail
        if len(sizes) > 1 or content.may_be_load:
            sizes = self._agreed(record, text, sizes)
            if not sizes:
                return
            content = sizes[0][2].detail
        record[content.key] = content.amount
        times = _stated_times(text, sizes, counts)
        if times is None:
            quantity = record["quantity"]
            if not counts or quantity == 1:
                times = int(not self._is_part(text, sizes))
            elif quantity and self._says_each(text, sizes):
                times = quantity
            else:
                times = int(self._is_of_all(record, text, content, counts))
        elif times and not counts:
            record["quantity"] = times
        elif times != record["quantity"]:
            return
        if times and not (content.unit == "ml" and self._sorts[record["product"] or ""] == "vessel"):
            amount = content.amount if times == 1 else tidy(content.amount * times)
            record["total"] = {"amount": amount, "unit": content.unit}

    def _is_count(self, text: str, found: Found) -> bool:
        """Washes and servings are no things in the pack, and nor is the number of "Size 4"."""
        start, end, reading = found
        if not text[start:end].isdigit():
            return reading.detail != "use"
        before = fold(_words_in(text, start - _NEARBY, start)).rstrip(" .:")
        return self._loads.ends(before) != "numbering" or not before[-1].isalpha()

    def _agreed(self, record: dict[str, Any], text: str, sizes: tuple[Found, ...]) -> tuple[Found, ...]:
        """Sets the weight and the volume that have no rival. Gives the first one's spans, metric first."""
        stated: dict[str, list[Found]] = {}
        for found in sorted(sizes, key=lambda found: not found[2].detail.is_metric):
            content = found[2].detail
            if not (content.may_be_load and self._is_load(record, text, found)):
                stated.setdefault(content.key, []).append(found)
        agreed = []
        for key, spans in stated.items():
            amounts = [found[2].detail.amount for found in spans]
            if max(amounts) <= _SAME * min(amounts):
                record[key] = amounts[0]
                agreed.append(tuple(spans))
        return agreed[0] if len(agreed) == len(stated) > 0 else ()

    def _is_load(self, record: dict[str, Any], text: str, found: Found) -> bool:
        start, end, reading = found
        if reading.detail.amount in BANDS:
            return "radio" in self._loads.find(fold(_words_in(text, start - 100, end + 100)))
        nearby = _words_in(text, start - 24, end + 24)
        if reading.detail.amount >= _HEAVY and "limit" in self._loads.find(fold(nearby)):
            return self._sorts[record["product"] or ""] != "supply"
        return self._sorts[record["product"] or text[:200]] == "load"

    def _sort_of(self, name: str) -> str | None:
        """The "8 kg" of a washer or of nappies is not its weight, nor is a kettle's "2 l" for sale."""
        found = self._loads.find(name.lower() if name.isascii() else fold(name))
        return next((sort for sort in ("supply", "load", "vessel") if sort in found), None)

    def _is_part(self, text: str, sizes: tuple[Found, ...]) -> bool:
        """Whether a size with no count is still not all that is sold."""
        (_, end, reading), last = sizes[0], sizes[-1]
        if len(sizes) > 1 and reading.shown == last[2].shown:
            # "Shampoo 400ml & Conditioner 400ml".
            between = fold(text[end : last[0]][:200])
            if "&" in between or "+" in between or "and" in self._grammar.find(between):
                return True
        if _UNTAGGED_COUNT.search(text, 0, 300):
            return True
        folded = text[:300].lower() if text.isascii() else fold(text[:300])
        if not self._may_be_part(folded):
            return False
        is_nutrient = self._loads.starts(fold(text[end : end + 24])) == "nutrient"
        return "part" in self._loads.find(folded) or (is_nutrient and reading.detail.amount <= _NUTRIENT)

    def _is_of_all(
        self, record: dict[str, Any], text: str, content: Content, counts: tuple[Found, ...]
    ) -> bool:
        """No tea bag weighs 500 g, so that is the weight of all 160."""
        if (
            len(counts) > 1
            or content.unit != "g"
            or content.amount < _LIGHT
            or (record["quantity"] or 0) < 10
        ):
            return False
        start, end, reading = counts[0]
        name = text[start:end] if reading.detail == "content" else record["product"] or ""
        if reading.detail not in ("content", None) or "content" not in self._counts.find(fold(name)):
            return False
        return "light" in self._loads.find(fold(name))

    def _says_each(self, text: str, sizes: tuple[Found, ...]) -> bool:
        for start, end, _ in sizes:
            before, after = _words_in(text, start - _NEARBY, start), text[end : end + _NEARBY]
            nearby = f"{before} {after}"
            if not any(map((nearby.lower() if nearby.isascii() else fold(nearby)).__contains__, self._each)):
                continue
            if self._grammar.starts(fold(after)) == "each" or "each" in self._grammar.find(fold(before)):
                return True
        return False


def _words_in(text: str, start: int, end: int) -> str:
    """A stretch of text widened to whole words, since the end of "Tea" is "ea", for "each"."""
    start = max(start, 0)
    while start and text[start - 1].isalpha() and end - start < 300:
        start -= 1
    while 0 < end < len(text) and text[end - 1 : end + 1].isalpha() and end - start < 300:
        end += 1
    return text[start:end]


def _quantity(text: str, counts: tuple[Found, ...]) -> int | None:
    numbers = [reading.value["count"] if reading.value else 0 for _, _, reading in counts]
    if len(numbers) < 2 or not all(numbers):
        return numbers[0] or None if len(numbers) == 1 else None
    if len(numbers) < 4 and all(_JOINT.fullmatch(text, a[1], b[0]) for a, b in pairwise(counts)):
        return prod(numbers) if prod(numbers) < 10**12 else None
    # "100 Count (Pack of 1)" is 100, but "100 Count (Pack of 2)" may be 100 or 200.
    others = set(numbers) - {1} or {1}
    return others.pop() if len(others) == 1 else None


def _stated_times(text: str, sizes: tuple[Found, ...], counts: tuple[Found, ...]) -> int | None:
    """What "x" multiplies the size by: None if nothing, and 0 if that is unclear."""
    for start, end, reading in sizes:
        if reading.detail.times:
            return reading.detail.times
        if _SIGNS.isdisjoint(text[start - 4 if start > 4 else 0 : start] + text[end : end + 4]):
            continue
        nearby = max(start - _NEARBY, 0)
        if _PLUS_BEFORE.search(text, nearby, start) or _PLUS_AFTER.match(text, end):
            return 0
        for first, last, _ in counts[:8]:
            if _JOINT.fullmatch(text, last, start) or _JOINT.fullmatch(text, end, first):
                return _quantity(text, counts) or 0
        if found := _TIMES_BEFORE.search(text, nearby, start):
            return 0 if _TIMES_BEFORE.search(text, max(nearby - _NEARBY, 0), found.start()) else int(found[1])
        if found := _TIMES_AFTER.match(text, end):
            return int(found[1])
    return None
