"""From a table to a course. Every contender and every seed gets the same rows."""

import hashlib
from dataclasses import astuple

import numpy as np
from threadpoolctl import threadpool_limits

from ..analysis.splits import ranks
from ..cache import Cached
from ..errors import InputError
from ..progress import SILENT, Progress
from ..records import Ints
from ..studies import study
from ..tables.dataset import Dataset
from ..training import Lessons, prepare
from .course import Course

FEWEST_ROWS, MOST_ROWS = 4, 100_000
USUAL_ROWS = 2_000  # when no number is asked for
_MOST_HELD_OUT = 10_000
_TRAINING_SHARE = 0.75


@Cached
def prepare_course(
    key: str, dataset: Dataset, rows: int | None = None, validation: bool = False, progress: Progress = SILENT
) -> Course:
    """With `validation`, a quarter of the training rows stands in for the held-out ones, which then play no part."""
    settings = study(key).settings(recipe="published")
    lessons = Lessons(prepare(key, dataset, settings))
    taught, held, most = choose_rows(_blocks(lessons), rows, validation)
    progress(0.5)
    sample = lessons.sample(settings.seed, taught)
    unseen = np.where(np.isnan(lessons.values[held]), sample.fills, lessons.values[held])
    with threadpool_limits(1):
        design = study(key).published(sample, settings)
        fit = design.problem(sample.values, sample.targets)
        check = design.problem(unseen, sample.link.learned(lessons.actual[held]))
    return Course(
        digest=hashlib.sha256(
            repr((key, dataset.digest, len(taught), len(held), rows, validation)).encode()
        ).hexdigest(),
        table_digest=dataset.table_digest,
        network=design.network,
        box=np.array(astuple(design.box)),
        loss=design.loss,
        inputs=fit.inputs.astype(np.float32),
        targets=fit.targets.astype(np.float32),
        held_inputs=check.inputs.astype(np.float32),
        held_targets=check.targets.astype(np.float32),
        most_rows=most,
    )


def choose_rows(blocks: Ints, rows: int | None, validation: bool = False) -> tuple[Ints, Ints, int]:
    """Training rows, held-out rows, and the most training rows there could be. Later blocks are held out whole."""
    most = min(int((blocks < blocks.max()).sum()), MOST_ROWS)
    if most < FEWEST_ROWS:
        raise InputError("Too few rows are left for training once the last date or group is held out.")
    if rows is not None and not FEWEST_ROWS <= rows <= most:
        raise InputError(
            "This table can give {fewest} to {most} training rows, not {rows}.",
            fewest=FEWEST_ROWS,
            most=most,
            rows=rows,
        )
    shuffled = np.random.default_rng(1).permutation(len(blocks))
    taught, held = _cut(shuffled, blocks, rows or FEWEST_ROWS)
    taught = taught[: rows or USUAL_ROWS]
    if validation:
        taught, held = _cut(taught, blocks, 0)
        if len(taught) < FEWEST_ROWS:
            raise InputError("There are too few training rows to set some aside for validation.")
    return taught, held[:_MOST_HELD_OUT], most


def _cut(rows: Ints, blocks: Ints, at_least: int) -> tuple[Ints, Ints]:
    ordered = np.sort(blocks[rows])
    last_taught = ordered[max(at_least, round(_TRAINING_SHARE * len(rows))) - 1]
    is_taught = blocks[rows] <= min(last_taught, ordered[-1] - 1)
    return rows[is_taught], rows[~is_taught]


def _blocks(lessons: Lessons) -> Ints:
    """A number for each row: its date's place, its group's place in a shuffle, or its own."""
    spec, rng = lessons.spec, np.random.default_rng(0)
    if spec.time_column:
        return ranks(lessons.frame, spec.time_column)
    if spec.group_column:
        groups = ranks(lessons.frame, spec.group_column)
        return rng.permutation(groups.max() + 2)[groups]
    return rng.permutation(len(lessons.frame))
