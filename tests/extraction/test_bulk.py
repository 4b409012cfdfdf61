from concurrent.futures import ThreadPoolExecutor
from itertools import count, islice

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import shelftag
from shelftag.extraction.bulk import Extractor
from shelftag.pipes.docs import read_result
from shelftag.taggers.spans import SpanTable

PIECES = [
    "Bosch",
    "Kettle",
    "1.5",
    "l",
    "6x",
    "330ml",
    " ",
    "  ",
    "\n",
    "&amp;",
    "İ",
    "\u0301",
    "🔥",
    "Pack of 2",
    "-",
]
TEXTS = st.lists(st.sampled_from(PIECES) | st.text(max_size=4), max_size=12).map("".join)


@pytest.fixture(scope="module")
def nlp():
    return shelftag.load("titles-en")


@pytest.mark.parametrize(
    ("pipeline", "text", "expected"),
    [
        (
            "titles-en",
            "Philips Steam Iron 2000W Blue",
            {"BRAND": "Philips", "SIZE": "2000W", "COLOR": "Blue"},
        ),
        ("titles-tr", "Ülker Sütlü Çikolata 80 Gr", {"BRAND": "Ülker", "SIZE": "80 Gr"}),
        (
            "titles-vi",
            "Ốp lưng cho iPhone 12 màu đen",
            {"PRODUCT": "Ốp lưng", "FITS": "iPhone 12", "COLOR": "đen"},
        ),
    ],
)
def test_shipped_pipelines_tag_titles(pipeline, text, expected):
    (result,) = shelftag.extract([text], pipeline)
    assert expected.items() <= {span["label"]: span["text"] for span in result["spans"]}.items()


@settings(derandomize=True, max_examples=40, deadline=None)
@given(st.lists(TEXTS, max_size=5))
def test_the_span_table_has_the_spans_of_the_results(nlp, texts):
    stated = SpanTable.of(result["spans"] for result in shelftag.extract(texts, nlp))
    found = Extractor(nlp).span_table(texts)
    assert [column.tolist() for column in found[:4]] == [column.tolist() for column in stated[:4]]


@settings(derandomize=True, max_examples=80, deadline=None)
@given(st.lists(TEXTS, min_size=1, max_size=5))
def test_any_text_gives_the_same_sound_spans_on_each_path_and_in_any_batch(nlp, texts):
    results = list(shelftag.extract(texts, nlp))
    assert results == [read_result(doc) for doc in nlp.pipe(texts)]
    assert results == [next(shelftag.extract([text], nlp)) for text in texts]
    for text, result in zip(texts, results, strict=True):
        edges = [0, *(span[edge] for span in result["spans"] for edge in ("start", "end")), len(text)]
        assert edges == sorted(edges)
        assert all(
            s["text"] == text[s["start"] : s["end"]] != "" and 0 <= s["score"] <= 1 for s in result["spans"]
        )


def test_extract_is_lazy():
    endless = (f"Lamp {i} W" for i in count())
    assert [result["text"] for result in islice(shelftag.extract(endless), 2)] == ["Lamp 0 W", "Lamp 1 W"]


def test_missing_texts_keep_their_places():
    results = list(shelftag.extract([None, "Red Mug", float("nan")]))
    assert [bool(result["spans"]) for result in results] == [False, True, False]


def test_threads_can_share_a_pipeline(nlp):
    batches = [[f"Brand{'x' * i} Lamp {j}{i} W" for j in range(300)] for i in range(8)]
    with ThreadPoolExecutor(4) as pool:
        together = list(pool.map(lambda texts: list(shelftag.extract(texts, nlp)), batches))
    assert together == [list(shelftag.extract(texts)) for texts in batches]


def test_mistakes_are_named():
    with pytest.raises(shelftag.ShelftagError, match="pass a list"):
        shelftag.extract("one title")
    with pytest.raises(shelftag.ShelftagError, match="titles-en"):
        shelftag.extract(["a"], "titles-xx")
