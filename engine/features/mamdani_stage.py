"""The stage that replaces each history's two indicators by its fuzzy risk."""

from typing import Literal, Self

import numpy as np

from ..records import Array, Floats, Record
from ..tables.spec import Indicator, Spec
from .histories import history_pairs
from .mamdani import RuleBase
from .stage import Stage


class Surface(Record):
    """A control surface on a grid, read by bilinear interpolation."""

    batches: Array
    share: Array
    risk: Array

    @classmethod
    def rising(cls, rules: RuleBase) -> Self:
        """The rules' surface, levelled wherever it falls as the failure share rises.

        Centroids wobble even under orderly rules. Midway between the running maximum from below and the running
        minimum from above, the surface never falls, and it is unchanged where nothing is out of order.
        """
        batches = np.unique([*np.linspace(0, rules.most_batches, 26), *range(9), *np.ravel(rules.batches)])
        share = np.unique([*np.linspace(0, 100, 51), 0.5, 1, 3, *np.ravel(rules.share)])
        risk = rules.surface(batches, share)
        from_below, from_above = np.maximum.accumulate(risk, 1), np.minimum.accumulate(risk[:, ::-1], 1)[:, ::-1]
        return cls(batches=batches, share=share, risk=(from_below + from_above) / 2)

    def infer(self, batches: Floats, share: Floats) -> Floats:
        down, row = np.modf(np.interp(batches, self.batches, np.arange(len(self.batches))))
        across, column = np.modf(np.interp(share, self.share, np.arange(len(self.share))))
        padded = np.pad(self.risk, (0, 1), mode="edge")
        width, cells = padded.shape[1], padded.ravel()
        corner = (row * width + column).astype(int)
        upper, lower = (cells[at] + across * (cells[at + 1] - cells[at]) for at in (corner, corner + width))
        return np.asarray(upper + down * (lower - upper))


class FuzzyRisks(Stage):
    """Its columns are the histories' risks, then the other indicators as they came."""

    kind: Literal["fuzzy_risks"] = "fuzzy_risks"
    rules: RuleBase
    surface: Surface | None  # stands in for the rules under the direction guarantee
    pairs: tuple[tuple[int, int], ...]  # the positions of each history's batches and failure share
    others: tuple[int, ...]

    @classmethod
    def fit(cls, spec: Spec, rules: RuleBase, monotone: bool) -> Self:
        pairs = tuple(history_pairs(spec).values())
        if pairs:
            rules.require_no_gaps()
        paired = {position for pair in pairs for position in pair}
        others = tuple(position for position in range(len(spec.indicators)) if position not in paired)
        return cls(
            rules=rules, surface=Surface.rising(rules) if monotone and pairs else None, pairs=pairs, others=others
        )

    def indicators(self, spec: Spec) -> list[Indicator]:
        """What each column stands for. A risk goes the way of its failure share."""
        return [spec.indicators[position] for position in (*(share for _, share in self.pairs), *self.others)]

    def apply(self, values: Floats) -> Floats:
        if not self.pairs:
            return values
        batches, share = (values[:, list(positions)].ravel() for positions in zip(*self.pairs, strict=True))
        risks = (self.surface or self.rules).infer(batches, share)
        return np.hstack([risks.reshape(len(values), len(self.pairs)), values[:, list(self.others)]])
