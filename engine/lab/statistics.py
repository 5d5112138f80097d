"""Wilcoxon's signed-rank test on runs paired by seed, with Holm's correction over all pairs."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from ..records import Floats

LEVEL = 0.05
_EXACT_UP_TO = 100  # pairs; beyond this the normal approximation is as good


@dataclass(frozen=True)
class Duel:
    """Two contenders, the one with the lower errors first."""

    better: int
    worse: int
    wins: int  # seeds on which the first had the lower error
    p: float  # after Holm's correction
    effect: float  # matched-pairs rank-biserial correlation: 0 is a toss-up and 1 a win on every seed

    @property
    def is_clear(self) -> bool:
        return self.p < LEVEL


def signed_rank(differences: Floats) -> tuple[float, float]:
    """The two-sided p and the rank-biserial correlation. Ties share their ranks, and zeros are dropped."""
    differences = differences[differences != 0]
    if not len(differences):
        return 1.0, 0.0
    _, tie, counts = np.unique(abs(differences), return_inverse=True, return_counts=True)
    ranks = (2 * counts.cumsum() - counts + 1)[tie]  # doubled, so that shared ranks stay whole
    total, positive = int(ranks.sum()), int(ranks[differences > 0].sum())
    if len(ranks) > _EXACT_UP_TO:
        p = math.erfc(abs(2 * positive - total) / math.sqrt(2 * float((ranks**2).sum())))
    else:
        chances = np.zeros(total + 1)
        chances[0] = 1
        for rank in ranks:
            chances = (chances + np.roll(chances, rank)) / 2
        p = 2 * float(chances[: min(positive, total - positive) + 1].sum())
    return min(1.0, p), 2 * positive / total - 1


def holm(ps: Sequence[float]) -> Floats:
    order = np.argsort(ps)
    raised = np.maximum.accumulate(np.asarray(ps)[order] * np.arange(len(ps), 0, -1))
    return np.asarray(np.minimum(raised, 1)[np.argsort(order)])


def duels(errors: Floats) -> list[Duel]:
    """Every pair of rows of (contenders, seeds)."""
    pairs = list(combinations(range(len(errors)), 2))
    tests = [signed_rank(errors[second] - errors[first]) for first, second in pairs]
    found = []
    for pair, (_, effect), p in zip(pairs, tests, holm([p for p, _ in tests]), strict=True):
        better, worse = pair if effect >= 0 else pair[::-1]
        found.append(Duel(better, worse, int((errors[better] < errors[worse]).sum()), float(p), abs(effect)))
    return found


def fewest_seeds(contenders: int) -> int:
    """With fewer, even a win on every seed is not significant."""
    return math.floor(math.log2(2 * math.comb(contenders, 2) / LEVEL)) + 1
