import json
import sqlite3
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import numpy as np
import pandas as pd
import pytest

from engine import workspace as storage
from engine import workspace_limits
from engine.cache import Cached
from engine.errors import InputError
from engine.folders import ROOT
from engine.i18n import Text
from engine.scenario import scenario_of
from engine.scenario_file import Named, export_scenarios, parse_scenarios
from engine.tables.dataset import Dataset, simulated
from engine.workspace import DATABASE, Workspace
from engine.workspace_db import Database
from engine.workspace_limits import Allowance

STUDY = "supply-chain"


@pytest.fixture(scope="module")
def model(trained):
    return trained(STUDY)


@pytest.fixture
def table():
    return simulated(STUDY)


@pytest.fixture
def named(model, table, empty_home):
    return Named("Slow border", scenario_of(model, table.frame, 3).moved(model.spec, {"customs_days": 12.5}), model)


@Cached
def row_count(dataset: Dataset) -> int:
    return len(dataset.frame)


def stored_models():
    with DATABASE.transaction() as db:
        return db.execute("SELECT COUNT(*) FROM models").fetchone()[0]


def test_a_table_comes_back_as_it_went_in(table, empty_home):
    frame = table.frame.head(3).assign(
        code=["010121", None, "NA"], day=pd.to_datetime(["2024-01-02", None, "2024-03-04"]), 风险=[1.5, np.nan, -0.0]
    )
    kept = Dataset(frame, table.spec, (Text(en="A note", zh="说明"),))
    opened = Workspace().open_table(Workspace().add_table(STUDY, "'; DROP TABLE tables; --", kept))
    pd.testing.assert_frame_equal(opened.frame, frame)
    assert opened.digest == kept.digest  # so the command line and the page share one cached model
    assert [(one.name, one.rows) for one in Workspace().tables(STUDY)] == [("'; DROP TABLE tables; --", 3)]
    assert not Workspace().tables("ofdi")


def test_another_process_finds_the_same_score(named):
    key = Workspace().save_scenario(named).id
    script = f"from engine.workspace import Workspace; print(repr(Workspace().open_scenario('{key}').score))"
    found = subprocess.run([sys.executable, "-c", script], cwd=ROOT, capture_output=True, check=True)
    assert float(found.stdout) == named.score


def test_owners_see_nothing_of_each_other(named, table):
    mine, theirs = Workspace("mine"), Workspace("theirs")
    key, saved = mine.add_table(STUDY, "Suppliers", table), mine.save_scenario(named)
    assert mine.open_table(key) and mine.open_scenario(saved.id)  # now in memory too
    assert (theirs.tables(), theirs.scenarios(), Workspace().tables()) == (
        [],
        [],
        [],
    )
    for attempt in (
        lambda: theirs.open_table(key),
        lambda: theirs.replace_table(key, table),
        lambda: theirs.delete_table(key),
        lambda: theirs.open_scenario(saved.id),
        lambda: theirs.rename_scenario(saved.id, "Taken"),
        lambda: theirs.delete_scenario(saved.id),
        lambda: theirs.restore_scenario(saved.id),
    ):
        with pytest.raises(InputError, match="not in your workspace"):
            attempt()
    assert mine.scenarios() == [saved]


def test_deleting_a_table_removes_its_cells_and_what_was_cached(named, table):
    secret = Dataset(table.frame, table.spec, (Text(en="a-secret-note"),))
    key = Workspace().add_table(STUDY, "Suppliers", secret)
    saved, opened = Workspace().save_scenario(named, key), Workspace().open_table(key)
    assert row_count(opened) == row_count.load(row_count.entry(opened))
    assert b"a-secret-note" in DATABASE.path.read_bytes() and b"PAR1" in DATABASE.path.read_bytes()
    Workspace().delete_table(key)
    assert row_count.load(row_count.entry(opened)) is None
    assert b"a-secret-note" not in DATABASE.path.read_bytes() and b"PAR1" not in DATABASE.path.read_bytes()
    assert Workspace().open_scenario(saved.id).score == named.score


def test_a_new_spec_keeps_the_cache_and_new_cells_clear_it(table, empty_home):
    key = Workspace().add_table(STUDY, "Suppliers", table)
    row_count(table)
    Workspace().replace_table(key, Dataset(table.frame, table.spec.but(shocks=())))
    assert Workspace().open_table(key).spec.shocks == () and row_count.load(row_count.entry(table))
    Workspace().replace_table(key, Dataset(table.frame.head(9), table.spec), "Fewer")
    assert len(Workspace().open_table(key).frame) == 9 and row_count.load(row_count.entry(table)) is None
    assert [(one.name, one.rows) for one in Workspace().tables()] == [("Fewer", 9)]


def test_deletions_can_be_undone_until_they_are_purged(named):
    space = Workspace()
    first, second = space.save_scenario(named), space.save_scenario(named)
    assert (first.name, second.name) == ("Slow border", "Slow border (2)")
    space.delete_scenario(second.id)
    space.delete_scenario(first.id)
    assert not space.scenarios() and space.scenarios(deleted=True) == [first, second]
    space.restore_scenario(first.id)
    assert space.scenarios() == [first]
    space.delete_scenario(first.id)
    space.purge_deleted()
    assert not space.scenarios(deleted=True) and not stored_models()


@pytest.mark.parametrize(
    ("limit", "cause"),
    [({"rows": 399}, "399 rows"), ({"tables": 1}, "keep 1 tables"), ({"stored_bytes": 20_000}, "no more room")],
)
def test_a_guest_past_a_limit_is_refused_and_loses_nothing(limit, cause, table, empty_home, monkeypatch):
    key = Workspace("guest").add_table(STUDY, "Small", Dataset(table.frame.head(9), table.spec))
    monkeypatch.setattr(workspace_limits, "GUEST", Allowance(**limit))
    with pytest.raises(InputError, match=cause):
        Workspace("guest").add_table(STUDY, "Large", table)
    assert [one.id for one in Workspace("guest").tables()] == [key]
    for _ in range(2):
        Workspace().add_table(STUDY, "Large", table)


def test_new_cookies_do_not_get_round_the_total(table, empty_home, monkeypatch):
    Workspace("first").add_table(STUDY, "Suppliers", table)
    monkeypatch.setattr(storage, "ALL_GUESTS_BYTES", 1.5 * len(table.frame.to_parquet(compression="zstd")))
    with pytest.raises(InputError, match="no more room"):
        Workspace("second").add_table(STUDY, "Suppliers", table)


def test_an_import_is_all_or_nothing(named, monkeypatch):
    monkeypatch.setattr(workspace_limits, "GUEST", Allowance(scenarios=2))
    three = [Named(name, named.scenario, named.model) for name in "abc"]
    with pytest.raises(InputError, match="keep 2 scenarios"):
        Workspace("guest").import_scenarios(three)
    assert not Workspace("guest").scenarios() and not stored_models()
    assert len(Workspace().import_scenarios(three)) == 3
    assert not Workspace().import_scenarios(three)


def test_writers_at_once_lose_nothing(named):
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(lambda _: Workspace().save_scenario(named), range(16)))
    assert len({saved.name for saved in Workspace().scenarios()}) == 16


def test_the_schema_is_upgraded_in_steps_and_never_downgraded(empty_home):
    old, new = Database("x", ["CREATE TABLE a (b)"]), Database("x", ["CREATE TABLE a (b)", "ALTER TABLE a ADD c"])
    with old.transaction(write=True) as db:
        db.execute("INSERT INTO a VALUES (7)")
    with pytest.raises(InputError, match="cannot be used"), Database("x", [*new.versions, "NONSENSE"]).transaction():
        pass
    with closing(sqlite3.connect(old.path)) as db:
        assert db.execute("SELECT * FROM a").fetchall() == [(7,)]
    with new.transaction() as db:
        assert tuple(db.execute("SELECT b, c FROM a").fetchone()) == (7, None)
    with pytest.raises(InputError, match="newer RiskDial"), old.transaction():
        pass


def test_a_damaged_workspace_is_named_and_left_alone(empty_home):
    DATABASE.path.write_bytes(b"not a database" * 100)
    with pytest.raises(InputError, match=r"workspace\.sqlite3 cannot be used"):
        Workspace().tables()
    assert DATABASE.path.read_bytes() == b"not a database" * 100


def test_an_exported_scenario_is_exact_without_its_table(named):
    content = export_scenarios([named, Named("基准", named.scenario.but(changes={}), named.model)])
    assert len(json.loads(content)["models"]) == 1
    first, second = parse_scenarios(content, "file.json")
    assert (first.name, first.scenario, first.score, first.model.id) == (
        named.name,
        named.scenario,
        named.score,
        named.model.id,
    )
    assert second.name == "基准" and second.score != first.score


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda file: file.update(format="other"), "not a RiskDial scenario file"),
        (lambda file: file.update(version=2), "newer RiskDial"),
        (lambda file: file.update(models={}), "lacks the model of “Slow border”"),
        (lambda file: file.update(scenarios=[]), "damaged scenario"),
        (lambda file: file["scenarios"][0].update(name=" "), "damaged scenario"),
        (lambda file: file["scenarios"][0]["scenario"]["base"].pop(), "does not have this model's indicators"),
        (lambda file: file["scenarios"][0]["scenario"]["changes"].update(nothing=1), "“nothing” is not an indicator"),
        (lambda file: file["scenarios"][0]["scenario"]["changes"].update(customs_days="NaN"), "damaged scenario"),
        (lambda file: next(iter(file["models"].values())).pop("predictor"), "damaged model"),
    ],
)
def test_a_spoiled_file_is_refused_with_its_cause(named, spoil, cause):
    file = json.loads(export_scenarios([named]))
    spoil(file)
    with pytest.raises(InputError, match=cause):
        parse_scenarios(json.dumps(file).encode(), "file.json")
