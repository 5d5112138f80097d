"""A matrix of numbers as shaded cells, each with its number."""

from collections.abc import Sequence

import altair as alt
import numpy as np
import pandas as pd

from ..records import Floats
from .figure import Figure, layout, rows
from .palette import ACCENT, INK, SERIES

_ROW_HEIGHT = 22


def matrix_chart(
    shades: Floats, texts: Sequence[Sequence[str]], down: Sequence[str], across: Sequence[str], title: str
) -> Figure:
    """`shades` runs from -1 to 1, and `title` stands above the columns."""
    row, column = np.indices(shades.shape).reshape(2, -1)
    cells = pd.DataFrame({"down": row, "across": column, "shade": shades.ravel(), "text": np.ravel(texts)})
    labels = {"rows": pd.DataFrame({"down": range(len(down)), "name": down})}
    return Figure(_matrix(len(down), tuple(across), title), {"cells": cells} | labels, title)


def signed_matrix(values: Floats, down: Sequence[str], across: Sequence[str], title: str, reach: float) -> Figure:
    """`reach` gets the strongest shade. An exact zero is left blank."""
    texts = [[f"{round(value, 2) + 0:.2f}".replace("-", "−") if value else "" for value in row] for row in values]
    return matrix_chart(values / (reach or 1), texts, down, across, title)


@layout
def _matrix(count: int, across: tuple[str, ...], title: str) -> alt.LayerChart:
    names, is_long = "min(220, width * 0.33)", max(map(len, across)) > 8
    # A parameter carries the column names, so that they are never read as an expression.
    above = alt.Axis(
        orient="top",
        labelExpr="across[datum.value]",
        labelAngle=-40 if is_long else 0,
        labelAlign="left" if is_long else "center",
        labelLimit=100,
        labelOverlap=False,
        ticks=False,
        domain=False,
    )
    columns = alt.Scale(range=[alt.ExprRef(names), alt.ExprRef("width")], paddingInner=0.04)
    y = alt.Y("down:O", axis=None, scale=alt.Scale(paddingInner=0.08))
    cells = rows("cells").encode(alt.X("across:O", title=title, scale=columns, axis=above), y)
    hue = alt.ExprRef(f"datum.shade < 0 ? '{SERIES[1]}' : '{ACCENT}'")
    strength = alt.ExprRef("0.04 + 0.66 * min(abs(datum.shade), 1)")
    room = f"(width - {names}) / {len(across)}"
    size = alt.ExprRef(f"clamp({room} / 3, 7, 11)")
    layers = [
        cells.mark_rect(color=hue, opacity=strength).encode(tooltip=alt.value(alt.ExprRef("datum.text"))),
        cells.mark_text(color=INK, fontSize=size, limit=alt.ExprRef(room)).encode(text="text:N"),
        rows("rows")
        .mark_text(color=INK, align="left", fontSize=12, limit=alt.ExprRef(f"{names} - 6"))
        .encode(y, x=alt.value(0), text="name:N"),
    ]
    height = count * _ROW_HEIGHT + (126 if is_long else 72)
    return alt.LayerChart(layer=layers, height=height).add_params(alt.param("across", value=list(across)))
