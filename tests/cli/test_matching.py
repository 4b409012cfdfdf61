import csv
import html
import json
import shutil
import subprocess
import sys
from pathlib import Path

import pyarrow.parquet as pq
import pytest

from shelftag.cli.app import main

EXAMPLES = Path(__file__).parents[2] / "assets" / "examples"
SHOPS = [str(EXAMPLES / name) for name in ("corner-shop.csv", "web-store.csv")]


@pytest.fixture
def run(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(*arguments):
        with pytest.raises(SystemExit) as end:
            main(list(arguments))
        out, err = capsys.readouterr()
        return end.value.code, [json.loads(line) for line in out.splitlines()], err

    return run


def test_pairs_keep_their_columns_and_can_train_a_saved_model(run):
    rows = [
        f"Acme K{n}0 Kettle;Acme K{n}{other} Kettle;{label};x"
        for n in range(4)
        for other, label in enumerate("10")
    ]
    Path("pairs.csv").write_text("\n".join(["Left;Right;Match;score", *rows, "Acme mug;Acme mug;;x"]))
    status, found, _ = run("match", "pairs.csv", "--train", "pairs.csv", "--save", "m.npz")
    assert (status, [row["same"] for row in found]) == (0, [True, False] * 4 + [True])
    assert (found[0]["score"], found[0]["shelftag_score"]) == ("x", 1)
    assert run("match", "pairs.csv", "--model", "m.npz")[1] == found


def test_against_a_catalogue(run):
    assert run("match", SHOPS[1], "--against", SHOPS[0], "--id", "SKU", "-o", "out.parquet")[0] == 0
    found = " ".join(name or "-" for name in pq.read_table("out.parquet")["match"].to_pylist())
    assert found == "C01 C02 C03 - C06 C07 C08 - - C10 C11 - C13"


def test_each_file_is_a_shop(run):
    assert run("group", *SHOPS, "--price", "price", "-o", "out.csv")[0] == 0
    rows = list(csv.DictReader(Path("out.csv").read_text(encoding="utf-8").splitlines()))
    assert (len(rows), len({row["group"] for row in rows})) == (26, 17)
    keys = ("sku", "cheapest_shop", "lowest_price", "unit_price", "price_unit", "group_brand")
    assert [rows[-1][key] for key in keys] == ["", "web-store", "13.99", "13.99", "kg", "Lavazza"]


@pytest.mark.parametrize(
    ("heading", "cell", "options", "currency"),
    [
        ("Price (£)", "2", [], "GBP"),
        ("price_gbp", "2", ["--price", "price_gbp"], "GBP"),
        ("price", "2", ["--currency", "gbp"], "GBP"),
        ("price", "2", [], None),
        ("Price (p)", "200", [], "GBP"),
        ("price", "$2", ["--currency", "CAD"], "CAD"),
        ("Price ($)", "2", ["--currency", "GBP"], "$"),
        ("Price (£)", "2 EUR", [], "EUR"),
    ],
)
def test_a_heading_or_an_option_names_the_currency(run, heading, cell, options, currency):
    Path("a.csv").write_text("title,price\nAcme mug,£3\n", encoding="utf-8")
    Path("b.csv").write_text(f"title,{heading}\nAcme mug,{cell}\n", encoding="utf-8")
    _, (first, second), err = run("group", "a.csv", "b.csv", "--price", "price", *options)
    assert (second["price_currency"], first["lowest_price"]) == (currency, 2 if currency == "GBP" else 3)
    assert ("--currency" in err) == (currency in (None, "$"))


def test_a_terminal_gets_each_products_listings_together(capsys, monkeypatch):
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    monkeypatch.setenv("COLUMNS", "140")
    monkeypatch.setenv("TTY_COMPATIBLE", "0")
    with pytest.raises(SystemExit):
        main(["group", *SHOPS, "--price", "price"])
    _, _, cheapest, dearest, *_ = (
        " ".join(line.split()[1:]) for line in capsys.readouterr().out.splitlines()
    )
    assert cheapest == "web-store Pringles Crisps Paprika 185 g 1.85 GBP 10.00 GBP / kg yes"
    assert dearest == "corner-shop Pringles Paprika Crisps 185g 2.25 GBP 12.16 GBP / kg"


def test_a_shop_wins_nothing_by_undercutting_itself(run):
    Path("in.csv").write_text(
        "title,shop,price\nAcme mug,a,1\nAcme mug,a,9\nZed kettle,a,5\nZed kettle,b,4\n"
    )
    run("group", "in.csv", "--shop", "shop", "--price", "price", "-o", "page.html")
    page = Path("page.html").read_text(encoding="utf-8")
    assert "<span>b</span>" in page and "<span>a</span>" not in page
    assert page.index("Zed kettle") < page.index("Acme mug")


def test_barcode_columns_may_have_other_names_in_other_files(run):
    Path("a.csv").write_text("title,code\nAcme mug,4006381333931\n")
    Path("b.csv").write_text("ürün adı,barkod\nKupa,4006381333931\n", encoding="utf-8")
    assert [row["group"] for row in run("group", "a.csv", "b.csv", "--barcode-column", "code")[1]] == [1, 1]


def test_rounded_barcodes_and_empty_ids_are_explained(run):
    Path("a.csv").write_text("title;barcode\nAcme mug;5,00016E+12\nZed kettle;\n")
    Path("pairs.csv").write_text("left,right,left_ean,right_ean\nmug,mug,5.00016E+12,\n")
    assert "ids with --id" in run("match", "a.csv", "--against", "a.csv")[2]
    assert "rounded, such as 5,00016E+12" in run("group", "a.csv", "--barcode", "barcode")[2]
    assert "rounded, such as 5.00016E+12" in run("match", "pairs.csv", "--barcode", "ean")[2]


def test_pairs_in_another_language_get_a_hint(run):
    Path("pairs.csv").write_text("left,right\nDoğuş Çay 1 kg,Doğuş Siyah Çay 1 kg\n", encoding="utf-8")
    assert "give --lang tr." in run("match", "pairs.csv")[2]
    assert "English" not in run("match", "pairs.csv", "--lang", "tr")[2]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["match", SHOPS[0]], "has no column 'left'"),
        (["match", SHOPS[0], "--against", SHOPS[1]], "Name one with --id"),
        (["match", SHOPS[0], "--save", "m.npz"], "no new model"),
        (["group", SHOPS[0], "--price", "cost"], "has no column 'cost'"),
        (["group", SHOPS[0], "--price", "price", "--currency", "shells"], "no currency 'shells'"),
        (["group", *SHOPS, "-o", SHOPS[1]], "is the input"),
    ],
)
def test_mistakes(run, arguments, message):
    status, _, err = run(*arguments)
    assert status == 2 and message in err and err.count("\n") == 1


# The page allows no script, so another page holds it in a frame and reports what the browser laid out.
PROBE = """<iframe src="page.html" width="400"></iframe><pre></pre><script>onload = () => {
const page = frames[0].document, all = selector => [...page.querySelectorAll(selector)];
document.querySelector("pre").textContent = JSON.stringify({
  spreads: all(".spread").map(line => line.innerText),
  written: all(".written").map(cell => cell.innerText),
  weight: all(".record > span").map(field => field.innerText).filter(text => /^(weight|total)/.test(text)),
  titles: all(".product h3").map(title => title.innerText),
  marked: all(".listings tr")
    .filter(row => frames[0].getComputedStyle(row).backgroundColor != "rgba(0, 0, 0, 0)")
    .map(row => row.cells[0].innerText),
  images: page.images.length, fits: page.documentElement.scrollWidth <= 400})}</script>"""


@pytest.mark.skipif(shutil.which("chromium") is None, reason="needs chromium")
def test_the_page_in_a_browser(run, tmp_path):
    title = "Acme <img src=x> Ketchup 500 g"
    Path("in.csv").write_text(
        f"title,shop,price\n{title},a,3 GBP\n{title},b,Was £4 now £2 & <img\n{title},c,1 EUR\n",
        encoding="utf-8",
    )
    assert run("group", "in.csv", "--shop", "shop", "--price", "price", "-o", "page.html")[0] == 0
    Path("probe.html").write_text(PROBE)
    options = (
        "--headless --no-sandbox --disable-gpu --disable-background-networking --allow-file-access-from-files"
    )
    command = ["chromium", *options.split(), f"--user-data-dir={tmp_path / 'profile'}", "--dump-dom"]
    dom = subprocess.check_output(
        [*command, (tmp_path / "probe.html").as_uri()], encoding="utf-8", timeout=180
    )
    seen = json.loads(html.unescape(dom.partition("<pre>")[2].partition("</pre>")[0]))
    assert seen == {
        "spreads": ["Lowest 2.00 GBP at b · median 2.50 GBP · highest 3.00 GBP"],
        "written": ["Was £4 now £2 & <img"],
        "weight": ["weight 500 g"],
        "titles": [title],
        "marked": ["b"],
        "images": 0,
        "fits": True,
    }


@pytest.mark.parametrize(
    ("command", "lang", "advice"),
    [("extract", "tr", "-p titles-tr"), ("group", "vi", "--lang vi"), ("mine", "tr", "--lang tr")],
)
def test_a_file_in_another_language_is_not_silently_read_as_english(run, command, lang, advice):
    file = str(EXAMPLES / f"titles-{lang}.csv")
    assert f"give {advice}." in run(command, file)[2]
    assert "English" not in run(command, file, *advice.split())[2] + run(command, SHOPS[0])[2]
