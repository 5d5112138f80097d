"""A real-coded genetic algorithm, on PyGAD. PyGAD selects, keeps the elite and runs the generations."""

import logging
from functools import cache
from typing import Any, Literal

import numpy as np
from pydantic import Field

from ..networks.base import Box
from ..records import Floats
from .draws import unit_draws
from .problem import Problem
from .run import Method, Run

_SELECTIONS = {"tournament": "tournament", "rank": "rank", "roulette": "rws", "truncation": "sss"}
_BLEND_REACH = 0.25  # how far beyond its parents a child may land (Eshelman and Schaffer's alpha)
_BOLDNESS = (-0.5, 0.5)  # powers of ten by which a child's jumps differ from the mutation size
_UNIT_RANGE = 2.0  # weights act on a scale of -1 to 1, however small they start, unless their limits are tight

_QUIET = logging.getLogger("riskdial.pygad")  # PyGAD would print a traceback for every cancelled run
_QUIET.disabled = True


@cache
def load_pygad() -> Any:
    import pygad

    class BatchedGa(pygad.GA):  # type: ignore[misc]
        def cal_pop_fitness(self) -> Floats:
            """PyGAD would find the elite by hashing every gene, which takes longer than the network does."""
            if not self.generations_completed or not self.keep_elitism:
                return np.asarray(self.fitness_func(self, self.population, None))
            kept = self.previous_generation_fitness[self.last_generation_elitism_indices]
            return np.concatenate([kept, self.fitness_func(self, self.population[len(kept) :], None)])

    return BatchedGa


class Ga(Method):
    kind: Literal["ga"] = "ga"
    population: int = Field(40, ge=4, le=2_000)
    selection: Literal["tournament", "rank", "roulette", "truncation"] = "tournament"
    crossover: Literal["blend", "uniform", "one_point", "two_point"] = "blend"
    crossover_rate: float = Field(0.8, ge=0, le=1)
    mutation_rate: float = Field(0.1, ge=0, le=1)
    mutation_size: float = Field(0.1, ge=0, le=100)  # a typical jump, as a share of the starting range
    elites: int = Field(2, ge=0, le=50)

    def search(self, problem: Problem, run: Run) -> None:
        box, rng = problem.box, run.rng
        run.require(self.population)
        elites = min(self.elites, self.population - 2)
        children = self.population - elites
        first = box.sample(rng, self.population)
        load_pygad()(
            num_generations=(run.left - self.population) // children,
            num_parents_mating=self.population // 2,
            initial_population=first,
            gene_type=first.dtype.type,
            fitness_func=lambda _, genes, __: -run.record(genes, problem.errors(genes)),
            parent_selection_type=_SELECTIONS[self.selection],
            crossover_type=lambda parents, shape, _: self.cross(parents, shape, rng),
            mutation_type=lambda genes, _: self.mutate(genes, box, rng),
            keep_elitism=elites,
            keep_parents=0,
            on_generation=lambda _: None if run.affords(children) else "stop",
            random_seed=int(rng.integers(2**31)),
            suppress_warnings=True,
            logger=_QUIET,
        ).run()

    def cross(self, parents: Floats, shape: tuple[int, int], rng: np.random.Generator) -> Floats:
        """Children of random pairs. One that is not crossed is a copy of its mother."""
        mothers, fathers = parents[rng.integers(len(parents), size=(2, shape[0]))]
        fathers -= mothers
        fathers *= self._fathers_share(shape, rng)
        fathers[rng.random(shape[0]) >= self.crossover_rate] = 0
        fathers += mothers
        return np.asarray(fathers)

    def _fathers_share(self, shape: tuple[int, int], rng: np.random.Generator) -> Any:
        if self.crossover == "blend":
            return unit_draws(rng, shape) * (1 + 2 * _BLEND_REACH) - _BLEND_REACH
        if self.crossover == "uniform":
            return unit_draws(rng, shape) < 0.5
        after_first, after_second = np.arange(shape[1]) >= rng.integers(1, max(2, shape[1]), (2, shape[0], 1))
        return after_first if self.crossover == "one_point" else after_first != after_second

    def mutate(self, genes: Floats, box: Box, rng: np.random.Generator) -> Floats:
        """Gaussian jumps, in place. Some children are bold and some timid, and a gene that has grown jumps further.

        With jumps of one fixed size, a network that starts from small weights could not grow them within the budget.
        """
        struck = np.flatnonzero(unit_draws(rng, genes.shape) < self.mutation_rate)
        child, gene = np.divmod(struck, genes.shape[1])
        sizes = self.mutation_size * 10 ** rng.uniform(*_BOLDNESS, len(genes))
        usual = np.maximum(box.start_high - box.start_low, np.minimum(_UNIT_RANGE, (box.high - box.low) / 10))
        ranges = np.maximum(usual[gene], 3 * abs(genes[child, gene]))
        genes[child, gene] += sizes[child] * ranges * rng.standard_normal(len(struck), np.float32)
        np.maximum(genes, box.low, out=genes)
        return np.minimum(genes, box.high, out=genes)
