"""A table's cells as the matrix of numbers that models score: a case to a row, an indicator to a column."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from ..errors import InputError
from ..i18n import msg
from ..records import Flags, Floats
from .cells import as_text, as_words, look_up, numbers_in, stray_cell
from .layout import few
from .numerals import Numbers, is_among
from .spec import Indicator, Spec, Target
from .words import ALWAYS_MISSING, PASS_FAIL, YES_NO, spelling


@dataclass(frozen=True, eq=False)
class Encoded:
    values: Floats  # NaN where a cell is empty or unseen
    unseen: Flags  # a category that the spec does not list


def require(frame: pd.DataFrame, columns: list[str]) -> None:
    if missing := [column for column in columns if column not in frame]:
        raise InputError(
            "The table has no column {columns}. It has: {known}.", columns=missing, known=few(list(frame), 40)
        )


def encode(spec: Spec, frame: pd.DataFrame) -> Encoded:
    require(frame, spec.columns)
    values = np.empty((len(frame), len(spec.indicators)), order="F")
    unseen = np.zeros(values.shape, bool, order="F")
    for position, indicator in enumerate(spec.indicators):
        cells = frame[indicator.column]
        if indicator.kind == "number":
            values[:, position] = _sound(numbers_in(cells), cells, "number")
        elif indicator.kind == "yes_no":
            values[:, position] = _sound(_answers(cells, YES_NO | PASS_FAIL | _positions(indicator)), cells, "yes_no")
        else:
            text = as_text(cells)
            values[:, position] = look_up(text, _positions(indicator)).values
            unseen[:, position] = np.isnan(values[:, position]) & ~is_among(text, ALWAYS_MISSING)
    return Encoded(values, unseen)


def outcomes(spec: Spec, frame: pd.DataFrame) -> Floats:
    """The target as numbers, NaN where it is not known."""
    return target_values(spec.target, frame)


def target_values(target: Target, frame: pd.DataFrame) -> Floats:
    require(frame, [target.column])
    cells = frame[target.column]
    # The reader has made yes and no 1 and 0 by now, and the event may be either of them.
    if pd.api.types.is_numeric_dtype(cells) and spelling(target.event) in YES_NO and cells.dropna().isin((0, 1)).all():
        answers = numbers_in(cells).values
        return answers if YES_NO[spelling(target.event)] else 1 - answers
    if target.event and (target.event.isdecimal() or not pd.api.types.is_numeric_dtype(cells)):
        return _events(cells, target.event)
    if target.kind == "probability":
        return _sound(_answers(cells, YES_NO), cells, "yes_no")
    return _sound(numbers_in(cells), cells, "number")


def _events(cells: pd.Series, event: str) -> Floats:
    text = as_text(cells)
    words = as_words(text).value_counts().index
    other = next((word for word in words if spelling(word) != spelling(event)), event)
    found = look_up(text, {str(other): 0.0, event: 1.0})
    if found.strays.any():
        row = int(found.strays.argmax())
        raise InputError(
            "Row {row}, column “{column}”: “{cell}” is neither “{event}” nor “{other}”.",
            row=row + 1,
            column=cells.name,
            cell=cells.iloc[row],
            event=event,
            other=other,
        )
    return found.values


def _positions(indicator: Indicator) -> dict[str, float]:
    return {word: place for place, level in enumerate(indicator.levels) for word in (level.en, level.zh) if word}


def _answers(cells: pd.Series, meanings: dict[str, float]) -> Numbers:
    if not pd.api.types.is_numeric_dtype(cells):
        return look_up(as_text(cells), meanings)
    values = numbers_in(cells).values
    return Numbers(values, (values != 0) & (values != 1) & ~np.isnan(values))


def _sound(numbers: Numbers, cells: pd.Series, holds: str) -> Floats:
    if numbers.strays.any():
        row = int(numbers.strays.argmax())
        place = msg("Row {row}, column “{column}”", row=row + 1, column=cells.name)
        raise InputError(stray_cell(place, cells.iloc[row], holds))
    return numbers.values
