"""The candidates in order: score and interval on the left, the chance of each rank on the right."""

import altair as alt
import numpy as np
import pandas as pd

from ..display import score_text
from ..grades import LETTERS
from ..i18n import t
from ..model import Model
from .figure import Figure, layout, rows
from .palette import ACCENT, GRADE_INKS, INK, MUTED, grade_scale
from .picking import pick
from .scores import ScoreAxis

_ROW_HEIGHT = 23
_NAMES = "min(200, width * 0.34)"  # where each part of a row ends, in Vega's expressions
_SCORES = "width * 0.56"
_NARROW = "width < 480"  # no room for a scale, so the grades stand in one column


def ranking_chart(model: Model, table: pd.DataFrame, chances: pd.DataFrame, current: int | None) -> Figure:
    """`table` and `chances` have a row for each site shown."""
    sites = table.assign(
        slot=np.arange(len(table)),
        current=table["row"] == current,
        shown=[score_text(model.spec, score) for score in table["score"]],
    )
    cells = pd.DataFrame(
        {
            "slot": np.repeat(sites["slot"].to_numpy(), chances.shape[1]),
            "rank": np.tile(chances.columns, len(chances)),
            "chance": chances.to_numpy().ravel(),
        }
    )
    axis = ScoreAxis.of(model, np.array(model.grades.cuts))
    whole_scale, in_logs = model.spec.target.kind == "risk", axis.in_logs and bool(table["low"].min() > 0)
    return Figure(
        _ranking(axis, whole_scale, in_logs, len(sites), int(table["rank"].max()) > 99),
        {"sites": sites, "cells": cells},
        t("The candidates in order, with each one's chance of each rank"),
    )


def _span(start: str, end: str) -> list[alt.ExprRef]:
    return [alt.ExprRef(start), alt.ExprRef(end)]


@layout
def _ranking(axis: ScoreAxis, whole_scale: bool, in_logs: bool, count: int, long_ranks: bool) -> alt.LayerChart:
    y, indent = alt.Y("slot:O", axis=None, scale=alt.Scale(paddingInner=0.08)), 38 if long_ranks else 20
    sites = rows("sites").encode(y)
    bold = alt.ExprRef("datum.current ? 'bold' : 'normal'")
    words = [
        sites.mark_text(color=INK, align="right", fontSize=12, fontWeight=bold).encode(
            x=alt.value(indent - 3), text=alt.Text("rank:Q", format=",")
        ),
        sites.mark_text(
            color=INK, align="left", fontSize=12, fontWeight=bold, limit=alt.ExprRef(f"{_NAMES} - {indent + 8}")
        ).encode(x=alt.value(indent + 5), text="name:N"),
        sites.mark_text(color=INK, align="right", fontSize=12, fontWeight=bold, x=alt.ExprRef(f"{_SCORES} - 8")).encode(
            text="shown:N"
        ),
    ]
    scale = alt.Scale(
        type="log" if in_logs else "linear",
        domain=[0, 1] if whole_scale else alt.Undefined,
        range=_span(f"{_NAMES} + 4", f"{_NARROW} ? {_NAMES} + 4 : {_SCORES} - 54"),
        zero=alt.Undefined if in_logs else False,
        nice=False,
    )
    along = alt.Axis(orient="top", format=axis.format, tickCount=2, grid=False, labelOverlap=True, titleLimit=170)
    along.labelExpr = f"{_NARROW} ? ' ' : datum.label"
    x = alt.X(field="score", type="quantitative", title=axis.title, scale=scale, axis=along)
    letter_inks = alt.Scale(domain=list(LETTERS), range=list(GRADE_INKS))
    scores = alt.LayerChart(
        layer=[
            sites.mark_rule(color=MUTED, strokeWidth=2).encode(x.field("low"), x2="high:Q"),
            sites.mark_circle(size=260, opacity=1).encode(x, alt.Color("grade:N", scale=grade_scale(), legend=None)),
            sites.mark_text(fontSize=10, fontWeight="bold", dy=0.5).encode(
                x, alt.Fill("grade:N", scale=letter_inks, legend=None), text="grade:N"
            ),
        ]
    )
    above = alt.Axis(orient="top", labelAngle=0, labelFontSize=10, labelOverlap="greedy", ticks=False, domain=False)
    columns = alt.Scale(range=_span(_SCORES, "width"), paddingInner=0.06)
    cells = rows("cells").encode(
        y, alt.X("rank:N", sort=None, title=t("Chance of each rank (%)"), scale=columns, axis=above)
    )
    chances = alt.LayerChart(
        layer=[
            cells.mark_rect(color=ACCENT).encode(
                opacity=alt.Opacity("chance:Q", scale=alt.Scale(domain=[0, 1], range=[0.04, 0.8]), legend=None)
            ),
            cells.transform_filter("datum.chance >= 0.005")
            .transform_calculate(percent="round(100 * datum.chance)")
            .mark_text(color=INK, fontSize=10.5)
            .encode(text="percent:Q"),
        ]
    )
    cover = sites.mark_rect(color=MUTED, cursor="pointer", opacity=alt.ExprRef("datum.current ? 0.16 : 0")).encode(
        x=alt.value(0), x2=alt.value("width"), tooltip=alt.Tooltip("name:N", title=t("Site"))
    )
    layers, apart = [*words, scores, chances, pick(cover)], alt.Resolve(scale={"x": "independent"})
    return alt.LayerChart(layer=layers, resolve=apart, height=count * _ROW_HEIGHT + 66)
