"""The settings that people may turn: each with its label, its line of help and its usual range."""

import math
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from ..i18n import Text, msg


@dataclass(frozen=True, eq=False)
class Knob:
    label: Text
    help: Text
    values: tuple[Any, ...]  # a slider's stops, or the choices
    names: dict[str, Text] = field(default_factory=dict)  # of the choices

    @property
    def step(self) -> float | None:
        """The distance between stops, if it is even."""
        gaps = np.unique(np.diff(self.values).round(6))
        return float(gaps[0]) if len(gaps) == 1 else None

    def spread(self, count: int) -> list[Any]:
        """Up to `count` of its values, evenly spaced along the slider."""
        return list(self.values[:: max(1, math.ceil((len(self.values) - 1) / (count - 1)))])

    def show(self, value: Any) -> str:
        return str(self.names[value]) if self.names else f"{value:g}"


def _even(low: float, high: float, step: float) -> tuple[float, ...]:
    return tuple(np.arange(low, high + step / 2, step).round(4).tolist())


def _decades(low: int, high: int) -> tuple[float, ...]:
    return (*(float(f"{digit}e{power}") for power in range(low, high) for digit in (1, 2, 5)), 10.0**high)


def _choice(label: Text, help: Text, **names: Text) -> Knob:
    return Knob(label, help, tuple(names), names)


KNOBS = {
    "population": Knob(
        msg("Population"),
        msg("Points scored at each step. A larger population takes fewer steps on the same budget."),
        (4, 6, 10, 15, 20, 30, 40, 50, 60, 80, 100, 150, 200),
    ),
    "topology": _choice(
        msg("Neighbourhood"),
        msg(
            "Whom a particle hears: everyone (star), two neighbours (ring) or four (torus). Fewer keeps more diversity."
        ),
        star=msg("Star"),
        ring=msg("Ring"),
        torus=msg("Torus"),
    ),
    "w": Knob(
        msg("Inertia w"),
        msg("The share of its velocity that a particle keeps. More explores; less settles."),
        _even(0, 1.2, 0.05),
    ),
    "schedule": _choice(
        msg("Inertia schedule"),
        msg("Keep w, move it in a straight line to the final inertia, or draw it between the two at each step."),
        constant=msg("Constant"),
        linear=msg("Linear"),
        random=msg("Random"),
    ),
    "w_end": Knob(msg("Final inertia"), msg("The other end of the inertia schedule."), _even(0, 1.2, 0.05)),
    "c1": Knob(msg("Own pull c1"), msg("How hard a particle is drawn to its own best point."), _even(0, 4, 0.1)),
    "c2": Knob(
        msg("Social pull c2"), msg("How hard a particle is drawn to its neighbours' best point."), _even(0, 4, 0.1)
    ),
    "clamp": Knob(
        msg("Velocity clamp"),
        msg("The longest move in one step, as a share of the starting range. 0 sets no limit."),
        (0.0, 0.01, 0.02, 0.05, 0.1, 0.2, 0.3, 0.5, 1.0),
    ),
    "selection": _choice(
        msg("Selection"),
        msg("Parents are the best of three, drawn by rank, drawn by fitness, or simply the better half."),
        tournament=msg("Tournament"),
        rank=msg("By rank"),
        roulette=msg("Roulette wheel"),
        truncation=msg("Better half"),
    ),
    "crossover": _choice(
        msg("Crossover"),
        msg("A child blends its parents' genes, takes each from either parent, or swaps at one or two cuts."),
        blend=msg("Blend"),
        uniform=msg("Uniform"),
        one_point=msg("One cut"),
        two_point=msg("Two cuts"),
    ),
    "crossover_rate": Knob(
        msg("Crossover rate"), msg("The share of children with two parents. The rest copy one."), _even(0, 1, 0.05)
    ),
    "mutation_rate": Knob(
        msg("Mutation rate"),
        msg("The chance that each gene makes a random jump."),
        (0.0, 0.01, 0.02, 0.05, 0.1, 0.2, 0.3, 0.5, 1.0),
    ),
    "mutation_size": Knob(
        msg("Mutation size"),
        msg("The typical length of a jump, as a share of the starting range."),
        (0.01, 0.02, 0.05, 0.1, 0.2, 0.5, 1.0, 2.0, 5.0),
    ),
    "elites": Knob(
        msg("Elites"), msg("How many of the best pass unchanged to the next generation."), (0, 1, 2, 3, 4, 6, 10, 20)
    ),
    "rule": _choice(
        msg("Step rule"),
        msg("Follow the gradient as it is, or let Adam scale each weight's step."),
        plain=msg("Plain"),
        adam=msg("Adam"),
    ),
    "rate": Knob(
        msg("Learning rate"), msg("The length of a gradient step. Too long, and it overshoots."), _decades(-4, 2)
    ),
    "momentum": Knob(
        msg("Momentum"), msg("The share of the last gradient step that carries into the next."), _even(0, 0.95, 0.05)
    ),
    "damping": Knob(
        msg("Starting damping"),
        msg("High damping takes short, safe steps; low damping takes bold Gauss-Newton steps."),
        _decades(-4, 2),
    ),
    "decay": Knob(
        msg("Weight decay"),
        msg("A penalty on large weights. It raises the training error and may lower the held-out one."),
        (0.0, 1e-6, 1e-5, 1e-4, 1e-3, 1e-2, 0.1),
    ),
    "share": Knob(
        msg("Share for the search"),
        msg("The part of the budget spent before backpropagation takes over."),
        _even(0.1, 0.9, 0.1),
    ),
}
