"""Which indicators matter: for one case (the tornado), and over the whole table."""

from collections.abc import Sequence

import altair as alt
import numpy as np
import pandas as pd

from ..analysis.attribution import bare_value
from ..analysis.importance import Importance
from ..analysis.swings import Swing
from ..display import axis_title, gap_text, score_text
from ..i18n import t
from ..model import Model
from .effects import cut_layer, cuts_between, effect_colours, row_axis, row_keys, score_axis, score_format, stacked
from .figure import Figure, layout, rows
from .palette import ACCENT, INK

MOST_ROWS = 12
_ROW_HEIGHT = 26


def tornado(model: Model, swings: Sequence[Swing], score: float) -> Figure:
    """The widest swings around the case's score, each end labelled with the indicator's value there."""
    spec, shown = model.spec, swings[:MOST_ROWS]
    keys = row_keys([axis_title(swing.indicator) for swing in shown])
    bars = [
        {
            "row": row,
            "name": str(swing.indicator.name),
            "start": score,
            "end": end,
            "effect": effect,
            "value": bare_value(swing.indicator, value) if abs(end - score) > 1e-9 * abs(score) else "",
            "score": f"{score_text(spec, end)} · {model.grades.letter(end)}",
        }
        for row, swing in zip(keys, shown, strict=True)
        for end, value, effect in (
            (swing.lowest, swing.lowest_at, t("Pulls down")),
            (swing.highest, swing.highest_at, t("Pushes up")),
        )
    ]
    low, high = min(swing.lowest for swing in shown), max(swing.highest for swing in shown)
    return Figure(
        _tornado(axis_title(spec), score_format(spec), spec.target.better),
        {"bars": pd.DataFrame(bars), "cuts": cuts_between(model, low, high)},
        t("The lowest and highest score that each indicator alone can give."),
    )


@layout
def _tornado(title: str, number_format: str, better: str) -> alt.LayerChart:
    bars = rows("bars").encode(y=row_axis(), x=score_axis("end", title, number_format, room=76))
    tooltip = [
        alt.Tooltip("name:N", title=t("Indicator")),
        alt.Tooltip("value:N", title=t("Value")),
        alt.Tooltip("score:N", title=t("Score")),
    ]
    side = "(datum.end < datum.start)"
    layers = [
        cut_layer(),
        bars.mark_bar(size=14).encode(x2="start:Q", color=effect_colours(better), tooltip=tooltip),
        bars.mark_text(
            align=alt.ExprRef(f"{side} ? 'right' : 'left'"), dx=alt.ExprRef(f"{side} ? -4 : 4"), color=INK, limit=76
        ).encode(text="value:N"),
        rows("bars").mark_rule(color=INK).encode(x="mean(start):Q"),
    ]
    return stacked(layers, _ROW_HEIGHT)


def importance_chart(model: Model, found: Importance, count: int = MOST_ROWS) -> Figure:
    spec, order = model.spec, np.argsort(-found.size, kind="stable")[:count]
    names = [str(spec.indicators[position].name) for position in order]
    frame = pd.DataFrame(
        {
            "row": row_keys(names),
            "name": names,
            "size": found.size[order],
            "low": found.low[order],
            "high": found.high[order],
            "text": [gap_text(spec, size) for size in found.size[order]],
        }
    )
    title = t("{score}: mean change", score=axis_title(spec))
    description = t("{name} moves the score the most across the table.", name=names[0])
    return Figure(_importance(title, score_format(spec)), {"sizes": frame}, description)


@layout
def _importance(title: str, number_format: str) -> alt.LayerChart:
    sizes = rows("sizes").encode(y=row_axis())
    x = alt.X("size:Q", title=title, axis=alt.Axis(format=number_format, tickCount=5, grid=True, labelOverlap=True))
    tooltip = [alt.Tooltip("name:N", title=t("Indicator")), alt.Tooltip("text:N", title=t("Effect"))]
    layers = [
        sizes.mark_bar(size=14, color=ACCENT, opacity=0.75).encode(x=x, tooltip=tooltip),
        sizes.mark_rule(color=INK, strokeWidth=1.5).encode(x="low:Q", x2="high:Q"),
        sizes.mark_text(align="left", dx=6, color=INK).encode(x="high:Q", text="text:N"),
    ]
    return stacked(layers, _ROW_HEIGHT)
