"""Independent draws from the starting ranges: the floor that any method should beat."""

from typing import Literal

from pydantic import Field

from .problem import Problem
from .run import Method, Run


class RandomSearch(Method):
    kind: Literal["random"] = "random"
    population: int = Field(40, ge=1, le=500)  # draws that are scored together

    def search(self, problem: Problem, run: Run) -> None:
        run.require(1)
        while run.affords(1):
            points = problem.box.sample(run.rng, min(self.population, run.left))
            run.record(points, problem.errors(points))
