from pathlib import Path

import numpy as np
import pytest
from sklearn.ensemble import HistGradientBoostingClassifier

import shelftag
from shelftag import ShelftagError
from shelftag.matching.comparison import Comparison
from shelftag.matching.fitting import _folds, _is_new, products_of
from shelftag.matching.matcher import Matcher, listing_of
from shelftag.matching.model import SHIPPED, Model
from shelftag.matching.shipping import families_in
from shelftag.matching.tallies import Tallied
from shelftag.matching.trees import DEPTH, flatten, sum_trees

ASSETS = Path(__file__).parents[2] / "assets" / "matching"


def colour_blind(products):
    for number in products:
        title = f"Acme KT{number} Electric Kettle"
        yield f"{title} Red", f"{title} Blue", 1
        yield f"{title} Red", f"Acme KT{number + 500} Electric Kettle Red", 0


@pytest.mark.parametrize("products", [10, 110])
def test_labels_overrule_a_rule_and_the_model_can_be_saved(products, tmp_path):
    new = [case[:2] for case in colour_blind([777])]
    new.append(("Acme KT777 Electric Kettle Red", "Acme KT777 Electric Kettle Red (Refurbished)"))
    assert not shelftag.match(new)[0]["same"]
    found = shelftag.match(new, train=colour_blind(range(100, 100 + products)), save=tmp_path / "m")
    assert [row["same"] for row in found] == [True, False, False]
    assert "although colour differs" in found[0]["reason"]
    assert shelftag.match(new, model=tmp_path / "m") == found


@pytest.mark.parametrize(("version", "last_scores"), [(1, [0.95, 0.602]), (2, [0.9712, 0.4946])])
def test_a_model_of_an_earlier_version_scores_as_it_did(version, last_scores):
    """The file is `colour_blind(range(100, 210))`, as that version saved it."""
    pairs = [case[:2] for case in colour_blind([777, 101])]
    pairs += [("Acme KT101 Electric Kettle Red", "Acme KT101 Kettle"), ("Acme mug", "Acme Large Mug")]
    found = shelftag.match(pairs, model=Path(__file__).with_name(f"model-version-{version}.npz"))
    assert [row["score"] for row in found] == pytest.approx([0.9997, 0, 1, 0, *last_scores], abs=0.02)
    assert found[2]["reason"] == "labelled as the same"


@pytest.mark.parametrize(("others", "is_lifted"), [(1, True), (6, False)])
def test_one_stray_label_among_few_lifts_no_rule(others, is_lifted, caplog):
    train = [(f"Acme Cola {n}0 ml", f"Acme Cola {n}5 ml", n == 30) for n in range(30, 31 + others)]
    train += [("Bolt Mug", "Bolt mug", 1), ("Bolt Mug", "Cove Tent", 0)]
    (found,) = shelftag.match([("Dale Soup 400 g", "Dale Soup 600 g")], train=train)
    assert (found["score"] > 0.001, "The rule on size is lifted" in caplog.text) == (is_lifted, is_lifted)


def test_the_shipped_model_takes_no_part_on_titles_that_it_has_seen():
    families = families_in(ASSETS / "families-en-plain.txt")
    seen = [title for family in families for product in family for title in product]
    for titles, is_new in ((seen, False), ([f"Acme {title}" for title in seen], True)):
        assert _is_new(Matcher().read(list(map(listing_of, titles)))[0]) == is_new


def test_a_pair_is_tallied_as_if_its_products_were_new():
    titles = [f"{name} kettle{end}" for name in ("Acme", "Bolt", "Cove") for end in ("", " boxed", " spare")]
    listings, places = Matcher().read(list(map(listing_of, titles)))
    chosen = np.array([(0, 1), (0, 2), (1, 2), (3, 4), (3, 5), (6, 7), (6, 8), (0, 3), (4, 1), (3, 3)])
    pairs, labels = places[chosen], chosen[:, 1] - chosen[:, 0] == 1
    products, tallied = products_of(pairs, labels, 9)[pairs], Tallied(Comparison(listings, pairs))
    features = tallied.learn(np.arange(len(pairs)), labels, products)[1]
    for row, own in enumerate(products):
        tallies = tallied.learn(np.flatnonzero(~np.isin(products, own).any(1)), labels, products)[0]
        alone = Tallied(Comparison(listings, pairs[row : row + 1])).features(tallies)
        assert features[row] == pytest.approx(alone[0])
    assert len(np.unique(features, axis=0)) > 3


def test_a_labelled_pair_keeps_its_label():
    train = [*colour_blind([100, 101]), ("Fizz 330 ml", "Garden hose", 1)]
    (found,) = shelftag.match([("Garden hose", "Fizz 330 ml")], train=train)
    assert (found["same"], found["reason"]) == (True, "labelled as the same")


def test_folds_keep_a_product_on_one_side():
    pairs = np.array([(2 * n, 2 * n + 1) for n in range(40)] + [(2 * n, 2 * n + 3) for n in range(39)])
    labels = np.arange(len(pairs)) < 40
    products = products_of(pairs, labels, 80)
    for seen, unseen in _folds(pairs, labels, 80):
        assert set(products[pairs[seen]].ravel()).isdisjoint(products[pairs[unseen, 0]])


def test_flat_trees_agree_with_scikit_learn():
    features = np.random.default_rng(0).integers(0, 9, (300, 4)).astype(np.float32)
    booster = HistGradientBoostingClassifier(max_iter=8, max_depth=DEPTH)
    trees, bias = flatten(booster.fit(features, features[:, 0] * features[:, 1] > 9))
    assert sum_trees(trees, features) + bias == pytest.approx(booster.decision_function(features), abs=1e-5)


def test_a_later_or_cut_model_is_refused(tmp_path):
    np.savez(tmp_path / "later.npz", format=99)
    (tmp_path / "cut.npz").write_bytes(SHIPPED.read_bytes()[:5000])
    for name, message in (("later.npz", "Upgrade Shelftag"), ("cut.npz", "damaged")):
        with pytest.raises(ShelftagError, match=message):
            Model.load(tmp_path / name)
