"""The inspection study's charts: the hidden-size sweep and the planner."""

from collections.abc import Sequence

import altair as alt
import numpy as np
import pandas as pd

from ..analysis.inspection_plan import Trial
from ..analysis.inspection_sweeps import Tried
from ..grades import LETTERS
from ..i18n import t
from .figure import Figure, layout, rows
from .palette import ACCENT, INK, MUTED, grade_scale

_SHARE = alt.Scale(domain=[0, 1])


def _two_series(first: str, second: str) -> alt.Color:
    scale = alt.Scale(domain=[first, second], range=[ACCENT, MUTED])
    return alt.Color("series:N", scale=scale, legend=alt.Legend(title=None, orient="top", symbolType="stroke"))


def sweep_chart(trials: Sequence[Tried], hidden: int) -> Figure:
    frame = pd.DataFrame([tried.model_dump() for tried in trials])
    errors = frame.rename(columns={"checking": t("Rows set aside"), "training": t("Rows trained on")}).melt(
        "hidden", [t("Rows set aside"), t("Rows trained on")], "series", "error"
    )
    data = {"errors": errors, "starts": frame[["hidden", "best", "worst"]], "now": frame[frame["hidden"] == hidden]}
    return Figure(_sweep(), data, t("The error at each hidden size, on the rows trained on and on rows set aside."))


@layout
def _sweep() -> alt.LayerChart:
    x = alt.X("hidden:O", title=t("Hidden nodes"), axis=alt.Axis(labelAngle=0))
    title, scale = t("Mean squared error"), alt.Scale(zero=False)
    starts = rows("starts").mark_area(color=ACCENT, opacity=0.15)
    lines = rows("errors").mark_line(point=True)
    now = rows("now").encode(x)
    return alt.LayerChart(
        layer=[
            starts.encode(x, alt.Y("best:Q", title=title, scale=scale), y2="worst:Q"),
            now.mark_rule(color=MUTED, strokeDash=[4, 3]),
            now.mark_text(color=INK, text=t("In use"), dy=-6).encode(y=alt.value(0)),
            lines.encode(
                x,
                alt.Y("error:Q", title=title),
                _two_series(t("Rows set aside"), t("Rows trained on")),
                tooltip=alt.Tooltip("error:Q", title=title, format=".4f"),
            ),
        ]
    ).properties(height=260)


def rates_chart(trial: Trial) -> Figure:
    frame = pd.DataFrame({"grade": list(LETTERS), "rate": np.nan_to_num(trial.rates), "count": trial.declarations})
    frame["label"] = [
        f"{rate:.1%}" if count else "–" for rate, count in zip(frame["rate"], frame["count"], strict=True)
    ]
    flat = pd.DataFrame({"rate": [trial.inspections / trial.rows]})
    return Figure(
        _rates(), {"grades": frame, "flat": flat}, t("The inspection rate of each grade, against a flat rate.")
    )


@layout
def _rates() -> alt.LayerChart:
    y = alt.Y("rate:Q", title=t("Inspection rate"), scale=_SHARE, axis=alt.Axis(format="%", tickCount=5))
    grades = rows("grades").encode(
        alt.X("grade:N", title=t("Grade"), axis=alt.Axis(labelAngle=0)),
        y,
        tooltip=[alt.Tooltip("count:Q", title=t("Declarations")), alt.Tooltip("label:N", title=t("Inspection rate"))],
    )
    flat = rows("flat").encode(y)
    return alt.LayerChart(
        layer=[
            grades.mark_bar().encode(color=alt.Color("grade:N", scale=grade_scale(), legend=None)),
            flat.mark_rule(color=MUTED, strokeDash=[4, 3]),
            flat.mark_text(color=MUTED, text=t("Flat random"), align="left", dx=3, dy=-8).encode(x=alt.value(0)),
            grades.mark_text(color=INK, dy=-7).encode(text="label:N"),
        ]
    ).properties(height=240)


def catch_chart(trial: Trial) -> Figure:
    budget, caught = trial.curve.T
    planned = pd.DataFrame({"budget": budget, "caught": caught, "series": t("This plan")})
    flat = pd.DataFrame({"budget": [0.0, 1.0], "caught": [0.0, 1.0], "series": t("Flat random")})
    now = pd.DataFrame({"budget": [trial.inspections / trial.rows], "caught": [trial.caught / max(trial.failures, 1)]})
    description = t("The share of failures caught at each budget, against flat random inspection.")
    return Figure(_catch(), {"curves": pd.concat([planned, flat], ignore_index=True), "now": now}, description)


@layout
def _catch() -> alt.LayerChart:
    axis = alt.Axis(format="%", tickCount=5)
    x = alt.X("budget:Q", title=t("Declarations inspected"), scale=_SHARE, axis=axis)
    y = alt.Y("caught:Q", title=t("Failures caught"), scale=_SHARE, axis=axis)
    now = rows("now").encode(x, y)
    return alt.LayerChart(
        layer=[
            rows("curves").mark_line().encode(x, y, _two_series(t("This plan"), t("Flat random"))),
            now.mark_circle(size=90, color=ACCENT, opacity=1),
            now.mark_text(color=INK, align="left", dx=8, dy=6).encode(text=alt.Text("caught:Q", format=".0%")),
        ]
    ).properties(height=240)
