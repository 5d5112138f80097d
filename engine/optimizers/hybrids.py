"""A population method finds the starting weights, and backpropagation finishes (as in Liu, Zhang and Yin)."""

from typing import Literal

from pydantic import Field

from .backprop import Backprop
from .ga import Ga
from .problem import Problem
from .pso import Pso
from .run import GRADIENT_COST, Method, Run


class PsoBp(Method):
    kind: Literal["pso-bp"] = "pso-bp"
    pso: Pso = Pso()
    bp: Backprop = Backprop()
    share: float = Field(0.5, ge=0.05, le=0.95)  # of the budget, for the swarm

    def search(self, problem: Problem, run: Run) -> None:
        _relay(self.pso, self.bp, self.share, problem, run)


class GaBp(Method):
    kind: Literal["ga-bp"] = "ga-bp"
    ga: Ga = Ga()
    bp: Backprop = Backprop()
    share: float = Field(0.5, ge=0.05, le=0.95)

    def search(self, problem: Problem, run: Run) -> None:
        _relay(self.ga, self.bp, self.share, problem, run)


def _relay(first: Pso | Ga, second: Backprop, share: float, problem: Problem, run: Run) -> None:
    run.require(first.population + GRADIENT_COST)
    run.reserved = run.left - max(first.population, round(share * run.left))
    first.search(problem, run)
    run.reserved = 0
    if run.affords(GRADIENT_COST):
        second.search(problem, run)
