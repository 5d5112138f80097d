"""Where training stopped, what the network learned, and what ten cases can show."""

import altair as alt
import numpy as np
import pandas as pd

from ..analysis.ten_cases import TenCases
from ..i18n import t
from ..model import Model
from ..records import Floats
from .figure import Figure, layout, rows
from .palette import ACCENT, INK, MUTED, SERIES, grade_scale
from .scores import ScoreAxis


def _key(field: str, colours: dict[str, str]) -> alt.Color:
    scale = alt.Scale(domain=list(colours), range=list(colours.values()))
    return alt.Color(f"{field}:N", scale=scale, legend=alt.Legend(title=None, orient="top", labelLimit=260))


def early_stopping(model: Model) -> Figure:
    names = {"taught_curve": t("Rows it learns from"), "left_out_curve": t("Rows set aside")}
    curves = [
        pd.DataFrame(model.record[key], columns=["step", "error"]).assign(rows=name) for key, name in names.items()
    ]
    data = {"curves": pd.concat(curves, ignore_index=True), "stop": pd.DataFrame({"step": model.record["stopped"]})}
    return Figure(_early_stopping(), data, t("The error at each step of training"))


@layout
def _early_stopping() -> alt.LayerChart:
    x = alt.X("step:Q", title=t("Gradient step"), axis=alt.Axis(tickCount=6, grid=False), scale=alt.Scale(nice=False))
    y = alt.Y("error:Q", title=t("Error (scaled)"), scale=alt.Scale(zero=False), axis=alt.Axis(tickCount=5))
    colour = _key("rows", {t("Rows it learns from"): MUTED, t("Rows set aside"): ACCENT})
    stop, is_late = rows("stop").encode(x), "scale('x', datum.step) > width / 2"
    align, dx = alt.ExprRef(f"{is_late} ? 'right' : 'left'"), alt.ExprRef(f"{is_late} ? -5 : 5")
    layers = [
        rows("curves").mark_line(strokeWidth=2).encode(x, y, colour),
        stop.mark_rule(color=INK, strokeDash=[4, 3]),
        stop.mark_text(color=INK, align=align, dx=dx).encode(
            y=alt.value(-8), text=alt.value(t("The weights that were kept"))
        ),
    ]
    return alt.LayerChart(layer=layers, height=300)


def indicator_weights(weights: pd.DataFrame) -> Figure:
    ordered = weights.sort_values("learned", ascending=False, kind="stable").assign(slot=range(len(weights)))
    shape = _indicator_weights(tuple(ordered["name"]))
    return Figure(shape, {"weights": ordered}, t("Learned weights beside the prior ones"))


@layout
def _indicator_weights(names: tuple[str, ...]) -> alt.LayerChart:
    left = alt.Axis(labelExpr="names[datum.value]", labelLimit=alt.ExprRef("containerSize()[0] * 0.36"), ticks=False)
    marks = rows("weights").encode(
        alt.Y("slot:O", title=None, axis=left),
        tooltip=[
            alt.Tooltip("name:N", title=t("Indicator")),
            alt.Tooltip("learned:Q", title=t("Learned"), format=".1%"),
            alt.Tooltip("prior:Q", title=t("Prior"), format=".1%"),
        ],
    )
    x = alt.X(
        field="learned",
        type="quantitative",
        title=t("Share of the total weight"),
        axis=alt.Axis(format="%", tickCount=5),
    )
    colour = _key("kind", {t("Learned"): ACCENT, t("Prior"): SERIES[1]})
    layers = [
        marks.transform_calculate(kind=repr(t("Learned"))).mark_bar(height=13).encode(x, colour),
        marks.mark_rule(color=INK, opacity=0.7).encode(x.field("least"), x2="most:Q"),
        marks.transform_calculate(kind=repr(t("Prior")))
        .mark_point(shape="diamond", filled=True, size=110, opacity=1)
        .encode(x.field("prior"), colour),
    ]
    return alt.LayerChart(layer=layers, height=24 * len(names) + 85).add_params(alt.param("names", value=list(names)))


def ten_case_errors(trials: TenCases, measure: str) -> Figure:
    draws = pd.DataFrame({"claimed": trials.claimed, "actual": trials.actual})
    marks = {t("Whole table"): trials.whole_table, t("Constant guess"): trials.constant}
    data = {
        "errors": draws.rename(
            columns={"claimed": t("On its two test cases"), "actual": t("On the rest of the table")}
        ).melt(var_name="rows", value_name="error"),
        "marks": pd.DataFrame({"name": list(marks), "error": list(marks.values()), "lift": [0, 14]}),
    }
    return Figure(_ten_case_errors(measure), data, t("The error of each model that learned from ten cases"))


@layout
def _ten_case_errors(measure: str) -> alt.LayerChart:
    x = alt.X("error:Q", title=measure, axis=alt.Axis(tickCount=6, grid=False))
    y = alt.Y("rows:N", sort=None, title=None, axis=alt.Axis(labelLimit=180, grid=True, ticks=False))
    marks = rows("marks").encode(x)
    layers = [
        marks.mark_rule(color=INK, strokeDash=[4, 3], opacity=0.6),
        # On two levels, since a weak model's mark lies beside the constant's.
        marks.mark_text(color=INK, baseline="bottom", dy=alt.ExprRef("-datum.lift")).encode(
            y=alt.value(-3), text="name:N"
        ),
        rows("errors").mark_circle(color=ACCENT, size=80, opacity=0.6).encode(x, y),
    ]
    return alt.LayerChart(layer=layers, height=165)


def ten_case_scores(model: Model, scores: Floats) -> Figure:
    axis = ScoreAxis.of(model, np.concatenate([scores, model.grades.cuts]))
    data = {"bands": axis.bands(model), "scores": pd.DataFrame({"score": scores})}
    return Figure(_ten_case_scores(axis), data, t("This case's score from each model that learned from ten cases"))


@layout
def _ten_case_scores(axis: ScoreAxis) -> alt.LayerChart:
    bands = rows("bands")
    layers = [
        bands.mark_rect(opacity=0.3).encode(
            axis.x("start:Q"), alt.Color("grade:N", scale=grade_scale(), legend=None), x2="end:Q"
        ),
        bands.mark_text(color=INK, fontWeight="bold").encode(axis.x("middle:Q"), y=alt.value(9), text="grade:N"),
        rows("scores").mark_circle(color=INK, size=70, opacity=0.5).encode(axis.x("score:Q"), y=alt.value(29)),
    ]
    return alt.LayerChart(layer=layers, height=118)
