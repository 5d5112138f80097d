"""Particle swarm optimisation (Kennedy and Eberhart 1995, with Shi and Eberhart's inertia), on pyswarms."""

import os
from functools import cache
from pathlib import Path
from typing import Any, Literal

import numpy as np
from pydantic import Field

from ..records import Floats
from .problem import Problem
from .run import Method, Run


@cache
def _pyswarms() -> Any:
    os.environ["LOG_CFG"] = str(Path(__file__).with_name("pyswarms-logging.yaml"))
    import pyswarms.backend.topology

    return pyswarms.backend


class Pso(Method):
    kind: Literal["pso"] = "pso"
    population: int = Field(40, ge=2, le=500)
    w: float = Field(0.5, ge=0, le=1.5)
    c1: float = Field(1.7, ge=0, le=4)
    c2: float = Field(1.5, ge=0, le=4)

    def search(self, problem: Problem, run: Run) -> None:
        backend, box = _pyswarms(), problem.box
        run.require(self.population)
        position = box.sample(run.rng, self.population)
        velocity = (box.sample(run.rng, self.population) - position) / 2
        swarm = backend.Swarm(position, velocity, pbest_cost=np.full(self.population, np.inf))
        topology = backend.topology.Star()
        while run.affords(self.population):
            swarm.current_cost = run.record(swarm.position, problem.errors(swarm.position))
            swarm.pbest_pos, swarm.pbest_cost = backend.compute_pbest(swarm)
            swarm.best_pos, swarm.best_cost = topology.compute_gbest(swarm)
            swarm.velocity = self._velocity(swarm, run.rng)
            swarm.position = topology.compute_position(swarm, (box.low, box.high), _nearest)

    def _velocity(self, swarm: Any, rng: np.random.Generator) -> Floats:
        # pyswarms would draw these from numpy's global generator, which threads share.
        own, social = rng.random((2, *swarm.position.shape), swarm.position.dtype)
        own *= swarm.pbest_pos - swarm.position
        social *= swarm.best_pos - swarm.position
        return np.asarray(self.w * swarm.velocity + self.c1 * own + self.c2 * social)


def _nearest(position: Floats, bounds: tuple[Floats, Floats]) -> Floats:
    return np.clip(position, *bounds, out=position)
