import io
import os
import re
import shutil
import subprocess
import sys

import pandas as pd
import pytest

from engine import api
from engine.folders import DATA, ROOT

TABLE = DATA / "supply-chain.csv"


def test_the_commands_and_the_api_agree(command, trained, tmp_path):
    code, said, _ = command("train", "supply-chain", "--out", tmp_path / "model")
    assert code == 0 and "simulated" in said and "held-out" in said
    code, scored, _ = command("score", tmp_path / "model", TABLE)
    printed, expected = pd.read_csv(io.StringIO(scored)), api.score(trained("supply-chain"), TABLE)
    assert list(printed.columns[-5:]) == ["score", "low", "high", "grade", "note"]
    assert printed["score"].to_numpy() == pytest.approx(expected["score"], rel=1e-6)
    assert list(printed["firm"]) == list(expected["firm"])


def test_a_fresh_process_trains_the_same_model_and_leaves_its_folder_clean(trained, tmp_path):
    folder = tmp_path / "work"
    folder.mkdir()
    env = os.environ | {"RISKDIAL_HOME": str(tmp_path / "home"), "PYTHONPATH": str(ROOT), "PYTHONHASHSEED": "7"}
    subprocess.run(
        [sys.executable, "-m", "engine", "train", "supply-chain", "--out", "model"], cwd=folder, env=env, check=True
    )
    assert api.load(folder / "model").id == trained("supply-chain").id
    assert [file.name for file in folder.iterdir()] == ["model"]


def test_scoring_loads_neither_torch_nor_streamlit(trained, tmp_path):
    trained("supply-chain").save(tmp_path / "model")
    program = "import sys; from engine.cli import main; assert not main(sys.argv[1:]) and not {'torch', 'streamlit', 'sklearn'} & set(sys.modules)"
    subprocess.run(
        [sys.executable, "-c", program, "score", tmp_path / "model", TABLE], cwd=ROOT, check=True, capture_output=True
    )


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["score", "absent.json", TABLE], "absent.json"),
        (["score", TABLE, TABLE], "not a RiskDial model"),
        (["train", "supply-chain", "--data", TABLE, "--target", "peril", "--out", "x"], "peril"),
        (["train", "supply-chain", "--set", "pso.population=0", "--out", "x"], "pso.population"),
        (["train", "supply-chain", "--set", "speed=1", "--out", "x"], "speed"),
        (["train", "supply-chain", "--seed", "-1", "--out", "x"], "seed"),
        (["train", "supply-chain", "--out", "no/such/folder"], "no folder"),
    ],
)
def test_bad_input_exits_with_2_and_names_the_cause(command, words, cause):
    code, out, message = command(*words)
    assert (code, out) == (2, "")
    assert cause in message.splitlines()[-1]


def test_messages_come_in_chinese_on_request(command):
    assert "无法读取" in command("score", "absent.json", TABLE, "--language", "zh")[2]


def test_a_scored_file_can_be_scored_again_without_losing_a_column(trained):
    twice = api.score(trained("supply-chain"), api.score(trained("supply-chain"), TABLE))
    assert list(twice["score_input"]) == list(twice["score"])


@pytest.mark.parametrize("language", ["en", "zh"])
def test_every_command_has_help_and_is_in_the_manual(command, capsys, language):
    manual = (ROOT / "docs" / "command-line.md").read_text("utf-8")
    for file in (ROOT / "engine" / "cli" / "commands").glob("[a-z]*.py"):
        with pytest.raises(SystemExit, match="0"):
            command(file.stem, "--help", "--language", language)
        assert f"riskdial {file.stem}" in capsys.readouterr().out
        assert f"| `{file.stem}" in manual


def test_the_manuals_python_example_runs(trained, tmp_path, monkeypatch):
    (example,) = re.findall(r"```python\n(.*?)```", (ROOT / "docs" / "command-line.md").read_text("utf-8"), re.S)
    shutil.copy(TABLE, tmp_path / "firms.csv")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setitem(sys.modules, "riskdial", api)
    exec(example, made := {})
    why, first = made["why"], made["scored"].iloc[0]
    assert why["baseline"] + sum(why["contributions"].values()) == pytest.approx(first["score"])
    assert made["plan"]["reachable"] and made["plan"]["score"] < 0.4
    assert first["firm"] in (tmp_path / "report.html").read_text("utf-8")
    assert len(made["contest"]["runs"]) == 6
