"""Which rows are held out to measure accuracy."""

import numpy as np
import pandas as pd

from ..errors import InputError
from ..i18n import Text, msg
from ..records import Floats, Ints
from ..tables.spec import Spec

FOLDS = 4
SINGLE_SPLIT_FROM = 2_000  # rows: a quarter of these measures accuracy well enough


def ranks(frame: pd.DataFrame, column: str) -> Ints:
    """Each row's place among the column's sorted distinct values, with -1 for an empty cell."""
    if column not in frame:
        raise InputError("The table has no column {columns}.", columns=[column])
    return pd.factorize(frame[column], sort=True)[0]


def deal(
    count: int, folds: int, rng: np.random.Generator, groups: Ints | None = None, classes: Floats | None = None
) -> Ints:
    """A fold for each row. Groups stay whole; failing those, each fold gets its share of each class."""
    if groups is not None and len(names := np.unique(groups)) >= folds:
        return rng.permutation(len(names))[np.searchsorted(names, groups)] % folds
    order = rng.permutation(count)
    if classes is not None:
        order = order[np.argsort(classes[order], kind="stable")]
    return np.argsort(order) % folds


def held_out_splits(spec: Spec, frame: pd.DataFrame, actual: Floats) -> tuple[list[tuple[Ints, Ints]], Text]:
    """(training rows, held-out rows) pairs, and a phrase for the scheme. No seed changes them, so models compare fairly."""
    count = 1 if len(frame) >= SINGLE_SPLIT_FROM else FOLDS
    if spec.time_column:
        return _forward_in_time(spec.time_column, ranks(frame, spec.time_column), count), msg(
            "later rows, after training on earlier ones"
        )
    groups = ranks(frame, spec.group_column) if spec.group_column else None
    if groups is not None and len(np.unique(groups)) < FOLDS:
        raise InputError(
            "Holding out whole groups needs at least {count} values of “{column}”.",
            count=FOLDS,
            column=spec.group_column,
        )
    folds = deal(
        len(frame), FOLDS, np.random.default_rng(0), groups, actual if spec.target.kind == "probability" else None
    )
    splits: list[tuple[Ints, Ints]] = [
        (np.flatnonzero(folds != fold), np.flatnonzero(folds == fold)) for fold in range(count)
    ]
    if groups is not None:
        return splits, msg("whole groups left out of training")
    return splits, msg("a random quarter left out of training") if count == 1 else msg(
        "each quarter left out of training in turn"
    )


def _forward_in_time(column: str, times: Ints, count: int) -> list[tuple[Ints, Ints]]:
    shares = [0.8] if count == 1 else [0.5, 0.67, 0.83]
    starts = [start for start in np.unique(np.quantile(times, shares, method="higher")) if (times < start).sum() >= 4]
    if not starts:
        raise InputError("“{column}” has too few earlier rows to test on later ones.", column=column)
    ends = [*starts[1:], times.max() + 1]
    return [
        (np.flatnonzero(times < start), np.flatnonzero((times >= start) & (times < end)))
        for start, end in zip(starts, ends, strict=True)
    ]
