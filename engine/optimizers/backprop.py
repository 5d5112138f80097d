"""Backpropagation: torch's autograd gives the gradient, and a plain or an Adam step follows it."""

from typing import Literal

import numpy as np
from pydantic import Field

from ..records import Floats
from .problem import Problem
from .run import GRADIENT_COST, Method, Run


class Adam:
    """Kingma and Ba's step direction, for a whole population. torch.optim would take over a second to load."""

    def __init__(self) -> None:
        self._mean: Floats = np.zeros(1, np.float32)
        self._square: Floats = np.zeros(1, np.float32)
        self._steps = 0

    def direction(self, gradient: Floats) -> Floats:
        self._steps += 1
        self._mean = 0.9 * self._mean + 0.1 * gradient
        self._square = 0.99 * self._square + 0.01 * gradient * gradient
        spread = np.sqrt(self._square / (1 - 0.99**self._steps))
        return np.asarray(self._mean / (1 - 0.9**self._steps) / (spread + 1e-8))


class Backprop(Method):
    kind: Literal["bp"] = "bp"
    rate: float = Field(0.1, gt=0, le=1e6)
    momentum: float = Field(0.0, ge=0, lt=1)
    rule: Literal["plain", "adam"] = "plain"

    def search(self, problem: Problem, run: Run) -> None:
        box = problem.box
        run.require(GRADIENT_COST)
        weights = run.best[None] if run.best.size else box.sample(run.rng, 1)
        adam = Adam()
        direction: Floats = np.zeros_like(weights)
        while run.affords(GRADIENT_COST):
            errors, gradient = problem.gradients(weights)
            run.record(weights, errors, GRADIENT_COST)
            direction = adam.direction(gradient) if self.rule == "adam" else self.momentum * direction + gradient
            weights = np.clip(weights - self.rate * direction, box.low, box.high)
