"""What one indicator, or two, can do to a case while the rest stay put: the tornado and the grade map."""

from dataclasses import dataclass

import numpy as np

from ..errors import InputError
from ..model import Model
from ..records import Floats, Ints
from ..tables.spec import Indicator
from .neighbours import dial_stops

_USUAL = np.linspace(1, 31, 7, dtype=int)  # of the profile's quantiles: the middle nine tenths of the training rows
_MAP_SIDE = 64


@dataclass(frozen=True)
class Swing:
    indicator: Indicator
    lowest: float  # score
    highest: float
    lowest_at: float  # the indicator's value
    highest_at: float


def swings(model: Model, case: Floats) -> list[Swing]:
    """Each indicator over its usual values and the case's own, widest swing first. Levels are all tried."""
    indicators, quantiles = model.spec.indicators, model.profile.quantiles[_USUAL]
    tried = [
        np.append(now, quantiles[:, position] if indicator.kind == "number" else dial_stops(indicator))
        for position, (indicator, now) in enumerate(zip(indicators, case, strict=True))
    ]
    counts = [len(values) for values in tried]
    columns = np.repeat(case[:, None], sum(counts), axis=1)
    columns[np.repeat(np.arange(len(case)), counts), np.arange(sum(counts))] = np.concatenate(tried)
    found = [
        Swing(indicator, scores.min(), scores.max(), values[scores.argmin()], values[scores.argmax()])
        for indicator, values, scores in zip(
            indicators, tried, np.split(model.predict(columns.T), np.cumsum(counts)[:-1]), strict=True
        )
    ]
    return sorted(found, key=lambda swing: swing.lowest - swing.highest)


@dataclass(frozen=True, eq=False)
class GradeMap:
    across: Indicator
    up: Indicator
    xs: Floats
    ys: Floats
    grades: Ints  # (ys, xs)
    case: tuple[float, float]


def grade_map(model: Model, case: Floats, across: str, up: str) -> GradeMap:
    """The case's grade over the dials of two indicators. Its own values are on the grid."""
    if across == up:
        raise InputError("Choose two different indicators.")
    first, second = model.spec.position(across), model.spec.position(up)
    indicators = model.spec.indicators[first], model.spec.indicators[second]
    xs, ys = _side(indicators[0], case[first]), _side(indicators[1], case[second])
    columns = np.repeat(case[:, None], len(xs) * len(ys), axis=1)
    columns[first], columns[second] = np.tile(xs, len(ys)), np.repeat(ys, len(xs))
    grades = model.grades.of(model.predict(columns.T)).reshape(len(ys), len(xs))
    return GradeMap(*indicators, xs, ys, grades, (case[first], case[second]))


def _side(indicator: Indicator, now: float) -> Floats:
    values = dial_stops(indicator)
    if indicator.kind == "number":  # also between the stops, so that the cells are even
        values = np.interp(np.linspace(0, len(values) - 1, _MAP_SIDE), np.arange(len(values)), values)
    return np.union1d(values, [now])
