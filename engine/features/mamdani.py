"""Mamdani inference (min, max, centroid) from a history, its batches and its share of failures, to a risk in (0, 1)."""

from itertools import pairwise
from typing import Annotated, Self

import numpy as np
from numpy.typing import NDArray
from pydantic import AfterValidator, Field, FiniteFloat, model_validator

from ..display import number
from ..errors import InputError
from ..grades import LETTERS
from ..i18n import Text, msg
from ..records import Flags, Floats, Record

BATCH_TERMS = (msg("Few"), msg("Some"), msg("Many"))
SHARE_TERMS = (msg("Very low"), msg("Low"), msg("Medium"), msg("High"), msg("Very high"))
NO_RULE = "-"
RISKS = np.linspace(0, 1, 401)
_NARROWEST_OUTPUT = 0.02  # several steps of RISKS, so that every output set has an area
_CHUNK = 256  # histories at a time, so that their clipped sets stay in the processor's cache

Corners = tuple[FiniteFloat, FiniteFloat, FiniteFloat, FiniteFloat]


def _ordered(corners: Corners) -> Corners:
    if corners[0] < 0 or sorted(corners) != list(corners) or corners[0] == corners[3]:
        raise InputError("A trapezoid needs four corners from zero up, in rising order.")
    return corners


Trapezoid = Annotated[Corners, AfterValidator(_ordered)]
Sets = tuple[Trapezoid, ...]
RuleRow = Annotated[str, Field(pattern="^[A-E-]{5}$")]


def memberships(sets: Sets, values: Floats) -> Floats:
    """How far each value belongs to each set, as (values, sets)."""
    from skfuzzy import trapmf

    return np.column_stack([trapmf(np.asarray(values, float), corners) for corners in sets])


class RuleBase(Record):
    """`rules` has a row per term of batches, and in it a letter per term of the failure share, which is in percent."""

    batches: Sets = Field(((0, 0, 0, 3), (0, 3, 5, 20), (5, 20, 50, 50)), min_length=3, max_length=3)
    share: Sets = Field(
        ((0, 0, 0, 12), (0, 12, 15, 35), (15, 35, 40, 65), (40, 65, 70, 100), (70, 100, 100, 100)),
        min_length=5,
        max_length=5,
    )
    risk: Sets = Field(
        (
            (0, 0, 0.1, 0.25),
            (0.1, 0.25, 0.35, 0.45),
            (0.35, 0.45, 0.55, 0.65),
            (0.55, 0.65, 0.75, 0.9),
            (0.75, 0.9, 1, 1),
        ),
        min_length=5,
        max_length=5,
    )
    rules: tuple[RuleRow, RuleRow, RuleRow] = ("BBBCD", "ABCDE", "ABCDE")

    @model_validator(mode="after")
    def _sets_fit_their_axes(self) -> Self:
        if np.max(self.share) > 100 or np.max(self.risk) > 1:
            raise InputError("A failure share runs from 0 to 100, and a risk from 0 to 1.")
        if min(corners[3] - corners[0] for corners in self.risk) < _NARROWEST_OUTPUT:
            raise InputError("A risk trapezoid must be at least {width} wide.", width=_NARROWEST_OUTPUT)
        return self

    @property
    def most_batches(self) -> float:
        """A longer history counts as this many batches."""
        return float(np.max(self.batches))

    def firing(self, batches: Floats, share: Floats) -> Floats:
        """Each rule's strength, as (histories, terms of batches, terms of the share)."""
        by_batches = memberships(self.batches, np.clip(batches, 0, self.most_batches))
        by_share = memberships(self.share, np.clip(share, 0, 100))
        return np.asarray(np.minimum(by_batches[:, :, None], by_share[:, None]) * (self._letters() != NO_RULE))

    def levels(self, batches: Floats, share: Floats) -> Floats:
        """The height at which each risk set is clipped, as (histories, sets)."""
        firing, letters = self.firing(batches, share), self._letters()
        return np.column_stack([firing[:, letters == letter].max(1, initial=0) for letter in LETTERS])

    def conclusion(self, levels: Floats) -> Floats:
        """The union of the clipped risk sets over RISKS, as (histories, points)."""
        return _union(levels, memberships(self.risk, RISKS).T)

    def infer(self, batches: Floats, share: Floats) -> Floats:
        """The risk of each history, or NaN where no rule fires."""
        pairs = np.minimum(batches, self.most_batches) + 1j * share
        distinct, position = np.unique(pairs, return_inverse=True)  # a log repeats a few histories many times
        levels, sets = self.levels(distinct.real, distinct.imag), memberships(self.risk, RISKS).T.copy()
        widths = np.r_[0.5, np.ones(len(RISKS) - 2), 0.5]
        area, moment = np.empty((2, len(distinct)))
        for start in range(0, len(distinct), _CHUNK):
            rows = slice(start, start + _CHUNK)
            shape = _union(levels[rows], sets) * widths
            area[rows], moment[rows] = shape.sum(1), (shape * RISKS).sum(1)
        return np.asarray(moment / np.where(area > 0, area, np.nan))[position]

    def surface(self, batches: Floats, share: Floats) -> Floats:
        """The risk at every pairing, as (batches, shares)."""
        return self.infer(np.repeat(batches, len(share)), np.tile(share, len(batches))).reshape(len(batches), -1)

    def gaps(self) -> list[Text]:
        """Everywhere that no rule fires, in words. Checking the corners and the points between them is exact."""
        batches, share = _probes(self.batches, self.most_batches), _probes(self.share, 100)
        by_batches, by_share = memberships(self.batches, batches) > 0, memberships(self.share, share) > 0
        found = [msg("No trapezoid covers {span} batches.", span=span) for span in _spans(batches, by_batches)]
        found += [msg("No trapezoid covers a failure share of {span}%.", span=span) for span in _spans(share, by_share)]
        missing = self._letters() == NO_RULE
        silent = ~(by_batches @ ~missing @ by_share.T)
        for row, column in np.argwhere(missing & (by_batches.T @ silent @ by_share)):
            words = {"batches": BATCH_TERMS[row], "share": SHARE_TERMS[column]}
            found.append(msg("There is no rule for batches “{batches}” with failure share “{share}”.", **words))
        return found

    def require_no_gaps(self) -> None:
        if gaps := self.gaps():
            raise InputError("The rules leave a gap, so some histories would get no risk. {gap}", gap=gaps[0])

    def _letters(self) -> NDArray[np.str_]:
        return np.array([list(row) for row in self.rules])


def _union(levels: Floats, sets: Floats) -> Floats:
    shape = np.zeros((len(levels), sets.shape[1]))
    for level, members in zip(levels.T, sets, strict=True):
        first, last = np.flatnonzero(members)[[0, -1]]
        part = shape[:, first : last + 1]
        np.maximum(part, np.minimum(level[:, None], members[first : last + 1]), out=part)
    return shape


def _probes(sets: Sets, end: float) -> Floats:
    corners = np.unique([0, *np.ravel(sets), end])
    return np.sort([*corners, *(sum(pair) / 2 for pair in pairwise(corners))])


def _spans(probes: Floats, covered: Flags) -> list[str]:
    """The stretches that belong to no set. Even probes are corners, which is where a stretch ends."""
    edges = np.flatnonzero(np.diff(np.r_[False, ~covered.any(1), False])).reshape(-1, 2)
    ends = [(probes[start - start % 2], probes[stop - 1 + (stop - 1) % 2]) for start, stop in edges]
    return [number(low) if low == high else f"{number(low)}–{number(high)}" for low, high in ends]
