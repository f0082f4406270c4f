import csv
import json
from pathlib import Path

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from typer.testing import CliRunner

from searchlogs.cli.text import app
from searchlogs.errors import DataError, SearchlogsError

SPELLINGS = {"eye": "007", "heart": "NA", "skin": "7"}


def run(command):
    return CliRunner().invoke(app, command, catch_exceptions=False).output


def write(name, rows):
    with Path(name).open("w", newline="", encoding="utf-8") as stream:
        csv.writer(stream).writerows(rows)


def read(name):
    with Path(name).open(newline="", encoding="utf-8") as stream:
        return list(csv.reader(stream, delimiter="\t" if name.endswith("tsv") else ","))


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch, notes):
    monkeypatch.chdir(tmp_path)
    rows = [(text, SPELLINGS[label]) for text, label in zip(*notes, strict=True)]
    write("notes.csv", [("text", "label"), *rows, ("no label", ""), ("none either", " "), ("", "7")])


@pytest.fixture
def model(folder):
    run("train notes.csv --out model --method svm")


def test_training_counts_what_it_skips_and_can_replace_a_model(model):
    output = run("train notes.csv --out model")
    assert "60 rows in 3 classes. Skipped 2 without a label and 1 without a text." in output
    assert "NA or null counts as a class" in output
    assert "Saved the stack model" in output


@pytest.mark.parametrize("out", ["out.csv", "new/out.tsv"])
def test_predict_keeps_rows_and_cells(model, out):
    rows = [
        ["id", "text", "note"],
        ["03", 'rash, "wart"\nmole', "NA"],
        ["02", "", "é\t"],
        ["01", "retina", "-1"],
    ]
    write("new.csv", rows)
    run(f"predict new.csv --model model --out {out}")
    written = read(out)
    assert [row[:3] for row in written] == rows
    assert [row[3] for row in written] == ["predicted", "7", "", "007"]
    assert [bool(row[4]) for row in written] == [True, True, False, True]


def test_parquet_keeps_its_types_and_json_stays_valid(model):
    table = pa.table({"body": ["aorta", None], "tags": [[1], []], "weight": [float("inf"), 1.5]})
    pq.write_table(table, "new.parquet")
    for out in ("out.parquet", "out.jsonl"):
        run(f"predict new.parquet --model model --out {out} --text-column body")
    assert pq.read_table("out.parquet").select(table.column_names).to_pydict() == table.to_pydict()
    first, second = map(json.loads, Path("out.jsonl").read_text().splitlines())
    assert (first["predicted"], first["tags"], first["weight"]) == ("NA", [1], None)
    assert second == {"body": None, "tags": [], "weight": 1.5, "predicted": None, "confidence": None}


def test_a_file_with_only_a_header_gives_only_a_header(model):
    write("new.csv", [["id", "text"]])
    run("predict new.csv --model model --out out.csv")
    assert read("out.csv") == [["id", "text", "predicted", "confidence"]]


def test_formulas_stay_text_unless_asked_otherwise(model):
    texts = ["=1+1", "@SUM(A1)", "+ve", "-1"]
    write("new.csv", [["id", "text"], *enumerate(texts)])
    assert "apostrophe: 2" in run("predict new.csv --model model --out safe.csv")
    run("predict new.csv --model model --out raw.csv --verbatim")
    assert [row[1] for row in read("safe.csv")[1:]] == ["'=1+1", "'@SUM(A1)", "+ve", "-1"]
    assert [row[1] for row in read("raw.csv")[1:]] == texts


def test_every_format_trains_the_same_model(model):
    table = pd.read_csv("notes.csv", dtype=str, keep_default_na=False)
    table.to_json("json", orient="records", lines=True)
    table.to_parquet("parquet")
    table.to_csv("tsv", sep="\t", index=False)
    table.to_csv("excel", sep=";", index=False, header=["Text", "LABEL"], encoding="utf-16")
    for source in ("json", "parquet", "tsv", "excel --encoding utf-16"):
        run(f"train {source} --out again --method svm")
        assert Path("again").read_bytes() == Path("model").read_bytes()


def test_a_tree_prints_its_rules():
    write(
        "few.csv", [("text", "label"), *[("the rashes", "skin"), ("a rash", "skin"), ("it is", "other")] * 3]
    )
    assert "if has rash: skin (6 of 6)\notherwise: other (3 of 3)" in run(
        "train few.csv --out m --method tree --rules"
    )


def test_a_model_that_learnt_nothing_says_so():
    write("few.csv", [("text", "label"), ("rash", "skin"), ("retina", "eye")])
    assert "misses 1 of the 2 classes" in run("train few.csv --out model --method tree")


@pytest.mark.parametrize("twin", ["Skin", "skin.", "ｓｋｉｎ"])
def test_labels_that_may_be_one_class_are_pointed_out(twin):
    write("few.csv", [("text", "label"), ("rash", "skin"), ("wart", twin)])
    assert "labels differ only in" in run("train few.csv --out model --method svm")


def test_two_methods_are_compared():
    output = run("evaluate notes.csv --method tree --method chi2-tree --folds 4 --overlap --out folds.csv")
    for part in ("coverage", "nodes", "McNemar", "more accurate", "is smaller", "the column's does not"):
        assert part in output
    baseline = pd.read_csv("folds.csv").query("method == 'majority'")
    assert (baseline["rows"].sum(), baseline["part"].tolist()) == (60, [1, 2, 3, 4])


@pytest.mark.parametrize(
    "dates",
    [("9", "10", "11"), ("2019-11", "2019-12", "2020-01"), ("31/12/2019", "01/02/2020", "15 March 2020")],
)
def test_obsolescence_follows_the_date_column(dates):
    meanings = zip(dates, ("ab", "ab", "ba"), strict=True)
    rows = [
        (date, *row) for date, labels in meanings for row in zip(("red", "blue"), labels, strict=True)
    ] * 2
    write("dated.csv", [("when", "text", "label"), *reversed(rows)])
    options = "--date-column when --block 4 --method svm --out blocks.csv"
    run(f"evaluate dated.csv --experiment obsolescence {options}")
    blocks = pd.read_csv("blocks.csv").query("method == 'svm' and order == 'time'")
    assert blocks[["part", "accuracy"]].to_numpy().tolist() == [[2, 1], [3, 0]]


def test_the_plot_has_its_control():
    run("evaluate notes.csv --experiment obsolescence --block 20 --method esa --plot plot.svg")
    assert "Shuffled" in Path("plot.svg").read_text()


def test_sliding_windows():
    assert "Sliding windows: 4" in run("evaluate notes.csv --experiment windows --block 10 --method knn")


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("train absent.csv --out m", "Cannot read absent.csv"),
        ("train notes.csv --out notes.csv", "is not a text model"),
        ("train notes.csv --out m --label-column class", "no column for class.*--label-column"),
        ("train notes.csv --out m --label-column text", "different columns"),
        ("train notes.csv --out m --encoding none", "--encoding needs"),
        ("train notes.csv --out m --rules", "--rules needs"),
        ("predict notes.csv --model notes.csv --out out.csv", "not a searchlogs text model"),
        ("predict notes.csv --model m --out notes.csv", "also an input"),
        ("predict notes.csv --model m --out out.xlsx", "End it with one of"),
        ("evaluate notes.csv --folds 100", "100 different texts"),
        ("evaluate notes.csv --overlap", "several methods"),
        ("evaluate notes.csv --plot plot.png", "--experiment obsolescence"),
        ("evaluate notes.csv --date-column when", "Folds ignore time"),
    ],
)
def test_mistakes_are_explained_and_write_nothing(command, message):
    with pytest.raises(SearchlogsError, match=message):
        run(command)
    assert [path.name for path in Path().iterdir()] == ["notes.csv"]


@pytest.mark.parametrize(
    ("date", "message"), [("03/04/2020", "day or month first"), ("soon", "no readable date")]
)
def test_doubtful_dates_are_refused(date, message):
    write("dated.csv", [("when", "text", "label"), (date, "red", "a"), ("2020-01-01", "blue", "b")])
    with pytest.raises(DataError, match=message):
        run("evaluate dated.csv --experiment windows --date-column when")


def test_swapped_columns_do_not_put_texts_in_the_message():
    with pytest.raises(DataError, match="Labels must repeat") as refusal:
        run("train notes.csv --out model --text-column label --label-column text")
    assert "retina" not in str(refusal.value)
