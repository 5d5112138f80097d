"""Put indicators on one scale, each turned so that more means a higher outcome where its direction is declared."""

from collections.abc import Sequence
from statistics import NormalDist
from typing import Literal, Self

import numpy as np

from ..records import Array, Flags, Floats, Record
from ..tables.spec import Indicator
from .stage import Stage

Method = Literal["robust", "min_max", "z_score"]

# Few knots keep a dial's curve smooth; the outer ones stop an outlier from squeezing everything else.
_KNOTS = np.array([-3.0, -2.0, -1.3, -0.65, 0.0, 0.65, 1.3, 2.0, 3.0])
_KNOT_SHARES = np.array([0.0, *map(NormalDist().cdf, _KNOTS[1:-1]), 1.0])


class Ramp(Record):
    """One input as a broken line of one indicator, or as the flag of one of its levels."""

    source: int
    x: Array
    y: Array
    level: int | None = None
    rising: bool = False  # the outcome may only rise with this input


class Scaling(Stage):
    kind: Literal["scaling"] = "scaling"
    ramps: tuple[Ramp, ...]
    levels_off: bool  # beyond the training range the input stays where it was

    @classmethod
    def fit(cls, indicators: Sequence[Indicator], values: Floats, method: Method = "robust") -> Self:
        """`robust` gives normal scores; `min_max` gives 0 to 1. A category becomes one flag per level."""
        ramps = []
        for source, (indicator, column) in enumerate(zip(indicators, values.T, strict=True)):
            if indicator.kind == "category":
                for level in range(len(indicator.levels)):
                    x, y = _line((column == level).astype(float), method, is_flag=True)
                    ramps.append(Ramp(source=source, level=level, x=x, y=y))
                continue
            x, y = _line(column, method, is_flag=indicator.kind == "yes_no")
            if indicator.sign < 0:
                y = 1 - y if method == "min_max" else -y
            ramps.append(Ramp(source=source, x=x, y=y, rising=indicator.sign != 0))
        return cls(ramps=tuple(ramps), levels_off=method == "robust")

    def mirrored(self) -> Self:
        """Enter each free input once with each sign, so that all weights can stay non-negative."""
        mirrors = [ramp.but(y=-ramp.y) for ramp in self.ramps if not ramp.rising]
        return self.but(ramps=tuple(ramp.but(rising=True) for ramp in (*self.ramps, *mirrors)))

    @property
    def rising(self) -> Flags:
        return np.array([ramp.rising for ramp in self.ramps])

    def apply(self, values: Floats) -> Floats:
        columns = np.ascontiguousarray(values.T)
        inputs = np.empty((len(self.ramps), len(values)))
        for row, ramp in zip(inputs, self.ramps, strict=True):
            column = columns[ramp.source] if ramp.level is None else columns[ramp.source] == ramp.level
            if self.levels_off:
                row[:] = np.interp(column, ramp.x, ramp.y)
            else:
                row[:] = ramp.y[0] + (column - ramp.x[0]) * ((ramp.y[1] - ramp.y[0]) / (ramp.x[1] - ramp.x[0]))
        return inputs.T


def _line(column: Floats, method: Method, is_flag: bool) -> tuple[Floats, Floats]:
    ends = np.array([column.min(), column.max()])
    if ends[0] == ends[1]:
        return np.array([0.0, 1.0]), np.zeros(2)
    if method == "min_max":
        return ends, np.array([0.0, 1.0])
    if method == "z_score":
        return ends, (ends - column.mean()) / column.std()
    if is_flag:
        return ends, 2 * (ends - column.mean())
    x, tie = np.unique(np.quantile(column, _KNOT_SHARES), return_inverse=True)
    y = np.bincount(tie, _KNOTS) / np.bincount(tie)
    scores = np.interp(column, x, y)
    return x, (y - scores.mean()) / max(float(scores.std()), 0.5)
