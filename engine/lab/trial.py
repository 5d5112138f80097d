"""One method, one seed, one budget: the unit that is cached, spread over cores and sent to a cluster."""

import time
from functools import cache
from typing import Annotated, Self

import numpy as np
from pydantic import Field, model_validator

from ..networks.base import Box
from ..networks.mlp import Mlp
from ..optimizers.problem import Fit, Problem
from ..optimizers.run import DIVERGED, Method, Run, optimize
from ..progress import SILENT, Progress
from ..records import Floats, Record
from .course import Course
from .landscapes import Landscape

Ground = Course | Landscape
Size = Annotated[float, Field(ge=0, le=DIVERGED)]
Call = tuple[Ground, Method, int, int]  # the arguments of `run_trial`

_MARKS = np.linspace(0, 1, 41) ** 1.5  # closer together early on, where curves bend most


class Trial(Record):
    """A run, sampled at some of its steps. The last sample is its end."""

    evaluations: list[Annotated[int, Field(ge=0, lt=2**53)]] = Field(min_length=1)
    train: list[Size]  # the best error so far
    test: list[Size]  # of those same weights on the held-out rows; empty for a test function
    current: list[Size]  # the median error of the step's own points, which shows a search that has lost its way
    diversity: list[Size | None]  # the population's spread, as a share of the starting one
    at_limits: float  # the share of the last step's weights that press against their limits
    seconds: list[Size] = []  # of processor time

    @model_validator(mode="after")
    def _has_even_samples(self) -> Self:
        series = (self.train, self.current, self.diversity, self.test or self.train, self.seconds or self.train)
        if any(len(values) != len(self.evaluations) for values in series):
            raise ValueError("the curves differ in length")
        return self


def marks(budget: int) -> Floats:
    return np.asarray(_MARKS * budget)


def run_trial(ground: Ground, method: Method, seed: int, evaluations: int, progress: Progress = SILENT) -> Trial:
    problem = ground.problem()
    _rehearse(type(method))
    sampler = _Sampler(problem.box, evaluations)
    run = optimize(method, problem, seed, evaluations, progress=progress, watch=sampler.watch)
    return sampler.finish(run, ground.held_out())


def numbered_trial(number: int, call: Call) -> tuple[int, Trial]:
    """For workers whose results come back in any order."""
    return number, run_trial(*call)


@cache
def _rehearse(family: type[Method]) -> None:
    """A first run would otherwise be charged the time that its libraries take to load."""
    network = Mlp(inputs=1, hidden=1)
    optimize(family.model_validate({}), Fit(network, np.ones((2, 1)), np.ones(2), "squared", network.free_box()), 0, 90)


class _Sampler:
    def __init__(self, box: Box, budget: int) -> None:
        self._box, self._marks = box, marks(budget)
        self._due = 0.0
        self._samples: list[tuple[int, float, float, float | None, float]] = []
        self._bests: list[Floats] = []
        self._started = time.thread_time()

    def watch(self, run: Run, population: Floats, errors: Floats) -> None:
        self._population, self._errors = population, errors
        if run.spent >= self._due:
            self._sample(run)
            self._due = self._marks[np.searchsorted(self._marks[:-1], run.spent, "right")]

    def _sample(self, run: Run) -> None:
        now, spread = time.thread_time(), None
        if len(self._population) > 1:
            offsets = (self._population - self._population[0]) / (self._box.start_high - self._box.start_low)
            spread = _short(min(DIVERGED, (12 * offsets.var(0).sum() / offsets.shape[1]) ** 0.5))
        median = float(np.sort(self._errors)[len(self._errors) // 2])
        self._samples.append((run.spent, run.error, _short(median), spread, _short(now - self._started)))
        self._bests.append(run.best)
        self._started += time.thread_time() - now  # sampling is no part of the method's cost

    def finish(self, run: Run, held_out: Problem | None) -> Trial:
        with np.errstate(over="ignore", invalid="ignore"):
            if self._samples[-1][0] != run.spent:
                self._sample(run)
            test = np.fmin(held_out.errors(np.array(self._bests)), DIVERGED).tolist() if held_out else []
        evaluations, train, current, diversity, seconds = map(list, zip(*self._samples, strict=True))
        inside = (self._population > self._box.low) & (self._population < self._box.high)
        return Trial(
            evaluations=evaluations,
            train=train,
            test=test,
            current=current,
            diversity=diversity,
            at_limits=1 - float(inside.mean()),
            seconds=seconds,
        )


def _short(value: float) -> float:
    return float(f"{value:.4g}")
