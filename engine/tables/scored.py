"""A second file, scored and handed back."""

from typing import TYPE_CHECKING

import pandas as pd

from .read import Table

if TYPE_CHECKING:
    from ..model import Model


def scored(model: "Model", table: Table, *, as_typed: bool = True) -> pd.DataFrame:
    """The user's own columns, then score, low, high, grade and note. `table` was opened with the model's spec.

    A workbook wants `as_typed=False`, so that its numbers and dates are not text.
    """
    result, width = model.score(table.frame), len(table.columns)
    added = result.iloc[:, width:]
    names = [
        made if typed in added or made != understood else typed
        for typed, understood, made in zip(table.cells, table.columns, result.columns[:width], strict=True)
    ]
    own = table.cells if as_typed else result.iloc[:, :width]
    return pd.concat([own.set_axis(names, axis=1), added], axis=1)
