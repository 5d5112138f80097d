"""Comparisons as CSV and JSON. The JSON holds every curve, so it opens without the table and without running."""

import json
from typing import Any, Self

import pandas as pd
from pydantic import ConfigDict, model_validator

from ..errors import InputError, first_problem
from ..records import Record
from ..tables.write import to_csv
from .comparison import Comparison, Setting
from .plan import Plan
from .trial import Trial


class _Saved(Record):
    model_config = ConfigDict(extra="ignore")  # the runs and the verdict are worked out again

    plan: Plan
    setting: Setting
    curves: list[list[Trial]]

    @model_validator(mode="after")
    def _is_whole(self) -> Self:
        if [len(runs) for runs in self.curves] != [self.plan.seeds] * len(self.plan.methods):
            raise ValueError("the curves do not match the plan")
        if any(bool(trial.test) != bool(self.setting.held_out) for runs in self.curves for trial in runs):
            raise ValueError("the held-out errors do not match the rows")
        return self


def run_rows(comparison: Comparison, timed: bool) -> list[dict[str, Any]]:
    return [
        {
            "method": name,
            "seed": seed,
            "evaluations": trial.evaluations[-1],
            "train_error": trial.train[-1],
            "test_error": trial.test[-1] if trial.test else None,
        }
        | ({"seconds": trial.seconds[-1]} if timed and trial.seconds else {})
        for name, runs in zip(comparison.names, comparison.trials, strict=True)
        for seed, trial in zip(comparison.plan.seed_range, runs, strict=True)
    ]


def as_csv(comparison: Comparison) -> str:
    frame = pd.DataFrame(run_rows(comparison, timed=True))
    return to_csv(frame.assign(data="simulated") if comparison.setting.simulated else frame)


def as_record(comparison: Comparison, timed: bool = True) -> dict[str, Any]:
    """Without times, it is the same however and wherever the runs were done."""
    names = comparison.names
    return {
        "runs": run_rows(comparison, timed),
        "verdict": comparison.verdict(),
        "tests": [
            {
                "better": names[duel.better],
                "worse": names[duel.worse],
                "wins": duel.wins,
                "p": duel.p,
                "effect": duel.effect,
            }
            for duel in comparison.duels()
        ],
        "plan": comparison.plan.model_dump(mode="json"),
        "setting": comparison.setting.model_dump(mode="json"),
        "curves": [
            [trial.model_dump(exclude=None if timed else {"seconds"}) for trial in runs] for runs in comparison.trials
        ],
    }


def as_json(comparison: Comparison) -> str:
    return json.dumps(as_record(comparison), ensure_ascii=False)


def open_comparison(content: bytes) -> Comparison:
    try:
        saved = _Saved.model_validate(json.loads(content))  # json reads the UTF-16 that PowerShell's > writes
    except ValueError as error:
        raise InputError("This file is not a saved comparison: {cause}", cause=first_problem(error)) from error
    return Comparison(saved.plan, saved.setting, saved.curves, saved.plan.names())
