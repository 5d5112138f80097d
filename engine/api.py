"""The Python API: what the commands do, as functions. It is `riskdial` once installed, and `engine.api` in a checkout."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import pandas as pd

from . import training
from .analysis.answers import explain_row, seek_row
from .analysis.goal import Goal, Limit
from .errors import InputError
from .i18n import speaking
from .model import Model, load_model
from .studies import study as find_study
from .tables.load import Data, load_dataset, open_table

__all__ = ["InputError", "Limit", "Model", "explain", "load", "read", "score", "seek", "speaking", "train"]


def train(
    study: str,
    data: Data | None = None,
    *,
    recipe: str = "recommended",
    seed: int = 0,
    settings: Mapping[str, Any] | None = None,
    **table: Any,
) -> Model:
    """Train on a file or a DataFrame, or with no `data` on the study's simulated table.

    `table` takes the command line's table options, such as `target`, `inputs` and `decreases`. `settings` takes the
    study's own, such as {"pso.w": 0.7}.
    """
    chosen = {"recipe": recipe, "seed": seed, **(settings or {})}
    parsed = training.changed_settings(study, find_study(study).settings(), chosen)
    return training.train(study, load_dataset(study, data, **table), parsed)


def load(path: str | Path) -> Model:
    """A model that `Model.save` or the `train` command wrote."""
    return load_model(path)


def read(data: Data) -> pd.DataFrame:
    """A file as it is understood."""
    return open_table(data).frame


def score(model: Model, data: Data) -> pd.DataFrame:
    """The rows, with score, low, high, grade and note added."""
    return model.score(open_table(data, model.spec).frame)


def explain(model: Model, data: Data, row: int) -> dict[str, Any]:
    """{score, baseline, contributions} of a row, counted from 1, against a typical case."""
    return explain_row(model, open_table(data, model.spec).frame, row)


def seek(
    model: Model,
    data: Data,
    row: int,
    *,
    grade: str | None = None,
    at_most: float | None = None,
    at_least: float | None = None,
    whole_interval: bool = False,
    lock: Sequence[str] = (),
    limits: Mapping[str, Limit] | None = None,
) -> dict[str, Any]:
    """{reachable, score, changes}: the least costly change that takes a row to one goal."""
    goal = Goal.of(model, grade=grade, at_most=at_most, at_least=at_least, whole_interval=whole_interval)
    bounds = {**(limits or {}), **dict.fromkeys(lock, Limit(locked=True))}
    return seek_row(model, open_table(data, model.spec).frame, row, goal, bounds)
