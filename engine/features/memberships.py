"""The quantisation layer: each indicator becomes its membership of “best”, from 0 to 1."""

import math
from collections.abc import Sequence
from typing import Literal, Self

import numpy as np

from ..records import Floats, Record
from ..tables.spec import Direction, Indicator, Membership, Spec, Target
from ..tables.stops import round_step, significant, span
from .scaling import Method, Scaling
from .stage import Stage

Shape = Literal["larger", "smaller", "middle"]

_SLOPE_SHARES = (0.01, 0.99)  # of the rows: a few wild values must not squeeze everything else
_PLATEAU_SHARES = (0.01, 0.4, 0.6, 0.99)


def degree(membership: Membership, values: Floats) -> Floats:
    """The trapezoid of scikit-fuzzy's `trapmf`, with one side left off for a slope."""
    points = membership.points
    if membership.shape == "larger":
        return _climb(values, *points)
    if membership.shape == "smaller":
        return _climb(-values, -points[1], -points[0])
    return np.minimum(_climb(values, *points[:2]), _climb(-values, -points[3], -points[2]))


def _climb(values: Floats, foot: float, top: float) -> Floats:
    return np.interp(values, (foot, top), (0.0, 1.0)) if foot < top else (values >= top).astype(float)


def direction_of(shape: Shape, target: Target) -> Direction:
    """How the outcome moves with an indicator of this shape. Where neither end is better, “best” means highest."""
    if shape == "middle":
        return "free"
    return "falls" if (shape == "larger") == (target.better == "low") else "rises"


def shape_of(direction: Direction, target: Target) -> Shape:
    return "larger" if direction_of("larger", target) == direction else "smaller"


def stated_membership(indicator: Indicator, target: Target) -> Membership | None:
    """The spec's membership, unless it goes against the declared direction, which is a guarantee."""
    stated = indicator.membership
    if stated is None or indicator.kind == "category":
        return None
    return stated if indicator.direction in ("free", direction_of(stated.shape, target)) else None


def default_membership(indicator: Indicator, column: Floats, shape: Shape) -> Membership:
    """Round break points that span nearly all of these values, or all the levels."""
    if indicator.kind != "number":
        low, high = span(indicator)
        middle = (math.floor(high / 2), math.ceil(high / 2))
        return Membership(shape=shape, points=(low, *middle, high) if shape == "middle" else (low, high))
    points = np.nanquantile(column, _PLATEAU_SHARES if shape == "middle" else _SLOPE_SHARES)
    if points[0] == points[-1]:
        points[[0, -1]] = np.nanmin(column), np.nanmax(column)
    if points[0] == points[-1]:
        points[-1] += abs(points[-1]) or 1
    step = round_step((points[-1] - points[0]) / 500)
    steps = (math.floor(points[0] / step), *np.round(points[1:-1] / step), math.ceil(points[-1] / step))
    return Membership(shape=shape, points=tuple(significant(count * step, 15) for count in steps))


class Term(Record):
    """One column of the fuzzy evaluation matrix. A category has one for each level, which a case is in or not."""

    source: int
    membership: Membership | None = None
    level: int | None = None
    trusted: bool = False  # the spec says what is best, so a higher membership may never make the outcome worse


class Memberships(Stage):
    kind: Literal["memberships"] = "memberships"
    terms: tuple[Term, ...]

    @classmethod
    def fit(cls, spec: Spec, values: Floats, targets: Floats | None = None) -> Self:
        """Where the spec is silent, an indicator slopes the way that it goes with `targets`, or rises without any."""
        terms = []
        for source, (indicator, column) in enumerate(zip(spec.indicators, values.T, strict=True)):
            if indicator.kind == "category":
                terms += [Term(source=source, level=level) for level in range(len(indicator.levels))]
                continue
            stated, direction = stated_membership(indicator, spec.target), indicator.direction
            if direction == "free":
                direction = "rises" if targets is None else _trend(column, targets)
            membership = stated or default_membership(indicator, column, shape_of(direction, spec.target))
            terms.append(Term(source=source, membership=membership, trusted=bool(stated or indicator.sign)))
        return cls(terms=tuple(terms))

    def names(self, indicators: Sequence[Indicator]) -> list[str]:
        return [
            str(indicators[term.source].name)
            + ("" if term.level is None else f": {indicators[term.source].levels[term.level]}")
            for term in self.terms
        ]

    def scaling(self, spec: Spec, values: Floats, method: Method) -> Scaling:
        """The step after this one: memberships on one scale, the trusted ones turned so that the outcome rises."""
        columns = [
            Indicator(
                column=str(position),
                kind="yes_no" if spec.indicators[term.source].kind in ("yes_no", "category") else "number",
                direction=direction_of("larger", spec.target) if term.trusted else "free",
            )
            for position, term in enumerate(self.terms)
        ]
        return Scaling.fit(columns, self.apply(values), method)

    def apply(self, values: Floats) -> Floats:
        columns = np.ascontiguousarray(values.T)
        degrees = np.empty((len(self.terms), len(values)))
        for row, term in zip(degrees, self.terms, strict=True):
            column = columns[term.source]
            row[:] = degree(term.membership, column) if term.membership else column == term.level
        return degrees.T


def _trend(column: Floats, targets: Floats) -> Direction:
    above = np.sign(column - np.median(column))  # only the side counts, so that an outlier cannot turn it
    return "rises" if (above - above.mean()) @ (targets - targets.mean()) >= 0 else "falls"
