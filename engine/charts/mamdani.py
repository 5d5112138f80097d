"""A rule base at work: its trapezoids, the rules that fire, their conclusion and the control surface."""

from collections.abc import Sequence

import altair as alt
import numpy as np
import pandas as pd

from ..features.mamdani import BATCH_TERMS, NO_RULE, RISKS, SHARE_TERMS, RuleBase, Sets
from ..features.mamdani_stage import Surface
from ..grades import LETTERS
from ..i18n import t
from .figure import Figure, layout, rows
from .palette import ACCENT, GRADE_COLOURS, GRADE_INKS, INK, MUTED, grade_scale

_DARK_INK = GRADE_INKS[1]


def axis_titles() -> dict[str, str]:
    return {"batches": t("Past batches"), "share": t("Failure share (%)"), "risk": t("Fuzzy risk (0 to 1)")}


def term_names(axis: str) -> list[str]:
    terms: dict[str, Sequence[object]] = {"batches": BATCH_TERMS, "share": SHARE_TERMS, "risk": LETTERS}
    return [str(term) for term in terms[axis]]


def _outlines(sets: Sets, axis: str) -> dict[str, pd.DataFrame]:
    names = term_names(axis)
    corners = [
        {"term": name, "corner": corner, "x": x, "y": float(corner in (1, 2))}
        for name, trapezoid in zip(names, sets, strict=True)
        for corner, x in enumerate(trapezoid)
    ]
    labels = pd.DataFrame({"term": names, "x": [(trapezoid[1] + trapezoid[2]) / 2 for trapezoid in sets]})
    return {"corners": pd.DataFrame(corners), "labels": labels}


def trapezoids_chart(rules: RuleBase, axis: str, value: float) -> Figure:
    """One input's sets, with a line at this case's value."""
    end = rules.most_batches if axis == "batches" else 100.0
    data = _outlines(getattr(rules, axis), axis) | {"case": pd.DataFrame({"x": [min(value, end)]})}
    return Figure(_trapezoids(axis, end), data, t("The trapezoids of: {name}.", name=axis_titles()[axis]))


def conclusion_chart(rules: RuleBase, batches: float, share: float) -> Figure:
    """The risk sets, their clipped union for one history, and its centroid."""
    point = np.array([batches]), np.array([share])
    union = pd.DataFrame({"x": RISKS[::2], "y": rules.conclusion(rules.levels(*point))[0, ::2]})
    data = _outlines(rules.risk, "risk") | {"union": union, "case": pd.DataFrame({"x": rules.infer(*point)}).dropna()}
    return Figure(_trapezoids("risk", 1.0), data, t("What the firing rules conclude, with a line at its centroid."))


@layout
def _trapezoids(axis: str, end: float) -> alt.LayerChart:
    x = alt.X("x:Q", title=axis_titles()[axis], scale=alt.Scale(domain=[0, end], nice=False), axis=alt.Axis(grid=False))
    y = alt.Y("y:Q", title=t("Membership"), scale=alt.Scale(domain=[0, 1]), axis=alt.Axis(values=[0, 0.5, 1]))
    outlines = rows("corners").mark_line(strokeWidth=1.5, color=ACCENT).encode(x, y, detail="term:N", order="corner:Q")
    labels = rows("labels").mark_text(color=INK, dy=-8, fontSize=11).encode(x, y=alt.value(0), text="term:N")
    case = rows("case").mark_rule(color=INK, strokeWidth=2).encode(x)
    layers = [outlines, labels, case]
    if axis == "risk":
        layers[0] = outlines.encode(color=alt.Color("term:N", scale=grade_scale(), legend=None))
        layers.insert(0, rows("union").mark_area(color=MUTED, opacity=0.45).encode(x, y))
    return alt.LayerChart(layer=layers).properties(height=175)


def firing_chart(rules: RuleBase, batches: float, share: float) -> Figure:
    strengths = rules.firing(np.array([batches]), np.array([share]))[0]
    cells = [
        {
            "batches": str(row),
            "share": str(column),
            "letter": letter,
            "label": "?" if letter == NO_RULE else f"{letter} {strength:.2f}" if strength else letter,
            "fires": bool(strength),
            "ink": dict(zip(LETTERS, GRADE_INKS, strict=True)).get(letter, _DARK_INK),
        }
        for row, letters, of_row in zip(BATCH_TERMS, rules.rules, strengths, strict=True)
        for column, letter, strength in zip(SHARE_TERMS, letters, of_row, strict=True)
    ]
    return Figure(
        _firing(), {"rules": pd.DataFrame(cells)}, t("The rule table, with the strength of each rule that fires.")
    )


@layout
def _firing() -> alt.LayerChart:
    plain = {"ticks": False, "domain": False, "labelAngle": 0, "labelOverlap": False, "labelFontSize": 11}
    cells = rows("rules").encode(
        x=alt.X("share:N", sort=term_names("share"), title=t("Failure share"), axis=plain),
        y=alt.Y("batches:N", sort=term_names("batches")[::-1], title=t("Past batches"), axis=plain),
    )
    colours = alt.Scale(domain=[*LETTERS, NO_RULE], range=[*GRADE_COLOURS, MUTED])
    tiles = cells.mark_rect(cornerRadius=3).encode(
        color=alt.Color("letter:N", scale=colours, legend=None),
        opacity=alt.condition("datum.fires", alt.value(1), alt.value(0.18)),
    )
    firing = cells.transform_filter("datum.fires").mark_text(fontWeight="bold")
    idle = cells.transform_filter("!datum.fires").mark_text(color=INK, opacity=0.7)
    layers = [tiles, idle.encode(text="label:N"), firing.encode(text="label:N", color=alt.Color("ink:N", scale=None))]
    config = alt.Config(scale=alt.ScaleConfig(bandPaddingInner=0.06))
    own_colours = alt.Resolve(scale=alt.ScaleResolveMap(color="independent"))
    return alt.LayerChart(layer=layers, config=config, resolve=own_colours, height=175)


def surface_cells(system: RuleBase | Surface, most_batches: float) -> pd.DataFrame:
    """The control surface as tiles. Where no rule fires the risk is missing."""
    edges = np.unique(np.round(np.linspace(0, 1, 21) ** 1.5 * most_batches, 2))
    batches, share = (grid.ravel() for grid in np.meshgrid(edges[:-1], np.arange(0, 100, 4.0), indexing="ij"))
    reach = np.repeat(edges[1:], 25)
    risk = system.infer((batches + reach) / 2, share + 2)
    return pd.DataFrame({"x": share, "x2": share + 4, "y": batches, "y2": reach, "risk": risk.round(3)})


def surface_chart(rules: RuleBase, cells: pd.DataFrame, batches: float, share: float) -> Figure:
    case = pd.DataFrame({"x": [share], "y": [min(batches, rules.most_batches)]})
    description = t("The control surface: the fuzzy risk of every history. Blank means that no rule fires.")
    return Figure(_surface(rules.most_batches), {"cells": cells.dropna(), "case": case}, description)


@layout
def _surface(most_batches: float) -> alt.LayerChart:
    titles, reach = axis_titles(), alt.Scale(type="sqrt", domain=[0, most_batches], nice=False)
    ticks = [tick for tick in (0, 1, 2, 5, 10, 20, 50, 100, 200, 500, 1_000) if tick <= most_batches]
    x = alt.X("x:Q", title=titles["share"], scale=alt.Scale(domain=[0, 100]), axis=alt.Axis(grid=False, tickCount=10))
    y = alt.Y(
        "y:Q", title=titles["batches"], scale=reach, axis=alt.Axis(grid=False, values=ticks, labelOverlap="greedy")
    )
    scale = alt.Scale(domain=[0.1, 0.3, 0.5, 0.7, 0.9], range=list(GRADE_COLOURS), clamp=True, interpolate="rgb")
    legend = alt.Legend(
        type="gradient", title=titles["risk"], titleOrient="right", gradientLength=150, gradientThickness=10
    )
    tiles = rows("cells").mark_rect(x2Offset=0.7, y2Offset=-0.7)  # overlapping a little hides the seams
    colour = alt.Color("risk:Q", scale=scale, legend=legend)
    tiles = tiles.encode(x, y, colour, x2="x2:Q", y2="y2:Q", tooltip=alt.Tooltip("risk:Q", title=titles["risk"]))
    case = rows("case").mark_point(size=110, fill="#ffffff", stroke=_DARK_INK, strokeWidth=2, opacity=1).encode(x, y)
    return alt.LayerChart(layer=[tiles, case]).properties(height=260)
