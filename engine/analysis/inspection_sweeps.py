"""The paper's two trials of its network: hidden sizes 1 to 15, and each pairing of transfer functions.

They help to choose settings, so they stay inside the training rows and never see the held-out ones.
"""

from collections.abc import Sequence
from itertools import product
from typing import get_args

import numpy as np
from threadpoolctl import threadpool_limits

from ..cache import Cached
from ..errors import InputError
from ..i18n import msg
from ..networks.base import Activation
from ..progress import SILENT, Progress
from ..records import Record
from ..studies.inspection import InspectionSettings, descend, published
from ..tables.dataset import Dataset
from ..training import Lessons, prepare
from .splits import held_out_splits

HIDDEN_SIZES = range(1, 16)
STARTS = 3
MOST_INPUTS = 40
_MOST_ROWS = 3_000


class Tried(Record):
    """Mean squared errors of the two outputs, as means over the random starts."""

    hidden: int
    activation: Activation
    output: Activation
    training: float
    checking: float  # on a quarter of the training rows, set aside
    best: float  # the checking error of the best start and of the worst
    worst: float


def size_sweep_settings(settings: InspectionSettings) -> InspectionSettings:
    """What a sweep ignores is reset, so that adopting its result does not start it again."""
    return settings.but(recipe="published", cuts=None, decay=0, hidden=1)


def transfer_table_settings(settings: InspectionSettings) -> InspectionSettings:
    return settings.but(recipe="published", cuts=None, decay=0, activation="tanh", output="linear")


@Cached
def size_sweep(dataset: Dataset, settings: InspectionSettings, progress: Progress = SILENT) -> list[Tried]:
    return _try_all(dataset, [settings.but(hidden=size) for size in HIDDEN_SIZES], progress)


@Cached
def transfer_table(dataset: Dataset, settings: InspectionSettings, progress: Progress = SILENT) -> list[Tried]:
    pairings = product(get_args(Activation), repeat=2)
    return _try_all(dataset, [settings.but(activation=inner, output=outer) for inner, outer in pairings], progress)


def leader(trials: Sequence[Tried]) -> Tried:
    return min(trials, key=lambda tried: tried.checking)


def _try_all(dataset: Dataset, variants: list[InspectionSettings], progress: Progress) -> list[Tried]:
    seed, lessons = variants[0].seed, Lessons(prepare("inspection", dataset, variants[0]))
    training_rows = held_out_splits(lessons.spec, lessons.frame, lessons.actual)[0][0][0]
    sample = lessons.sample(seed, np.random.default_rng(seed).permutation(training_rows)[:_MOST_ROWS])
    aside = sample.folds(4) == 0
    trials = []
    for number, settings in enumerate(variants):
        design = published(sample, settings)
        if design.network.inputs > MOST_INPUTS:
            raise InputError("These trials take up to {most} network inputs. Choose fewer.", most=MOST_INPUTS)
        taught, checked = (design.problem(sample.values[rows], sample.targets[rows]) for rows in (~aside, aside))
        share = progress.part(number / len(variants), (number + 1) / len(variants), msg("Trying networks"), draws=False)
        rows, rng = np.arange(len(taught.inputs)), np.random.default_rng(seed)
        with threadpool_limits(1):
            runs = [
                descend(taught, rows, settings.but(recipe="published"), rng, share.part(at / STARTS, (at + 1) / STARTS))
                for at in range(STARTS)
            ]
        errors = checked.errors(np.array([run.best for run in runs]))
        trials.append(
            Tried(
                hidden=settings.hidden,
                activation=settings.activation,
                output=settings.output,
                training=float(np.mean([run.error for run in runs])),
                checking=errors.mean(),
                best=errors.min(),
                worst=errors.max(),
            )
        )
    return trials
