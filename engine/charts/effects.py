"""What the charts of effects on a score have in common."""

import json
import math
from collections.abc import Sequence
from itertools import zip_longest

import altair as alt
import numpy as np

from ..display import score_digits
from ..grades import LETTERS
from ..i18n import t
from ..model import Model
from ..records import Floats
from ..tables.spec import Spec
from .palette import BETTER, SERIES, WORSE, grade_scale


def score_format(spec: Spec) -> str:
    return "~%" if spec.target.kind == "probability" else ",~f"


def score_axis(field: str, title: str, number_format: str, room: int = 14) -> alt.X:
    axis = alt.Axis(format=number_format, tickCount=5, grid=True, labelOverlap=True)
    return alt.X(f"{field}:Q", title=title, axis=axis, scale=alt.Scale(zero=False, nice=False, padding=room))


def row_keys(names: Sequence[object], details: Sequence[str] = ()) -> list[str]:
    """Three lines for each row: its place, which also tells equal names apart, its name and a detail."""
    rows = enumerate(zip_longest(names, details, fillvalue=""))
    return ["\n".join(" ".join(str(line).split()) for line in (f"{place:03}", *lines)) for place, lines in rows]


def row_axis() -> alt.Y:
    """For a field “row” that holds `row_keys`."""
    lines = "split(datum.value, '\\n')"
    label = f"{lines}[2] ? slice({lines}, 1, 3) : {lines}[1]"
    shift = alt.ExprRef(f"{lines}[2] ? -6 : 0")
    axis = alt.Axis(labelExpr=label, labelOffset=shift, labelLineHeight=12, labelLimit=190, ticks=False, domain=False)
    return alt.Y("row:N", title=None, axis=axis)


def effect_colours(better: str) -> alt.Color:
    colours = {"low": [WORSE, BETTER], "high": [BETTER, WORSE], "neither": list(SERIES[1::-1])}[better]
    scale = alt.Scale(domain=[t("Raises the score"), t("Lowers the score")], range=colours)
    return alt.Color("effect:N", scale=scale, legend=alt.Legend(title=None, orient="top"))


def grade_legend(model: Model) -> tuple[str, ...]:
    return tuple(f"{letter} {grade.name}" for letter, grade in zip(LETTERS, model.grades.names, strict=True))


def grade_colours(legend: tuple[str, ...]) -> alt.Color:
    label = f"{json.dumps(legend)}[indexof('{LETTERS}', datum.value)]"
    columns = alt.ExprRef("width < 420 ? 2 : 5")
    key = alt.Legend(title=None, orient="top", labelExpr=label, columns=columns, symbolType="square")
    return alt.Color("grade:N", scale=grade_scale(), legend=key)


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
