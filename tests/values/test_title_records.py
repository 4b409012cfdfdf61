import json
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from shelftag.values.names import as_written
from shelftag.values.title_records import TitleRecords

RECORDS = {lang: TitleRecords([], {}, lang) for lang in ("en", "tr", "vi")}
LABELS = {label[:2]: label for label in TitleRecords.LABELS - {"PROMO"}}


def result_of(marked, records=RECORDS["en"]):
    """Spans are marked as [SI:500 g]."""
    text, spans = "", []
    for before, label, words in re.findall(r"([^\[]*)(?:\[(\w\w):(.*?)\])?", marked):
        text += before + words
        if label:
            place = {"start": len(text) - len(words), "end": len(text)}
            spans.append(place | {"label": LABELS[label], "text": words, "value": None})
    records.fill([result := {"text": text, "spans": spans}])
    return result


@pytest.mark.parametrize(
    ("lang", "marked", "quantity", "weight", "volume", "total"),
    [
        ("en", "Tonic [QU:8]x[SI:150ml]", 8, None, 150, 1200),
        ("en", "Soup [SI:60 g] × [QU:5]", 5, 60, None, 300),
        ("en", "Tonic 8 x [SI:150ml]", 8, None, 150, 1200),
        ("en", "Tonic [QU:2] x [QU:4] x [SI:1 L]", 8, None, 1000, 8000),
        ("en", "Soap [QU:Pack of 3] ([SI:100 g] each)", 3, 100, None, 300),
        ("en", "Soap [SI:100 g] ([QU:Pack of 3])", 3, 100, None, None),
        ("tr", "Çay [QU:25'li] [SI:50 Gr]", 25, 50, None, None),
        ("tr", "Bebek bezi [SI:4-8 kg] [QU:40 adet]", 40, None, None, None),
        ("vi", "[QU:Combo 2] mỗi hũ [SI:200g]", 2, 200, None, 400),
        ("en", "Oats [SI:16 oz] ([SI:454 g])", None, 454, None, 454),
        ("en", "Oats [SI:500 g] / [SI:1 kg]", None, None, None, None),
        ("en", "Oats [SI:500 g] + 100 g free", None, 500, None, None),
        ("en", "Zinc [SI:50 mg] [QU:90 Tablets]", 90, None, None, None),
        ("en", "[QU:100 Count] ([QU:Pack of 1])", 100, None, None, None),
        ("en", "[QU:100 Count] ([QU:Pack of 2])", None, None, None, None),
        ("en", "[PR:Washing Machine] [SI:8kg]", None, None, None, None),
        ("en", "[PR:Shelf], max load [SI:80 kg]", None, None, None, None),
        ("en", "[PR:Washing Machine Powder] [SI:8kg] [QU:90 Washes]", None, 8000, None, 8000),
        ("en", "[SI:2.4G] Wireless [PR:Mouse]", None, None, None, None),
        ("vi", "[PR:Bộ phát] wifi [SI:5G]", None, None, None, None),
        ("en", "[PR:Saffron] [SI:5G]", None, 5, None, 5),
        ("en", "Yorkshire Tea [QU:160 Tea Bags] [SI:500g]", 160, 500, None, 500),
        ("en", "Bleach tabs, [QU:12 Pack] [SI:40g]", 12, 40, None, None),
        ("en", "Peach drink, [QU:6 Pack] [SI:330ml]", 6, None, 330, None),
        ("en", "Tea [QU:25 Tea Bags] [SI:2g]", 25, 2, None, None),
        ("tr", "[PR:Demlik Poşet Çay] [QU:48'li] [SI:153 g]", 48, 153, None, 153),
        ("en", "Climax strong white bread [SI:16 kg]", None, 16000, None, 16000),
        ("en", "Bar [SI:20g] Protein", None, 20, None, None),
        ("en", "[SI:500g] Protein Powder", None, 500, None, 500),
        ("en", "Ketchup [SI:460g] Multipack", None, 460, None, None),
        ("vi", "Thùng sữa [SI:180ml]", None, None, 180, None),
        ("en", "Shampoo [SI:400ml] & Conditioner [SI:400ml]", None, None, 400, None),
        ("en", "[PR:Kettle] [SI:1.7 L]", None, None, 1700, None),
        ("en", "Nappies Size [QU:4], [QU:44 Pack]", 44, None, None, None),
        ("en", "Manga Vol. [QU:3]", None, None, None, None),
        ("en", "Sponges, Pack Size: [QU:4]", 4, None, None, None),
        ("en", "Sponges, Large Size, [QU:4]", 4, None, None, None),
        ("en", "Squash [SI:260ml] Bottle x3", None, None, 260, None),
        ("en", "Squash [SI:200ml] 10s", None, None, 200, None),
        ("en", "Pastry 20 x30 cm [SI:500 g]", None, 500, None, 500),
    ],
)
def test_contents(lang, marked, quantity, weight, volume, total):
    record = result_of(marked, RECORDS[lang])["record"]
    found = [record[key] for key in ("quantity", "weight_g", "volume_ml")]
    assert [*found, record["total"] and record["total"]["amount"]] == [quantity, weight, volume, total]


@pytest.mark.parametrize(
    ("lang", "text", "condition"),
    [
        ("en", "(RENEWED) Fan", "renewed"),
        ("en", "Phone, Pre-Owned", "used"),
        ("en", "Phone (Used) 64GB", "used"),
        ("en", "Used Phone 64GB", "used"),
        ("en", "Mixer - Open-Box", "open-box"),
        ("en", "Brush used for oils", None),
        ("en", "New phone, not refurbished", None),
        ("tr", "YENILENMIS Telefon", "renewed"),
        ("tr", "Şampuan Yenilenmiş Formül", None),
        ("vi", "Laptop đa\u0303 qua sử dụng", "used"),
        ("vi", "Cu sac nhanh", None),
    ],
)
def test_condition(lang, text, condition):
    assert result_of(text, RECORDS[lang])["record"]["condition"] == condition


def test_audience_and_colours():
    record = result_of("[GE:Boys] [GE:Girls] [AG:Kids] [AG:2-3 Years] [CO:Navy] [CO:Blue]")["record"]
    assert (record["gender"], record["age"], record["colors"]) == ("unisex", "kids", ["blue"])
    assert (record["min_age_months"], record["max_age_months"]) == (24, 36)


def test_results_share_nothing():
    first = result_of("[SI:2x3 m] [SI:1 kg]")
    expected = json.dumps(first)
    first["spans"][0]["value"]["dimensions"].clear()
    first["spans"][1]["value"].clear()
    first["record"]["sizes"].clear()
    assert json.dumps(result_of("[SI:2x3 m] [SI:1 kg]")) == expected


PIECES = [*"0123456789", *" .,/-x*+'\"½²٣İ&", "000", "9" * 40, "m", "kg", "ml", "to", "size", "ay", "&nbsp;"]
FUZZ = st.lists(st.sampled_from(PIECES) | st.characters(exclude_characters="[]\n"), min_size=1).map("".join)


@settings(derandomize=True, deadline=None, max_examples=400)
@given(st.sampled_from(list(RECORDS)), st.lists(st.tuples(st.sampled_from(sorted(LABELS)), FUZZ), max_size=4))
def test_any_spans_give_the_same_keys_and_finite_numbers(lang, spans):
    result = result_of("x".join(f"[{label}:{text}]" for label, text in spans), RECORDS[lang])
    assert list(result["record"]) == list(TitleRecords.COLUMNS)
    assert json.loads(json.dumps(result, allow_nan=False))["record"] == result["record"]


def test_an_old_chillu_keeps_its_letter():
    assert as_written("അവന്\u200d") == "അവൻ"
