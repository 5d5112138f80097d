"""A real-coded genetic algorithm, on PyGAD."""

from typing import Any, Literal

import numpy as np
from pydantic import Field

from ..records import Floats
from .problem import Problem
from .run import Method, Run


class Ga(Method):
    kind: Literal["ga"] = "ga"
    population: int = Field(40, ge=4, le=500)
    crossover_rate: float = Field(0.8, ge=0, le=1)
    mutation_rate: float = Field(0.1, ge=0, le=1)
    mutation_size: float = Field(0.1, ge=0, le=5)  # standard deviation, as a share of the starting range
    elites: int = Field(2, ge=0, le=50)

    def search(self, problem: Problem, run: Run) -> None:
        import pygad

        box, rng = problem.box, run.rng
        run.require(self.population)

        def fitness(_: Any, population: Floats, __: Any) -> Floats:
            return -run.record(population, problem.errors(population))

        def cross(parents: Floats, shape: tuple[int, int], _: Any) -> Floats:
            mothers, fathers = parents[rng.integers(len(parents), size=(2, shape[0]))]
            blend = rng.uniform(-0.25, 1.25, shape) * (rng.random((shape[0], 1)) < self.crossover_rate)
            return np.asarray(mothers + blend * (fathers - mothers))

        def mutate(children: Floats, _: Any) -> Floats:
            jumps = rng.normal(size=children.shape) * self.mutation_size * (box.start_high - box.start_low)
            return np.asarray(
                np.clip(children + jumps * (rng.random(children.shape) < self.mutation_rate), box.low, box.high)
            )

        pygad.GA(
            num_generations=run.budget // 2,
            num_parents_mating=self.population // 2,
            initial_population=box.sample(rng, self.population),
            fitness_func=fitness,
            fitness_batch_size=self.population,
            parent_selection_type="tournament",
            crossover_type=cross,
            mutation_type=mutate,
            keep_elitism=min(self.elites, self.population - 2),
            keep_parents=0,
            on_generation=lambda _: None if run.affords(self.population) else "stop",
            random_seed=int(rng.integers(2**31)),
            suppress_warnings=True,
        ).run()
