"""The grade that a case would get over two indicators, with the case on it."""

import json
from typing import Any

import altair as alt
import numpy as np
import pandas as pd

from ..analysis.swings import GradeMap
from ..display import axis_title, level_names
from ..grades import LETTERS
from ..i18n import t
from ..model import Model
from ..records import Floats
from ..tables.spec import Indicator
from .effects import grade_colours, grade_legend
from .figure import Figure, layout, rows
from .palette import GRADE_INKS, grade_scale

_DARK, _LIGHT = GRADE_INKS[1], GRADE_INKS[0]  # these lie on the grade colours, which no theme changes


def grade_map_chart(model: Model, found: GradeMap, base: tuple[float, float]) -> Figure:
    """`base` is where the case stood on these two indicators before any change."""
    x_edges, y_edges = _edges(found.across, found.xs), _edges(found.up, found.ys)
    # Neighbours of one grade merge into a strip, which leaves the browser a twentieth of the shapes.
    changes = np.diff(found.grades, axis=1, prepend=-1, append=-1) != 0
    (line, first), last = np.nonzero(changes[:, :-1]), np.nonzero(changes[:, 1:])[1]
    letters = np.array(list(LETTERS))
    strips = {"x": x_edges[first], "x2": x_edges[last + 1], "y": y_edges[line], "y2": y_edges[line + 1]}
    labels = []
    for grade in np.unique(found.grades):
        cells = np.argwhere(found.grades == grade)
        y, x = cells[np.abs(cells - cells.mean(0)).sum(1).argmin()]
        labels.append({"x": found.xs[x], "y": found.ys[y], "grade": letters[grade], "ink": GRADE_INKS[grade]})
    points = [(*found.case, t("This case"), True), (*base, t("Base case"), False)][: 1 + (base != found.case)]
    data = {
        "strips": pd.DataFrame(strips | {"grade": letters[found.grades[line, first]]}),
        "labels": pd.DataFrame(labels),
        "points": pd.DataFrame(points, columns=["x", "y", "name", "now"]),
    }
    description = t("The grade over {across} and {up}.", across=found.across.name, up=found.up.name)
    ends = [(float(edges[0]), float(edges[-1])) for edges in (x_edges, y_edges)]
    return Figure(_layout(found.across, found.up, *ends, grade_legend(model)), data, description)


def _edges(indicator: Indicator, values: Floats) -> Floats:
    margin = 0 if indicator.kind == "number" else 0.5
    return np.concatenate([[values[0] - margin], (values[1:] + values[:-1]) / 2, [values[-1] + margin]])


def _axis(indicator: Indicator, ends: tuple[float, float]) -> dict[str, Any]:
    scale: dict[str, object] = {"domain": ends, "nice": False, "zero": False}
    axis: dict[str, object] = {"tickCount": 6}
    if indicator.kind != "number":
        names = level_names(indicator)
        axis = {"values": list(range(len(names))), "labelExpr": f"{json.dumps(names)}[datum.value]"}
    elif indicator.log_dial:
        smallest = max(ends[0], ends[1] / 1e4)
        powers = 10.0 ** np.arange(np.floor(np.log10(smallest)), np.log10(ends[1]) + 1e-9)
        ticks = np.outer(powers, [1] if len(powers) > 3 else [1, 2, 5]).ravel()
        scale |= {"type": "symlog", "constant": smallest}
        axis = {"values": ticks[(ticks >= smallest) & (ticks <= ends[1])].tolist(), "format": ",~r"}
    return {"title": axis_title(indicator), "scale": scale, "axis": axis | {"grid": False, "labelOverlap": True}}


@layout
def _layout(
    across: Indicator, up: Indicator, x_ends: tuple[float, float], y_ends: tuple[float, float], legend: tuple[str, ...]
) -> alt.LayerChart:
    x, y = alt.X("x:Q", **_axis(across, x_ends)), alt.Y("y:Q", **_axis(up, y_ends))
    # An outline in the same colour hides the seams between strips.
    outline = alt.Stroke("grade:N", scale=grade_scale(), legend=None)
    points = rows("points").encode(x="x:Q", y="y:Q")
    fill = alt.ExprRef(f"datum.now ? '{_DARK}' : '{_LIGHT}'")
    ring = alt.ExprRef(f"datum.now ? '{_LIGHT}' : '{_DARK}'")
    lift = alt.ExprRef("datum.now ? -14 : 16")
    layers = [
        rows("strips")
        .mark_rect(strokeWidth=1)
        .encode(x=x, x2="x2:Q", y=y, y2="y2:Q", color=grade_colours(legend), stroke=outline),
        rows("labels")
        .mark_text(fontSize=20, fontWeight="bold", opacity=0.7, color=alt.ExprRef("datum.ink"))
        .encode(x="x:Q", y="y:Q", text="grade:N"),
        points.mark_point(size=110, fill=fill, stroke=ring, strokeWidth=2, opacity=1, clip=True),
        points.mark_text(dy=lift, stroke=_LIGHT, strokeWidth=3, strokeJoin="round", clip=True).encode(text="name:N"),
        points.mark_text(dy=lift, color=_DARK, clip=True).encode(text="name:N"),
    ]
    return alt.LayerChart(layer=layers, height=330)
