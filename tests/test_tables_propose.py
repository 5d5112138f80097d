import numpy as np
import pandas as pd
import pytest

from engine.errors import InputError
from engine.tables.dataset import simulated
from engine.tables.editing import borrowed_spec, candidates, indicator_sheet, with_cells, with_sheet, without_strays
from engine.tables.encode import encode, outcomes
from engine.tables.load import load_dataset, open_table
from engine.tables.read import read_table
from engine.tables.settle import settle
from engine.tables.spec import parse_spec


@pytest.fixture
def firms():
    rng = np.random.default_rng(0)
    debt, cover = rng.uniform(10, 90, 60).round(1), rng.uniform(1, 3, 60).round(2)
    return pd.DataFrame(
        {
            "firm": [f"Firm {n}" for n in range(60)],
            "Debt (%)": debt,
            "a.b:c[1]": cover,
            "sector": rng.choice(["Food", "Metals"], 60),
            "outlook": rng.choice(["Poor", "Good", "Fair"], 60),
            "insured": rng.choice(["是", "否"], 60),
            "risk": (debt / 200 + 0.3 / cover + rng.uniform(0, 0.2, 60)).round(3),
        }
    )


def load(frame, study="supply-chain", **options):
    return settle(load_dataset(study, frame, **{"target": "risk"} | options))


def notes(dataset):
    return " ".join(map(str, dataset.notes))


def test_kinds_units_and_names_are_proposed(firms):
    spec = load(firms, target=" RISK", increases=["debt %"], decreases=["outlook"]).spec
    assert [(each.kind, each.sign) for each in spec.indicators] == [
        ("number", 1), ("number", 0), ("category", 0), ("rating", -1), ("yes_no", 0),
    ]  # fmt: skip
    assert [str(level) for level in spec.indicators[3].levels] == ["Poor", "Fair", "Good"]
    assert (str(spec.indicators[0].name), str(spec.indicators[0].unit), spec.name_columns) == ("Debt", "%", ("firm",))
    assert load(firms, spec=spec.but(name_columns=("company",))).spec.name_columns == ("firm",)
    assert parse_spec(spec.to_toml().encode(), "spec") == spec


@pytest.mark.parametrize(
    ("name", "make", "reason"),
    [
        ("n", lambda rows: np.random.default_rng(0).permutation(60), "names or IDs"),
        ("SupplierID", lambda rows: np.arange(60) ** 2, "names or IDs"),
        ("same", lambda rows: 3, "never varies"),
        ("blank", lambda rows: np.nan, "empty"),
        ("year", lambda rows: np.arange(60) // 10 + 2000, "dates or years"),
        ("loss", lambda rows: np.exp(rows["risk"]), "gives the outcome away"),
        ("band", lambda rows: pd.qcut(rows["risk"], 4, list("PQRS")), "gives the outcome away"),
    ],
)
def test_a_column_that_would_mislead_is_set_aside_and_named(firms, name, make, reason):
    firms.insert(0, name, make(firms))
    dataset = load(firms)
    assert len(dataset.spec.columns) == 5 and f"({reason}): {name}" in notes(dataset)


def test_what_is_asked_for_is_kept_with_a_warning(firms):
    firms = firms.assign(loss=firms["risk"] * 7, copy=firms["Debt (%)"], same=1)
    firms.loc[4, "a.b:c[1]"] = 99999
    firms.loc[5, "sector"] = firms.loc[5, "sector"].upper()
    assert "(repeats another column): copy" in notes(load(firms))
    dataset = load(firms, inputs=["loss", "Debt (%)", "copy", "same", "a.b:c[1]", "sector"])
    assert dataset.spec.columns == ["loss", "Debt (%)", "copy", "a.b:c[1]", "sector"]
    assert len(dataset.spec.indicators[-1].levels) == 2
    for words in (
        "“loss” gives the outcome away",
        "“copy” repeats",
        "Same never varies",
        "99,999 in row 5 of “a.b",
        "spellings",
    ):
        assert words in notes(dataset)


@pytest.mark.parametrize(
    ("change", "options", "cause"),
    [
        (lambda rows: rows.head(5), {}, "at least 8 rows"),
        (lambda rows: rows.assign(risk=1), {}, "same in every row"),
        (lambda rows: rows.assign(risk="合格"), {}, "same in every row"),
        (lambda rows: rows.assign(risk=np.nan), {}, "is empty"),
        (lambda rows: rows.assign(risk=rows.index == 3), {}, "each of its two outcomes"),
        (lambda rows: rows.assign(risk=rows["outlook"]), {}, "a number or one of two answers"),
        (lambda rows: rows.assign(risk=["paid", "late"] * 29 + ["late", "lost"]), {}, "Row 60, column “risk”: “lost”"),
        (lambda rows: rows.astype(str).replace({"risk": {str(rows["risk"][0]): "high"}}), {}, "Row 1, column “risk”"),
        (lambda rows: rows.assign(x=[*range(59), "ten"]), {}, "Row 60, column “x”: “ten”"),
        (lambda rows: rows, {"target": "rsk"}, "no column rsk. It has: firm"),
        (lambda rows: rows, {"inputs": ["risk"]}, "both the outcome and an indicator"),
        (lambda rows: rows, {"increases": ["sector"]}, "category"),
        (lambda rows: rows, {"increases": ["outlook"], "decreases": ["outlook"]}, "both rise and fall"),
        (lambda rows: rows.assign(day="01/02/2024"), {"date": "day"}, "day first or month first"),
        (lambda rows: rows[["firm", "risk"]], {}, "No column can serve"),
        (lambda rows: rows, {"public": True}, "either"),
    ],
)
def test_awkward_tables_get_a_message(firms, change, options, cause):
    with pytest.raises(InputError, match=cause):
        load(change(firms), **options)


def test_limits_on_indicators_and_levels():
    wide = pd.DataFrame(np.random.default_rng(0).random((210, 252))).rename(columns={0: "risk"})
    with pytest.raises(InputError, match="250 indicators, not 251"):
        load(wide)
    with pytest.raises(InputError, match="210 different values"):
        load(wide[["risk"]].assign(name=[f"n{n}" for n in range(210)]), inputs=["name"])


@pytest.mark.parametrize(
    ("no", "yes"), [("合格", "不合格"), ("No", "Yes"), ("Pass", "FAIL"), ("repaid", "written off")]
)
def test_an_outcome_in_words(firms, no, yes):
    rare = np.arange(60) % 4 == 0
    dataset = load(firms.assign(risk=np.where(rare, yes, no)))
    np.testing.assert_array_equal(outcomes(dataset.spec, dataset.frame), rare)
    assert (dataset.spec.target.kind, dataset.spec.target.better) == ("probability", "low")


def test_history_keys_stay_codes(firms):
    log = firms.assign(hs=np.tile([101, 8703], 30), day=pd.date_range("2024-01-01", periods=60).strftime("%d/%m/%Y"))
    dataset = load_dataset("inspection", log, target="risk", inputs=[], date="DAY", history=["hs+sector"])
    assert (dataset.spec.histories, dataset.spec.columns) == ((("hs", "sector"),), [])
    assert (dataset.frame["hs"][0], dataset.frame["day"][1]) == ("101", pd.Timestamp(2024, 1, 2))


def test_proposals_for_the_real_tables(real_data):
    counties = load_dataset("site-selection", real_data / "tables" / "us_counties.csv", target="warehouse_jobs").spec
    assert (len(counties.columns), counties.coordinates, counties.target.better) == (11, ("lat", "lon"), "high")
    assert (counties.name_columns, counties.group_column) == (("county", "state"), "state")
    finance = load_dataset("ofdi", real_data / "tables" / "china_finance.csv", target="amount_musd").spec
    assert [each.host for each in finance.indicators] == [False] * 4 + [True] * 25
    customs = load_dataset(
        "inspection", real_data / "sources" / "customs_test.csv", target="Fraud", history=["HS6 Code"]
    )
    assert (customs.spec.columns, customs.spec.time_column) == (["Tax Rate", "Net Mass", "Item Price"], "Date")


def test_cells_can_be_corrected():
    table = read_table(b"name;x;y\nA;1,5;5%\nB;two;6%\nC;3,5;7%\nD;1.000,0;8%\n", "file")
    assert with_cells(table, "x", {1: "2,5"}).frame["x"].tolist() == [1.5, 2.5, 3.5, 1000]
    np.testing.assert_array_equal(without_strays(table, "x").frame["x"], [1.5, np.nan, 3.5, 1000])
    edited = with_cells(table, "y", {0: 1.234, 1: None})
    np.testing.assert_array_equal(edited.frame["y"], [1.234, np.nan, 7, 8])
    assert edited.columns["y"].unit == "%" and table.frame["y"][0] == 5


def test_the_sheet_changes_only_what_was_edited():
    dataset = simulated("supply-chain")
    spec, indicators = dataset.spec, candidates(open_table(dataset.frame), dataset.spec)
    sheet = indicator_sheet(indicators, spec)
    assert with_sheet(spec, indicators, sheet) == spec
    sheet.loc[0, ["label", "group", "direction"]] = "Unrest", "Mine", "free"
    sheet.loc[1, "use"] = False
    changed = with_sheet(spec, indicators, sheet)
    first, before = changed.indicators[0], spec.indicators[0]
    assert first == before.but(label=before.label.but(en="Unrest"), group="Mine", direction="free")
    assert changed.indicators[1:] == spec.indicators[2:]


def test_a_rating_in_unfamiliar_words_gets_its_order_from_the_sheet(firms):
    dataset = load(firms)
    indicators = candidates(open_table(firms), dataset.spec)
    sheet = indicator_sheet(indicators, dataset.spec)
    sheet.loc[2, "kind"] = "rating"
    with pytest.raises(InputError, match="List the levels of the rating “sector”"):
        load(firms, spec=with_sheet(dataset.spec, indicators, sheet))
    sheet.loc[2:3, "levels"] = "metals < food", "Poor < Good"
    rated = load(firms, spec=with_sheet(dataset.spec, indicators, sheet))
    np.testing.assert_array_equal(encode(rated.spec, firms).values[:, 2], firms["sector"] == "Food")
    assert "Outlook has no level Fair" in notes(rated)


def test_a_table_with_known_columns_borrows_their_spec(firms):
    known = simulated("supply-chain")
    own = known.frame.assign(firm="Ours")
    assert borrowed_spec(open_table(firms), known) is None
    assert borrowed_spec(open_table(known.frame.head(20)), known).source.simulated
    spec = borrowed_spec(open_table(own), known)
    assert not spec.source.simulated and spec.indicators[0].sign == known.spec.indicators[0].sign
    np.testing.assert_array_equal(encode(spec, own).values, encode(known.spec, known.frame).values)
