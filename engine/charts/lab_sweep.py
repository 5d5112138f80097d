"""The heat map of a sweep."""

import json
from typing import Any

import altair as alt
import numpy as np
import pandas as pd

from ..i18n import t
from ..lab.knobs import KNOBS
from ..lab.sweep import Sweep
from ..lab.tables import error_text
from ..records import Floats
from .figure import Figure, layout, rows
from .lab import FLOOR
from .palette import MUTED

CELL = "cell"  # the selection that a click makes
_SHADES = ["#0b4f52", "#1b8a8f", "#8cc7c0", "#eef0e2"]
_BOUNDARY = "#e0642c"


def sweep_chart(sweep: Sweep, medians: Floats, error_title: str) -> Figure:
    columns, lines = np.indices(medians.shape).reshape(2, -1)
    errors = medians.ravel()
    labels = [
        tuple(map(KNOBS[name].show, axis)) for name, axis in zip((sweep.across, sweep.up), sweep.axes, strict=True)
    ]
    cells = pd.DataFrame(
        {
            "column": columns,
            "row": lines,
            "across": [labels[0][column] for column in columns],
            "up": [labels[1][line] for line in lines],
            "text": ["" if np.isnan(error) else error_text(error) for error in errors.tolist()],
            "shade": _shades(errors),
            "best": errors == np.fmin.reduce(errors),
        }
    )
    boundary = pd.DataFrame(
        [(line, step, x, y) for line, points in enumerate(sweep.boundary()) for step, (x, y) in enumerate(points)],
        columns=["line", "step", "column", "row"],
        dtype=float,
    )
    titles = (str(KNOBS[sweep.across].label), str(KNOBS[sweep.up].label), error_title)
    return Figure(
        _heat_map(labels[0], labels[1], *titles),
        {"cells": cells, "boundary": boundary},
        t("{error} for each pair of {across} and {up}.", across=titles[0], up=titles[1], error=error_title),
    )


def _shades(errors: Floats) -> Floats:
    """From 0 for the lowest error to 1 for the highest, in logs."""
    logs = np.log(np.maximum(errors, FLOOR))
    low, high = np.fmin.reduce(logs), np.fmax.reduce(logs)
    return np.asarray((logs - low) / (high - low or 1))


@layout
def _heat_map(
    across: tuple[str, ...], up: tuple[str, ...], across_title: str, up_title: str, error_title: str
) -> alt.TopLevelMixin:
    def along(labels: tuple[str, ...], title: str) -> dict[str, Any]:
        return {
            "title": title,
            "scale": alt.Scale(domain=[-0.5, len(labels) - 0.5], nice=False, zero=False),
            "axis": alt.Axis(
                values=list(range(len(labels))),
                labelExpr=f"{json.dumps(labels)}[datum.value]",
                grid=False,
                ticks=False,
                labelPadding=6,
            ),
        }

    x = along(across, across_title)
    y = along(up, up_title)
    centres = alt.X("column:Q", **x), alt.Y("row:Q", **y)
    legend = alt.Legend(
        title=error_title,
        orient="top",
        titleOrient="left",
        values=[0, 1],
        gradientLength=150,
        gradientThickness=9,
        labelExpr=f"{json.dumps([t('lowest'), t('highest')])}[datum.value]",
    )
    tiles = (
        rows("cells")
        .transform_calculate(
            left="datum.column - 0.485", right="datum.column + 0.485", bottom="datum.row - 0.47", top="datum.row + 0.47"
        )
        .encode(alt.X("left:Q", **x), alt.Y("bottom:Q", **y), x2="right:Q", y2="top:Q")
    )
    tips = [
        alt.Tooltip("across:N", title=across_title),
        alt.Tooltip("up:N", title=up_title),
        alt.Tooltip("text:N", title=error_title),
    ]
    words = rows("cells").encode(
        *centres,
        text="text:N",
        color=alt.when("datum.shade < 0.45").then(alt.value("#ffffff")).otherwise(alt.value("#16202a")),
    )
    if_room = alt.ExprRef(f"width < {50 * len(across)} ? 0 : 1")  # on a phone the numbers would run together
    return alt.layer(
        tiles.mark_rect(color=MUTED, opacity=0.12),
        tiles.mark_rect().encode(
            fill=alt.Fill("shade:Q", scale=alt.Scale(domain=[0, 1], range=_SHADES), legend=legend)
        ),
        rows("boundary")
        .mark_line(color=_BOUNDARY, strokeWidth=2.5, strokeDash=[7, 4])
        .encode(*centres, detail="line:N", order="step:Q"),
        words.transform_filter("!datum.best").mark_text(fontSize=11, opacity=if_room),
        words.transform_filter("datum.best").mark_text(fontSize=12, fontWeight="bold", opacity=if_room),
        tiles.transform_filter("datum.best").mark_rect(filled=False, stroke="#f0d27a", strokeWidth=2.5),
        # On top, so that a click on a cell's number or on the boundary still picks the cell.
        tiles.mark_rect(opacity=0, cursor="pointer")
        .encode(tooltip=tips)
        .add_params(alt.selection_point(CELL, fields=["column", "row"], toggle=False)),
    ).properties(height=390)
