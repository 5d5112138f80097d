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
from .palette import GRADE_INKS

_DARK, _LIGHT = GRADE_INKS[1], GRADE_INKS[0]  # these lie on the grade colours, which no theme changes
_SIDES = ("x", "width"), ("y", "height")


def grade_map_chart(model: Model, found: GradeMap, base: tuple[float, float]) -> Figure:
    """`base` is where the case stood on these two indicators before any change."""
    x_edges, y_edges = _edges(found.across, found.xs), _edges(found.up, found.ys)
    ends = [(float(edges[0]), float(edges[-1])) for edges in (x_edges, y_edges)]
    # Neighbours of one grade merge into a strip, which leaves the browser a twentieth of the shapes.
    changes = np.diff(found.grades, axis=1, prepend=-1, append=-1) != 0
    (line, first), last = np.nonzero(changes[:, :-1]), np.nonzero(changes[:, 1:])[1]
    letters = np.array(list(LETTERS))
    strips = {"x": x_edges[first], "x2": x_edges[last + 1], "y": y_edges[line], "y2": y_edges[line + 1]}
    above = found.case[1] >= base[1]  # the two names point away from each other
    points = [(*found.case, t("This case"), True, above)]
    if base != found.case:
        x, y = np.clip(base, *np.array(ends).T)
        points.append((x, y, t("Base case"), False, not above))
    data = {
        "strips": pd.DataFrame(strips | {"grade": letters[found.grades[line, first]]}),
        "labels": _letters(found),
        "points": pd.DataFrame(points, columns=["x", "y", "name", "now", "above"]),
    }
    description = t("The grade over {across} and {up}.", across=found.across.name, up=found.up.name)
    return Figure(_layout(found.across, found.up, ends[0], ends[1], grade_legend(model)), data, description)


def _letters(found: GradeMap) -> pd.DataFrame:
    """A place for each grade's letter: well inside its area, near the middle, and clear of the case."""
    grades, reach = found.grades, 5
    spans = [reach * (indicator.kind == "number") for indicator in (found.up, found.across)]
    padded = np.pad(grades, [(span, span) for span in spans], constant_values=-1)
    windows = np.lib.stride_tricks.sliding_window_view(padded, [2 * span + 1 for span in spans])
    depth = (windows == grades[..., None, None]).mean((2, 3))
    own = np.searchsorted(found.ys, found.case[1]), np.searchsorted(found.xs, found.case[0])
    places = []
    for grade in np.unique(grades):
        cells = np.argwhere(grades == grade)
        crowded = (np.abs(cells - own) <= spans).all(1)
        y, x = cells[(depth[grades == grade] - crowded - 0.01 * np.hypot(*(cells - cells.mean(0)).T)).argmax()]
        places.append({"x": found.xs[x], "y": found.ys[y], "grade": LETTERS[grade], "ink": GRADE_INKS[grade]})
    return pd.DataFrame(places)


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
    points = rows("points").encode(x="x:Q", y="y:Q")
    fill = alt.ExprRef(f"datum.now ? '{_DARK}' : '{_LIGHT}'")
    ring = alt.ExprRef(f"datum.now ? '{_LIGHT}' : '{_DARK}'")
    place: dict[str, Any] = {
        "dy": alt.ExprRef("scale('y', datum.y) > height - 26 || datum.above && scale('y', datum.y) > 26 ? -14 : 16"),
        "align": alt.ExprRef(
            "scale('x', datum.x) < 30 ? 'left' : scale('x', datum.x) > width - 30 ? 'right' : 'center'"
        ),
    }
    inside = {axis: alt.ExprRef(f"clamp(scale('{axis}', datum.{axis}), 12, {side} - 12)") for axis, side in _SIDES}
    layers = [
        rows("strips")
        .mark_rect(stroke=alt.ExprRef("scale('color', datum.grade)"), strokeWidth=1)  # hides the seams
        .encode(x=x, x2="x2:Q", y=y, y2="y2:Q", color=grade_colours(legend)),
        rows("labels")
        .mark_text(x=inside["x"], y=inside["y"], fontSize=17, fontWeight="bold", color=alt.ExprRef("datum.ink"))
        .encode(text="grade:N"),
        points.mark_point(size=110, fill=fill, stroke=ring, strokeWidth=2, opacity=1),
        points.mark_text(stroke=_LIGHT, strokeWidth=3, strokeJoin="round", **place).encode(text="name:N"),
        points.mark_text(color=_DARK, **place).encode(text="name:N"),
    ]
    return alt.LayerChart(layer=layers, height=400)
