import json

import pandas as pd
import psutil
import pytest
from distributed import LocalCluster

from benchmarks.serving import free_port
from engine.errors import Cancelled, InputError
from engine.lab import runner
from engine.lab.compare import compare
from engine.lab.exchange import as_record, open_comparison
from engine.progress import Progress

SMALL = ("compare", "supply-chain", "--rows", 45, "--evaluations", 2_000)
SWEEP = {
    "on": "supply-chain",
    "methods": ["pso", "ga", "pso:topology=ring"],
    "rows": 45,
    "seeds": 12,
    "evaluations": 2_000,
}


@pytest.fixture(scope="module")
def on_one_core():
    return as_record(compare(**SWEEP, jobs=1), timed=False)


@pytest.fixture(scope="module")
def cluster():
    with LocalCluster(
        n_workers=2,
        threads_per_worker=1,
        host="127.0.0.1",
        dashboard_address=None,
        scheduler_kwargs={"dashboard": False, "dashboard_address": "127.0.0.1:0"},
    ) as running:
        yield running


def test_pso_beats_random_search_and_the_json_is_as_documented(command):
    code, out, err = command(
        *SMALL, "--method", "pso:population=40,w=0.5", "--method", "random", "--seeds", 10, "--json"
    )
    result = json.loads(out)
    runs = pd.DataFrame(result["runs"])
    assert code == 0 and list(runs) == ["method", "seed", "evaluations", "train_error", "test_error"]
    assert runs.groupby("method")["seed"].agg(list).to_dict() == {
        "pso:population=40,w=0.5": list(range(10)),
        "random": list(range(10)),
    }
    assert (runs["evaluations"] == 2_000).all()
    assert result["verdict"].startswith("pso:population=40,w=0.5 beats random")
    assert "beats" not in err
    assert open_comparison(out.encode()).verdict().startswith("PSO (A) beats Random search (B)")


def test_two_identical_contenders_show_no_clear_difference(command):
    code, out, _ = command(*SMALL, "--method", "pso", "--method", "pso")
    assert code == 0 and "Simulated data." in out and "Time (ms)" in out
    assert (
        out.splitlines()[-1] == "Over 10 seeds there is no clear difference in training error between pso and pso (2)."
    )


def test_runs_are_saved_with_their_times(command, tmp_path):
    for name in ("runs.csv", "runs.json"):
        assert command(*SMALL, "--method", "pso", "--seeds", 2, "--first-seed", 5, "--out", tmp_path / name)[0] == 0
    table, (trials,) = pd.read_csv(tmp_path / "runs.csv"), open_comparison((tmp_path / "runs.json").read_bytes()).trials
    assert table["seed"].tolist() == [5, 6] and set(table["data"]) == {"simulated"}
    assert table["seconds"].tolist() == pytest.approx([trial.seconds[-1] for trial in trials])


def test_a_users_own_small_table(command, tmp_path):
    pd.DataFrame({"x": [0.2, 1.4, 1.1, 3.0, 2.5, 5.1, 6.3, 5.9], "y": [1.0, 3, 2, 5, 4, 7, 9, 8]}).to_csv(
        tmp_path / "own.csv", index=False
    )
    words = (
        "--data",
        tmp_path / "own.csv",
        "--target",
        "y",
        "--method",
        "ga",
        "--method",
        "lm",
        "--seeds",
        1,
        "--evaluations",
        99,
    )
    code, out, _ = command("compare", "supply-chain", *words)
    assert code == 0 and "6 training rows and 2 held out" in out and "Simulated" not in out


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["--method", "annealing"], "no method “annealing”"),
        (["--method", "pso:inertia=1"], "no setting “inertia”"),
        (["--method", "pso:w"], "NAME=VALUE"),
        (["--method", "pso:w=1,w=0"], "twice"),
        (["--method", "pso:w=nan"], "w: "),
        (["--method", "lm:decay=inf"], "decay"),
        (["--method", "ga-bp:population=0"], "population: "),
        (["--seeds", 0], "seeds: "),
        (["--evaluations", 39], "first step takes 40"),
        (["--rows", 400], "4 to 399 training rows"),
        (["--jobs", 0], "number of jobs"),
        (["--out", "no/such/folder/runs.csv"], "no folder"),
    ],
)
def test_bad_input_gets_one_message_that_names_the_cause(command, words, cause):
    code, out, err = command(*SMALL, "--method", "pso", *words)
    assert (code, out, err.count("\n")) == (2, "", 1) and cause in err


def test_two_cores_give_the_same_results(on_one_core, empty_home):
    assert as_record(compare(**SWEEP, jobs=2), timed=False) == on_one_core


def test_an_interrupted_sweep_resumes_and_only_a_changed_contender_runs_again(on_one_core, empty_home, monkeypatch):
    ran, real = [], runner.numbered_trial
    monkeypatch.setattr(runner, "numbered_trial", lambda *item: ran.append(item) or real(*item))

    def interrupt(*_):
        if len(ran) == 20:
            raise Cancelled

    with pytest.raises(Cancelled):
        compare(**SWEEP, jobs=1, progress=Progress(interrupt))
    assert as_record(compare(**SWEEP, jobs=1), timed=False) == on_one_core
    assert len(ran) == 36
    compare(**SWEEP | {"methods": ["pso", "ga", "pso:w=0.6"]}, jobs=1)
    assert {call[1].w for _, call in ran[36:]} == {0.6} and len(ran) == 48


def test_a_cluster_gives_identical_results_and_they_land_in_the_local_cache(
    on_one_core, cluster, empty_home, monkeypatch
):
    monkeypatch.setattr(runner, "numbered_trial", None)  # nothing may run here
    assert as_record(compare(**SWEEP, scheduler=cluster.scheduler_address), timed=False) == on_one_core
    assert as_record(compare(**SWEEP, jobs=1), timed=False) == on_one_core


def test_a_cluster_with_other_code_is_refused(cluster, empty_home, monkeypatch):
    monkeypatch.setattr("engine.lab.cluster.code_digest", lambda: "another")
    with pytest.raises(InputError, match="another version"):
        compare(**SWEEP, scheduler=cluster.scheduler_address)


def test_a_sweep_survives_a_worker_that_is_stopped_midway(on_one_core, cluster, empty_home):
    stopped = []

    def stop_a_worker(share, *_):
        if 0 < share < 1 and not stopped:
            psutil.Process(next(iter(cluster.workers.values())).pid).kill()
            stopped.append(share)

    comparison = compare(**SWEEP, scheduler=cluster.scheduler_address, progress=Progress(stop_a_worker))
    assert stopped and as_record(comparison, timed=False) == on_one_core


def test_a_scheduler_that_is_not_there(command, empty_home, monkeypatch):
    monkeypatch.setattr("engine.lab.cluster.CONNECT_SECONDS", 0.3)
    code, _, err = command(*SMALL, "--method", "pso", "--scheduler", f"tcp://127.0.0.1:{free_port()}")
    assert code == 2 and "Cannot reach a Dask scheduler" in err
