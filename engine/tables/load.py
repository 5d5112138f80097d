"""The table that a command or an API call names."""

from collections.abc import Sequence
from pathlib import Path

import pandas as pd

from ..errors import InputError
from ..files import read_whole
from .dataset import Dataset, simulated
from .propose import propose
from .read import Table, read_table
from .spec import Spec, parse_spec

Data = str | Path | pd.DataFrame


def open_table(data: Data, spec: Spec | None = None) -> Table:
    """`spec` says which columns are codes, where a model or a spec is at hand."""
    return Table(data) if isinstance(data, pd.DataFrame) else read_table(read_whole(data), Path(data).name)


def load_dataset(
    study: str,
    data: Data | None = None,
    *,
    spec: str | Path | Spec | None = None,
    target: str | None = None,
    inputs: Sequence[str] | None = None,
    increases: Sequence[str] = (),
    decreases: Sequence[str] = (),
    date: str | None = None,
    history: Sequence[str] = (),
    host: Sequence[str] = (),
) -> Dataset:
    """With no `data`, the study's simulated table. A history key joins its columns with +."""
    if data is None:
        return simulated(study)
    table = open_table(data)
    if spec is not None:
        return Dataset(
            table.frame, spec if isinstance(spec, Spec) else parse_spec(read_whole(spec), Path(spec).name), table.notes
        )
    if target is None:
        raise InputError("Name the outcome column, or give a spec.")
    dataset = propose(table, target, inputs, increases, decreases)
    indicators = tuple(indicator.but(host=indicator.column in host) for indicator in dataset.spec.indicators)
    histories = tuple(tuple(key.split("+")) for key in history)
    return Dataset(
        dataset.frame,
        dataset.spec.but(indicators=indicators, time_column=date or "", histories=histories),
        dataset.notes,
    )
