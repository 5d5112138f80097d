"""From one score to another, a reason at a time."""

from collections.abc import Sequence

import altair as alt
import numpy as np
import pandas as pd

from ..analysis.attribution import Reason
from ..display import axis_title
from ..i18n import t
from ..model import Model
from .effects import (
    cut_layer,
    cuts_between,
    effect_colours,
    row_axis,
    row_keys,
    score_axis,
    score_format,
    shown_steps,
    stacked,
)
from .figure import Figure, layout, rows
from .palette import INK, MUTED

MOST_BARS = 9


def waterfall(model: Model, reasons: Sequence[Reason], start: float, start_name: str, end_name: str) -> Figure:
    """`start` is the score at the top. The smallest reasons share one bar."""
    spec, shown = model.spec, list(reasons)
    if len(shown) > MOST_BARS:
        rest = shown[MOST_BARS - 1 :]
        shown[MOST_BARS - 1 :] = [Reason(t("{count} others", count=len(rest)), "", sum(one.amount for one in rest))]
    amounts = np.array([reason.amount for reason in shown])
    levels = start + np.append(0, np.cumsum(amounts))
    first, steps, last = shown_steps(spec, start, amounts)
    before, after = np.r_[start, levels], np.r_[levels, levels[-1]]
    names = [start_name, *(reason.name for reason in shown), end_name]
    details = ["", *(reason.detail for reason in shown), ""]
    raises, lowers = t("Pushes up"), t("Pulls down")
    frame = pd.DataFrame(
        {
            "row": row_keys(names, details),
            "name": names,
            "before": before,
            "after": after,
            "right": np.maximum(before, after),
            "effect": ["", *(raises if amount > 0 else lowers for amount in amounts), ""],
            "text": [f"{first} · {model.grades.letter(start)}", *steps, f"{last} · {model.grades.letter(levels[-1])}"],
        }
    )
    # It holds no figures, since the browser builds a chart anew whenever its description changes.
    description = t(
        "The steps that lead from the score of “{start}” to that of “{end}”.", start=start_name, end=end_name
    )
    drawing = _layout(axis_title(spec), score_format(spec), spec.target.better)
    return Figure(drawing, {"steps": frame, "cuts": cuts_between(model, levels.min(), levels.max())}, description)


@layout
def _layout(title: str, number_format: str, better: str) -> alt.LayerChart:
    steps = rows("steps").encode(y=row_axis())
    is_end = alt.datum.effect == ""
    tooltip = [alt.Tooltip("name:N", title=t("Indicator")), alt.Tooltip("text:N", title=t("Effect"))]
    links = (
        steps.transform_window(next="lead(row)")
        .transform_filter("datum.next")
        .mark_rule(color=MUTED, strokeWidth=0.7)
        .encode(x=score_axis("after", title, number_format), y2="next:N")
    )
    bars = (
        steps.transform_filter(~is_end)
        .mark_bar(size=16)
        .encode(x="before:Q", x2="after:Q", color=effect_colours(better), tooltip=tooltip)
    )
    ends = steps.transform_filter(is_end).mark_point(filled=True, size=90, color=INK, opacity=1).encode(x="after:Q")
    texts = steps.mark_text(align="left", dx=8, color=INK).encode(x="right:Q", text="text:N")
    return stacked([cut_layer(), links, bars, ends, texts], 30)
