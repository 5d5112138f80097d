"""Particle swarm optimisation (Kennedy and Eberhart 1995, with Shi and Eberhart's inertia), on pyswarms."""

import math
import os
from functools import cache
from pathlib import Path
from typing import Any, Literal

import numpy as np
from pydantic import Field

from ..records import Floats, Ints
from .draws import unit_draws
from .problem import Problem
from .run import Method, Run


@cache
def load_pyswarms() -> Any:
    os.environ["LOG_CFG"] = str(Path(__file__).with_name("pyswarms-logging.yaml"))
    import pyswarms.backend.topology

    return pyswarms.backend


class Pso(Method):
    kind: Literal["pso"] = "pso"
    population: int = Field(40, ge=2, le=2_000)
    w: float = Field(0.5, ge=0, le=10)
    schedule: Literal["constant", "linear", "random"] = "constant"  # from w to w_end, or drawn between them
    w_end: float = Field(0.4, ge=0, le=10)
    c1: float = Field(1.7, ge=0, le=20)
    c2: float = Field(1.5, ge=0, le=20)
    clamp: float = Field(0.0, ge=0, le=10)  # the longest move, as a share of the starting range; 0 for no limit
    topology: Literal["star", "ring", "torus"] = "star"

    def search(self, problem: Problem, run: Run) -> None:
        backend, box = load_pyswarms(), problem.box
        run.require(self.population)
        position = box.sample(run.rng, self.population)
        velocity = (box.sample(run.rng, self.population) - position) / 2
        swarm = backend.Swarm(position, velocity, pbest_cost=np.full(self.population, np.inf))
        topology = self._topology()
        # Arrays of the swarm's own shape compare several times faster than one row against many.
        low, high, fastest = (
            np.tile(row, (self.population, 1))
            for row in (box.low, box.high, self.clamp * (box.start_high - box.start_low))
        )
        for inertia in self.inertias(run.left // self.population, run.rng):
            swarm.current_cost = run.record(swarm.position, problem.errors(swarm.position))
            if not run.affords(self.population):
                return
            swarm.pbest_pos, swarm.pbest_cost = backend.compute_pbest(swarm)
            swarm.best_pos, swarm.best_cost = topology.compute_gbest(swarm, p=2, k=None)
            self._accelerate(swarm, inertia, unit_draws(run.rng, (2, *position.shape)))
            if self.clamp:
                _nearest(swarm.velocity, (-fastest, fastest))
            swarm.position = topology.compute_position(swarm, (low, high), _nearest)

    def inertias(self, steps: int, rng: np.random.Generator) -> list[float]:
        if self.schedule == "constant":
            return [self.w] * steps
        shares = np.linspace(0, 1, steps) if self.schedule == "linear" else rng.random(steps)
        return [float(inertia) for inertia in self.w + shares * (self.w_end - self.w)]

    def _topology(self) -> Any:
        topologies = load_pyswarms().topology
        if self.topology == "star":
            return topologies.Star()
        ring = topologies.Ring(static=True)
        ring.neighbor_idx = neighbours(self.population, self.topology)  # its own choice would go by distance
        return ring

    def _accelerate(self, swarm: Any, inertia: float, draws: Floats) -> None:
        # pyswarms would draw from numpy's global generator, which threads share.
        swarm.velocity *= inertia
        for pull, strength, best in zip(draws, (self.c1, self.c2), (swarm.pbest_pos, swarm.best_pos), strict=True):
            pull *= strength
            pull *= best - swarm.position
            swarm.velocity += pull


def neighbours(count: int, topology: str) -> Ints:
    """Each particle and those it listens to. The torus is wound as a helix, so that any count fills it."""
    across = round(math.sqrt(count))
    offsets = [0, -1, 1] if topology == "ring" else [0, -1, 1, -across, across]
    return (np.arange(count)[:, None] + offsets) % count


def stable_pull(w: float | Floats) -> Any:
    """The c1 + c2 below which a swarm's spread settles (Poli 2009)."""
    w = np.minimum(w, 1)
    return 24 * (1 - w * w) / (7 - 5 * w)


def _nearest(values: Floats, bounds: tuple[Floats, Floats]) -> Floats:
    np.maximum(values, bounds[0], out=values)
    return np.minimum(values, bounds[1], out=values)
