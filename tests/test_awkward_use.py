"""Slips and contradictions at the command line and in the API."""

import json

import pandas as pd
import pytest

from engine import api
from engine.folders import DATA
from engine.report.row import _change
from engine.tables.encode import outcomes
from engine.tables.load import load_dataset
from engine.tables.spec import Indicator, Spec, Target

TABLE = DATA / "supply-chain.csv"


@pytest.fixture
def folder(tmp_path, monkeypatch, trained):
    monkeypatch.chdir(tmp_path)
    trained("supply-chain").save("model")
    (tmp_path / "firms.csv").write_bytes(TABLE.read_bytes())
    pd.DataFrame({"debt": [2, 7, 1, 8, 2, 8, 1, 8, 2, 9], "risk": [3, 1, 4, 1, 5, 9, 2, 6, 5, 3]}).to_csv(
        "own.csv", index=False
    )
    for name, line in {"low": "low = 50", "levels": 'levels = ["a", "b"]'}.items():
        (tmp_path / name).write_text(f'[target]\ncolumn = "risk"\n[[indicators]]\ncolumn = "debt"\n{line}')
    return tmp_path


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("train supply-chain --data own.csv --target risk --out ./own.csv", "would overwrite"),
        ("template supply-chain --data own.csv --target risk --out own.csv", "would overwrite"),
        ("score model firms.csv --out firms.csv", "would overwrite"),
        ("score model firms.csv --out model", "would overwrite"),
        ("score model firms.csv --out scored.xls", "not as .xls"),
        ("train supply-chain --out nowhere/model", "no folder nowhere"),
        ("train supply-chain --data own.csv --spec low --out new", "leaves out every value of “debt”"),
        ("train supply-chain --data own.csv --spec levels --out new", "has no levels"),
        ("spec supply-chain --data own.csv --target risk --history debt", "only for the inspection study"),
        ("spec supply-chain --data own.csv --target risk --host debt", "only for the ofdi study"),
        ("spec supply-chain --data own.csv --target risk --date risk", "“risk” is the outcome"),
        ("spec supply-chain --sheet 2", "--data"),
    ],
)
def test_a_slip_is_refused_and_no_file_changes(command, folder, words, cause):
    before = {file: file.read_bytes() for file in folder.iterdir()}
    code, said, complaint = command(*words.split())
    assert (code, said) == (2, "") and cause in complaint
    assert {file: file.read_bytes() for file in folder.iterdir()} == before


def test_a_lock_matches_as_a_header_does(command, folder):
    model = api.load("model")
    row = int(api.score(model, TABLE)["score"].argmax()) + 1
    column = next(iter(api.seek(model, TABLE, row, grade="B")["changes"]))
    loosely = column.upper().replace("_", " ")
    printed = json.loads(command("seek", "model", TABLE, "--row", row, "--grade", "B", "--lock", loosely, "--json")[1])
    assert column not in printed["changes"]
    assert api.seek(model, TABLE, row, grade="B", lock=loosely) == printed


def test_a_negative_goal_may_have_an_exponent(command, folder):
    code, said, _ = command("seek", "model", TABLE, "--row", 1, "--at-least", "-2e6", "--json")
    assert code == 0 and json.loads(said)["reachable"]


def test_scores_line_up_with_a_filtered_frame(trained):
    model, frame = trained("supply-chain"), pd.read_csv(TABLE)
    scores = api.score(model, frame.loc[[5, 2]])["score"]
    assert scores.to_dict() == pytest.approx(api.score(model, frame)["score"][[5, 2]].to_dict())


def test_a_change_is_read_as_a_cell():
    region = Indicator(column="region", kind="category", levels=("North", "South"))
    spec = Spec(target=Target(column="risk"), indicators=(Indicator(column="debt", low=0, high=1), region))
    assert _change(spec, "Debt", "45%") == ("debt", 0.45)
    assert _change(spec, "region", "south") == ("region", 1)
    for cell in (float("nan"), float("inf"), "much"):
        with pytest.raises(api.InputError, match="not a value of Debt"):
            _change(spec, "debt", cell)


@pytest.mark.parametrize(
    ("event", "cells"), [("no", ["yes", "no"]), ("是", ["否", "是"]), ("0", [1, 0]), ("2", [1, 2]), ("1", [2, 1])]
)
def test_the_event_that_a_spec_names_is_the_one_scored(event, cells):
    spec = Spec(target=Target(column="y", event=event), indicators=(Indicator(column="x"),))
    dataset = load_dataset("ofdi", pd.DataFrame({"x": [1, 2, 3], "y": [*cells, None]}), spec=spec)
    assert outcomes(dataset.spec, dataset.frame) == pytest.approx([0, 1, float("nan")], nan_ok=True)


def test_a_round_with_no_names_says_which_column_named_it(command, tmp_path):
    (tmp_path / "round.csv").write_text("Li,Wang,Zhao\n5,4,5\n3,4,3\n2,1,4\n")
    assert "“Li” were read as the indicators' names" in command("delphi", tmp_path / "round.csv")[2]


def test_a_lone_column_keeps_its_decimal_commas(tmp_path):
    (tmp_path / "one.csv").write_text("debt\n1,5\n2,25\n")
    assert api.read(tmp_path / "one.csv").to_dict("list") == {"debt": [1.5, 2.25]}


def test_a_few_chinese_words_among_many_numbers_tell_the_encoding(tmp_path):
    rows = "".join(f"{row / 7:.4f},{row / 3:.4f}\n" for row in range(600))
    (tmp_path / "gb.csv").write_text(f"企业,负债率\n{rows}", "gb18030")
    assert list(api.read(tmp_path / "gb.csv")) == ["企业", "负债率"]


def test_an_unusable_home_is_refused_by_name(command, folder, monkeypatch):
    monkeypatch.setenv("RISKDIAL_HOME", str(folder / "own.csv"))
    code, _, complaint = command("train", "supply-chain", "--out", "new")
    assert code == 2 and "cannot keep its files in" in complaint
