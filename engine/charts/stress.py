"""The chance of each grade, and how a table's rows move between grades."""

from collections.abc import Sequence
from typing import Any

import altair as alt
import numpy as np
import pandas as pd

from ..analysis.migration import Migration
from ..analysis.stress import Outlook
from ..display import score_text
from ..grades import LETTERS
from ..i18n import t
from ..model import Model
from .effects import grade_colours, grade_legend, row_axis, row_keys, stacked
from .figure import Figure, layout, rows
from .palette import GRADE_INKS, INK, grade_scale


def chance_text(chance: float) -> str:
    """Random draws cannot show that anything is certain, or impossible."""
    return "<1%" if chance < 0.01 else ">99%" if chance > 0.99 else f"{chance:.0%}"


def chances_chart(model: Model, outlooks: Sequence[tuple[str, Outlook]]) -> Figure:
    """A bar for each named outlook."""
    spec, names = model.spec, [name for name, _ in outlooks]
    spans = [
        t("{low} to {high}", low=score_text(spec, outlook.low), high=score_text(spec, outlook.high))
        for _, outlook in outlooks
    ]
    parts = [
        {
            "row": row,
            "name": name,
            "grade": LETTERS[grade],
            "start": outlook.chances[:grade].sum(),
            "end": outlook.chances[: grade + 1].sum(),
            "chance": chance_text(outlook.chances[grade]),
            "ink": GRADE_INKS[grade],
        }
        for row, (name, outlook) in zip(row_keys(names, spans), outlooks, strict=True)
        for grade in np.flatnonzero(outlook.chances)
    ]
    description = t("The chance of each grade for: {names}.", names=", ".join(names))
    return Figure(_chances(grade_legend(model)), {"parts": pd.DataFrame(parts)}, description)


@layout
def _chances(legend: tuple[str, ...]) -> alt.LayerChart:
    parts = rows("parts").encode(y=row_axis())
    x = alt.X("start:Q", axis=None, scale=alt.Scale(domain=[0, 1]))
    tooltip = [
        alt.Tooltip("name:N", title=t("Scenario")),
        alt.Tooltip("grade:N", title=t("Grade")),
        alt.Tooltip("chance:N", title=t("Chance")),
    ]
    pixels = "(datum.end - datum.start) * width"
    words = f"{pixels} > 46 ? datum.grade + ' ' + datum.chance : {pixels} > 11 ? datum.grade : ''"
    layers = [
        parts.mark_bar(size=24, cornerRadius=0).encode(x=x, x2="end:Q", color=grade_colours(legend), tooltip=tooltip),
        parts.transform_calculate(middle="(datum.start + datum.end) / 2")
        .mark_text(text=alt.ExprRef(words), color=alt.ExprRef("datum.ink"))
        .encode(x="middle:Q"),
    ]
    return stacked(layers, 34)


def migration_chart(found: Migration) -> Figure:
    before, after = np.indices((5, 5)).reshape(2, -1)
    letters, counts = np.array(list(LETTERS)), found.counts.ravel()
    moved = (before != after) & (counts > 0)
    frame = pd.DataFrame(
        {
            "before": letters[before],
            "grade": letters[after],
            "count": [f"{count:,}" if count else "" for count in counts],
            "moved": moved,
            "ink": np.where(moved, np.array(GRADE_INKS)[after], INK),
        }
    )
    description = t("Rows by their grade before and after the change.")
    return Figure(_migration(), {"cells": frame}, description)


@layout
def _migration() -> alt.LayerChart:
    plain: dict[str, Any] = {"ticks": False, "domain": False, "labelFontWeight": "bold"}
    cells = rows("cells").encode(
        x=alt.X("grade:N", title=t("Grade after"), axis=alt.Axis(orient="top", labelAngle=0, **plain)),
        y=alt.Y("before:N", title=t("Grade before"), axis=alt.Axis(**plain)),
    )
    sizes: dict[str, Any] = {"width": alt.RelativeBandSize(0.97), "height": alt.RelativeBandSize(0.9)}
    layers = [
        cells.mark_rect(color=INK, opacity=alt.ExprRef("datum.before == datum.grade ? 0.12 : 0.03"), **sizes),
        cells.transform_filter("datum.moved")
        .mark_rect(**sizes)
        .encode(color=alt.Color("grade:N", scale=grade_scale(), legend=None)),
        cells.mark_text(color=alt.ExprRef("datum.ink"), fontSize=13).encode(text="count:N"),
    ]
    return stacked(layers, 26)
