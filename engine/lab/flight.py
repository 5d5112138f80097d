"""Every step of a population on a test function, for watching."""

import numpy as np

from ..optimizers.run import Method, Run, optimize
from ..records import Floats, Record
from .landscapes import Landscape
from .methods import settings_of

STEPS = 60
_RELIEF_SIDE = 161


class Frame(Record):
    points: list[tuple[float, float]]  # on a unit square
    best: tuple[float, float]
    error: float
    evaluations: int


def on_unit_square(landscape: Landscape, points: Floats) -> Floats:
    box = landscape.box
    return np.asarray(np.nan_to_num((points - box.low) / (box.high - box.low)).round(4))


def flight(landscape: Landscape, method: Method, seed: int) -> list[Frame]:
    frames = []

    def film(run: Run, population: Floats, _: Floats) -> None:
        points, best = (on_unit_square(landscape, shown).tolist() for shown in (population, run.best))
        frames.append(Frame(points=points, best=best, error=run.error, evaluations=run.spent))
        if len(frames) > STEPS:
            run.stop()

    optimize(method, landscape, seed, (STEPS + 1) * settings_of(method)["population"], watch=film)
    return frames


def relief(landscape: Landscape) -> Floats:
    """Heights from 0 to 1 on a square grid, top row first, spread so that both the valleys and the slopes show."""
    box = landscape.box
    x, y = np.meshgrid(
        np.linspace(box.low[0], box.high[0], _RELIEF_SIDE), np.linspace(box.high[1], box.low[1], _RELIEF_SIDE)
    )
    heights = np.log1p(landscape.errors(np.column_stack([x.ravel(), y.ravel()]))).reshape(x.shape)
    ranks = np.searchsorted(np.sort(heights, axis=None), heights)
    return np.asarray((heights / heights.max() + ranks / ranks.max()) / 2)
