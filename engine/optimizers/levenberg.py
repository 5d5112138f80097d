"""Levenberg-Marquardt (as in Hagan and Menhaj 1994), kept inside the problem's box."""

from typing import Literal

import numpy as np
from pydantic import Field

from .problem import Problem
from .run import GRADIENT_COST, Method, Run

_MAX_DAMPING = 1e8  # no step this short helps, so the run has converged


def step_cost(size: int) -> int:
    """The evaluations that one step is charged. Forming JᵀJ takes about one forward pass for every ten weights."""
    return GRADIENT_COST + size // 10 + 1


class LevenbergMarquardt(Method):
    kind: Literal["lm"] = "lm"
    damping: float = Field(0.01, gt=0, le=1e4)
    decay: float = Field(0.0, ge=0)  # adds decay times the sum of squared weights to what a step must lower

    def search(self, problem: Problem, run: Run) -> None:
        box = problem.box
        run.require(1)
        weights = run.best if run.best.size else box.sample(run.rng, 1)[0]
        error = run.record(weights[None], problem.errors(weights[None]))[0]
        damping = self.damping
        while run.affords(step_cost(len(weights))) and damping < _MAX_DAMPING:
            curvature, slope = problem.normal_equations(weights)
            slope += self.decay * weights
            # A weight that presses against its limit stays there, so the others can take a full step.
            free = ~((weights <= box.low) & (slope > 0) | (weights >= box.high) & (slope < 0))
            cost = step_cost(len(weights))
            while run.affords(cost) and damping < _MAX_DAMPING:
                system = curvature[np.ix_(free, free)] + (damping + self.decay) * np.eye(free.sum())
                trial = weights.copy()
                trial[free] -= np.linalg.solve(system, slope[free])
                trial = np.clip(trial, box.low, box.high)
                trial_error = run.record(trial[None], problem.errors(trial[None]), cost)[0]
                if trial_error + self.decay * trial @ trial < error + self.decay * weights @ weights:
                    weights, error, damping = trial, trial_error, max(damping / 10, 1e-9)
                    break
                damping, cost = damping * 10, 1
