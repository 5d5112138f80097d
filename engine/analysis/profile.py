"""A summary of the training rows, which tells whether a case is like them."""

from functools import cached_property
from statistics import NormalDist
from typing import Self

import numpy as np

from ..records import Array, Flags, Floats, Record
from ..tables.spec import Spec

SHARES = (np.arange(33) + 0.5) / 33
NORMAL_SCORES = np.array([NormalDist().inv_cdf(share) for share in SHARES])
_SAMPLE = 20_000  # rows that estimate the correlations


def typical_values(spec: Spec, values: Floats) -> Floats:
    """Each number's median, and the most common level of anything else."""
    typical = np.zeros(len(spec.indicators))
    for position, (indicator, column) in enumerate(zip(spec.indicators, values.T, strict=True)):
        known = column[~np.isnan(column)]
        if known.size:
            typical[position] = (
                np.median(known) if indicator.kind == "number" else np.bincount(known.astype(int)).argmax()
            )
    return typical


class Profile(Record):
    rows: int
    typical: Array
    quantiles: Array  # (SHARES, indicators)
    least: Array  # a value beyond these two is unlike the training rows
    most: Array
    ordered: Array  # False for a category, whose positions mean nothing
    correlation: Array  # of normal scores; a category is left uncorrelated
    distance_limit: float = np.inf

    @classmethod
    def fit(cls, spec: Spec, values: Floats) -> Self:
        typical = typical_values(spec, values)
        columns = [column[~np.isnan(column)] for column in values.T]
        least, first, last, most = np.array([np.quantile(column, [0, 0.01, 0.99, 1]) for column in columns]).T
        # One wild training value does not make everything short of it familiar.
        reach = np.where(last > first, last - first, most - least)
        least, most = np.maximum(least, first - 3 * reach), np.minimum(most, last + 3 * reach)
        draft = cls(
            rows=len(values),
            typical=typical,
            quantiles=np.array([np.quantile(column, SHARES, method="inverted_cdf") for column in columns]).T,
            least=least - np.minimum(0.05 * reach, np.where(least > 0, least / 2, np.inf)),
            most=most + 0.05 * reach,
            ordered=np.array([indicator.kind != "category" for indicator in spec.indicators]),
            correlation=np.eye(len(columns)),
        )
        sample = values[:: -(-len(values) // _SAMPLE)]
        sample = np.where(np.isnan(sample), typical, sample)
        draft = draft.but(correlation=_shrunk_correlation(draft.normal_scores(sample)))
        # Rows sit closer to a fit that they shaped than new rows do, the more so the fewer they are.
        allowance = 1 + len(columns) / len(sample)
        return draft.but(distance_limit=float(np.quantile(draft.distance(sample), 0.99)) * allowance)

    @cached_property
    def _ladders(self) -> list[tuple[Floats, Floats]]:
        ladders: list[tuple[Floats, Floats]] = []
        for column in self.quantiles.T:
            rungs, tie = np.unique(column, return_inverse=True)
            ladders.append((rungs, np.bincount(tie, NORMAL_SCORES) / np.bincount(tie)))
        return ladders

    @cached_property
    def _precision(self) -> Floats:
        return np.linalg.inv(self.correlation)

    def normal_scores(self, values: Floats) -> Floats:
        """Each value's place among the training rows, in standard deviations of a normal curve."""
        scores = np.array([np.interp(column, *ladder) for column, ladder in zip(values.T, self._ladders, strict=True)])
        return np.asarray(scores.T * self.ordered)

    def distance(self, values: Floats) -> Floats:
        """Mahalanobis distance of each row from the middle of the training rows."""
        scores = self.normal_scores(values)
        return np.asarray(np.sqrt(((scores @ self._precision) * scores).sum(1)))

    def outside(self, values: Floats) -> Flags:
        return np.asarray((values < self.least) | (values > self.most))

    def odd_combination(self, values: Floats) -> Flags:
        """Rows that lie further out than 99% of the training rows."""
        return self.distance(values) > self.distance_limit


def _shrunk_correlation(scores: Floats) -> Floats:
    rows, count = scores.shape
    spread = scores.std(0)
    standard = (scores - scores.mean(0)) / np.where(spread > 1e-9, spread, 1)
    correlation = standard.T @ standard / rows * (1 - max(0.01, count / (rows + count) / 2))
    np.fill_diagonal(correlation, 1)
    return np.asarray(correlation)
