import random

import numpy as np
import pytest

import shelftag
from shelftag.matching import candidates
from shelftag.matching.matcher import Matcher, listing_of
from shelftag.matching.merging import merge
from shelftag.matching.prices import read_prices

PHONES = [
    "Apple iPhone 13 128GB Blue",
    "iPhone 13 Apple 128 GB Blue",
    "Apple iPhone 13 256GB Blue",
    "Apple iPhone 13 256 GB - Blue",
    "Apple iPhone 13 Blue",
    "Silicone Case for Apple iPhone 13 Blue",
    "",
    None,
]


def partition(found):
    groups = {}
    for place, row in enumerate(found):
        groups.setdefault(row["group"], []).append(place)
    return list(groups.values())


def test_a_vague_title_joins_neither_product():
    assert partition(shelftag.group(PHONES)) == [[0, 1], [2, 3], [4], [5], [6], [7]]
    titles = [f"Sony WH-1000XM5 Wireless Headphones {colour}" for colour in ("Black", "Silver", "")]
    assert all(found["same"] for found in shelftag.match((titles[2], title) for title in titles))
    assert partition(shelftag.group(titles)) == [[0], [1], [2]]


def test_the_order_of_rows_changes_nothing():
    titles = PHONES[:6] * 2
    shuffled = random.Random(0).sample(titles, len(titles))
    assert dict(zip(titles, shelftag.group(titles), strict=True)) == dict(
        zip(shuffled, shelftag.group(shuffled), strict=True)
    )


def test_a_shop_seldom_lists_a_product_twice():
    titles = ["Nutella Hazelnut Spread 750g", "Ferrero Nutella Hazelnut Chocolate Spread 750g"]

    def sizes(*shops):
        rows = [{"title": title, "shop": shop} for title, shop in zip(titles, shops, strict=True)]
        return shelftag.group(rows)[0]["group_size"]

    assert (sizes("a", "b"), sizes("a", "A"), sizes("", "")) == (2, 1, 2)


def test_barcodes_join_and_part():
    rows = [("Acme mug", "4006381333931"), ("Kupa", "4006381333931"), ("Acme mug", "036000291452")]
    assert partition(shelftag.group({"title": t, "barcode": b} for t, b in rows)) == [[0, 1], [2]]


def test_a_title_joins_a_barcode_through_its_likest_listing():
    rows = [
        {"title": title, "barcode": "4006381333931"} for title in ("Acme Steel Kettle 1.7 l", "Su Isıtıcısı")
    ]
    assert partition(shelftag.group([*rows, "Acme Steel Kettle 1.7L"])) == [[0, 1, 2]]


def test_placeholders_are_no_product():
    assert partition(shelftag.group(["N/A", "N/A", "null"])) == [[0], [1], [2]]


def test_a_merged_total_agrees_with_the_merged_count():
    one, counted = {"quantity": None, "total": {"amount": 260}}, {"quantity": 3, "total": None}
    assert merge([one, counted], ()) == counted
    whole = {"quantity": 3, "total": {"amount": 780}}
    assert merge([one, one, counted, whole], ()) == whole


def test_the_merged_record_has_what_any_title_states():
    titles = ["Bosch KGN34NWEAG Fridge Freezer White", "Bosch KGN34NWEAG 60cm Fridge Freezer Black"]
    record = shelftag.group(titles, ignore="color")[0]["record"]
    assert (record["sizes"], sorted(record["colors"])) == (["60 cm"], ["black", "white"])


def test_prices_are_compared_within_a_currency():
    prices = {
        "a": "£4.00",
        "b": "2.00 GBP",
        "c": "£3.50",
        "d": "1,50 €",
        "e": "$1",
        "f": 0.5,
        "g": "sold out",
    }
    found = shelftag.group(
        {"title": "Heinz Tomato Ketchup 500 g", "shop": shop, "price": price}
        for shop, price in prices.items()
    )
    keys = ("lowest_price", "median_price", "highest_price", "cheapest_shop", "unit_price", "price_unit")
    assert [found[0][key] for key in keys] == [2, 3.5, 4, "b", 8, "kg"]
    assert [row["cheapest_shop"] for row in found] == [*"bbbdef", None]


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        (("1.299,90 TL", "tr", None), (1299.9, "TRY")),
        (("1.299", "tr", None), (1299, None)),
        (("125.000đ", "vi", None), (125000, "VND")),
        (("$5", "en", None), (5, "$")),
        (("$5", "en", "en-AU"), (5, "AUD")),
        (("$5", "en", None, "cad"), (5, "CAD")),
        (("€5", "en", None, "GBP"), (5, "EUR")),
        ((1.299, "tr", None, "TL"), (1.299, "TRY")),
        (("0.00", "en", None), None),
        (("-1", "en", None), None),
        ((float("nan"), "en", None), None),
    ],
)
def test_reading_a_price(arguments, expected):
    cell, lang, locale, *currency = arguments
    assert read_prices([cell], currency or [None], [""], lang, locale) == [expected]


@pytest.mark.parametrize(
    ("cells", "shops", "lang", "amounts"),
    [
        (["1.2995E+03", "3,1e0"], "aa", "en", [1299.5, 3.1]),
        (["12.5", "1.125"], "aa", "en", [12.5, 1.125]),
        (["12.50", "1,299"], "aa", "tr", [12.5, 1299]),
        (["12.5", "1.125"], "ab", "en", [12.5, 1125]),
        (["£12.50", "1.125 TL"], "aa", "en", [12.5, 1125]),
        (["12.5", "3,75", "1.125"], "aaa", "en", [12.5, 3.75, 1125]),
    ],
)
def test_a_shops_other_prices_settle_the_decimal_mark(cells, shops, lang, amounts):
    assert [price.amount for price in read_prices(cells, [None] * len(cells), shops, lang, None)] == amounts


def test_a_small_catalogue_is_found_among_many_like_rows():
    rows = [f"Acme steel kettle {number}" for number in range(3 * candidates.BLOCK)]
    listings, places = Matcher().read([listing_of(title) for title in [*rows, "Acme steel kettle"]])
    offered = np.arange(len(listings)) == places[-1]
    assert len(candidates.nearest(listings, ~offered, offered, 1)) == len(rows)


@pytest.mark.parametrize("titles", [[], [""], ["mug"], ["!!!", "???"]])
def test_next_to_nothing(titles):
    assert [row["group_size"] for row in shelftag.group(titles)] == [1] * len(titles)
