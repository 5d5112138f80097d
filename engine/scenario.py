"""A what-if question: which model, which base case, which changes."""

from collections.abc import Mapping
from numbers import Integral

import numpy as np
import pandas as pd
from pydantic import FiniteFloat

from .errors import InputError
from .i18n import t
from .model import Model
from .records import Floats, Record
from .tables.spec import Shock, Spec
from .tables.stops import significant, span


class Scenario(Record):
    model: str  # the model's id
    case: str  # the base case's name
    base: tuple[FiniteFloat, ...]  # its values, in the order of the spec's indicators
    changes: dict[str, FiniteFloat] = {}

    def values(self, spec: Spec) -> Floats:
        return np.array([self.changes.get(column, base) for column, base in zip(spec.columns, self.base, strict=True)])

    def moved(self, spec: Spec, changes: Mapping[str, float]) -> "Scenario":
        """This base case with just these changes."""
        kept = {}
        for column, value in changes.items():
            position = spec.position(column)
            indicator = spec.indicators[position]
            if indicator.kind != "number" and value not in range(int(span(indicator)[1]) + 1):
                raise InputError("{name} has no level {value}.", name=indicator.name, value=value)
            if value != self.base[position]:
                kept[column] = float(value)
        return self.but(changes=kept)


def case_names(spec: Spec, frame: pd.DataFrame) -> list[str]:
    """What each row is called: its name columns, or else its number."""
    columns = [frame[column].astype(str).fillna("") for column in spec.name_columns if column in frame]
    if not columns:
        wording = t("Row {number}", number="{}")
        return [wording.format(number) for number in range(1, len(frame) + 1)]
    return [" · ".join(parts) for parts in zip(*(column.tolist() for column in columns), strict=True)]


def scenario_of(model: Model, frame: pd.DataFrame, row: int) -> Scenario:
    """A row of a table as a base case. Rows count from 1."""
    if not isinstance(row, Integral) or not 1 <= row <= len(frame):
        raise InputError("There is no row {row}: the table has {count}.", row=row, count=len(frame))
    return Scenario(
        model=model.id, case=case_names(model.spec, frame)[row - 1], base=tuple(model.values(frame)[row - 1])
    )


def shocked(spec: Spec, values: Floats, shock: Shock) -> Floats:
    """One row or many after a shock. It pushes no value past its dial's end, and skips indicators that are not in use."""
    after = np.array(values, float)
    for position, indicator in enumerate(spec.indicators):
        column, before = indicator.column, values[..., position]
        if column in shock.to or column in shock.add or column in shock.times:
            moved = shock.to.get(column, before) * shock.times.get(column, 1) + shock.add.get(column, 0)
            low, high = span(indicator)
            moved = np.clip(moved, np.minimum(low, before), np.maximum(high, before))
            decimals = 9 - int(np.log10(significant(high - low, 1))) if indicator.kind == "number" else 0
            after[..., position] = np.round(moved, decimals)
    return after
