"""A sum of money: its amount, and its ISO currency where the text or the locale settles it."""

import html
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from shelftag.errors import ShelftagError
from shelftag.values.currencies import Currencies, currencies, decimals
from shelftag.values.locales import decimal_mark
from shelftag.values.numbers import MAX_DIGITS, Number, fold_numbers, parse_number, tidy
from shelftag.values.words import words

MAX_LENGTH = 10_000
_NEARBY = 24

_AMOUNT = re.compile(
    r"(?<!\d)(?:\d{1,3}(?:[ ']\d{3})+(?!\d)|\d+|(?<![^\W\d])(?=\.\d+(?![.,]?\d)))(?:[.,]\d+)*"
    r"(?:(?<=\d)[.,] \d\d(?![.,]?\d| ?%))?"
)
# "35€99" and "1250€ 60".
_CENTS = re.compile(r" ?€(\d{1,3}| \d\d)(?![.,]?\d| ?[%€]| \d{3})")
_SCALE = re.compile(r" ?([^\W\d]+)\.?")
# Apart from its number, "¢" is also typed for the colón and the cedi.
_CENTS_NAME = re.compile(r"(?: (?!¢))?(¢|[^\W\d]+)(?![\w&])")
_PERCENT = re.compile(r" ?%")
# The 2 of "1tr2", and the 200 of "1 triệu 200 nghìn".
_REST = re.compile(r" ?(\d{1,3})(?![.,]?\d| ?%| \d{3})")
# Two raised digits are cents, and one points to a footnote.
_RAISED = re.compile(r"(?<=\d)(\.\d{3})?[.,]? ?([⁰¹²³⁴-⁹]{1,2})(?![⁰¹²³⁴-⁹⁄]|/[₀-₉])")


class Sum(NamedTuple):
    start: int
    end: int
    """Where its digits are in the folded text, with any word for thousands or cents."""
    amount: Number
    signs: list[str]
    currency: str | None
    scale: float
    """What such a word multiplied the digits by."""


def parse_price(text: str | None, locale: str | None = None) -> dict[str, Any] | None:
    """The first price in a text, as `{"amount": 1299.9, "currency": "TRY"}`, or None if it has none.

    The currency is None where the text leaves it open, as "$" does, unless a locale such as "en-US" settles
    it.
    """
    if text is None or text != text:
        return None
    if not isinstance(text, str):
        raise ShelftagError(f"`parse_price` takes a string, but got the {type(text).__name__} {text!r:.40}.")
    if len(text) > MAX_LENGTH:
        raise ShelftagError(f"The text has over {MAX_LENGTH:,} characters. Pass the part with the price.")
    return parse_money(text, None, locale)


def parse_money(
    text: str, lang: str | None = None, locale: str | None = None, mark: str | None = None
) -> dict[str, Any] | None:
    """As `parse_price`, but a language or a decimal `mark` settles "1.650". A language adds its words."""
    sums = find_sums(text, lang, locale, mark)
    if not sums:
        is_free = words(lang or "en", "money").keys.get(fold_numbers(text).strip("!*. ")) == "free"
        return {"amount": 0, "currency": None} if is_free else None
    return sums[0]


def find_sums(
    text: str, lang: str | None = None, locale: str | None = None, mark: str | None = None
) -> list[dict[str, Any]]:
    """Every sum in a text, in order. Beside one with a currency, a bare number counts only in a range."""
    folded = fold_money(text)
    sums: list[dict[str, Any]] = []
    marked: list[dict[str, Any]] = []
    end = 0
    for found in scan_sums(folded, text, lang, locale, mark):
        in_range, end = folded[end : found.start].strip() in ("-", "~", "to"), found.end
        money = {"amount": found.amount, "currency": found.currency}
        if found.signs and sums and not marked and in_range:
            sums[-1]["currency"] = found.currency
            marked.append(sums[-1])
        sums.append(money)
        if found.signs or (marked and in_range):
            money["currency"] = found.currency if found.signs else marked[-1]["currency"]
            marked.append(money)
    return marked or sums


def fold_money(text: str) -> str:
    """`fold_numbers`, which alone would make 250 of "2⁵⁰"."""
    if "&" in text or not text.isascii():
        text = _RAISED.sub(_lowered, html.unescape(text))
    return fold_numbers(text)


def _lowered(found: re.Match[str]) -> str:
    thousands, raised = found[1] or "", found[2]
    return thousands if len(raised) == 1 else f"{thousands}{',' if thousands else '.'}{raised}"


def scan_sums(
    folded: str, text: str, lang: str | None, locale: str | None, mark: str | None
) -> Iterator[Sum]:
    """Each number that is no percentage. `folded` is `fold_money` of the text."""
    known, end = currencies(lang, locale), 0
    for found in _AMOUNT.finditer(folded):
        start = found.start()
        if start < end or not found[0] or _is_percent(folded, start, found.end()):
            continue
        before = folded[max(start - _NEARBY, end) : start]
        number, end = re.sub(r"(?<=[.,]) ", "", found[0]), found.end()
        scale: float = 1
        rest: float = 0
        if "€" not in before and (cents := _CENTS.match(folded, end)):
            end, signs, rest = cents.end(), ["€"], float(f"0.{cents[1].strip()}")
        else:
            scale, end = _scale(folded, end, known)
            if scale > 1 and number.isdecimal():
                rest, end = _rest(folded, end, int(scale), known)
            signs = known.around(before, folded[end : end + _NEARBY], text)
            if scale == 1:
                scale, rest, end, signs = _with_cents(folded, found, signs, known)
        currency = known.settle(signs)
        own_mark = mark or decimal_mark(lang, locale) or ("." if scale > 1 else None)
        if scale == 1 and number[-4:-3] in (".", ","):
            own_mark = {0: None, 3: "."}.get(decimals(currency), own_mark)
        amount = parse_number(number, own_mark)
        if amount is not None and amount * scale < 10**MAX_DIGITS:
            yield Sum(start, end, tidy(amount * scale + rest), signs, currency, scale)


def _is_percent(folded: str, start: int, end: int) -> bool:
    return bool(_PERCENT.match(folded, end)) or (folded[start - 1 : start] == "%" and start > 0)


def _scale(folded: str, end: int, known: Currencies) -> tuple[int, int]:
    """What a word such as "k" or "lakh" multiplies by, and where it ends."""
    found = _SCALE.match(folded, end)
    key = known.scales.get(found[1], "") if found else ""
    # "2 m" is two metres far more often than two million.
    if not found or not key.isdecimal() or (found[0][:1] == " " and found[1] == "m"):
        return 1, end
    return int(key), found.end()


def _rest(folded: str, end: int, scale: int, known: Currencies) -> tuple[float, int]:
    """What follows the word in "1tr2", "1 triệu rưỡi" or "1 milyon 250 bin", and where it ends."""
    if (word := _SCALE.match(folded, end)) and known.scales.get(word[1]) == "half":
        return scale / 2, word.end()
    if not (found := _REST.match(folded, end)):
        return 0, end
    digits, (lesser, last) = found[1], _scale(folded, found.end(), known)
    if 1 < lesser < scale:
        rest, last = _rest(folded, last, lesser, known)
        return int(digits) * lesser + rest, last
    is_apart, after = found[0][0] == " ", folded[found.end() : found.end() + _NEARBY]
    if lesser > 1 or (is_apart and after and not known.around("", after, "")):
        return 0, end
    is_units = is_apart and scale == 1000 and len(digits) > 1
    return int(digits) if is_units else float(f"0.{digits}") * scale, found.end()


def _with_cents(
    folded: str, number: re.Match[str], signs: list[str], known: Currencies
) -> tuple[float, float, int, list[str]]:
    """The scale, the rest, the end and the signs of "95p" or "12 TL 50 kuruş"."""
    end = number.end()
    name, last = _cents_name(folded, end)
    if name in known.cents and signs in ([], [name]):
        # A lone letter after a larger number may be anything: "1080p", or roubles.
        is_all = number[0] + name == folded and len(number[0]) == 3
        if len(name) > 1 or name == "¢" or is_all or re.fullmatch(r"\d\d?(?:\.\d+)?", number[0]):
            return 0.01, 0, last, known.cents[name].split()
    elif name in signs and number[0][-3:].isdecimal() and (cents := _REST.match(folded, last)):
        name, last = _cents_name(folded, cents.end())
        if name in known.cents and len(cents[1]) < 3:
            return 1, int(cents[1]) / 100, last, signs
    return 1, 0, end, signs


def _cents_name(folded: str, end: int) -> tuple[str, int]:
    found = _CENTS_NAME.match(folded, end)
    return (found[1], found.end()) if found else ("", end)
