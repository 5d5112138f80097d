"""Read a table with a spec in mind: find its columns by name, and give each the type that the spec expects."""

from collections.abc import Iterable
from dataclasses import replace

from ..errors import InputError
from ..i18n import Text, msg
from . import spec as specs
from .cells import Column, as_dates, as_text, as_words, numbers_in, tidy
from .layout import few
from .read import Table
from .spec import Spec
from .words import name_words


def find_column(name: str, present: Iterable[str]) -> str | None:
    """The column of that name, whatever its case, spacing or punctuation."""
    present = list(present)
    if name in present:
        return name
    alike = [column for column in present if _plain(column) == _plain(name) != ""]
    if len(alike) > 1:
        raise InputError("“{column}” could mean any of: {columns}.", column=name, columns=alike)
    return alike[0] if alike else None


def indicator_named(spec: Spec, name: str) -> specs.Indicator:
    """By its column or else its label, matched as a file's header would be."""
    labelled = {label: each for each in spec.indicators for label in (each.label.zh, each.name.en) if label}
    if not (column := find_column(name, spec.columns)) and (label := find_column(name, labelled)):
        return labelled[label]
    return spec.indicators[spec.position(column or name)]


def _plain(name: str) -> str:
    return "".join(name_words(name))


def columns_used(spec: Spec) -> list[str]:
    """Every column that a spec names."""
    keys = [column for key in spec.histories for column in key]
    others = [spec.time_column, spec.group_column, spec.goods_column, *(spec.coordinates or ())]
    named = [*spec.name_columns, *others, *keys, *spec.columns, spec.target.column]
    return [column for column in dict.fromkeys(named) if column]


def conform(table: Table, spec: Spec) -> Table:
    """A missing column is left for `encode` to report, since a model may derive it."""
    table = renamed(table, spec)
    columns, remarks = dict(table.columns), list(table.remarks)
    numbers = {each.column: each for each in spec.indicators if each.kind == "number"}
    codes = {each.column for each in spec.indicators if each.kind in ("rating", "category")}
    codes |= {spec.goods_column, *(column for key in spec.histories for column in key)} - set(spec.columns)
    for name, column in table.columns.items():
        if name in numbers or name in (spec.coordinates or ()):
            columns[name] = _as_numbers(table, name)
            if name in numbers:
                columns[name] = _in_unit(columns[name], numbers[name], remarks)
        elif name == spec.time_column:
            columns[name] = as_dates(column)
        elif name in codes:
            columns[name] = Column(as_words(as_text(table.typed(name))), "text")
    table = replace(table, columns=columns, remarks=tuple(remarks))
    for name in [*numbers, *([spec.time_column] if spec.histories else [])]:
        if name in columns and (problem := table.problem(name)):
            raise InputError(problem)
    return table


def renamed(table: Table, spec: Spec) -> Table:
    wanted = columns_used(spec)
    labelled: dict[str, specs.Column] = {each.column: each for each in (*spec.indicators, spec.target)}
    spare, names = [name for name in table.columns if name not in wanted], {}
    for name in (name for name in wanted if name not in table.columns):
        known = labelled.get(name, specs.Column(column=name))
        pairs = (known.label.en, known.unit.en), (known.label.zh, known.unit.zh or known.unit.en)
        aliases = [name, *(alias for label, unit in pairs if label for alias in (label, f"{label} {unit}"))]
        if found := next(filter(None, (find_column(alias, spare) for alias in aliases)), None):
            spare.remove(found)
            names[found] = name
    if not names:
        return table
    note = msg(
        "Columns matched by a similar name: {pairs}.", pairs=few([f"{old} → {new}" for old, new in names.items()])
    )
    columns = {names.get(name, name): column for name, column in table.columns.items()}
    return replace(table, columns=columns, remarks=(*table.remarks, note))


def _as_numbers(table: Table, name: str) -> Column:
    column = table.columns[name]
    if column.holds in ("number", "yes_no", "empty"):
        return column
    numbers = numbers_in(table.typed(name), table.decimal)
    if numbers.strays.any():
        return Column(as_words(as_text(table.typed(name))), "number", stray=int(numbers.strays.argmax()))
    return Column(tidy(numbers.values), "number", numbers.unit, reworded=numbers.reworded)


def _in_unit(column: Column, indicator: specs.Indicator, remarks: list[Text]) -> Column:
    units = (indicator.unit.en + " " + indicator.unit.zh).casefold()
    if not column.unit or column.unit.casefold() in units:
        return column
    if column.unit == "%" and indicator.high is not None and indicator.high <= 2:
        remarks.append(msg("“{column}” was learned as a share, so 12% is read as 0.12.", column=indicator.column))
        return replace(column, values=column.values / 100, unit="")
    remarks.append(
        msg(
            "“{column}” is written in {unit}. Its numbers were not converted.",
            column=indicator.column,
            unit=column.unit,
        )
    )
    return column
