"""The inspection study's charts: the network, the hidden-size sweep and the planner."""

from collections.abc import Sequence

import altair as alt
import numpy as np
import pandas as pd

from ..analysis.inspection_plan import Trial
from ..analysis.inspection_sweeps import Tried
from ..grades import LETTERS
from ..i18n import t
from ..predictor import Predictor
from .figure import Figure, layout, rows
from .palette import ACCENT, INK, MUTED, SERIES, grade_scale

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
        f"{rate:.{int(rate < 0.1)}%}" if count else "–"
        for rate, count in zip(frame["rate"], frame["count"], strict=True)
    ]
    flat = pd.DataFrame({"rate": [trial.inspections / trial.rows], "series": t("Flat random")})
    return Figure(
        _rates(), {"grades": frame, "flat": flat}, t("The inspection rate of each grade, against a flat rate.")
    )


@layout
def _rates() -> alt.LayerChart:
    y = alt.Y(
        "rate:Q",
        title=t("Inspection rate"),
        scale=alt.Scale(domainMin=0, nice=True),
        axis=alt.Axis(format="%", tickCount=5),
    )
    grades = rows("grades").encode(
        alt.X("grade:N", title=t("Grade"), axis=alt.Axis(labelAngle=0)),
        y,
        tooltip=[alt.Tooltip("count:Q", title=t("Declarations")), alt.Tooltip("label:N", title=t("Inspection rate"))],
    )
    flat, grey = rows("flat").encode(y), alt.Scale(range=[MUTED])
    legend = alt.Legend(title=None, orient="top", symbolType="stroke")
    return alt.LayerChart(
        layer=[
            grades.mark_bar().encode(color=alt.Color("grade:N", scale=grade_scale(), legend=None)),
            flat.mark_rule(strokeDash=[4, 3]).encode(stroke=alt.Stroke("series:N", scale=grey, legend=legend)),
            grades.mark_text(color=INK, dy=-7).encode(text="label:N"),
        ]
    ).properties(height=300)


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
    ).properties(height=300)


def network_chart(predictor: Predictor, inputs: Sequence[str], outputs: Sequence[str]) -> Figure:
    """The first member's nodes, and its weights as lines whose width shows their size."""
    matrices = [matrix[0] for matrix, _ in predictor.network.split(predictor.weights[:1])]
    names = [inputs, [""] * len(matrices[0]), outputs]
    heights = [(np.arange(len(layer)) + 0.5) / len(layer) for layer in names]
    nodes = [
        {"x": depth, "y": y, "name": name}
        for depth, layer in enumerate(names)
        for name, y in zip(layer, heights[depth], strict=True)
    ]
    links = [
        {
            "x": depth,
            "y": heights[depth][source],
            "x2": depth + 1,
            "y2": heights[depth + 1][node],
            "weight": float(weight),
            "size": float(abs(weight) / np.abs(matrix).max()),
            "sign": t("Positive weight") if weight > 0 else t("Negative weight"),
        }
        for depth, matrix in enumerate(matrices)
        for (node, source), weight in np.ndenumerate(matrix)
        if weight
    ]
    data = {"nodes": pd.DataFrame(nodes), "links": pd.DataFrame(links)}
    return Figure(_network(max(220, 16 * max(map(len, names)))), data, t("The network's nodes and weights."))


@layout
def _network(height: int) -> alt.LayerChart:
    x, y = alt.X("x:Q", axis=None), alt.Y("y:Q", axis=None, scale=alt.Scale(domain=[1, 0]))
    signs = alt.Scale(domain=[t("Positive weight"), t("Negative weight")], range=[ACCENT, SERIES[1]])
    links = rows("links").mark_rule(opacity=0.55)
    links = links.encode(
        x,
        y,
        x2="x2:Q",
        y2="y2:Q",
        strokeWidth=alt.StrokeWidth("size:Q", scale=alt.Scale(range=[0.15, 3.5]), legend=None),
        color=alt.Color("sign:N", scale=signs, legend=alt.Legend(title=None, orient="top", symbolType="stroke")),
        tooltip=alt.Tooltip("weight:Q", title=t("Weight"), format=".3f"),
    )
    nodes = rows("nodes").encode(x, y)
    named = nodes.encode(text="name:N")
    return alt.LayerChart(
        layer=[
            links,
            nodes.mark_circle(size=110, color=MUTED, opacity=1),
            named.transform_filter("datum.x == 0").mark_text(color=INK, align="right", dx=-10, limit=180),
            named.transform_filter("datum.x == 2").mark_text(color=INK, align="left", dx=10, limit=90),
        ]
    ).properties(height=height)
