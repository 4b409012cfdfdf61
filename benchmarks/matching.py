"""Accuracy and speed of `match` and `group`, beside Splink: `python benchmarks/matching.py DATA [PART...]`.

The parts are trained, left-out, held-out, against, pricerunner, pairs and scale. Splink needs
`pip install splink`. Times are CPU seconds on one core.
"""

import argparse
import gzip
import json
import logging
import os
import random
import re
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from itertools import chain
from pathlib import Path

import numpy as np

import shelftag
from shelftag.matching import shipping
from shelftag.matching.matcher import Matcher, listing_of

TARGETS = {"abt-buy": 93, "amazon-google": 75, "walmart-amazon": 78, "wdc-products": 72}
ASSETS = Path(__file__).parents[1] / "assets" / "matching"


def read(path: Path) -> list[dict]:
    with gzip.open(path) as lines:
        return [json.loads(line) for line in lines]


def pairs_of(data: Path, name: str, split: str) -> list[dict]:
    return read(data / "matching" / name / f"{split}.jsonl.gz")


def f1(right: int, found: int, wanted: int) -> str:
    precision, recall = 100 * right / max(found, 1), 100 * right / max(wanted, 1)
    return f"F1 {200 * right / max(found + wanted, 1):.1f} (P {precision:.1f}, R {recall:.1f})"


def score(matcher: Matcher, pairs: list[dict]) -> str:
    """With the calibration error: the mean gap between score and share of matches, in tenths of the scale."""
    found = matcher.match([(listing_of(pair["left"]), listing_of(pair["right"])) for pair in pairs])
    same, scores = (np.array([row[key] for row in found]) for key in ("same", "score"))
    labels = np.array([pair["match"] for pair in pairs], bool)
    error = np.abs(np.bincount((scores * 9.999).astype(int), scores - labels)).sum() / len(pairs)
    return f"{f1((same & labels).sum(), same.sum(), labels.sum())}, calibration error {error:.3f}"


def fitted(pairs: list[dict]) -> Matcher:
    matcher = Matcher()
    examples = [(listing_of(pair["left"]), listing_of(pair["right"]), bool(pair["match"])) for pair in pairs]
    matcher.train(examples)
    return matcher


def trained(data: Path) -> None:
    for name, target in TARGETS.items():
        train, dev = pairs_of(data, name, "train"), pairs_of(data, name, "dev")
        matcher, seen = fitted(train), {(pair["left"], pair["right"]) for pair in train}
        print(f"{name}, --train (target {target}): {score(matcher, dev)}")
        print(
            f"  pairs not in train: {score(matcher, [p for p in dev if (p['left'], p['right']) not in seen])}"
        )
        print(f"  shipped model: {score(Matcher(), dev)}")


@contextmanager
def shipped_without(data: Path, is_left_out: Callable[[shipping.Example], bool]) -> Iterator[Path]:
    with tempfile.TemporaryDirectory() as folder:
        examples = [example for example in shipping.examples_in(data, ASSETS) if not is_left_out(example)]
        shipping.build(examples, data).save(path := Path(folder, "model.npz"))
        yield path


def left_out(data: Path) -> None:
    for name in TARGETS:
        with shipped_without(data, lambda example, name=name: example.source == name) as model:
            found = score(Matcher(model=model), pairs_of(data, name, "dev"))
        print(f"{name}, shipped recipe without it: {found}")


def held_out(data: Path) -> None:
    """A quarter of the model-labelled families and pool pairs, by the shipped recipe without them."""

    def is_held(example: shipping.Example) -> bool:
        return example.fold == 0 and example.source not in TARGETS

    held = list(filter(is_held, shipping.examples_in(data, ASSETS)))
    with shipped_without(data, is_held) as model:
        for lang in shipping.LANGUAGES:
            matcher = Matcher(lang=lang, model=model)
            for source in ("families", "pools"):
                own = [e._asdict() | {"match": e.label} for e in held if (e.lang, e.source) == (lang, source)]
                print(f"{lang}, {len(own):,} pairs of {source}: {score(matcher, own)}")
            gold, groups = [], []
            # Two files may have one product.
            for path in sorted(ASSETS.glob(f"families-{lang}*.txt")):
                products = list(chain(*shipping.families_in(path)[:: shipping.FOLDS]))
                gold += [(path, number) for number, listings in enumerate(products) for _ in listings]
                groups += [
                    (path, row["group"]) for row in shelftag.group(chain(*products), lang=lang, model=model)
                ]
            print(f"{lang}, group of {len(gold):,} listings: {score_groups(groups, gold)}")


def against(data: Path) -> None:
    """The catalogue is the largest shop but one, so most of the other shops' rows aren't in it."""
    rows = pairs_of(data, "pricerunner", "dev")
    own = Counter(row["shop"] for row in rows).most_common(2)[1][0]
    catalogue = {row["cluster"]: row["text"] for row in rows if row["shop"] == own}
    crawl = [row for row in rows if row["shop"] != own]
    found = shelftag.match([row["text"] for row in crawl], against=catalogue, ignore="color,condition")
    right = sum(answer["match"] == row["cluster"] for answer, row in zip(found, crawl, strict=True))
    matched, present = (
        sum(a["match"] is not None for a in found),
        sum(r["cluster"] in catalogue for r in crawl),
    )
    print(f"--against, {present:,} of {len(crawl):,} rows in the catalogue: {f1(right, matched, present)}")


def pairs_within(groups: list) -> int:
    return sum(size * (size - 1) // 2 for size in Counter(groups).values())


def score_groups(groups: list, gold: list) -> str:
    return f1(pairs_within(list(zip(groups, gold, strict=True))), pairs_within(groups), pairs_within(gold))


def by_shelftag(rows: list[dict]) -> list:
    return [found["group"] for found in shelftag.group(rows, ignore="color,condition")]


def by_splink(rows: list[dict]) -> list[partial]:
    """Unsupervised, on each title's first word, longest code and words. Groups at several thresholds."""
    import duckdb
    import pyarrow as pa
    import splink.comparison_library as compare
    from splink import DuckDBAPI, Linker, SettingsCreator, block_on

    def fields(place: int, row: dict) -> dict:
        words = row["text"].split()
        code = max(re.findall(r"\b[a-z]+\d\w*|\b\d{4,}[a-z]?\b", row["text"]), key=len, default=None)
        own = {"brand": words[0], "start": " ".join(words[:3]), "code": code, "words": sorted(set(words))}
        return own | {"unique_id": place, "shop": row["shop"]}

    settings = SettingsCreator(
        "dedupe_only",
        [
            compare.ExactMatch("brand"),
            compare.JaroWinklerAtThresholds("code", [0.95, 0.88]).configure(term_frequency_adjustments=True),
            compare.ArrayIntersectAtSizes("words", [8, 6, 4]),
            compare.ExactMatch("shop"),
        ],
        [block_on("code"), block_on("start")],
    )
    database = DuckDBAPI(duckdb.connect(config={"threads": 1}))
    table = database.register(pa.Table.from_pylist([fields(*item) for item in enumerate(rows)]))
    linker = Linker(table, settings, log_level=logging.ERROR)
    linker.training.estimate_probability_two_random_records_match([block_on("code", "brand")], recall=0.7)
    linker.training.estimate_u_using_random_sampling(max_pairs=1e6, seed=0)
    for key in ("code", "start"):
        linker.training.estimate_parameters_using_expectation_maximisation(block_on(key))
    predictions = linker.inference.predict(threshold_match_probability=0.2)

    def groups(threshold: float) -> list:
        found = linker.clustering.cluster_pairwise_predictions_at_threshold(predictions, threshold)
        return [
            cluster for (cluster,) in found.as_duckdbpyrelation().order("unique_id")["cluster_id"].fetchall()
        ]

    return [partial(groups, threshold) for threshold in (0.9, 0.3, 0.5, 0.7, 0.8, 0.95, 0.99)]


def pricerunner(data: Path) -> None:
    rows = pairs_of(data, "pricerunner", "dev")
    scored = partial(score_groups, gold=[row["cluster"] for row in rows])
    by_shelftag(rows[:200])
    start = time.process_time()
    groups = by_shelftag(rows)
    print(f"pricerunner, group (target 65): {scored(groups)} in {time.process_time() - start:.1f} s")
    try:
        import splink  # noqa: F401
    except ImportError:
        print("Splink is not installed.")
        return
    start = time.process_time()
    first, *others = by_splink(rows)
    found, seconds = [first()], time.process_time() - start
    best = max(map(scored, found + [groups() for groups in others]), key=lambda text: float(text.split()[1]))
    print(f"pricerunner, Splink at its best threshold: {best} in {seconds:.1f} s")


def pairs(data: Path) -> None:
    dev = [(pair["left"], pair["right"]) for name in TARGETS for pair in pairs_of(data, name, "dev")]
    pool = list(dict.fromkeys(row["text"] for row in read(data / "unlabelled" / "titles-en.jsonl.gz")))
    spare = random.Random(0).sample(pool, 100_000)
    shelftag.match(dev[:10])
    for name, items in (
        ("dev pairs", dev),
        ("no title twice", list(zip(spare[::2], spare[1::2], strict=False))),
    ):
        start = time.process_time()
        shelftag.match(items)
        print(f"match, {name} (target 10,000): {len(items) / (time.process_time() - start):,.0f} pairs/s")


def scale(data: Path, sizes: list[int]) -> None:
    """The whole command. Each pool title is listed by four shops, three of which reword it."""
    pools = (data / "unlabelled" / f"titles-{lang}.jsonl.gz" for lang in ("en", "tr", "vi"))
    titles = list(dict.fromkeys(row["text"] for pool in pools for row in read(pool)))
    for size in sizes:
        chance = random.Random(0)
        with tempfile.TemporaryDirectory() as folder:
            with Path(folder, "in.jsonl").open("w") as file:
                for title in chance.sample(titles[: max(size // 4, 170_000)], size // 4):
                    for shop in range(4):
                        words = title.split()
                        if shop and words:
                            words.insert(chance.randrange(len(words)), words.pop())
                            words.append(("new", "genuine", "in stock")[shop - 1])
                        print(json.dumps({"title": " ".join(words), "shop": shop}), file=file)
            script = "from shelftag.cli.app import main; main()"
            arguments = ["group", "in.jsonl", "--shop", "shop", "-o", "out.jsonl"]
            _, status, used = os.wait4(
                subprocess.Popen([sys.executable, "-c", script, *arguments], cwd=folder).pid, 0
            )
        seconds, memory = used.ru_utime + used.ru_stime, used.ru_maxrss / 1e6
        print(f"group, {size:,} listings: " + ("failed" if status else f"{seconds:.0f} s, {memory:.2f} GB"))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("parts", nargs="*")
    parser.add_argument("--sizes", type=int, nargs="+", default=[50_000, 200_000, 1_000_000])
    options = parser.parse_args()
    logging.basicConfig(stream=sys.stdout, format="%(message)s")
    logging.getLogger("shelftag.matching.fitting").setLevel(logging.INFO)
    parts = {"trained": trained, "left-out": left_out, "held-out": held_out, "against": against}
    parts |= {"pricerunner": pricerunner, "pairs": pairs, "scale": partial(scale, sizes=options.sizes)}
    for name in options.parts or parts:
        parts[name](options.data)
        sys.stdout.flush()


if __name__ == "__main__":
    main()
