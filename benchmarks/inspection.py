"""The inspection study on the Korean customs table: precision, training time, and inference against scikit-fuzzy.

It trains on customs_train and customs_valid, and scores customs_test without its labels. Set RISKDIAL_SOURCES to a
folder that holds the three files, or they are downloaded.
"""

import os
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
import pandas as pd
import skfuzzy
from skfuzzy import control

from engine.analysis.baselines import baseline_scores
from engine.features.mamdani import RuleBase
from engine.progress import SILENT
from engine.records import Floats
from engine.studies.inspection import InspectionSettings
from engine.tables.load import load_dataset, open_table
from engine.tables.public.sources import fetch, source_files
from engine.training import Lessons, prepare, train

R = TypeVar("R")

PATHWAY = "HS6 Code+Country of Origin+Tax Rate"
HISTORIES = {
    "pathway, product, declarant": [PATHWAY, "HS6 Code", "Declarant ID"],
    "with departure": [f"{PATHWAY}+Country of Departure", "HS6 Code", "Declarant ID"],
    "product only": ["HS6 Code"],
    "declarant only": ["Declarant ID"],
}
INPUTS = ["Tax Rate", "Net Mass", "Item Price"]


def timed(work: Callable[[], R]) -> tuple[R, float]:
    start = time.perf_counter()
    return work(), time.perf_counter() - start


def precision(scores: Floats, fraud: Floats) -> dict[str, float]:
    ranked = fraud[np.argsort(-scores, kind="stable")]
    return {f"top {share:.0%}": ranked[: int(share * len(ranked))].mean() for share in (0.05, 0.1)}


def customs(paths: dict[str, Path]) -> None:
    first, second, test = (open_table(paths[f"customs_{part}.csv"]).frame for part in ("train", "valid", "test"))
    log, new, fraud = (
        pd.concat([first, second]),
        test.drop(columns=["Fraud", "Critical Fraud"]),
        test["Fraud"].to_numpy(),
    )
    results = {}
    for place, (name, keys) in enumerate(HISTORIES.items()):
        dataset = load_dataset("inspection", log, target="Fraud", inputs=INPUTS, date="Date", history=keys)
        for recipe in ("recommended", "published")[: 1 if place else 2]:
            settings = InspectionSettings.model_validate({"recipe": recipe})
            model, training = timed(partial(train, "inspection", dataset, settings))
            scored, scoring = timed(partial(model.score, new))
            costs = {"train s": training, "score s": scoring, "model kB": len(model.model_dump_json()) // 1_000}
            results[name, recipe] = precision(scored["score"].to_numpy(), fraud) | costs
        if not place:
            sample = Lessons(prepare("inspection", dataset, settings)).sample(0)
            results[name, "boosting"] = precision(baseline_scores(sample, model.values(new))["boosting"], fraud)
    print(f"{len(log):,} rows trained on, validation included; {len(new):,} scored")
    print(pd.DataFrame(results).T.round(3).to_string(na_rep=""))


def control_system(rules: RuleBase) -> Any:
    """The same rule base in scikit-fuzzy's `control`. Its corners must be whole numbers."""
    batches = control.Antecedent(np.arange(rules.most_batches + 1), "batches")
    share, risk = control.Antecedent(np.arange(101.0), "share"), control.Consequent(np.linspace(0, 1, 201), "risk")
    for variable in (batches, share, risk):
        for name, corners in zip("ABCDE", getattr(rules, variable.label), strict=False):
            variable[name] = skfuzzy.trapmf(variable.universe, corners)
    system = control.ControlSystem(
        control.Rule(batches[row] & share[column], risk[letter])
        for row, letters in zip("ABC", rules.rules, strict=True)
        for column, letter in zip("ABCDE", letters, strict=True)
    )
    return control.ControlSystemSimulation(system)


def inference(rows: int = 5_000) -> None:
    rng, rules = np.random.default_rng(0), RuleBase()
    batches, share = rng.uniform(0, 50, rows), rng.uniform(0, 100, rows)
    simulation = control_system(rules)
    simulation.inputs({"batches": batches, "share": share})
    _, theirs = timed(simulation.compute)
    risks, ours = timed(lambda: rules.infer(batches, share))
    gap = np.abs(risks - simulation.output["risk"]).max()
    print(
        f"Mamdani inference on {rows:,} distinct histories: {theirs / ours:.0f} times as fast as `control`, within {gap:.0e}"
    )


if __name__ == "__main__":
    files = source_files(("customs",))
    fetch(files, SILENT)
    fetched = {source.file: source.path for source in files}
    with tempfile.TemporaryDirectory() as home:
        os.environ["RISKDIAL_HOME"] = home  # an empty cache, so that every model is trained
        customs(fetched)
    inference()
