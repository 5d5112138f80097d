"""Shapley values as weighted sums of the scores of a few mixtures of two cases.

With few players every mixture is scored. With more, a fixed sample is, and the weights are those of Bayesian
quadrature (O'Hagan 1991): the exact Shapley values of the smoothest game that passes through every sampled score.
The weights depend only on the number of players, so they are worked out once.
"""

from dataclasses import dataclass
from functools import lru_cache
from math import comb

import numpy as np

from ..records import Flags, Floats, Ints

EXACT_UP_TO = 11  # players
_PAIRS, _PAIRS_PER_PLAYER = 448, 6
_ORDERS = 3
_FREEDOM = 100.0


@dataclass(frozen=True, eq=False)
class Mixtures:
    taken: Flags  # (players, mixtures): who has moved. The first mixture has nobody, and the last everybody.
    weights: Floats  # (players, mixtures)
    steps: Ints | None = None  # (2, players, some): mixtures that differ by one player only, without and with

    def shares(self, scores: Floats) -> Floats:
        gains = scores - scores[0]
        shares = self.weights @ gains
        if self.steps is None:
            return np.asarray(shares)
        # Sampling noise must not give an effect to an idle player, or the wrong sign to a weak one.
        seen = gains[self.steps[1]] - gains[self.steps[0]]
        seen[np.abs(seen) < 1e-12 * np.abs(scores).max()] = 0
        shares = np.where((seen * shares[:, None] > 0).any(1), shares, seen.mean(1))
        sizes = np.abs(shares)
        return np.asarray(shares + (gains[-1] - shares.sum()) * sizes / (sizes.sum() or 1))


@lru_cache(maxsize=32)
def mixtures(players: int) -> Mixtures:
    if players <= EXACT_UP_TO:
        taken = (np.arange(2**players) >> np.arange(players)[:, None] & 1).astype(bool)
        by_others = np.array([1 / (players * comb(players - 1, others)) for others in range(players)])
        return Mixtures(taken, np.where(taken, 1, -1) * by_others[taken.sum(0) - taken])
    rng = np.random.default_rng(0)
    places = rng.permuted(np.tile(np.arange(players), (_ORDERS, 1)), axis=1)[:, :, None]
    # Each player joins the empty mixture, and those that come before it in a few orders.
    before = np.concatenate([np.zeros((1, players, players), bool), places.transpose(0, 2, 1) < places])
    stepped = np.stack([before, before | np.eye(players, dtype=bool)]).reshape(-1, players)
    count = max(_PAIRS, _PAIRS_PER_PLAYER * players) - (_ORDERS + 1) * players
    drawn = rng.permuted(np.arange(players) < 2 + np.arange(count)[:, None] % (players // 2 - 1), axis=1)
    # Each mixture is scored with its opposite, which cancels all interactions of two players. Keep one of each pair.
    sample = np.concatenate([stepped, drawn])
    flipped = sample[:, 0]
    half, found = np.unique(sample ^ flipped[:, None], axis=0, return_inverse=True)
    last = 2 * len(half) - 1
    steps = np.where(flipped, last - found, found)[: len(stepped)].reshape(2, -1, players).transpose(0, 2, 1)
    weights = _quadrature(np.where(half, 1.0, -1.0)).T
    return Mixtures(
        np.concatenate([half, ~half[::-1]]).T,
        np.concatenate([weights, -weights[:, ::-1]], axis=1),
        np.concatenate([steps, last - steps[::-1]], axis=2),
    )


def _quadrature(signs: Floats) -> Floats:
    """For each sampled mixture, the weight of its score less that of its opposite, as (mixtures, players)."""
    players = signs.shape[1]
    decay = 0.3 / players  # how much weaker each further order of interaction is taken to be
    agree = np.arange(players + 1)
    likeness = (1 + decay) ** agree * (1 - decay) ** (players - agree)
    covariance = (likeness - likeness[::-1])[((players + signs @ signs.T) / 2).astype(int)]
    # A product's Shapley values are integrals along the diagonal (Owen 1972).
    shapley = np.zeros_like(signs)
    for node, weight in zip(*np.polynomial.legendre.leggauss(6), strict=True):
        factors = 1 + decay * node * signs
        shapley += weight * decay * signs * factors.prod(1, keepdims=True) / factors
    # Effects that simply add up are left nearly free, so that they come out exactly.
    covariance += _FREEDOM * signs @ signs.T + 1e-8 * np.eye(len(signs))
    return np.linalg.solve(covariance, shapley + _FREEDOM * signs)
