"""The driver that every method shares. It owns the seed, the budget, the history and the best point so far."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Annotated

import numpy as np
from pydantic import ConfigDict

from ..errors import InputError
from ..progress import SILENT, Curve, Progress
from ..records import AnyKind, Floats, Variant
from .problem import Problem

DIVERGED = 1e30  # stands in for an error that is not finite
GRADIENT_COST = 3  # evaluations: a forward pass, and a backward pass of about twice its work

Watcher = Callable[["Run", Floats, Floats], None]


class Method(Variant):
    """An optimizer's settings."""

    model_config = ConfigDict(allow_inf_nan=False)

    def search(self, problem: Problem, run: "Run") -> None:
        """Spend the run's budget, recording every evaluation. A local method starts from `run.best`, if there is one."""
        raise NotImplementedError


AnyMethod = Annotated[Method, AnyKind]


@dataclass
class Run:
    rng: np.random.Generator
    budget: int  # one evaluation is one weight vector's error on all training rows
    progress: Progress = SILENT
    watch: Watcher | None = None
    spent: int = 0
    best: Floats = field(default_factory=lambda: np.empty(0))
    error: float = np.inf
    curve: Curve = field(default_factory=list)
    reserved: int = 0  # held back for a method that follows

    @property
    def left(self) -> int:
        return self.budget - self.reserved - self.spent

    def affords(self, evaluations: int) -> bool:
        return evaluations <= self.left

    def require(self, evaluations: int) -> None:
        if not self.affords(evaluations):
            raise InputError("The budget is too small: the first step takes {count} evaluations.", count=evaluations)

    def record(self, population: Floats, errors: Floats, cost: int | None = None) -> Floats:
        """Book one step, and return its errors made finite."""
        errors = np.fmin(errors, DIVERGED)
        self.spent += len(population) if cost is None else cost
        leader = errors.argmin()
        if errors[leader] < self.error:
            self.best, self.error = population[leader].copy(), float(errors[leader])
        self.curve.append((self.spent, self.error))
        if self.watch:
            self.watch(self, population, errors)
        self.progress(self.spent / self.budget, self.curve)
        return errors

    def stop(self) -> None:
        """End the run after this step, as a watcher does for early stopping."""
        self.budget = self.spent


def optimize(
    method: Method,
    problem: Problem,
    seed: int | np.random.Generator,
    evaluations: int,
    *,
    start: Floats | None = None,
    progress: Progress = SILENT,
    watch: Watcher | None = None,
) -> Run:
    """Run `method` for at most `evaluations`. `watch` sees each step's population and errors."""
    run = Run(np.random.default_rng(seed), evaluations, progress, watch)
    if start is not None:
        run.best = start
    with np.errstate(over="ignore", invalid="ignore"):  # extreme settings may diverge
        method.search(problem, run)
    return run
