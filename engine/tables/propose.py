"""A first spec for a table that has none."""

from collections.abc import Sequence

import pandas as pd

from ..errors import InputError
from .dataset import Dataset
from .read import Table
from .spec import Direction, Indicator, Kind, Spec, Target


def propose(
    table: Table,
    target: str,
    inputs: Sequence[str] | None = None,
    increases: Sequence[str] = (),
    decreases: Sequence[str] = (),
) -> Dataset:
    frame = table.frame
    if unknown := [name for name in (target, *(inputs or ()), *increases, *decreases) if name not in frame]:
        raise InputError("The table has no column {columns}.", columns=unknown)
    texts = [name for name in frame if not pd.api.types.is_numeric_dtype(frame[name])]
    inputs = inputs or [str(name) for name in frame if name != target and name not in texts]

    def indicator(column: str) -> Indicator:
        kind: Kind = (
            "category" if column in texts else "yes_no" if frame[column].dropna().isin([0, 1]).all() else "number"
        )
        direction: Direction = "rises" if column in increases else "falls" if column in decreases else "free"
        return Indicator(column=column, kind=kind, direction=direction)

    names = tuple(str(name) for name in texts if name not in inputs)[:2]
    spec = Spec(target=Target(column=target), indicators=tuple(map(indicator, inputs)), name_columns=names)
    return Dataset(frame, spec, table.notes)
