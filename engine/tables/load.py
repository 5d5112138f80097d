"""The table that a command or an API call names."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

import pandas as pd

from ..errors import InputError
from ..files import read_whole
from ..progress import SILENT, Progress
from .conform import conform, find_column
from .dataset import Dataset, simulated
from .hints import Better
from .limits import check_bytes
from .propose import Choices, described, propose
from .public import public_dataset
from .read import Reading, Table, read_table, table_of
from .spec import Spec, parse_spec
from .weights import weighted

Data = str | Path | pd.DataFrame


def open_table(data: Data, spec: Spec | None = None, reading: Reading = Reading()) -> Table:  # noqa: B008
    """With a `spec`, columns are found by name and typed as it expects."""
    if isinstance(data, pd.DataFrame):
        table = table_of(data)
    else:
        path = Path(data)
        check_bytes(path.name, path.stat().st_size if path.is_file() else 0)
        table = read_table(read_whole(path), path.name, reading)
    return table if spec is None else conform(table, spec)


def as_names(names: Sequence[str]) -> list[str]:
    """A lone string is one name, not a list of letters."""
    return [names] if isinstance(names, str) else list(names)


def load_dataset(
    study: str,
    data: Data | None = None,
    *,
    public: bool = False,
    spec: str | Path | Spec | None = None,
    target: str | None = None,
    inputs: Sequence[str] | None = None,
    increases: Sequence[str] = (),
    decreases: Sequence[str] = (),
    date: str | None = None,
    group: str | None = None,
    history: Sequence[str] = (),
    host: Sequence[str] = (),
    better: Better | None = None,
    weights: Mapping[str, float] | None = None,
    reading: Reading = Reading(),  # noqa: B008
    progress: Progress = SILENT,
) -> Dataset:
    """With no `data`, the study's simulated or public table. A history key joins its columns with +.

    `weights`, in place of a `target`, ask for a weighted score; an empty mapping weighs all indicators alike.
    """
    if public and data is not None:
        raise InputError("Choose either the public table or your own.")
    if weights is not None and target:
        raise InputError("Give either an outcome to learn or weights, not both.")
    for option, given, owner in (("--history", history, "inspection"), ("--host", host, "ofdi")):
        if given and study != owner:
            raise InputError("{option} is only for the {study} study.", option=option, study=owner)
    choices = Choices(
        target=target or "",
        inputs=None if inputs is None else as_names(inputs),
        increases=as_names(increases),
        decreases=as_names(decreases),
        date=date,
        group=group,
        histories=[key.split("+") for key in as_names(history)],
        host=as_names(host),
        better=better,
    )
    if spec is not None and not isinstance(spec, Spec):
        spec = parse_spec(read_whole(spec), Path(spec).name)
    if data is None:
        if spec is not None or weights is not None:
            raise InputError("A spec or weights need a table of your own (--data).")
        if reading != Reading():
            raise InputError("Options for reading a file need a table of your own (--data).")
        dataset = public_dataset(study, progress) if public else simulated(study)
        return replace(dataset, spec=_adjusted(dataset, dataset.spec, choices))
    if spec is None and not target and weights is None:
        raise InputError("Name the outcome column (--target), or give a spec (--spec) or weights (--weights).")
    table = open_table(data, spec, reading)
    if spec is not None:
        spec = _adjusted(table, spec, choices)
        return described(table, weighted(spec, weights) if weights else spec)
    if weights and inputs is None:
        named = [find_column(name, table.columns) for name in weights]
        directed = [*choices.increases, *choices.decreases]
        choices = replace(choices, inputs=[*filter(None, named), *directed] if all(named) else None)
    dataset = propose(table, study, choices)
    return replace(dataset, spec=weighted(dataset.spec, weights)) if weights else dataset


def _adjusted(table: Table | Dataset, spec: Spec, choices: Choices) -> Spec:
    choices = choices.among(table)
    if choices.target and choices.target != spec.target.column:
        raise InputError("This table's spec names its outcome already: “{column}”.", column=spec.target.column)
    return choices.applied(spec)
