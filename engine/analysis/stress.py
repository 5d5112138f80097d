"""The chance of each grade when indicators are uncertain."""

from collections.abc import Mapping
from dataclasses import dataclass
from statistics import NormalDist
from typing import Self

import numpy as np

from ..display import number, with_unit
from ..errors import InputError
from ..i18n import t
from ..model import Model
from ..records import Floats
from ..tables.spec import Indicator
from ..tables.stops import significant, span
from .interval import LEVEL

DRAWS = 2_000
_NORMAL = NormalDist()
_REACH = _NORMAL.inv_cdf((1 + LEVEL) / 2)  # standard deviations that hold nine draws in ten


def is_switch(indicator: Indicator) -> bool:
    return indicator.kind in ("yes_no", "category")


def uncertainty_unit(indicator: Indicator) -> str:
    """For a number or a rating."""
    if indicator.kind == "rating":
        return t("notches")
    return t("% of its value") if indicator.log_dial else str(indicator.unit)


def uncertainty_text(indicator: Indicator, size: float) -> str:
    if is_switch(indicator):
        return t("{name} ({chance}% chance of another answer)", name=indicator.name, chance=number(size))
    return f"{indicator.name} ±{with_unit(number(size), uncertainty_unit(indicator))}"


def usual_uncertainty(model: Model, share: float) -> dict[str, float]:
    """For each indicator, this share of how much it varies between the training rows."""
    sizes = {}
    for indicator, sample, typical in zip(
        model.spec.indicators, model.profile.quantiles.T, model.profile.typical, strict=True
    ):
        if is_switch(indicator):
            size = 100 * share * (sample != typical).mean()
        elif indicator.log_dial:
            size = 100 * np.expm1(share * _REACH * np.log(sample[sample > 0]).std()) if sample[-1] > 0 else 0
        else:
            size = share * _REACH * sample.std()
        sizes[indicator.column] = significant(size, 2)
    return sizes


@dataclass(frozen=True, eq=False)
class Outlook:
    chances: Floats  # of grades A to E
    low: float  # nine scores in ten lie between these two
    high: float


@dataclass(frozen=True, eq=False)
class Stress:
    """One set of random draws. Every scenario meets the same ones, so no difference between two is down to luck."""

    model: Model
    sizes: Floats
    normals: Floats  # (indicators, draws), correlated as the training rows are
    others: Floats  # (indicators, draws), uniform: which other level a category takes
    errors: Floats | None  # the model's own, in half-widths of its interval

    @classmethod
    def of(cls, model: Model, uncertainty: Mapping[str, float], model_error: bool = False) -> Self:
        """`uncertainty` is, by column, the ± that holds nine times in ten: in the indicator's unit, in notches for a
        rating, and in percent for a dial that moves by ratios. For a yes/no or a category it is the percent chance of
        another answer.
        """
        sizes = np.zeros(len(model.spec.indicators))
        for column, size in uncertainty.items():
            position = model.spec.position(column)
            indicator = model.spec.indicators[position]
            if not 0 <= size < np.inf:
                raise InputError("The uncertainty of {name} must be a number, zero or more.", name=indicator.name)
            if is_switch(indicator) and size > 100:
                raise InputError("The chance that {name} differs cannot be above 100%.", name=indicator.name)
            sizes[position] = size
        rng = np.random.default_rng(0)
        half = rng.standard_normal((len(sizes) + 1, DRAWS // 2))
        normals = np.hstack([half, -half])  # mirrored draws lean to neither side
        correlated = np.linalg.cholesky(model.profile.correlation) @ normals[1:]
        return cls(model, sizes, correlated, rng.random(correlated.shape), normals[0] / _REACH if model_error else None)

    def draws(self, case: Floats) -> Floats:
        """The ways the case might turn out, as (draws, indicators). None passes the end of a dial."""
        columns = np.repeat(case[:, None], DRAWS, axis=1)
        for position in np.flatnonzero(self.sizes).tolist():
            columns[position] = self._column(position, case[position])
        return columns.T

    def _column(self, position: int, now: float) -> Floats:
        indicator, size, normals = self.model.spec.indicators[position], self.sizes[position], self.normals[position]
        low, high = span(indicator)
        if is_switch(indicator):
            # A no turns to yes on high draws and a yes to no on low ones, which keeps a yes/no's correlations.
            turned = normals * (-1 if now else 1) > -_NORMAL.inv_cdf(np.clip(size / 100, 1e-12, 1 - 1e-12))
            return np.where(turned, (now + 1 + np.floor(self.others[position] * high)) % (high + 1), now)
        moved = now * (1 + size / 100) ** (normals / _REACH) if indicator.log_dial else now + size / _REACH * normals
        moved = moved.round() if indicator.kind == "rating" else moved
        return np.asarray(moved.clip(min(low, now), max(high, now)))

    def outlook(self, case: Floats) -> Outlook:
        model = self.model
        scores = model.predict(self.draws(case))
        if self.errors is not None:
            low, high = model.interval(scores)
            scores = scores + self.errors * np.where(self.errors > 0, high - scores, scores - low)
            scores = scores.clip(model.predictor.link.low, model.predictor.link.high)
        chances = np.bincount(model.grades.of(scores), minlength=5) / DRAWS
        return Outlook(chances, *np.quantile(scores, [(1 - LEVEL) / 2, (1 + LEVEL) / 2]))
