"""A table's cells as the matrix of numbers that models score: a case to a row, an indicator to a column."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from ..errors import InputError
from ..records import Flags, Floats
from .spec import Indicator, Spec


@dataclass(frozen=True, eq=False)
class Encoded:
    values: Floats  # NaN where a cell is empty or unseen
    unseen: Flags  # a category that the spec does not list


def encode(spec: Spec, frame: pd.DataFrame) -> Encoded:
    if missing := [column for column in spec.columns if column not in frame]:
        raise InputError("The table has no column {columns}.", columns=missing)
    values = np.empty((len(frame), len(spec.indicators)), order="F")
    unseen = np.zeros(values.shape, bool, order="F")
    for position, indicator in enumerate(spec.indicators):
        cells = frame[indicator.column]
        values[:, position] = _levels(indicator, cells) if indicator.levels else _numbers(cells)
        unseen[:, position] = np.isnan(values[:, position]) & cells.notna().to_numpy()
    return Encoded(values, unseen)


def outcomes(spec: Spec, frame: pd.DataFrame) -> Floats:
    """The target as numbers, NaN where it is not known."""
    if spec.target.column not in frame:
        raise InputError("The table has no column {columns}.", columns=[spec.target.column])
    return _numbers(frame[spec.target.column])


def _numbers(cells: pd.Series) -> Floats:
    return pd.to_numeric(cells).to_numpy(float, na_value=np.nan)


def _levels(indicator: Indicator, cells: pd.Series) -> Floats:
    positions = {word: position for position, level in enumerate(indicator.levels) for word in (level.en, level.zh)}
    return np.asarray(cells.astype(str).map(positions), float)
