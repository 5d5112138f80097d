"""The report on a row of a file."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from ..analysis.goal import Goal
from ..analysis.seek import seek
from ..errors import InputError
from ..model import Model
from ..scenario import scenario_of
from ..tables.conform import conform, indicator_named
from ..tables.encode import encode
from ..tables.read import table_of
from ..tables.spec import Spec
from .page import html_report


def report_row(
    model: Model, frame: pd.DataFrame, row: int, changes: Mapping[str, float | str], grade: str | None
) -> str:
    """After some `changes`, with a plan for `grade` or else the next better one."""
    spec = model.spec
    scenario = scenario_of(model, frame, row).moved(spec, dict(_change(spec, *each) for each in changes.items()))
    plan = seek(model, scenario.values(spec), Goal.of(model, grade)).best if grade else None
    return html_report(model, scenario, plan)


def _change(spec: Spec, name: str, cell: float | str) -> tuple[str, float]:
    """The value is read as a cell of the table would be, so a level goes by its name and 12% may be a share."""
    indicator = indicator_named(spec, name)
    alone = spec.but(indicators=(indicator,), histories=())
    refusal = InputError("“{value}” is not a value of {name}.", value=cell, name=indicator.name)
    try:
        value = encode(alone, conform(table_of(pd.DataFrame({indicator.column: [cell]})), alone).frame).values[0, 0]
    except InputError as error:  # its row number would mean nothing here
        raise refusal from error
    if np.isnan(value):
        raise refusal
    return indicator.column, float(value)
