"""The values to which a plan may move each indicator, and what each move costs."""

from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Self

import numpy as np

from ..model import Model
from ..records import Floats, Ints
from ..tables.spec import Indicator
from ..tables.stops import stops
from .goal import Limit, Limits

# Costs are in standard deviations of the training rows.
TOUCH = 0.25  # for changing an indicator at all, which keeps plans short
SWITCH = 2.0  # a yes/no or a category: the two answers of an even split lie this far apart
UNFAMILIAR = 2.0  # extra for each standard deviation beyond the training rows

_stops = lru_cache(maxsize=1024)(stops)


def steps_between(model: Model, position: int, first: Floats | float, second: Floats | float) -> Floats:
    """How far apart values of one indicator are, in standard deviations. A dial that moves by ratios counts ratios."""
    indicator, sample = model.spec.indicators[position], model.profile.quantiles[:, position]
    if indicator.kind in ("yes_no", "category"):
        return np.asarray(SWITCH * np.not_equal(first, second))
    spread = _along(indicator, sample).std() if sample[0] < sample[-1] else _along(indicator, _stops(indicator)).std()
    return np.asarray(np.abs(_along(indicator, first) - _along(indicator, second)) / spread)


def _along(indicator: Indicator, values: Floats | float) -> Floats:
    if not indicator.log_dial:
        return np.asarray(values)
    return np.asarray(np.arcsinh(values / np.abs(_stops(indicator)[:2]).max()))  # a logarithm that allows zero


def move_costs(model: Model, position: int, now: float, values: Floats) -> Floats:
    """Before the indicator's effort is applied."""
    least, most = min(model.profile.least[position], now), max(model.profile.most[position], now)
    ends = np.stack([np.full(len(values), now), np.clip(values, least, most)])
    whole, beyond = steps_between(model, position, values, ends)
    return np.asarray(TOUCH * (values != now) + whole + UNFAMILIAR * beyond)


@dataclass(frozen=True, eq=False)
class Moves:
    """A lever is an indicator that may move. A choice holds an option for each lever; option 0 leaves it alone."""

    start: Floats
    levers: Ints  # positions among the indicators
    values: Floats  # (levers, options)
    costs: Floats  # infinite where a lever has no such option

    @classmethod
    def allowed(cls, model: Model, start: Floats, limits: Limits) -> Self:
        by_position = {model.spec.position(column): limit for column, limit in limits.items()}
        found, no_limit = {}, Limit()
        for position, indicator in enumerate(model.spec.indicators):
            limit, now, values = by_position.get(position, no_limit), start[position], _stops(indicator)
            values = np.append(now, values[limit.allows(indicator, now, values)])
            if len(values) > 1:
                found[position] = values, (limit.effort or indicator.effort) * move_costs(model, position, now, values)
        shape = len(found), max((len(values) for values, _ in found.values()), default=1)
        moves = cls(start, np.array(list(found), int), np.zeros(shape), np.full(shape, np.inf))
        for lever, (values, costs) in enumerate(found.values()):
            moves.values[lever, : len(values)], moves.costs[lever, : len(values)] = values, costs
        return moves

    def only(self, kept: Ints) -> Self:
        return replace(self, levers=self.levers[kept], values=self.values[kept], costs=self.costs[kept])

    @property
    def counts(self) -> Ints:
        return np.asarray(np.isfinite(self.costs).sum(1))

    def pick(self, table: Floats, choices: Ints) -> Floats:
        """From a (levers, options) table, the entry of each lever in each choice."""
        return np.asarray(table[np.arange(len(self.levers)), choices])

    def rows(self, choices: Ints) -> Floats:
        rows = np.tile(self.start, (len(choices), 1))
        rows[:, self.levers] = self.pick(self.values, choices)
        return rows
