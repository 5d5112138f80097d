"""Explanations and plans for a row of a file, as plain values in the file's own terms."""

from typing import TypedDict

import numpy as np
import pandas as pd

from ..model import Model
from ..records import Floats
from ..scenario import scenario_of
from ..tables.spec import Indicator
from .attribution import contributions
from .goal import Goal, Limits
from .seek import seek


class Explained(TypedDict):
    score: float
    baseline: float  # the typical case's score
    contributions: dict[str, float]


class Sought(TypedDict):
    reachable: bool
    score: float
    changes: dict[str, float | str]


def row_values(model: Model, frame: pd.DataFrame, row: int) -> Floats:
    """Rows count from 1."""
    return np.array(scenario_of(model, frame, row).base)


def explain_row(model: Model, frame: pd.DataFrame, row: int) -> Explained:
    values, typical = row_values(model, frame, row), model.profile.typical
    shares = contributions(model, typical, values).tolist()
    return Explained(
        score=float(model.predict(values)[0]),
        baseline=float(model.predict(typical)[0]),
        contributions=dict(zip(model.spec.columns, shares, strict=True)),
    )


def seek_row(model: Model, frame: pd.DataFrame, row: int, goal: Goal, limits: Limits | None = None) -> Sought:
    """The cheapest plan, or the best attempt. Writing its changes into the row gives its score."""
    plan, spec = seek(model, row_values(model, frame, row), goal, limits).best, model.spec
    changes = {
        column: _cell(spec.indicators[spec.position(column)], value, frame) for column, value in plan.changes.items()
    }
    return Sought(reachable=plan.reaches, score=plan.score, changes=changes)


def _cell(indicator: Indicator, value: float, frame: pd.DataFrame) -> float | str:
    if not indicator.levels:
        return int(value) if value.is_integer() else value
    level, chinese = indicator.levels[int(value)], [level.zh for level in indicator.levels if level.zh != level.en]
    in_chinese = indicator.column in frame and frame[indicator.column].isin(chinese).any()
    return level.zh if level.zh and (in_chinese or not level.en) else level.en
