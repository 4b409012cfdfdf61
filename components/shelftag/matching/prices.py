"""Reading prices, and comparing those of one product. Sums in different currencies never meet."""

import logging
import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from decimal import Decimal
from functools import lru_cache
from math import isfinite
from statistics import median
from typing import Any, NamedTuple

from shelftag.errors import ShelftagError
from shelftag.matching.price_cells import CAUSES, selling_price
from shelftag.tables.cells import Row, as_text
from shelftag.values.currencies import currencies, decimals
from shelftag.values.money import MAX_LENGTH, fold_money, parse_money, scan_sums
from shelftag.values.numbers import fold_numbers, parse_number, tidy

PRICE_COLUMNS = {"price_amount": float, "price_currency": str, "unit_price": float, "price_unit": str}
PRICE_COLUMNS |= {"lowest_price": float, "median_price": float, "highest_price": float, "cheapest_shop": str}
_NUMBER = re.compile(r"\d(?:[\d.,' ]*\d)?")
_NEGATIVE = re.compile(r"\s*[^\w\s]?[-−][^\w\s]?\d[^%]*$")
_ONE_MARK = re.compile(r"[1-9]\d{0,2}[.,]\d{3}")
_PLAIN = re.compile(r"\d{1,12}(?:\.\d\d?)?")
_DECIMALS = re.compile(r"\D*\d[\d.,' ]*?([.,])\d\d?\D*$")
# As a spreadsheet saves a number in a narrow column.
_EXPONENT = re.compile(r"\s*\d(?:[.,]\d+)?[eE][-+]?\d\d?\s*")
_NO_NUMBER = str.maketrans("", "", "0123456789.,' ")
_PER_THOUSAND = {"g": "kg", "ml": "l"}


class Price(NamedTuple):
    amount: float
    currency: str | None
    """An ISO code, or a sign such as "$" that several currencies share, or None for a bare number."""


def read_prices(
    cells: Sequence[object],
    stated: Iterable[object],
    shops: Iterable[str],
    lang: str,
    locale: str | None,
    name: str = "The list",
    scale: float = 1,
) -> list[Price | None]:
    """`stated` has each price's currency, where something beside it says. `scale` multiplies bare numbers."""
    marks = [None] * len(cells) if locale else _decimal_marks(cells, shops)
    found = [_read(*row, lang, locale, scale) for row in zip(cells, stated, marks, strict=True)]
    _warn_of_missing(name, cells, found)
    return [price if isinstance(price, Price) else None for price in found]


def _warn_of_missing(name: str, cells: Sequence[object], found: list[Price | str]) -> None:
    missing = defaultdict(list)
    for cell, cause in zip(cells, found, strict=True):
        if isinstance(cause, str):
            missing[cause].append(cell)
    log = logging.getLogger(__name__)
    for cause, own in missing.items():
        start = f"{name}: {len(own):,} of {len(cells):,} rows have {CAUSES[cause]}"
        example = "" if cause == "none" else f", as in {own[0]!r:.60}"
        log.warning(f"{start}{example}, and aren't compared.")


def is_plain(cell: object) -> bool:
    """Whether a cell has no more than a number and its currency."""
    rest = _NUMBER.sub("", fold_numbers(as_text(cell)[:MAX_LENGTH]), count=1).strip()
    return not rest or rest in currencies(None, None).meanings


def _decimal_marks(cells: Sequence[object], shops: Iterable[str]) -> Sequence[str | None]:
    """Beside "12.5", the price "1.125" has decimals too, if one shop wrote both with the same signs."""
    texts = [cell[:50] if isinstance(cell, str) else "" for cell in cells]
    styles = [(shop, text.translate(_NO_NUMBER)) for shop, text in zip(shops, texts, strict=True)]
    seen = defaultdict(set)
    for style, text in zip(styles, texts, strict=True):
        if found := _DECIMALS.match(text):
            seen[style].add(found[1])
    sure = {style: marks.pop() for style, marks in seen.items() if len(marks) == 1}
    return list(map(sure.get, styles))


def column_currency(heading: str, usual: str | None, locale: str | None) -> str | None:
    """The currency in a heading such as "Price (£)" or "price_eur". `usual` settles what that leaves open."""
    if usual is not None:
        written, usual = usual, _currency_in(usual.upper(), locale)
        if usual is None:
            raise ShelftagError(f"There is no currency {written!r:.40}. Give a code such as GBP, TRY or VND.")
    found = _currency_in(heading, locale)
    return usual if found is None or (usual and _may_be(found, usual)) else found


def column_scale(heading: str) -> float:
    """What a heading such as "price_cents" or "Giá (nghìn đồng)" multiplies its numbers by."""
    for word in _words_of(heading):
        # A lone letter counts only in brackets: "Price (p)".
        if word.isalpha() and (len(word) > 2 or f"({word})" in heading):
            found = parse_money(f"1{word}")
            if found and found["amount"] != 1:
                return found["amount"]
    return 1


def _words_of(heading: str) -> list[str]:
    return re.findall(r"[^\s_()\[\],/:-]+", heading[:200])


def _currency_in(text: str, locale: str | None) -> str | None:
    names = (word for word in _words_of(text) if word.lower() != "p" or f"({word})" in text)
    return next(filter(None, (_currency(word, locale) for word in names)), None)


def _read(
    cell: object, currency: object, mark: str | None, lang: str, locale: str | None, scale: float
) -> Price | str:
    """The price, or a key of CAUSES. A price of zero is none: shops write it for what they don't have."""
    written = as_text(currency).strip()[:20]
    stated = _currency(written, locale) or written.upper() or None
    if isinstance(cell, str) and (_PLAIN.fullmatch(cell) or _EXPONENT.fullmatch(cell)):
        cell = float(cell.replace(",", "."))
    if isinstance(cell, int | float | Decimal) and not isinstance(cell, bool):
        amount = float(cell) if scale == 1 else round(float(cell) * scale, 8)
        return Price(amount, stated) if isfinite(amount) and amount > 0 else "none"
    return _parse(as_text(cell)[:MAX_LENGTH], stated, mark, lang, locale, scale)


@lru_cache(maxsize=1000)
def _may_be(sign: str, currency: str) -> bool:
    return not sign.isupper() and currency in currencies(None, None).meanings.get(sign, [currency])


@lru_cache(maxsize=50_000)
def _parse(
    text: str, stated: str | None, mark: str | None, lang: str, locale: str | None, scale: float
) -> Price | str:
    # English is also the language of those who named none, so it doesn't settle "1.299k".
    spoken = locale or (None if lang == "en" else lang)
    found = "none" if _NEGATIVE.match(text) else selling_price(text, spoken, mark)
    if isinstance(found, str):
        return found
    chosen, digits = found
    amount, currency = chosen.amount, chosen.currency or next(iter(chosen.signs), None)
    if stated and (currency is None or _may_be(currency, stated)):
        currency = stated
    if _ONE_MARK.fullmatch(digits):
        local = currencies(None, locale).local
        places = decimals(currency or local)
        # A language alone is too little to give a price three decimals, and so is a foreign locale.
        is_settled = mark or (locale and (local is None or currency in (None, local)))
        if places == 0 or (places == 2 and not is_settled):
            amount = parse_number(digits) or amount
    is_bare = not chosen.signs and chosen.scale == 1
    return Price(float(tidy(amount * scale) if is_bare else amount), currency)


@lru_cache(maxsize=1000)
def _currency(name: str, locale: str | None) -> str | None:
    sums = scan_sums(fold_money(f"1 {name}"), name, None, locale, None)
    return next((found.currency or found.signs[0] for found in sums if found.signs), None)


def per_unit(price: Price, record: dict[str, Any]) -> Row:
    """Per kg or litre where the record has a total, and else per piece where it has a count."""
    total, amount, unit = record["total"], None, None
    if total and total["amount"]:
        amount, unit = round(1000 * price.amount / total["amount"], 4), _PER_THOUSAND[total["unit"]]
    elif record["quantity"]:
        amount, unit = round(price.amount / record["quantity"], 4), "piece"
    return {
        "price_amount": price.amount,
        "price_currency": price.currency,
        "unit_price": amount,
        "price_unit": unit,
    }


def compare(offers: Iterable[tuple[Price | None, str]]) -> dict[str | None, Row]:
    """For each currency among one product's prices and shops. Shops that tie are all named."""
    by_currency = defaultdict(list)
    for price, shop in offers:
        if price:
            by_currency[price.currency].append((price.amount, shop))
    return {currency: _spread(sorted(found)) for currency, found in by_currency.items()}


def _spread(offers: list[tuple[float, str]]) -> Row:
    lowest = offers[0][0]
    return {
        "lowest_price": lowest,
        "median_price": round(median(amount for amount, _ in offers), 8),
        "highest_price": offers[-1][0],
        "cheapest_shop": "; ".join(
            dict.fromkeys(shop for amount, shop in offers if amount == lowest and shop)
        )
        or None,
    }
