import subprocess
import sys
import sysconfig
import venv
import zipfile
from pathlib import Path

import psutil
import pytest
from playwright.sync_api import expect

from benchmarks.serving import serve
from engine.folders import ROOT
from engine.studies import study_keys

from .actions import open_tab, score, settled


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    subprocess.run([sys.executable, "-m", "build", "--wheel", "--no-isolation", "--outdir", folder, ROOT], check=True)
    return next(folder.glob("*.whl"))


@pytest.fixture(scope="module")
def programs(wheel):
    """The programs of a new environment that has the wheel, and borrows this one's libraries."""
    base = wheel.parent / "environment"
    venv.create(base)
    paths = sysconfig.get_paths("venv", vars={"base": base, "platbase": base})
    install = [
        sys.executable,
        "-m",
        "pip",
        "--python",
        Path(paths["scripts"], "python"),
        "install",
        "--no-deps",
        "--no-index",
        wheel,
    ]
    subprocess.run(install, check=True)
    Path(paths["purelib"], "libraries.pth").write_text(sysconfig.get_path("purelib"))
    return Path(paths["scripts"])


def test_the_wheel_installs_one_name(wheel):
    assert {name.split("/")[0].partition("-")[0] for name in zipfile.ZipFile(wheel).namelist()} == {"riskdial"}


def test_installed_it_finds_what_was_trained_under_its_other_name(programs, trained, tmp_path):
    model = trained("supply-chain")
    program = "import riskdial, sys; print(riskdial.train('supply-chain').id, 'torch' in sys.modules)"
    said = subprocess.check_output([programs / "python", "-c", program], cwd=tmp_path, text=True)
    assert said.split() == [model.id, "False"]


def test_installed_every_page_works_on_loopback_and_writes_nothing_where_it_runs(
    programs, trained, home, tmp_path, browse
):
    for key in study_keys():
        trained(key)
    tmp_path.chmod(0o555)
    command = [str(programs / "riskdial"), "--port", "{port}", "--no-browser"]
    with serve(home, command=command, cwd=tmp_path, env={"PYTHONPATH": ""}) as server:
        listening = [
            link.laddr.ip for link in psutil.Process(server.process.pid).net_connections() if link.status == "LISTEN"
        ]
        assert listening == ["127.0.0.1"]
        page = browse(server.url)
        for key in ("optimizer-lab", "workshop"):
            page.goto(f"{server.url}/{key}")
            expect(page.get_by_role("heading", level=1)).to_be_visible()
        for key in study_keys():
            page.goto(f"{server.url}/{key}")
            assert score(page)
        open_tab(page, "Training")
        page.get_by_role("radio", name="As published").click()
        page.wait_for_url("**/*published*")
        settled(page)
        page.context.close()
    assert not list(tmp_path.iterdir())
    assert "Traceback" not in server.log.read_text()
