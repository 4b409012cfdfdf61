import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import shelftag
from shelftag.matching.price_cells import CAUSES
from shelftag.matching.prices import column_scale, read_prices

SELLING = {
    "en": {
        "95p": (0.95, "GBP"),
        "£1.50p": (1.5, "GBP"),
        "99¢": (0.99, "$"),
        "£2⁵⁰": (2.5, "GBP"),
        "£250¹": (250, "GBP"),
        "£5*": (5, "GBP"),
        "Was £3.50 Now £2.00": (2, "GBP"),
        "Was £3.50, now 2.00": (2, "GBP"),
        "Now 95p Was £1.20": (0.95, "GBP"),
        "£2.00 (was £3.50)": (2, "GBP"),
        "was 3.50 now 2": (2, None),
        "RRP £599 £450": (450, "GBP"),
        "£450 RRP £599": (450, "GBP"),
        "£599 RRP £450": (450, "GBP"),
        "£8 Save £2": (8, "GBP"),
        "Save 20% £8": (8, "GBP"),
        "£8 20% off": (8, "GBP"),
        "-20% $8.00": (8, "$"),
        "£4.50 (£6.00/kg)": (4.5, "GBP"),
        "£1 50p/100g": (1, "GBP"),
        "95p 22.9p per 100g": (0.95, "GBP"),
        "£3.00 (£0.50 each)": (3, "GBP"),
        "£3 each": (3, "GBP"),
        "£3 per pack": (3, "GBP"),
        "£4 or 2 for £7": (4, "GBP"),
        "£150 + £4.99 delivery": (150, "GBP"),
        "£150 Delivery: £4.99": (150, "GBP"),
        "£150 + delivery": (150, "GBP"),
        "£15 Free delivery over £50": (15, "GBP"),
        "£600 or £30/month": (600, "GBP"),
        "$100 or 4 payments of $25": (100, "$"),
        "£10 ex VAT £12 inc VAT": (12, "GBP"),
        "£12.00 (£10.00 ex. VAT)": (12, "GBP"),
        "£5 £4 Clubcard Price": (5, "GBP"),
        "Regular price $20.00": (20, "$"),
        "Regular price $20.00 Sale price $15.00 Unit price / per": (15, "$"),
        "Original price was: £20.00.Current price is: £15.00.": (15, "GBP"),
        "£10 (€12)": (10, "GBP"),
        "$19.99 $19.99": (19.99, "$"),
        "£5 (3 left)": (5, "GBP"),
        "Pack of 6 £3": (3, "GBP"),
        "£8 £10 Save £2": (8, "GBP"),
        "<del>£10</del> <ins>£8</ins>": (8, "GBP"),
        "3,990 Ft": (3990, None),
        "Price: 12": (12, None),
        "15.00 USD": (15, "USD"),
        "Rs. 499/-": (499, "rs"),
        "12,- €": (12, "EUR"),
        "50 kr": (50, "kr"),
    },
    "tr": {
        "50 kr": (0.5, "TRY"),
        "75 kuruş": (0.75, "TRY"),
        "12 TL 50 Kr": (12.5, "TRY"),
        "1.299⁹⁰ TL": (1299.9, "TRY"),
        "1,299 TL": (1299, "TRY"),
        "£1,299": (1299, "GBP"),
        "2 bin 500 TL": (2500, "TRY"),
        "1 milyon 250 bin TL": (1250000, "TRY"),
        "100 TL yerine 80 TL": (80, "TRY"),
        "100 TL Sepette 90 TL": (90, "TRY"),
        "%20 indirim 80 TL": (80, "TRY"),
        "%20 100,00 TL 80,00 TL": (80, "TRY"),
        "199 TL Kargo Bedava": (199, "TRY"),
        "45,90 TL (91,80 TL/kg)": (45.9, "TRY"),
        "120 TL (KDV Dahil)": (120, "TRY"),
        "300 TL 3 x 100 TL": (300, "TRY"),
        "12,50 TL/Adet": (12.5, "TRY"),
    },
    "vi": {
        "34,000₫": (34000, "VND"),
        "36,000 VND": (36000, "VND"),
        "36,000": (36000, None),
        "1tr2": (1200000, None),
        "1tr250đ": (1250000, "VND"),
        "1,2 triệu": (1200000, None),
        "1 triệu 50 nghìn đồng": (1050000, "VND"),
        "2 triệu rưỡi": (2500000, None),
        "150.000đ Đã bán 1,2k": (150000, "VND"),
        "35k5": (35500, None),
        "199.000₫ 250.000₫ -20%": (199000, "VND"),
        "₫199.000 ₫250.000 -20%": (199000, "VND"),
        "Giá gốc: 250.000đ Giá bán: 199.000đ": (199000, "VND"),
        "Giảm 50k còn 150k": (150000, None),
        "50.000đ/hộp": (50000, "VND"),
    },
}
REFUSED = {
    "several": [
        "£3.50 £2.00",
        "£10 / £12",
        "250.000₫199.000₫",
        "100 TL 80 TL",
        "3.50 2.00",
        "£ 5 £ 4",
        "Regular price £15 £20",
    ],
    "range": [
        "£8 - £12",
        "£8-12",
        "8-12 TL",
        "$8 to $12",
        "From £8",
        "99 TL'den başlayan",
        "₫10.000 - ₫25.000",
    ],
    "bundle": [
        "2 for £7",
        "£7 for 2",
        "Any 3 for £10",
        "3/$5",
        "3 x 100 TL",
        "100 TL x 3",
        "2 adet 50 TL",
        "2 hộp 50k",
    ],
    "rate": ["£2.41/kg", "£30/month", "£30 a month", "45p per 100g", "2.41/100g", "500.000đ/tháng"],
    "old": ["Was £3.50", "RRP: £599", "Giá gốc 250k"],
    "saving": ["Save £2", "£2 off", "£2 off £10", "50 TL indirim", "Giảm 50k"],
    "extra": ["Free delivery over £50", "+£4.99"],
    "member": ["£4 Clubcard Price"],
    "untaxed": ["£10 + VAT", "£10 (ex VAT)", "100 TL + KDV"],
    "unclear": [
        "Out of stock until 12 May",
        "Liên hệ 0909123456",
        "3 left",
        "1.x90.000đ",
        "$19 99",
        "0.95p",
        "99 ¢",
        "12:30",
        "£2 . 50",
    ],
    "none": ["POA", "", "£0.00", "-£5", "20% off"],
}


def read(cell, lang="en", locale=None, currency=None):
    return read_prices([cell], [currency], [""], lang, locale)[0]


@pytest.mark.parametrize(("lang", "cell"), [(lang, cell) for lang in SELLING for cell in SELLING[lang]])
def test_the_selling_price(lang, cell):
    assert read(cell, lang) == SELLING[lang][cell]


@pytest.mark.parametrize(("cause", "cell"), [(cause, cell) for cause in REFUSED for cell in REFUSED[cause]])
def test_no_price_and_the_cause(cause, cell, caplog):
    assert read(cell) is None
    assert f"have {CAUSES[cause]}," in caplog.text


def test_a_currency_with_no_minor_unit_has_no_decimals():
    assert read("34,000", "vi", "vi-VN") == (34000, None)
    assert read("34.000", "en", "en-GB", "VND") == (34000, "VND")
    assert read("£1.459", "en", "en-GB") == (1.459, "GBP")


def test_a_heading_may_scale_its_numbers():
    headings = ["price_cents", "Price (p)", "Giá (nghìn đồng)", "price_m", "Price (£)"]
    assert list(map(column_scale, headings)) == [0.01, 0.01, 1000, 1, 1]
    prices = read_prices([95, "1,250", "£2"], ["GBP"] * 3, "aaa", "en", None, scale=0.01)
    assert [price.amount for price in prices] == [0.95, 12.5, 2]


def test_group_takes_a_currency():
    rows = [{"title": "Acme mug", "shop": shop, "price": price} for shop, price in (("a", "£3"), ("b", 2))]
    assert shelftag.group(rows, currency="gbp")[0]["cheapest_shop"] == "b"
    with pytest.raises(shelftag.ShelftagError):
        shelftag.group(rows, currency="shells")


PIECES = [*"0159 .,£€/()-+%xpk⁵", "was", "now", "tr", " tl", "for", "off", "rrp", "000"]


@settings(derandomize=True, deadline=None, max_examples=400)
@given(st.lists(st.sampled_from(PIECES)).map("".join))
def test_any_cell_gives_a_positive_price_or_none(cell):
    price = read(cell)
    assert price is None or price.amount > 0
