import math

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from shelftag import ShelftagError, parse_price
from shelftag.values.money import parse_money


@pytest.mark.parametrize(
    ("text", "locale", "amount", "currency"),
    [
        ("1.299,90 TL", None, 1299.9, "TRY"),
        ("249.000đ", None, 249000, "VND"),
        ("₹2,50,000/-", None, 250000, "INR"),
        ("Rs. 3.5 crore", None, 35000000, None),
        ("Rs.799", "en-IN", 799, "INR"),
        ("$1,450", None, 1450, None),
        ("$1,450", "en-CA", 1450, "CAD"),
        ("$1,450", "en-GB", 1450, None),
        ("$19.50 AUD", None, 19.5, "AUD"),
        ("CHF 1'234.50", None, 1234.5, "CHF"),
        ("12\xa0490 Kč", None, 12490, "CZK"),
        ("KWD 4.750", None, 4.75, "KWD"),
        ("0.125 EUR", None, 0.125, "EUR"),
        ("17€45", None, 17.45, "EUR"),
        ("20% off: 2 for &pound;7.50", None, 7.5, "GBP"),
        ("€1.5k", None, 1500, "EUR"),
        ("95p", None, 0.95, "GBP"),
        ("99¢", "en-US", 0.99, "USD"),
        ("1080p monitor £99", None, 99, "GBP"),
        ("£2⁵⁰", None, 2.5, "GBP"),
        ("34,000₫", "vi-VN", 34000, "VND"),
        ("1tr2", None, 1200000, None),
        ("Was £3.50 Now £2.00", None, 3.5, "GBP"),
        ("Top 10", None, 10, None),
        ("Free", None, 0, None),
    ],
)
def test_prices(text, locale, amount, currency):
    assert parse_price(text, locale) == {"amount": amount, "currency": currency}


@pytest.mark.parametrize("text", [None, math.nan, "", "Call us", "15%", "%15", "Free delivery", "9" * 5000])
def test_no_price(text):
    assert parse_price(text) is None


@pytest.mark.parametrize(("text", "locale", "currency"), [("Rs 5", "en-LK", "LKR"), ("$5", "tr_us", "USD")])
def test_any_language_goes_with_any_territory(text, locale, currency):
    assert parse_price(text, locale)["currency"] == currency


def test_a_language_settles_the_mark():
    assert [parse_money("1.650 €", lang)["amount"] for lang in ("en", "tr")] == [1.65, 1650]


@pytest.mark.parametrize(
    "arguments", [(5,), ("1" * 20_000,), ("$5", "nowhere"), ("$5", "en-XY"), ("$5", "xy-GB")]
)
def test_mistakes(arguments):
    with pytest.raises(ShelftagError):
        parse_price(*arguments)


@settings(derandomize=True, deadline=None, max_examples=400)
@given(st.lists(st.sampled_from([*"0159 .,'€$%k-", "000", "lakh"]) | st.characters()).map("".join))
def test_any_text_gives_a_finite_amount_or_none(text):
    price = parse_price(text)
    assert price is None or 0 <= price["amount"] < math.inf
