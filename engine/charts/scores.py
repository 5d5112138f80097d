"""An axis of scores, with the grade bands along it."""

import math
from dataclasses import dataclass
from typing import Any, Self

import altair as alt
import numpy as np
import pandas as pd

from ..display import axis_title
from ..grades import LETTERS
from ..model import Model
from ..records import Floats
from .figure import rows
from .palette import INK, grade_scale


def log_ticks(low: float, high: float) -> list[float]:
    """Round values for a log axis, the denser the shorter it is."""
    decades = math.log10(high / low)
    digits = (1,) if decades > 3 else (1, 2, 5) if decades > 1 else range(1, 10)
    powers = range(math.floor(math.log10(low)), math.ceil(math.log10(high)) + 1)
    return [tick for power in powers for digit in digits if low <= (tick := digit * 10.0**power) <= high]


@dataclass(frozen=True)
class ScoreAxis:
    """Hashable, so that it can be a layout's argument."""

    title: str
    low: float
    high: float
    in_logs: bool
    format: str

    @classmethod
    def of(cls, model: Model, scores: Floats) -> Self:
        """An axis that holds these scores; a risk always gets all of 0 to 1."""
        kind = model.spec.target.kind
        low, high = (0.0, 1.0) if kind == "risk" else (float(scores.min()), float(scores.max()))
        if low == high:
            low, high = min(low, model.grades.cuts[0]), max(high, model.grades.cuts[-1])
        in_logs = model.predictor.link.kind == "log" and low > 0
        return cls(
            axis_title(model.spec),
            low,
            high,
            in_logs,
            ".0%" if kind == "probability" else "~s" if high >= 1e6 else ",~r",
        )

    def _options(self) -> dict[str, Any]:
        scale = alt.Scale(domain=[self.low, self.high], nice=False)
        axis = alt.Axis(format=self.format, tickCount=5, grid=False, labelOverlap=True)
        if self.in_logs:
            scale.type, axis.values = "log", log_ticks(self.low, self.high)
        else:
            scale.zero = False
        return {"title": self.title, "scale": scale, "axis": axis}

    def x(self, field: str, **changes: Any) -> alt.X:
        return alt.X(field, **self._options() | changes)

    def y(self, field: str, **changes: Any) -> alt.Y:
        return alt.Y(field, **self._options() | changes)

    def bands(self, model: Model) -> pd.DataFrame:
        """The rows of `band_layer`, which belong under the name "bands"."""
        start, end = np.clip([model.grades.limits(grade) for grade in range(5)], self.low, self.high).T
        middle = np.sqrt(start * end) if self.in_logs else (start + end) / 2
        bands = {"grade": np.array(list(LETTERS)), "start": start, "end": end, "middle": middle}
        return pd.DataFrame({name: column[start < end] for name, column in bands.items()})

    def band_layer(self) -> alt.LayerChart:
        """Stripes behind a chart that has the score going up, each with its letter."""
        stripes = (
            rows("bands")
            .mark_rect(opacity=0.3)
            .encode(self.y("start:Q"), y2="end:Q", color=alt.Color("grade:N", scale=grade_scale(), legend=None))
        )
        letters = (
            rows("bands")
            .mark_text(color=INK, align="left", dx=6, fontWeight="bold")
            .encode(self.y("middle:Q"), x=alt.value("width"), text="grade:N")
        )
        return alt.LayerChart(layer=[stripes, letters])
