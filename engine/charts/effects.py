"""What the charts of effects on a score have in common."""

import math

import altair as alt
import numpy as np

from ..display import score_digits
from ..i18n import t
from ..records import Floats
from ..tables.spec import Spec
from .palette import BETTER, SERIES, WORSE

ROW_HEIGHT = 30


def score_format(spec: Spec) -> str:
    return "~%" if spec.target.kind == "probability" else ",~f"


def score_axis(field: str, title: str, number_format: str) -> alt.X:
    axis = alt.Axis(format=number_format, tickCount=5, grid=True, labelOverlap=True)
    return alt.X(f"{field}:Q", title=title, axis=axis, scale=alt.Scale(zero=False, nice=False, padding=14))


def row_axis() -> alt.Y:
    """For a field “row” of three lines: its place, which also tells equal names apart, its name and a detail."""
    lines = "split(datum.value, '\\n')"
    label = f"{lines}[2] ? slice({lines}, 1, 3) : {lines}[1]"
    shift = alt.ExprRef(f"{lines}[2] ? -6 : 0")
    axis = alt.Axis(labelExpr=label, labelOffset=shift, labelLineHeight=12, labelLimit=190, ticks=False, domain=False)
    return alt.Y("row:N", title=None, axis=axis)


def effect_colours(better: str) -> alt.Color:
    colours = {"low": [WORSE, BETTER], "high": [BETTER, WORSE], "neither": list(SERIES[1::-1])}[better]
    scale = alt.Scale(domain=[t("Raises the score"), t("Lowers the score")], range=colours)
    return alt.Color("effect:N", scale=scale, legend=alt.Legend(title=None, orient="top"))


def shown_steps(spec: Spec, start: float, amounts: Floats) -> tuple[str, list[str], str]:
    """A first score, signed steps and the last score, rounded so that they still add up as printed."""
    factor, suffix = (100, "%") if spec.target.kind == "probability" else (1, "")
    end = start + amounts.sum()
    size = max(abs(start), abs(end)) or 1.0
    by_kind = {"probability": 1, "risk": 3}
    decimals = by_kind.get(str(spec.target.kind), score_digits(spec) - 1 - math.floor(math.log10(size)))
    units = factor * 10.0 ** (decimals := max(0, decimals))
    first, last, steps = round(start * units), round(end * units), np.round(amounts * units)
    # The steps that rounding moved furthest give back what is missing (largest remainders).
    missing = int(last - first - steps.sum())
    steps[np.argsort(np.sign(missing) * (steps - amounts * units))[: abs(missing)]] += np.sign(missing)

    def text(count: float, sign: str = "") -> str:
        return f"{count / 10**decimals + 0.0:{sign if count else ''},.{decimals}f}".replace("-", "−")

    return text(first) + suffix, [text(step, "+") for step in steps], text(last) + suffix
