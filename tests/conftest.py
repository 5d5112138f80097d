import os
from functools import cache
from pathlib import Path

import pytest
from hypothesis import settings

from engine.cli import main
from engine.studies import study
from engine.tables.dataset import simulated
from engine.training import train

REAL_DATA = Path(__file__).parents[2] / "shared" / "data"

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def home(tmp_path_factory):
    """One cache for the whole run, shared by its processes, so that each model is trained once."""
    base = tmp_path_factory.getbasetemp()
    folder = (base.parent if "PYTEST_XDIST_WORKER" in os.environ else base) / "home"
    os.environ["RISKDIAL_HOME"] = str(folder)
    return folder


@pytest.fixture
def empty_home(tmp_path, monkeypatch):
    monkeypatch.setenv("RISKDIAL_HOME", str(tmp_path / "home"))
    return tmp_path / "home"


@pytest.fixture(scope="session")
def trained(home):
    """trained(key, recipe) is the study's model on its simulated table."""
    return cache(lambda key, recipe="recommended": train(key, simulated(key), study(key).settings(recipe=recipe)))


@pytest.fixture
def own_home(home, trained, tmp_path):
    """An empty workspace for a server of the test's own, with the run's cached models."""
    trained("supply-chain")
    (tmp_path / "models").symlink_to(home / "models", target_is_directory=True)
    return tmp_path


@pytest.fixture(scope="session")
def real_data():
    if not REAL_DATA.is_dir():
        pytest.skip("the public tables are not in ../shared/data")
    return REAL_DATA


@pytest.fixture
def command(capsys):
    """command(*words) runs the command line and gives (exit code, standard output, standard error)."""

    def run(*words):
        code = main([str(word) for word in words])
        return code, *capsys.readouterr()

    return run


def pytest_collection_modifyitems(items):
    for item in items:
        for fixture, marker in (("real_data", "real_data"), ("chromium", "browser")):
            if fixture in item.fixturenames:
                item.add_marker(marker)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item):
    """In CI a skip is a failure, unless the test needs public tables that are not there."""
    report = yield
    excused = item.get_closest_marker("real_data") and not REAL_DATA.is_dir()
    if report.skipped and os.environ.get("CI") and not excused:
        report.outcome, report.longrepr = "failed", f"skipped in CI: {report.longrepr}"
    return report
