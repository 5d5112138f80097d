"""Grades A to E: where they are cut, and what they are called."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from .i18n import msg
from .records import Floats, Ints
from .tables.spec import Grade, Spec, Target
from .tables.stops import significant

LETTERS = "ABCDE"
_BASE_RATE_MULTIPLES = np.array([0.5, 0.8, 1.25, 2.0])


@dataclass(frozen=True)
class Grades:
    """A grade is a position, 0 for A to 4 for E. A score on a cut belongs to the band above the cut."""

    cuts: tuple[float, ...]
    high_is_best: bool
    names: tuple[Grade, ...]

    @classmethod
    def from_spec(cls, spec: Spec) -> "Grades":
        assert spec.cuts is not None
        return cls(spec.cuts, spec.target.better == "high", spec.grades or _default_names(spec.target))

    def of(self, scores: ArrayLike) -> Ints:
        bands = np.searchsorted(self.cuts, np.asarray(scores), side="right")
        return np.asarray(4 - bands if self.high_is_best else bands)

    def letter(self, score: float) -> str:
        return LETTERS[int(self.of(score))]

    def confusion(self, outcomes: Floats, scores: Floats, is_yes_no: bool = False) -> Ints:
        """Counts with a column per predicted grade, and a row per actual grade (or for no and yes)."""
        counts = np.zeros((2 if is_yes_no else 5, 5), int)
        np.add.at(counts, (outcomes.astype(int) if is_yes_no else self.of(outcomes), self.of(scores)), 1)
        return counts

    def limits(self, grade: int) -> tuple[float, float]:
        """The scores that earn a grade: from the first, up to but not including the second."""
        edges = (-np.inf, *self.cuts, np.inf)
        band = 4 - grade if self.high_is_best else grade
        return edges[band], edges[band + 1]


def default_cuts(target: Target, actual: Floats) -> tuple[float, ...]:
    if target.kind == "risk":
        return 0.2, 0.4, 0.6, 0.8
    if target.kind == "probability":
        rate = actual.mean()
        cuts = rate * _BASE_RATE_MULTIPLES
        if cuts[-1] >= 0.9:  # twice a high rate is no probability, so multiply the odds
            cuts = cuts / (cuts + 1 - rate)
        return tuple(significant(cut, 4) for cut in cuts)
    shares = [0.2, 0.4, 0.6, 0.8]
    cuts = np.quantile(actual, shares)
    if len(np.unique(cuts)) < 4:  # heavy ties
        cuts = np.quantile(np.unique(actual), shares)
    return tuple(significant(cut, 12) for cut in cuts)


def _default_names(target: Target) -> tuple[Grade, ...]:
    sizes = [msg("Very low"), msg("Low"), msg("Medium"), msg("High"), msg("Very high")]
    if target.better == "neither":
        return tuple(Grade(name=size) for size in sizes)
    actions = [
        msg("Carry on."),
        msg("Keep watching."),
        msg("Look at the main drivers."),
        msg("Act soon."),
        msg("Act now."),
    ]
    ordered = sizes[::-1] if target.better == "high" else sizes
    return tuple(Grade(name=name, action=action) for name, action in zip(ordered, actions, strict=True))
