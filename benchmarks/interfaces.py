"""Each feature through the API, the command line and the page, on a small and a large table.

python -m benchmarks.interfaces [--rows 300 100000]

The command's time includes starting Python. The page's runs from the click until the server is idle and the tab is drawn.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from playwright.sync_api import Page, sync_playwright

from engine import api
from engine.tables.load import load_dataset
from engine.workspace import Workspace

from .serving import ROOT, launch_chromium, serve

STUDY = "supply-chain"
INDICATORS = 20
TABS = {"score": "Data", "explain": "Why", "seek": "Reach a grade", "stress": "Stress", "trust": "Trust"}


def seconds(work: Callable[[], object]) -> float:
    began = time.perf_counter()
    work()
    return time.perf_counter() - began


def write_table(path: Path, rows: int) -> None:
    rng = np.random.default_rng(rows)
    values = rng.lognormal(2, 0.6, (rows, INDICATORS)).round(2)
    loss = np.log(values) @ rng.normal(size=INDICATORS) + rng.normal(size=rows)
    frame = pd.DataFrame(values, columns=[f"measure {number}" for number in range(INDICATORS)])
    frame.assign(firm=[f"Firm {number}" for number in range(rows)], loss=loss.round(3)).to_csv(path, index=False)


def through_api(table: Path) -> dict[str, float]:
    train = partial(api.train, STUDY, table, target="loss")
    times, model = {"train": seconds(train), "train, cached": seconds(train)}, train()
    return times | {
        "score": seconds(lambda: api.score(model, table)),
        "explain": seconds(lambda: api.explain(model, table, 1)),
        "seek": seconds(lambda: api.seek(model, table, 1, grade="A")),
        "report": seconds(lambda: api.report(model, table, 1)),
    }


def through_command(table: Path) -> dict[str, float]:
    model = table.with_suffix(".json")
    train = ["train", STUDY, "--data", table, "--target", "loss", "--out", model]
    case = [model, table, "--row", 1]
    commands = {
        "train": train,
        "train, cached": train,
        "score": ["score", model, table],
        "explain": ["explain", *case],
        "seek": ["seek", *case, "--grade", "A"],
        "report": ["report", *case, "--out", table.with_suffix(".html")],
    }
    run = partial(subprocess.run, cwd=ROOT, check=True, capture_output=True)
    return {
        name: seconds(partial(run, [sys.executable, "-m", "engine", *map(str, words)]))
        for name, words in commands.items()
    }


def through_page(page: Page, table: Path) -> dict[str, float]:
    def idle() -> None:
        page.wait_for_selector('[role="tabpanel"]:visible [data-testid="stElementContainer"]')
        page.wait_for_selector('[data-test-script-state="notRunning"]')

    def load(url: str) -> None:
        page.goto(url)
        idle()

    def open_tab(name: str) -> None:
        page.get_by_role("tab", name=name, exact=True).click()
        idle()

    def report() -> None:
        with page.expect_download():
            page.get_by_role("button", name="Download the report").click()

    stored = Workspace().add_table(STUDY, table.name, load_dataset(STUDY, table, target="loss"))
    with serve(Path(os.environ["RISKDIAL_HOME"])) as server:
        times = {
            name: seconds(partial(load, f"{server.url}/{STUDY}?table={stored}")) for name in ("train", "train, cached")
        }
        times |= {name: seconds(partial(open_tab, tab)) for name, tab in TABS.items()}
        open_tab("Scenarios")
        return times | {"report": seconds(report)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, nargs="+", default=[300, 100_000])
    found = {}
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        page = launch_chromium(playwright).new_page(viewport={"width": 1366, "height": 768})
        page.set_default_timeout(600_000)
        ways: dict[str, Callable[[Path], dict[str, float]]] = {
            "Page": partial(through_page, page),
            "Command": through_command,
            "API": through_api,
        }
        for rows in parser.parse_args().rows:
            write_table(table := Path(folder, f"{rows}.csv"), rows)
            for name, way in ways.items():
                os.environ["RISKDIAL_HOME"] = str(Path(folder, f"{name}-{rows}"))
                found[f"{name}, {rows:,} rows"] = way(table)
    times = pd.DataFrame(found).map(lambda time: "–" if np.isnan(time) else f"{time:.2f}")
    print("| Seconds | " + " | ".join(found) + " |\n|---|" + "--:|" * len(found))
    for feature, row in times.iterrows():
        print(f"| {feature} | " + " | ".join(row) + " |")


if __name__ == "__main__":
    main()
