"""The values to which a plan may move each indicator, and what each move costs."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from ..model import Model
from ..records import Floats, Ints
from .goal import Limit, Limits
from .neighbours import SWITCH, dial_stops, standardised

# Costs are in standard deviations of the training rows.
TOUCH = 0.25  # for changing an indicator at all, which keeps plans short
UNFAMILIAR = 2.0  # extra for each standard deviation beyond the training rows


def move_costs(model: Model, position: int, now: float, values: Floats) -> Floats:
    """Before the indicator's effort is applied."""
    if not model.profile.ordered[position]:
        return np.asarray((TOUCH + SWITCH) * (values != now))
    familiar = min(model.profile.least[position], now), max(model.profile.most[position], now)
    places = standardised(model, position, np.concatenate([[now, *familiar], values]))
    (here, least, most), there = places[:3], places[3:]
    beyond = np.abs(there - there.clip(least, most))
    return np.asarray(TOUCH * (values != now) + np.abs(there - here) + UNFAMILIAR * beyond)


def oddness_costs(model: Model, start: Floats, rows: Floats) -> Floats:
    """A surcharge for ending at a combination of values that is unlike the training rows."""
    distances = model.profile.distance(np.vstack([start, rows]))
    return np.asarray(UNFAMILIAR * np.maximum(0, distances[1:] - max(distances[0], model.profile.distance_limit)))


def effort(model: Model, start: Floats, values: Floats) -> float:
    """What it costs to go from one case to another, with the spec's efforts."""
    costs = [
        model.spec.indicators[position].effort * move_costs(model, position, start[position], values[position, None])[0]
        for position in np.flatnonzero(values != start).tolist()
    ]
    return float(sum(costs) + oddness_costs(model, start, values)[0])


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
            limit, now, values = by_position.get(position, no_limit), start[position], dial_stops(indicator)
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

    def all_below(self, cost: float, most: int) -> Ints | None:
        """Every choice that costs less, unless there are more than `most`."""
        totals, steps = np.zeros(1), []
        for costs in self.costs:
            options = np.flatnonzero(costs < cost)
            sums = totals[:, None] + costs[options]
            if np.count_nonzero(below := sums < cost) > most:
                return None
            parents, picked = np.nonzero(below)
            totals = sums[below]
            steps.append((parents, options[picked]))
        choices, places = np.empty((len(totals), len(steps)), int), np.arange(len(totals))
        for lever, (parents, options) in reversed(list(enumerate(steps))):
            choices[:, lever], places = options[places], parents[places]
        return choices

    def rows(self, choices: Ints) -> Floats:
        rows = np.tile(self.start, (len(choices), 1))
        rows[:, self.levers] = self.pick(self.values, choices)
        return rows
