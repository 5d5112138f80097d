"""Explanations and plans for a row of a file, as plain values in the file's own terms."""

from typing import TypedDict

import numpy as np
import pandas as pd

from ..model import Model
from ..records import Floats
from ..scenario import scenario_of
from ..tables.encode import encode
from ..tables.spec import Spec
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
    changes = {column: _cell(spec, column, value, frame) for column, value in plan.changes.items()}
    return Sought(reachable=plan.reaches, score=plan.score, changes=changes)


def _cell(spec: Spec, column: str, value: float, frame: pd.DataFrame) -> float | str:
    """A level is spelled as the file spells it, if the file has it at all."""
    indicator = spec.indicators[spec.position(column)]
    if indicator.kind != "number" and column in frame and not pd.api.types.is_numeric_dtype(frame[column]):
        words = frame[[column]].dropna().drop_duplicates()
        spellings = words[column][encode(spec.but(indicators=(indicator,)), words).values[:, 0] == value]
        if len(spellings):
            return str(spellings.iloc[0])
    return str(indicator.levels[int(value)]) if indicator.levels else int(value) if value.is_integer() else value
