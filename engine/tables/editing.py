"""A user's changes to a table's cells and to its spec."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from ..errors import InputError
from ..i18n import Text, language, msg
from .cells import as_text, numbers_in, read_column
from .conform import columns_used, renamed
from .dataset import Dataset
from .propose import indicator_for
from .read import Table
from .roles import Roles
from .spec import Group, Indicator, Source, Spec


def with_cells(table: Table, name: str, changes: Mapping[int, object]) -> Table:
    """New values, or None, for some rows of a column. They are written as the table was understood: 0.5, not 0,5."""
    column = table.columns[name]
    text = as_text(column.values).to_pylist()
    for row, value in changes.items():
        text[row] = "" if value is None else str(value).strip()
    typed = pd.Series(text, dtype=pd.ArrowDtype(pa.string()))
    was_read = pd.api.types.is_numeric_dtype(column.values)
    fresh = read_column(typed, "point" if was_read else table.decimal, table.reading.dates)
    cells = table.cells.copy(deep=False)
    cells.isetitem(list(table.columns).index(name), typed.array)
    return replace(table, cells=cells, columns=table.columns | {name: replace(fresh, unit=fresh.unit or column.unit)})


def without_strays(table: Table, name: str) -> Table:
    """A column of numbers with every cell that is not one emptied."""
    rows = np.flatnonzero(numbers_in(table.typed(name), table.decimal).strays).tolist()
    note = msg("Cells of “{column}” that were not numbers were emptied: {count}.", column=name, count=len(rows))
    return replace(with_cells(table, name, dict.fromkeys(rows)), remarks=(*table.remarks, note))


def borrowed_spec(table: Table, known: Dataset) -> Spec | None:
    """The spec of a known table, if this one has all its columns, as a filled-in template does."""
    spec, frame = known.spec, renamed(table, known.spec).frame
    needed = [name for name in columns_used(spec) if name in known.frame and name not in spec.name_columns]
    if not all(name in frame for name in needed) or not spec.target.column or not frame[spec.target.column].count():
        return None
    names = [name for name in spec.name_columns[:1] if name in frame]
    if spec.source.simulated and names and frame[names[0]].isin(known.frame[names[0]]).all():
        return spec  # the simulated table itself, which stays marked so
    # The ranges were those of the other table's rows.
    indicators = tuple(each.but(low=None, high=None, step=None) for each in spec.indicators)
    return spec.but(source=Source(), indicators=indicators, story=(), cuts=None, target=spec.target.but(kind=None))


def candidates(table: Table, spec: Spec) -> list[Indicator]:
    """The spec's indicators, then every other column that could be one."""
    roles = Roles(table)
    spare = [name for name in table.columns if name not in (*spec.columns, spec.target.column)]
    return [*spec.indicators, *(indicator_for(roles, name) for name in spare if table.columns[name].holds != "date")]


def indicator_sheet(indicators: list[Indicator], spec: Spec) -> pd.DataFrame:
    """A row for each of the `candidates`, to edit and give to `with_sheet`."""
    rows = [
        {
            "use": each.column in spec.columns,
            "column": each.column,
            "label": str(each.name),
            "kind": each.kind,
            "direction": each.direction,
            "weight": 1.0 if each.weight is None else each.weight,
            "host": each.host,
            "unit": str(each.unit),
            "group": str(spec.group_name(each.group)),
            "levels": _in_order(each),
            "low": each.low,
            "high": each.high,
            "changeable": each.changeable,
        }
        for each in indicators
    ]
    return pd.DataFrame(rows).astype({"low": float, "high": float})


def with_sheet(spec: Spec, indicators: list[Indicator], sheet: pd.DataFrame, **others: Any) -> Spec:
    """Whatever the sheet does not show, such as help and the other language, stays as it was."""
    groups = {str(spec.group_name(group.key)): group.key for group in spec.groups}
    chosen = []
    for each, row in zip(indicators, sheet.astype(object).where(sheet.notna(), None).to_dict("records"), strict=True):
        if not row["use"]:
            continue
        if row["kind"] == "category" and row["direction"] != "free":
            raise InputError("“{column}” is a category, so it has no order and no direction.", column=each.column)
        group = (row["group"] or "").strip()
        same_meaning = (row["kind"], row["direction"]) == (each.kind, each.direction)
        chosen.append(
            each.but(
                label=each.label if row["label"] == str(each.name) else reworded(each.label, row["label"]),
                unit=reworded(each.unit, row["unit"]),
                group=each.group if group == str(spec.group_name(each.group)) else groups.get(group, group),
                levels=_levels(each, row["kind"], row["levels"] or ""),
                membership=each.membership if same_meaning else None,
                weight=each.weight if spec.target.column else row["weight"] or 0.0,
                **{name: row[name] for name in ("kind", "direction", "host", "low", "high", "changeable")},
            )
        )
    new = {each.group for each in chosen} - {"", *groups.values()}
    return spec.but(indicators=tuple(chosen), groups=(*spec.groups, *(Group(key=key) for key in sorted(new))), **others)


def _in_order(indicator: Indicator) -> str:
    return " < ".join(map(str, indicator.levels)) if indicator.kind == "rating" else ""


def _levels(indicator: Indicator, kind: str, typed: str) -> tuple[Text, ...]:
    if kind != "rating" or typed == _in_order(indicator):
        return indicator.levels if kind == indicator.kind else ()
    known = {str(level): level for level in indicator.levels}
    words = filter(None, (word.strip() for word in typed.replace("＜", "<").split("<")))
    return tuple(known.get(word, Text(en=word)) for word in dict.fromkeys(words))


def reworded(text: Text, words: str | None) -> Text:
    """With new words in the reader's language."""
    words = (words or "").strip()
    if words == str(text):
        return text
    return text.but(**{language(): words}) if words and text.en and text.zh else Text(en=words)
