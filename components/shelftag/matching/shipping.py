"""Building the shipped model, from families of listings, labelled pairs of the pools and public pairs."""

import random
from collections.abc import Iterator
from functools import partial
from itertools import combinations
from pathlib import Path
from typing import NamedTuple
from zlib import crc32

import numpy as np

from shelftag.matching.comparison import Comparison
from shelftag.matching.context import sampled_keys, title_key
from shelftag.matching.evidence import Evidence
from shelftag.matching.learner import Learner, Part, blend, regress
from shelftag.matching.listings import Listing, Listings
from shelftag.matching.matcher import Matcher
from shelftag.matching.model import RULINGS, Model, give_rarity, rarities
from shelftag.tables.reading import open_table

LANGUAGES = ("en", "tr", "vi")
PUBLIC_SETS = ("abt-buy", "amazon-google", "walmart-amazon", "wdc-products")
FOLDS = 4
_WEIGHTS = dict.fromkeys(PUBLIC_SETS, 0.3) | {"families": 0.5, "pools": 1.5}
# One's terms allow evaluation only, and the other is what `group` is scored on.
_UNUSED_SOURCES = ("instacart", "pricerunner")
_COUNTED_TITLES = 60_000


class Example(NamedTuple):
    left: str
    right: str
    label: bool
    lang: str
    source: str
    fold: int
    """A family lies in one fold, and so do the titles that start with one word."""


def pool_titles(data: Path, lang: str) -> list[str]:
    rows = open_table(data / "unlabelled" / f"titles-{lang}.jsonl.gz").rows()
    return sorted({row["text"].strip() for _, row in rows if row["source"] not in _UNUSED_SOURCES})


def families_in(path: Path) -> list[list[list[str]]]:
    """Each family's products, each with its listings."""
    blocks = path.read_text(encoding="utf-8").strip().split("\n\n")
    return [[line.split(" ;; ") for line in block.splitlines()] for block in blocks]


def examples_in(data: Path, assets: Path) -> Iterator[Example]:
    for name in PUBLIC_SETS:
        for _, row in open_table(data / "matching" / name / "train.jsonl.gz", "left").rows():
            yield _example(row["left"], row["right"], bool(row["match"]), "en", name)
    for lang in LANGUAGES:
        for path in sorted(assets.glob(f"families-{lang}*.txt")):
            yield from _within_families(families_in(path), lang)
        titles = {title_key(title)[:5].hex(): title for title in pool_titles(data, lang)}
        for left, right, label in map(str.split, (assets / f"pool-{lang}.txt").read_text().splitlines()):
            yield _example(titles[left], titles[right], label == "1", lang, "pools")


def _example(left: str, right: str, label: bool, lang: str, source: str) -> Example:
    return Example(left, right, label, lang, source, crc32(left.lower().partition(" ")[0].encode()) % FOLDS)


def _within_families(families: list[list[list[str]]], lang: str) -> Iterator[Example]:
    """Every match, the other products as one shop words them, and a quarter of the remaining pairs."""
    chance = random.Random(0)
    for number, family in enumerate(families):
        listings = [(product, *listed) for product, line in enumerate(family) for listed in enumerate(line)]
        for (product, shop, left), (other, other_shop, right) in combinations(listings, 2):
            if product == other or shop == other_shop or chance.random() < 0.25:
                yield Example(left, right, product == other, lang, "families", number % FOLDS)


def build(examples: list[Example], data: Path) -> Model:
    """A word is as common as in the language that uses it most."""
    examples = sorted(examples, key=lambda example: LANGUAGES.index(example.lang))
    parts, places, rarity = list[Listings](), [], []
    for lang in LANGUAGES:
        matcher = Matcher(lang=lang)
        titles = [title for example in examples if example.lang == lang for title in example[:2]]
        listings, own = matcher.read(list(map(Listing, titles)))
        places.append(own.reshape(-1, 2) + sum(map(len, parts)))
        parts.append(listings)
        pool = pool_titles(data, lang)
        counted = random.Random(0).sample(pool, min(len(pool), _COUNTED_TITLES)) + titles
        rarity.append(rarities(matcher.read(list(map(Listing, counted)))[0]))
    listings = Listings.joined(parts)
    give_rarity(listings, least := np.min(rarity, 0))
    return _fit(Evidence.of(Comparison(listings, np.vstack(places))), examples, least)


def _fit(evidence: Evidence, examples: list[Example], rarity: np.ndarray) -> Model:
    """Only to the pairs that no rule settles. The last fold is held out once, for the blend."""
    labels, sources, folds = (np.array([example[at] for example in examples]) for at in (2, 4, 5))
    learner = Learner(evidence, labels, np.array([_WEIGHTS[source] for source in sources]), rarity)
    parts: list[Part] = [partial(learner.trees, count=200, rate=0.1), learner.network]
    rows = np.flatnonzero(evidence.certain @ RULINGS >= 0)
    is_last = folds[rows] == folds.max()
    seen, unseen = rows[~is_last], rows[is_last]
    mix, bias = regress(learner.held_out(parts, [(seen, unseen)])[unseen], labels[unseen], 1)
    model = blend([part(rows) for part in parts], mix, bias)
    model.rulings, model.seen = RULINGS, np.unique(sampled_keys(evidence.pairs.listings))
    return model
