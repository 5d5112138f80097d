"""An empty workbook with a spec's columns, and a sheet that says what goes in each."""

import pandas as pd

from ..display import level_names, number
from ..i18n import listing, t
from .conform import columns_used
from .spec import Column, Indicator, Spec
from .write import to_xlsx


def heading(spec: Spec, name: str) -> str:
    """A column's label with its unit. `conform` finds the column under this name too."""
    column = _described(spec, name)
    return t("{name} ({unit})", name=column.name, unit=column.unit) if column.unit else str(column.name)


def template(spec: Spec) -> bytes:
    names = columns_used(spec)
    headings = [heading(spec, name) for name in names]
    guide = pd.DataFrame(
        {
            t("Column"): headings,
            t("What to enter"): [_wanted(spec, name) for name in names],
            t("Meaning"): [str(_described(spec, name).help) for name in names],
        }
    )
    return to_xlsx(pd.DataFrame(columns=headings), {t("Guide"): guide}, t("Data"))


def _described(spec: Spec, name: str) -> Column:
    columns: tuple[Column, ...] = (*spec.indicators, spec.target)
    return next((each for each in columns if each.column == name), Column(column=name))


def _wanted(spec: Spec, name: str) -> str:
    column = _described(spec, name)
    if name == spec.target.column:
        return t("The outcome. Leave it empty where it is not known.")
    if isinstance(column, Indicator) and column.kind != "number":
        return t("One of: {levels}", levels=listing(level_names(column))) if level_names(column) else t("A word")
    if column.low is not None and column.high is not None:
        return t("A number, usually from {low} to {high}", low=number(column.low), high=number(column.high))
    if isinstance(column, Indicator) or name in (spec.coordinates or ()):
        return t("A number")
    return t("A date or a year") if name == spec.time_column else t("A name or a code")
