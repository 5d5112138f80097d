"""A grid over two settings of one method."""

from dataclasses import dataclass
from functools import cached_property
from itertools import product
from typing import Any

import numpy as np

from ..optimizers.pso import stable_pull
from ..optimizers.run import Method
from ..records import Floats
from .knobs import KNOBS
from .methods import active_settings, changed, settings_of
from .plan import Judge, Plan, least_budget
from .trial import Call, Ground, Trial

SIDE = 9
SEEDS = 3
_PULLS = ("w", "c1", "c2")
_FIRST_AXES = ("w", "c2", "mutation_rate", "mutation_size", "rate", "momentum")


def axis_choices(method: Method) -> list[str]:
    """The settings that a sweep can vary, the most telling first."""
    active = active_settings(method)
    return [name for name in dict.fromkeys([*_FIRST_AXES, *active]) if name in active]


@dataclass(frozen=True)
class Sweep:
    method: Method
    across: str
    up: str

    @cached_property
    def axes(self) -> tuple[list[Any], list[Any]]:
        return KNOBS[self.across].spread(SIDE), KNOBS[self.up].spread(SIDE)

    def at(self, column: int, row: int) -> Method:
        return changed(self.method, **{self.across: self.axes[0][column], self.up: self.axes[1][row]})

    def calls(self, ground: Ground, plan: Plan) -> dict[tuple[int, int, int], Call]:
        """Under (column, row, seed). Every cell gets its first seed before any gets its second."""
        cells = {cell: self.at(*cell) for cell in product(range(len(self.axes[0])), range(len(self.axes[1])))}
        return {
            (*cell, seed): (ground, method, seed, plan.evaluations)
            for seed in plan.seed_range[:SEEDS]
            for cell, method in cells.items()
            if least_budget(method) <= plan.evaluations
        }

    def medians(self, finished: dict[tuple[int, int, int], Trial], judge: Judge) -> Floats:
        """As (columns, rows), with NaN where no run has ended."""
        ends: dict[tuple[int, int], list[float]] = {}
        for (column, row, _), trial in finished.items():
            ends.setdefault((column, row), []).append(getattr(trial, judge)[-1])
        grid = np.full([len(axis) for axis in self.axes], np.nan)
        for cell, errors in ends.items():
            grid[cell] = np.median(errors)
        return grid

    def boundary(self) -> list[Floats]:
        """Where a swarm turns unstable, as lines of (column, row) points. Empty if the axes have no say in that."""
        settings, names = settings_of(self.method), (self.across, self.up)
        if settings.get("schedule") != "constant" or "schedule" in names:
            return []
        moving = [axis for axis, name in enumerate(names) if name in _PULLS]
        if not moving:
            return []
        solved = min(moving, key=lambda axis: names[axis])  # c1 or c2 if possible, which cross the boundary once
        other = 1 - solved
        along = np.linspace(-0.5, len(self.axes[other]) - 0.5, 141)
        places = np.linspace(-0.5, len(self.axes[solved]) - 0.5, 1_401)
        values = settings | {names[solved]: self._value(solved, places)[None]}
        if other in moving:
            values[names[other]] = self._value(other, along)[:, None]
        stable = np.broadcast_to(values["c1"] + values["c2"] < stable_pull(values["w"]), (len(along), len(places)))
        lines: list[Floats] = []
        for turning in (stable[:, :-1] & ~stable[:, 1:], ~stable[:, :-1] & stable[:, 1:]):
            steps, crossings = np.nonzero(turning)
            if len(steps):
                lines.append(np.column_stack([places[crossings], along[steps]])[:, [solved, other]])
        return lines

    def _value(self, axis: int, places: Floats) -> Floats:
        first, second, *_ = self.axes[axis]
        return np.asarray(np.maximum(first + places * (second - first), 0))
