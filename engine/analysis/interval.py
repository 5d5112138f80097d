"""90% intervals, from how the recipe did on rows that it had not seen."""

import math
from typing import Self

import numpy as np

from ..predictor import Link
from ..records import Array, Floats, Record

LEVEL = 0.9
_RESAMPLES = 200
_NEGLIGIBLE = 1e-3  # as a share of the interval's width
_GRID = np.linspace(-9, 9, 73)  # log-odds


def fit_logistic(x: Floats, yes: Floats, counts: Floats, prior_slope: float = 0.0) -> Floats:
    """Intercept and slope of a logistic curve for each row of `counts`, which weighs the observations.

    A weak prior keeps the answer finite when the classes separate.
    """
    design, prior = np.stack([np.ones_like(x), x]), np.array([0.0, prior_slope])
    products = (design[:, None] * design).reshape(4, -1).T
    lines = np.zeros((len(counts), 2))
    for _ in range(50):
        chance = 0.5 + 0.5 * np.tanh(0.5 * lines @ design)
        slope = (counts * (yes - chance)) @ design.T - 0.1 * (lines - prior)
        curvature = ((counts * chance * (1 - chance)) @ products).reshape(-1, 2, 2) + 0.1 * np.eye(2)
        step = np.linalg.solve(curvature, slope[..., None])[..., 0]
        lines += np.clip(step, -2, 2)
        if np.abs(step).max() < 1e-6:
            break
    return lines


def log_odds(chances: Floats) -> Floats:
    chances = np.clip(chances, 1e-6, 1 - 1e-6)
    return np.log(chances / (1 - chances))


class Band(Record):
    half_width: float = 0.0  # for a number, on the link's scale
    ends: Array | None = None  # for a probability: the two ends in log-odds, at each point of the grid

    @classmethod
    def fit(cls, link: Link, actual: Floats, predicted: Floats) -> Self:
        if link.kind != "logit":
            misses = np.sort(np.abs(link.learned(actual) - link.learned(predicted)))
            rank = min(len(misses), math.ceil(LEVEL * (len(misses) + 1)))  # split conformal prediction
            return cls(half_width=float(misses[rank - 1]))
        # Bootstrap the curve from score to observed rate. Rounding pools rows, so the work does not grow with them.
        (x, yes), counts = np.unique([np.round(log_odds(predicted), 2), actual], axis=1, return_counts=True)
        resamples = np.random.default_rng(0).multinomial(len(actual), counts / len(actual), _RESAMPLES)
        lines = fit_logistic(x, yes, resamples.astype(float), prior_slope=1)
        reach = np.quantile(np.abs(lines[:, :1] + lines[:, 1:] * _GRID - _GRID), LEVEL, axis=0)
        low, high = _GRID - reach, _GRID + reach
        return cls(ends=np.stack([np.minimum.accumulate(low[::-1])[::-1], np.maximum.accumulate(high)]))

    def around(self, scores: Floats, link: Link) -> tuple[Floats, Floats]:
        if self.ends is not None:
            low, high = (link.score(np.interp(log_odds(scores), _GRID, end)) for end in self.ends)
        elif self.half_width:
            low, high = (link.score(link.learned(scores) + side * self.half_width) for side in (-1, 1))
        else:
            low = high = scores
        return np.minimum(low, scores), np.maximum(high, scores)

    def dwarfs(self, scores: Floats, link: Link) -> bool:
        """Whether these scores differ by next to nothing, beside the interval."""
        (low,), (high,) = self.around(scores[:1], link)
        return bool(np.ptp(scores) <= _NEGLIGIBLE * (high - low))
