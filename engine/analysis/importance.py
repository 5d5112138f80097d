"""Which indicators move the score most over a whole table, and how sure that is."""

from dataclasses import dataclass

import numpy as np

from ..model import Model
from ..records import Floats
from .interval import LEVEL

_PAIRS = 400
_RESAMPLES = 100


@dataclass(frozen=True, eq=False)
class Importance:
    """For each indicator, in the target's unit."""

    size: Floats
    low: Floats
    high: Floats


def importance(model: Model, values: Floats) -> Importance:
    """The mean change in a case's score when one indicator takes another case's value.

    The 90% interval is a bootstrap over both the cases and the networks of the ensemble.
    """
    rng, predictor = np.random.default_rng(0), model.predictor
    drawn = rng.permutation(len(values))[:_PAIRS]
    rounds = _PAIRS // len(drawn)  # a short table meets several partners
    cases = values[np.tile(drawn, rounds)]
    partners = values[np.concatenate([rng.choice(len(values), len(drawn), replace=False) for _ in range(rounds)])]
    # The first row of each set of weights is the plain mean, and the others are the resamples.
    members, pairs = _resampled(rng, len(predictor.weights)), np.tile(_resampled(rng, len(drawn)), rounds) / rounds
    before = predictor.link.score(members @ predictor.members(cases))
    sizes = np.empty((values.shape[1], 1 + _RESAMPLES))
    for position in range(values.shape[1]):
        swapped = cases.copy()
        swapped[:, position] = partners[:, position]
        sizes[position] = (pairs * np.abs(predictor.link.score(members @ predictor.members(swapped)) - before)).sum(1)
    low, high = np.quantile(sizes[:, 1:], [(1 - LEVEL) / 2, (1 + LEVEL) / 2], axis=1)
    return Importance(sizes[:, 0], np.minimum(low, sizes[:, 0]), np.maximum(high, sizes[:, 0]))


def _resampled(rng: np.random.Generator, count: int) -> Floats:
    even = np.full(count, 1 / count)
    return np.vstack([even, rng.multinomial(count, even, _RESAMPLES) / count])
