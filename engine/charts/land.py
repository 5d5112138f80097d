"""The land outline, cut to a frame. It ships with the app, so that maps need no network."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any, Self

import numpy as np

from ..records import Flags, Floats

MOST_LATITUDE = 85.0  # Mercator's projection has no poles
_DETAIL = 500  # steps across the frame
_NARROWEST = 3.0  # degrees: any closer, and the outline is too coarse to help


@cache
def rings() -> list[Floats]:
    """Each coastline as (longitude, latitude) rows."""
    lines = Path(__file__).with_suffix(".txt").read_text("utf-8").splitlines()
    return [np.array(line.split(), int).reshape(-1, 2).cumsum(0) / 100 for line in lines if not line.startswith("#")]


def project(places: Floats) -> Floats:
    """(longitude, latitude) rows in Mercator's projection, in degrees of longitude."""
    latitudes = np.radians(np.clip(places[:, 1], -MOST_LATITUDE, MOST_LATITUDE))
    return np.column_stack([places[:, 0], np.degrees(np.arcsinh(np.tan(latitudes)))])


@dataclass(frozen=True)
class Frame:
    """A rectangle of the projected plane."""

    low: tuple[float, float]
    high: tuple[float, float]

    @classmethod
    def around(cls, points: Floats, aspect: float) -> Self:
        """With a margin, and `aspect` times as wide as it is high."""
        low, high = points.min(0), points.max(0)
        width = 1.16 * max(high[0] - low[0], aspect * (high[1] - low[1]), _NARROWEST)
        middle, half = (low + high) / 2, np.array([width, width / aspect]) / 2
        return cls(tuple((middle - half).tolist()), tuple((middle + half).tolist()))

    def holds(self, points: Floats) -> Flags:
        return np.asarray(((points >= self.low) & (points <= self.high)).all(1))

    def sea(self) -> dict[str, Any]:
        (left, bottom), (right, top) = self.low, self.high
        return _polygon([[[left, bottom], [left, top], [right, top], [right, bottom], [left, bottom]]])

    def land(self) -> dict[str, Any]:
        """Points beyond the frame are pushed onto its edge, which cuts a filled shape just as clipping would."""
        low, step = np.array(self.low), (self.high[0] - self.low[0]) / _DETAIL
        turns = range(int((self.low[0] - 12) // 360), int((self.high[0] + 12) // 360) + 2)
        kept = []
        for ring in (project(ring) + np.array([360 * turn, 0]) for ring in rings() for turn in turns):
            if (ring.max(0) < self.low).any() or (ring.min(0) > self.high).any():
                continue
            points = _without_idle_points(np.clip(low + np.round((ring - low) / step) * step, self.low, self.high))
            if len(points) > 2:
                kept.append(np.vstack([points, points[:1]]).round(3).tolist())
        return _polygon(kept)


def _without_idle_points(ring: Floats) -> Floats:
    """Drop repeats, then points in the middle of a level or upright run."""
    ring = ring[(ring != np.roll(ring, 1, 0)).any(1)]
    return np.asarray(ring[~((ring == np.roll(ring, 1, 0)) & (ring == np.roll(ring, -1, 0))).any(1)])


def _polygon(outlines: list[Any]) -> dict[str, Any]:
    return {"type": "Feature", "properties": {}, "geometry": {"type": "Polygon", "coordinates": outlines}}
