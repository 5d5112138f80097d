import ast

from engine.folders import ROOT
from engine.studies import studies, study
from engine.tables.dataset import Dataset, simulated
from engine.training import fit_model
from engine.warming import tab_work
from engine.workspace import Workspace

STUDY = "supply-chain"


def test_warming_covers_uploaded_tables_and_names_those_it_cannot_train(own_home, command, monkeypatch):
    monkeypatch.setenv("RISKDIAL_HOME", str(own_home))
    monkeypatch.delenv("RISKDIAL_SOURCES", raising=False)
    table = simulated(STUDY)
    key = Workspace().add_table(STUDY, "Forty", Dataset(table.frame.head(40), table.spec))
    Workspace().add_table(STUDY, "One row", Dataset(table.frame.head(1), table.spec))
    entries = [
        fit_model.entry(STUDY, dataset, study(STUDY).settings(recipe=recipe))
        for dataset in (Workspace().open_table(key), table)
        for recipe in ("recommended", "published")
    ]
    assert fit_model.load(entries[0]) is None
    code, _, notes = command("warm", STUDY, "--models-only")
    assert code == 0 and "Skipped for Supply chain, One row" in notes
    assert all(fit_model.load(entry) for entry in entries)


def test_a_wrong_study_is_refused(command):
    code, _, notes = command("warm", "suply-chain")
    assert code == 2 and "no study “suply-chain”" in notes


def test_every_task_that_a_studys_tab_starts_is_warmed():
    started = {
        ast.unparse(node.args[1]).rpartition(".")[2]
        for file in (ROOT / "pages" / "methods").glob("*.py")
        for node in ast.walk(ast.parse(file.read_text("utf-8")))
        if isinstance(node, ast.Call) and getattr(node.func, "id", "") == "background"
    }
    assert started == {task.__name__ for one in studies() for task, _ in tab_work(one.key, simulated(one.key))}
