"""What the charts of effects on a score have in common."""

import json
import math
from collections.abc import Sequence
from itertools import zip_longest
from typing import Any

import altair as alt
import numpy as np
import pandas as pd

from ..display import number, score_digits
from ..grades import LETTERS
from ..i18n import t
from ..model import Model
from ..records import Floats
from ..tables.spec import Spec
from .figure import rows
from .palette import BETTER, INK, MUTED, SERIES, WORSE, grade_scale


def score_format(spec: Spec) -> str:
    return "~%" if spec.target.kind == "probability" else "~s" if np.abs(spec.cuts or 0).max() >= 1e6 else ",~f"


def score_axis(field: str, title: str, number_format: str, room: int = 14) -> alt.X:
    axis = alt.Axis(format=number_format, tickCount=5, grid=True, labelOverlap=True)
    return alt.X(
        f"{field}:Q",
        title=title,
        axis=axis,
        scale=alt.Scale(zero=False, nice=False, padding=alt.ExprRef(f"min({room}, width / 5)")),
    )


def row_keys(names: Sequence[object], details: Sequence[str] = ()) -> list[str]:
    """Three lines for each row: its place, which also tells equal names apart, its name and a detail."""
    numbered = enumerate(zip_longest(names, details, fillvalue=""))
    return ["\n".join(" ".join(str(line).split()) for line in (f"{place:03}", *lines)) for place, lines in numbered]


def row_axis() -> alt.Y:
    """For a field “row” that holds `row_keys`."""
    lines = "split(datum.value, '\\n')"
    label = f"{lines}[2] ? slice({lines}, 1, 3) : {lines}[1]"
    shift = alt.ExprRef(f"{lines}[2] ? -6 : 0")
    axis = alt.Axis(
        labelExpr=label,
        labelOffset=shift,
        labelLineHeight=12,
        labelLimit=190,
        labelFlush=False,
        ticks=False,
        domain=False,
    )
    return alt.Y("row:N", title=None, axis=axis)


def effect_colours(better: str) -> alt.Color:
    colours = {"low": [WORSE, BETTER], "high": [BETTER, WORSE], "neither": list(SERIES[1::-1])}[better]
    scale = alt.Scale(domain=[t("Pushes up"), t("Pulls down")], range=colours)
    return alt.Color("effect:N", scale=scale, legend=alt.Legend(title=None, orient="top", offset=16))


def stacked(layers: list[Any], row_height: int) -> alt.LayerChart:
    """As wide as its place, and as tall as its rows need."""
    fit = alt.AutoSizeParams(type="fit-x", contains="padding")
    return alt.LayerChart(layer=layers, height=alt.Step(row_height), autosize=fit)


def cuts_between(model: Model, low: float, high: float) -> pd.DataFrame:
    """The rows of `cut_layer`. The first is blank, because Vega warns of an empty table."""
    cuts, letter = [cut for cut in model.grades.cuts if low <= cut <= high], model.grades.letter
    sides = [f"{letter(math.nextafter(cut, -math.inf))}\u2002\u2002{letter(cut)}" for cut in cuts]
    return pd.DataFrame({"cut": [low, *cuts], "sides": ["", *sides]})


def cut_layer() -> alt.LayerChart:
    """A dashed line at each cut, with the grades on its two sides."""
    cuts = rows("cuts").encode(x="cut:Q")
    lines = cuts.mark_rule(color=MUTED, strokeDash=[3, 3], opacity=alt.ExprRef("datum.sides ? 0.55 : 0"))
    letters = cuts.mark_text(y=0, dy=-5, color=INK, fontWeight="bold").encode(text="sides:N")
    return alt.LayerChart(layer=[lines, letters])


def grade_legend(model: Model) -> tuple[str, ...]:
    return tuple(f"{letter} {grade.name}" for letter, grade in zip(LETTERS, model.grades.names, strict=True))


def grade_colours(legend: tuple[str, ...]) -> alt.Color:
    label = f"{json.dumps(legend)}[indexof('{LETTERS}', datum.value)]"
    columns = alt.ExprRef("width < 420 ? 2 : 5")
    key = alt.Legend(title=None, orient="top", labelExpr=label, columns=columns, symbolType="square", offset=8)
    return alt.Color("grade:N", scale=grade_scale(), legend=key)


def shown_steps(spec: Spec, start: float, amounts: Floats) -> tuple[str, list[str], str]:
    """A first score, signed steps and the last score, rounded so that they still add up as printed."""
    ends = np.array([start, start + amounts.sum()])
    size, (factor, suffix) = np.abs(ends).max() or 1.0, (100, "%") if spec.target.kind == "probability" else (1, "")
    decimals = 3 if spec.target.kind != "amount" else score_digits(spec) - 1 - math.floor(math.log10(size))
    unit = 10.0 ** -(decimals if size >= 1e6 else max(0, decimals))
    # No end is rounded across a cut, and the steps that rounding moved furthest give back what is then missing.
    rounded, steps = np.round(ends / unit), np.round(amounts / unit)
    bands = np.searchsorted(spec.cuts or (), [ends, rounded / (1 / unit)], "right")
    first, last = rounded + np.sign(bands[0] - bands[1])
    while steps.size and (missing := np.sign(last - first - steps.sum())):
        steps[np.argmax(missing * (amounts / unit - steps) - (amounts == 0))] += missing

    def text(units: float, plus: str = "") -> str:
        value = abs(units) * unit * factor
        digits = number(value, 9) if size >= 1e6 else f"{value:,.{max(0, decimals - 2 * bool(suffix))}f}"
        return ("−" if units < 0 else plus if units else "") + digits

    return text(first) + suffix, [text(step, "+") for step in steps], text(last) + suffix
