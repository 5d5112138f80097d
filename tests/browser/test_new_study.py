import re
import shutil
import subprocess
import sys

from playwright.sync_api import expect

from benchmarks.serving import serve
from engine.folders import ROOT

from .actions import open_tab, score, type_value


def test_the_worked_example_in_the_docs_is_a_whole_study(tmp_path, browse):
    for folder in ("engine", "pages", "data", ".streamlit"):
        shutil.copytree(ROOT / folder, tmp_path / folder)
    shutil.copy(ROOT / "app.py", tmp_path)
    files = re.findall(
        r"^`(\S+)`\n\n```\w+\n(.*?)^```", (ROOT / "docs" / "new-study.md").read_text("utf-8"), re.S | re.M
    )
    assert len(files) == 4
    for name, text in files:
        (tmp_path / name).write_text(text, "utf-8")
    published = ["train", "cold-chain", "--recipe", "published", "--out", "model"]
    subprocess.run([sys.executable, "-m", "engine", *published], cwd=tmp_path, check=True)

    with serve(tmp_path / "home", cwd=tmp_path) as server:
        page = browse(server.url)
        page.get_by_role("link", name="Cold chain").last.click()
        before = float(score(page))
        assert float(score(type_value(page, "Time in transit", 50))) > before + 0.05
        expect(open_tab(page, "Trust")).to_contain_text("too few")
