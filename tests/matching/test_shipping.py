import gzip
import json
from collections import Counter
from pathlib import Path

import pytest
from typer.testing import CliRunner

import shelftag
from shelftag.cli.app import app
from shelftag.matching import shipping
from shelftag.matching.context import title_key
from shelftag.text.word_lists import own_entries

ASSETS = Path(__file__).parents[2] / "assets" / "matching"


@pytest.mark.parametrize("lang", shipping.LANGUAGES)
def test_a_phrase_has_one_meaning(lang):
    phrases = Counter(phrase for entry, _ in own_entries(lang, "meanings") for phrase in entry.split(" = "))
    assert [phrase for phrase, count in phrases.items() if count > 1] == []


@pytest.mark.parametrize("path", sorted(ASSETS.glob("families-*.txt")), ids=lambda path: path.stem)
def test_no_listing_is_two_products_of_its_family(path):
    for family in shipping.families_in(path):
        listings = [listing for product in family for listing in set(product)]
        assert len(set(listings)) == len(listings) and all(map(str.strip, listings)), family


def write_lines(path, rows):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(gzip.compress("\n".join(map(json.dumps, rows)).encode()))


def test_the_shipped_recipe_makes_a_model_that_works(tmp_path):
    titles = ["Acme KT100 Kettle", "Acme KT100 Steel Kettle"]
    for name in shipping.PUBLIC_SETS:
        pair = {"left": titles[0], "right": titles[1], "match": 1}
        write_lines(tmp_path / "matching" / name / "train.jsonl.gz", [pair])
    for lang in shipping.LANGUAGES:
        pool = [{"text": title, "source": "shop"} for title in titles]
        write_lines(tmp_path / "unlabelled" / f"titles-{lang}.jsonl.gz", pool)
        (tmp_path / f"pool-{lang}.txt").write_text(" ".join(title_key(t)[:5].hex() for t in titles) + " 1")
        blocks = (ASSETS / f"families-{lang}-plain.txt").read_text("utf-8").split("\n\n")
        (tmp_path / f"families-{lang}.txt").write_text("\n\n".join(blocks[:40]), "utf-8")
    model = tmp_path / "model.npz"
    done = CliRunner().invoke(app, ["fit-matcher", str(tmp_path), str(tmp_path), "-o", str(model)])
    assert done.exit_code == 0, done.exception
    pairs = [("Bolt Oat Milk 1L", "BOLT OAT MILK DRINK 1000 ML"), ("Bolt Oat Milk 1L", "Bolt Rice Cakes")]
    assert [row["same"] for row in shelftag.match(pairs, model=model)] == [True, False]
