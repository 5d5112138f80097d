"""How far apart two cases are, and which real cases lie nearest."""

from dataclasses import dataclass
from functools import lru_cache
from typing import Self

import numpy as np

from ..cases import Cases
from ..model import Model
from ..records import Floats, Ints
from ..tables.stops import stops

SWITCH = 2.0  # a yes/no or a category: the two answers of an even split lie this many standard deviations apart
_WILD = 1e3  # standard deviations; a typing error must not overflow a distance

dial_stops = lru_cache(maxsize=1024)(stops)


def standardised(model: Model, position: int, values: Floats) -> Floats:
    """An ordered indicator in standard deviations of the training rows. A dial that moves by ratios counts ratios."""
    indicator, sample = model.spec.indicators[position], model.profile.quantiles[:, position]
    if indicator.kind == "yes_no":
        return SWITCH * values
    if sample[0] == sample[-1]:
        sample = dial_stops(indicator)
    if indicator.log_dial:
        smallest = np.abs(dial_stops(indicator)[:2]).max()
        sample, values = np.arcsinh(sample / smallest), np.arcsinh(values / smallest)  # a logarithm that allows zero
    spread = sample.std()
    return np.asarray((values - sample.mean()).clip(-_WILD * spread, _WILD * spread) / spread)


@dataclass(frozen=True, eq=False)
class Neighbours:
    """A table's rows, laid out once so that each search is one matrix product."""

    model: Model
    values: Floats
    grades: Ints
    points: Floats  # (ordered indicators, rows)
    lengths: Floats

    @classmethod
    def among(cls, cases: Cases) -> Self:
        model, points = cases.model, _points(cases.model, cases.values)
        return cls(model, cases.values, model.grades.of(cases.scores), points, np.einsum("ij,ij->j", points, points))

    def nearest(self, case: Floats, count: int, better_than: int | None = None) -> Ints:
        """Positions of the nearest rows, nearest first; with `better_than`, among those of an earlier grade."""
        squares = self.lengths - 2 * _points(self.model, case[None])[:, 0] @ self.points
        for position in np.flatnonzero(~self.model.profile.ordered):
            squares += SWITCH**2 * (self.values[:, position] != case[position])
        rows = np.arange(len(squares)) if better_than is None else np.flatnonzero(self.grades < better_than)
        if len(rows) > count:
            rows = np.sort(rows[np.argpartition(squares[rows], count)[:count]])
        return rows[np.argsort(squares[rows], kind="stable")]


def _points(model: Model, values: Floats) -> Floats:
    ordered = np.flatnonzero(model.profile.ordered)
    points = np.empty((len(ordered), len(values)), np.float32)
    for row, position in zip(points, ordered.tolist(), strict=True):
        row[:] = standardised(model, position, values[:, position])
    return points
