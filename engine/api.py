"""The Python API: what the commands do, as functions. It is `riskdial` once installed, and `engine.api` in a checkout."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import pandas as pd

from . import training
from .analysis.answers import Explained, Sought, explain_row, seek_row
from .analysis.delphi import CV_LIMIT, read_ratings, summarise
from .analysis.goal import Goal, Limit
from .analysis.inspection_plan import Policy, pick_list
from .analysis.ranking import INPUT_ERROR, rank_sites
from .errors import InputError
from .files import read_whole
from .i18n import speaking
from .lab import compare as lab
from .lab.exchange import as_record
from .model import Model, load_model
from .report import report_row
from .studies import study as find_study
from .tables.conform import indicator_named
from .tables.load import Data, as_names, load_dataset, open_table
from .tables.scored import scored

__all__ = [
    "InputError",
    "Limit",
    "Model",
    "compare",
    "delphi",
    "explain",
    "load",
    "plan",
    "rank",
    "read",
    "report",
    "score",
    "seek",
    "speaking",
    "train",
]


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
    """The rows, with score, low, high, grade and note added. A DataFrame keeps its index."""
    result = scored(model, open_table(data, model.spec), as_typed=False)
    return result.set_axis(data.index) if isinstance(data, pd.DataFrame) else result


def explain(model: Model, data: Data, row: int) -> Explained:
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
) -> Sought:
    """{reachable, score, changes}: the least costly change that takes a row to one goal."""
    goal = Goal.of(model, grade=grade, at_most=at_most, at_least=at_least, whole_interval=whole_interval)
    named = {**(limits or {}), **dict.fromkeys(as_names(lock), Limit(locked=True))}
    bounds = {indicator_named(model.spec, name).column: limit for name, limit in named.items()}
    return seek_row(model, open_table(data, model.spec).frame, row, goal, bounds)


def report(
    model: Model, data: Data, row: int, *, changes: Mapping[str, float | str] | None = None, grade: str | None = None
) -> str:
    """A self-contained HTML report on a row after some `changes`, with a plan for `grade` or the next better one."""
    return report_row(model, open_table(data, model.spec).frame, row, changes or {}, grade)


def compare(
    study: str,
    methods: Sequence[str],
    data: Data | None = None,
    *,
    table: Mapping[str, Any] | None = None,
    **options: Any,
) -> dict[str, Any]:
    """{runs, verdict} of methods such as "pso:w=0.7". `options` are the command's, such as `seeds` and `evaluations`."""
    return as_record(lab.compare(study, methods, load_dataset(study, data, **(table or {})), **options), timed=False)


def delphi(path: str | Path, *, experts_in_rows: bool = False, threshold: float = CV_LIMIT) -> dict[str, Any]:
    """{w, chi2, df, p, indicators} of one round of ratings."""
    ratings = read_ratings(read_whole(path), Path(path).name, experts_in_rows)
    return summarise(ratings.names, ratings.values, threshold).as_json()


def plan(model: Model, data: Data, *, seed: int = 0, **policy: float) -> pd.DataFrame:
    """The declarations to inspect, for a `budget` and a `random_share` between 0 and 1."""
    return pick_list(model, open_table(data, model.spec).frame, Policy(**policy), seed)


def rank(model: Model, data: Data, *, input_error: float = INPUT_ERROR) -> pd.DataFrame:
    """The candidates, best first, with their chance of each rank."""
    return rank_sites(model, open_table(data, model.spec).frame, input_error)
