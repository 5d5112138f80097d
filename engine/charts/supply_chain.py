"""The supply-chain paper's experiment."""

import altair as alt
import pandas as pd

from ..i18n import t
from .figure import Figure, layout, rows
from .palette import ACCENT, INK, MUTED


def rival_errors(summary: pd.DataFrame) -> Figure:
    return Figure(_rival_errors(), {"runs": summary}, t("Each method's held-out error, a dot for each seed"))


@layout
def _rival_errors() -> alt.LayerChart:
    runs = rows("runs").encode(y=alt.Y("rival:N", sort=None, title=None, axis=alt.Axis(labelLimit=200, grid=True)))
    title = [t("Mean absolute error"), t("Dots: seeds. Bar: their mean")]
    dots = runs.mark_circle(color=ACCENT, size=55, opacity=0.6).encode(
        x=alt.X("error:Q", title=title, axis=alt.Axis(tickCount=6))
    )
    means = runs.mark_tick(color=INK, thickness=2, size=16).encode(x=alt.X("mean(error):Q", title=title))
    return alt.LayerChart(layer=[dots, means], height=210)


def predicted_rows(errors: pd.DataFrame, outcome: str) -> Figure:
    return Figure(_predicted_rows(outcome), {"rows": errors}, t("Predicted against actual on held-out rows"))


def _row_axis() -> alt.X:
    return alt.X("row:O", title=t("Held-out row"), axis=alt.Axis(labelAngle=0, labelOverlap=True))


@layout
def _predicted_rows(outcome: str) -> alt.Chart:
    names = {"actual": t("Actual"), "predicted": t("Predicted")}
    points: alt.Chart = (
        rows("rows")
        .transform_fold(list(names))
        .transform_calculate(name=f"{names}[datum.key]")
        .mark_line(point=True, strokeWidth=1)
    )
    colour = alt.Color(
        "name:N",
        scale=alt.Scale(domain=list(names.values()), range=[MUTED, ACCENT]),
        legend=alt.Legend(title=None, orient="top-left"),
    )
    return points.encode(_row_axis(), alt.Y("value:Q", title=outcome, scale=alt.Scale(zero=False)), colour).properties(
        height=220
    )


def error_bars(errors: pd.DataFrame, relative: bool) -> Figure:
    return Figure(_error_bars(relative), {"rows": errors}, t("The error on each held-out row"))


@layout
def _error_bars(relative: bool) -> alt.Chart:
    y = (
        alt.Y("relative:Q", title=t("Relative error"), axis=alt.Axis(format="%"))
        if relative
        else alt.Y("absolute:Q", title=t("Predicted minus actual"))
    )
    bars: alt.Chart = rows("rows").mark_bar(color=ACCENT)
    return bars.encode(_row_axis(), y).properties(height=190)
