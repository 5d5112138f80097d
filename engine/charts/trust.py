"""Held-out accuracy: the errors beside the baselines', the grades, and predicted against actual."""

import altair as alt
import numpy as np
import pandas as pd

from ..analysis.validation import Validation, contender_name
from ..display import number
from ..grades import LETTERS, Grades
from ..i18n import t
from ..model import Model
from ..records import Floats
from .figure import Figure, layout, rows
from .palette import ACCENT, INK, MUTED
from .scores import ScoreAxis

_MOST_POINTS = 1_500


def errors(validation: Validation) -> Figure:
    found = [
        {
            "name": contender_name(key),
            "error": accuracy.error,
            "text": number(accuracy.error, 3),
            "ours": key == "network",
        }
        for key, accuracy in validation.accuracy.items()
    ]
    return Figure(
        _errors(validation.error_name, len(found)),
        {"errors": pd.DataFrame(found)},
        t("Held-out error of this model and of the baselines"),
    )


@layout
def _errors(title: str, count: int) -> alt.LayerChart:
    bars = rows("errors").encode(
        x=alt.X(
            "error:Q",
            title=t("{measure} (lower is better)", measure=title),
            axis=alt.Axis(tickCount=4, titleAnchor="end"),
        ),
        y=alt.Y("name:N", sort=None, title=None, axis=alt.Axis(labelLimit=200)),
    )
    colour = alt.when("datum.ours").then(alt.value(ACCENT)).otherwise(alt.value(MUTED))
    labels = bars.mark_text(align="left", dx=4, color=INK).encode(text="text:N")
    room = bars.transform_calculate(error="1.25 * datum.error").mark_point(opacity=0, aria=False)  # for the labels
    return alt.LayerChart(layer=[room, bars.mark_bar(size=14).encode(color=colour), labels], height=65 + 24 * count)


def confusion(validation: Validation, grades: Grades, key: str = "network") -> Figure:
    return grade_table(grades, validation.actual, validation.predicted[key], validation.measure == "brier")


def grade_table(grades: Grades, outcomes: Floats, scores: Floats, is_yes_no: bool) -> Figure:
    counts = grades.confusion(outcomes, scores, is_yes_no)
    actual = [t("No"), t("Yes")] if is_yes_no else list(LETTERS)
    cells = [
        {
            "actual": actual[row],
            "predicted": LETTERS[column],
            "count": count,
            "share": count / max(1, counts[:, column].sum() if is_yes_no else counts.max()),
        }
        for (row, column), count in np.ndenumerate(counts)
    ]
    title = t("Actual outcome") if is_yes_no else t("Actual grade")
    return Figure(
        _confusion(title), {"cells": pd.DataFrame(cells)}, t("Held-out cases by predicted grade and by what happened")
    )


@layout
def _confusion(title: str) -> alt.LayerChart:
    cells = rows("cells").encode(
        x=alt.X("predicted:N", title=t("Predicted grade"), axis=alt.Axis(labelAngle=0)),
        y=alt.Y("actual:N", title=title, sort=None),
    )
    shade = cells.mark_rect(color=ACCENT).encode(
        opacity=alt.Opacity("share:Q", scale=alt.Scale(domain=[0, 1], range=[0.04, 0.65]), legend=None)
    )
    counts = cells.transform_filter("datum.count > 0").mark_text(color=INK).encode(text=alt.Text("count:Q", format=","))
    return alt.LayerChart(layer=[shade, counts], height=240)


def agreement(model: Model, validation: Validation, key: str = "network") -> Figure:
    """Predicted against actual; for a yes/no, against the observed rate in each tenth of the rows."""
    actual, predicted = validation.actual, validation.predicted[key]
    if validation.measure == "brier":
        tenths = pd.DataFrame({"actual": actual, "predicted": predicted}).groupby(
            pd.Series(predicted).rank(pct=True).mul(10).clip(upper=9.5) // 1
        )
        points = tenths.mean()
    else:
        points = pd.DataFrame({"actual": actual, "predicted": predicted}).iloc[:: -(-len(actual) // _MOST_POINTS)]
    axis = ScoreAxis.of(model, points.to_numpy())
    diagonal = pd.DataFrame({"actual": [axis.low, axis.high], "predicted": [axis.low, axis.high]})
    title = t("Observed rate") if validation.measure == "brier" else t("Actual")
    data = {"points": points.reset_index(drop=True), "diagonal": diagonal}
    return Figure(_agreement(axis, title, len(points) <= 40), data, t("Predicted against actual on held-out rows"))


@layout
def _agreement(axis: ScoreAxis, title: str, few: bool) -> alt.LayerChart:
    place = axis.x("predicted:Q", title=t("Predicted: {name}", name=axis.title)), axis.y("actual:Q", title=title)
    diagonal = rows("diagonal").mark_line(color=MUTED, strokeDash=[4, 3], strokeWidth=1).encode(*place)
    points = (
        rows("points").mark_circle(color=ACCENT, size=60 if few else 18, opacity=0.9 if few else 0.45).encode(*place)
    )
    return alt.LayerChart(layer=[diagonal, points], height=240)
