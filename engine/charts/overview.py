"""Where a case stands among the others, and how its score follows one dial."""

import altair as alt
import numpy as np
import pandas as pd

from ..analysis.curves import Sweep
from ..display import axis_title, level_names
from ..grades import LETTERS
from ..i18n import t
from ..model import Model
from ..records import Floats
from .figure import Figure, layout, rows
from .palette import INK, MUTED, grade_scale
from .scores import ScoreAxis

_BINS = 44


def score_histogram(model: Model, scores: Floats) -> pd.DataFrame:
    """Bins of about equal width whose edges include the cuts, so that each bin has one grade."""
    axis = ScoreAxis.of(model, scores)
    forward, back = (np.log, np.exp) if axis.in_logs else (np.asarray, np.asarray)
    marks = forward([axis.low, *(cut for cut in model.grades.cuts if axis.low < cut < axis.high), axis.high])
    widths = np.maximum(1, np.round(_BINS * np.diff(marks) / np.ptp(marks))).astype(int)
    parts = [
        np.linspace(start, end, count, endpoint=False)
        for start, end, count in zip(marks, marks[1:], widths, strict=False)
    ]
    edges = back(np.concatenate([*parts, marks[-1:]]))
    counts = np.histogram(np.clip(scores, edges[0], edges[-1]), edges)[0]
    grades = [LETTERS[grade] for grade in model.grades.of((edges[1:] + edges[:-1]) / 2)]
    return pd.DataFrame({"start": edges[:-1], "end": edges[1:], "cases": counts, "grade": grades})


def standing(model: Model, histogram: pd.DataFrame, base_score: float, score: float) -> Figure:
    axis = ScoreAxis.of(model, np.array([histogram["start"].iloc[0], histogram["end"].iloc[-1]]))
    names = [t("This case"), ""] if score == base_score else [t("Scenario"), t("Base case")]
    marks = pd.DataFrame(
        {"score": np.clip([score, base_score], axis.low, axis.high), "name": names, "main": [True, False]}
    )
    return Figure(
        _standing(axis),
        {"bins": histogram, "marks": marks[marks["name"] != ""]},
        t("The scores of all cases, with this one marked"),
    )


@layout
def _standing(axis: ScoreAxis) -> alt.TopLevelMixin:
    bars = (
        rows("bins")
        .mark_bar(binSpacing=1)
        .encode(
            axis.x("start:Q"),
            x2="end:Q",
            y=alt.Y("cases:Q", title=t("Cases"), axis=alt.Axis(tickCount=3, tickMinStep=1)),
            y2=alt.datum(0),
            color=alt.Color(
                "grade:N", scale=grade_scale(), legend=alt.Legend(title=t("Grade"), orient="right", symbolType="square")
            ),
            tooltip=[alt.Tooltip("cases:Q", title=t("Cases")), alt.Tooltip("grade:N", title=t("Grade"))],
        )
    )
    marks = rows("marks").encode(axis.x("score:Q"))
    base, main = marks.transform_filter("!datum.main"), marks.transform_filter("datum.main")
    return alt.layer(
        bars,
        base.mark_rule(color=MUTED, strokeDash=[3, 3], strokeWidth=1.5, aria=False).encode(
            y=alt.value(-14), y2=alt.value("height")
        ),
        base.mark_text(color=MUTED, baseline="bottom", aria=False).encode(y=alt.value(-16), text="name:N"),
        main.mark_rule(color=INK, strokeWidth=2),
        main.mark_text(color=INK, baseline="bottom", fontWeight="bold").encode(y=alt.value(-2), text="name:N"),
    ).properties(height=215, padding={"top": 4})  # Chinese characters stand taller than Vega reckons


def response(model: Model, sweep: Sweep, value: float, axis: ScoreAxis) -> Figure:
    """The score along one indicator's dial, with its interval and the case on it."""
    indicator, positions = model.spec.indicators[sweep.members[0]], sweep.settings[:, 0]
    low, high = model.interval(sweep.scores)
    curve = pd.DataFrame(
        {"value": positions, "score": sweep.scores, "low": low, "high": high, "here": positions == value}
    )
    by_level = indicator.kind != "number"
    if by_level:
        curve["value"] = level_names(indicator)
    scale = "point" if by_level else "linear" if not indicator.log_dial else "log" if positions[0] > 0 else "symlog"
    description = t("The score along the dial of {name}", name=indicator.name)
    return Figure(
        _response(axis, axis_title(indicator), scale, len(positions) if by_level else 0),
        {"curve": curve, "bands": axis.bands(model)},
        description,
    )


@layout
def _response(axis: ScoreAxis, title: str, scale: str, levels: int) -> alt.TopLevelMixin:
    slanted = levels > 5
    if scale == "point":
        names = alt.Axis(labelAngle=-45 if slanted else 0, labelLimit=110, labelOverlap=not slanted or levels > 30)
        x = alt.X("value:N", title=title, sort=None, axis=names)
    else:
        scales = {
            "linear": alt.Scale(zero=False, nice=False),
            "log": alt.Scale(type="log", nice=False),
            "symlog": alt.Scale(type="symlog", nice=False),
        }
        ticks = alt.Axis(tickCount=7, grid=False, format=",~r" if scale == "linear" else "~s", labelOverlap=True)
        if scale == "symlog":  # Vega would space them evenly in value, and so crowd them at one end
            ticks.values = sorted({0, *(sign * 10**power for sign in (-1, 1) for power in range(16))})
        x = alt.X("value:Q", title=title, scale=scales[scale], axis=ticks)
    curve = rows("curve").encode(x)
    by_level = scale == "point"
    spread = (
        curve.mark_rule(color=INK, opacity=0.3, strokeWidth=6, clip=True)
        if by_level
        else curve.mark_area(color=INK, opacity=0.1, clip=True)
    )
    line = curve.mark_point(color=INK, clip=True) if by_level else curve.mark_line(color=INK, strokeWidth=2, clip=True)
    return alt.layer(
        axis.band_layer(),
        spread.encode(axis.y("low:Q"), y2="high:Q"),
        line.encode(axis.y("score:Q")),
        curve.transform_filter("datum.here")
        .mark_circle(color=INK, size=130, opacity=1, clip=True)
        .encode(axis.y("score:Q")),
    ).properties(height=325 if slanted else 255)
