"""Zones of similar hosts, by fuzzy c-means (Bezdek) on scikit-fuzzy."""

from typing import Literal, Self

import numpy as np
from pydantic import Field

from ..records import Array, Floats, Ints, Record
from .stage import Stage

FUZZIFIERS = (2.0, 1.7, 1.5, 1.3, 1.2, 1.1)  # tried from the usual one down
LEAST_CRISPNESS = 0.25
LEAST_GAP = 0.3


class Zones(Stage):
    """Replaces the last inputs, which describe the host, by the host's membership of each zone."""

    kind: Literal["zones"] = "zones"
    centres: Array  # (zones, host inputs)
    fuzzifier: float = Field(gt=1)
    centred: bool = False  # memberships then enter on the scale of the other inputs, around zero

    def memberships(self, inputs: Floats) -> Floats:
        """(rows, zones). Written out because `cmeans_predict` would load SciPy for every score."""
        hosts = inputs[:, -self.centres.shape[1] :]
        squares = np.maximum(np.column_stack([((hosts - centre) ** 2).sum(1) for centre in self.centres]), 1e-24)
        closeness = (squares.min(1, keepdims=True) / squares) ** (1 / (self.fuzzifier - 1))
        return np.asarray(closeness / closeness.sum(1, keepdims=True))

    def apply(self, values: Floats) -> Floats:
        shares = self.memberships(values)
        firm = values[:, : -self.centres.shape[1]]
        return np.hstack([firm, 3 * (shares - 1 / len(self.centres)) if self.centred else shares])


class Partition(Record):
    """What c-means found with one fuzzifier."""

    fuzzifier: float
    centres: Array  # the largest zone first
    coefficient: float  # Bezdek's partition coefficient: 1/c if every host is equally in every zone, 1 if crisp
    gap: float  # between the two nearest centres, over the hosts' root mean square distance from their middle
    fewest: int  # hosts that belong most to the smallest zone

    @classmethod
    def fit(cls, hosts: Floats, groups: Ints, fuzzifier: float) -> Self:
        from scipy.spatial.distance import pdist
        from skfuzzy.cluster import cmeans

        start = (groups == np.unique(groups)[:, None]).astype(float)
        centres, shares, *_, coefficient = cmeans(hosts.T, len(start), fuzzifier, 1e-3, 300, init=start)
        sizes = np.bincount(shares.argmax(0), minlength=len(start))
        return cls(
            fuzzifier=fuzzifier,
            centres=centres[np.argsort(-sizes, kind="stable")],
            coefficient=coefficient,
            gap=pdist(centres).min() / np.sqrt(hosts.var(0).sum()),
            fewest=sizes.min(),
        )

    @property
    def distinct(self) -> bool:
        return self.gap >= LEAST_GAP and self.fewest > 0

    @property
    def crisp(self) -> bool:
        even = 1 / len(self.centres)
        return (self.coefficient - even) / (1 - even) >= LEAST_CRISPNESS


def try_fuzzifiers(hosts: Floats, groups: Ints, fuzzifiers: tuple[float, ...]) -> list[Partition]:
    """Each fuzzifier in turn, up to the first that keeps the centres apart and the memberships uneven."""
    tried = []
    for fuzzifier in fuzzifiers:
        tried.append(Partition.fit(hosts, groups, fuzzifier))
        if tried[-1].distinct and tried[-1].crisp:
            break
    return tried
