"""Two-dimensional test functions. Each is a sum of squares with minimum 0, so that every method applies."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from ..i18n import Text, msg
from ..networks.base import Box
from ..records import Floats, Record

_PROBE = 1e-20  # an imaginary step gives a derivative that is exact to rounding (Squire and Trapp 1998)


@dataclass(frozen=True)
class Function:
    title: Text
    lesson: Text
    residuals: Callable[[Any, Any], list[Any]]
    reach: float  # both coordinates lie within plus or minus this
    minima: tuple[tuple[float, float], ...]


FUNCTIONS = {
    "rastrigin": Function(
        msg("Rastrigin"),
        msg("A bowl full of dents: a gradient stops in the nearest one."),
        lambda x, y: [x, y, 20**0.5 * np.sin(np.pi * x), 20**0.5 * np.sin(np.pi * y)],
        5.12,
        ((0, 0),),
    ),
    "rosenbrock": Function(
        msg("Rosenbrock"),
        msg("A bent, narrow valley: easy to find and slow to follow."),
        lambda x, y: [10 * (y - x * x), 1 - x],
        2.048,
        ((1, 1),),
    ),
    "himmelblau": Function(
        msg("Himmelblau"),
        msg("Four equally deep basins: the search must settle on one."),
        lambda x, y: [x * x + y - 11, x + y * y - 7],
        5.0,
        ((3, 2), (-2.805118, 3.131312), (-3.779310, -3.283186), (3.584428, -1.848126)),
    ),
    "sphere": Function(
        msg("Sphere"), msg("One smooth bowl: it shows pure speed of convergence."), lambda x, y: [x, y], 5.12, ((0, 0),)
    ),
}


class Landscape(Record):
    name: str

    @property
    def box(self) -> Box:
        reach = np.full(2, FUNCTIONS[self.name].reach)
        return Box(-reach, reach, -reach, reach)

    def problem(self) -> Self:
        return self

    def held_out(self) -> None:
        """A function has no rows to hold out."""

    def errors(self, population: Floats) -> Floats:
        return np.asarray((self._residuals(population) ** 2).sum(0))

    def gradients(self, population: Floats) -> tuple[Floats, Floats]:
        slopes = 2 * (self._jacobians(population) * self._residuals(population)).sum(1)
        return self.errors(population), slopes.T

    def normal_equations(self, weights: Floats) -> tuple[Floats, Floats]:
        transposed = self._jacobians(weights)
        return transposed @ transposed.T, transposed @ self._residuals(weights)

    def _residuals(self, points: Any) -> Any:
        return np.array(FUNCTIONS[self.name].residuals(*points.T))

    def _jacobians(self, points: Floats) -> Floats:
        """As (coordinate, residual, point)."""
        return np.array([self._residuals(points + 1j * _PROBE * axis).imag / _PROBE for axis in np.eye(2)])
