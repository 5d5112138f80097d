"""The best training error so far, against evaluations."""

import altair as alt
import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from ..i18n import t
from .figure import Figure, layout, rows
from .palette import ACCENT, MUTED

_MOST_POINTS = 300


def convergence(curve: ArrayLike, earlier: ArrayLike = ()) -> Figure:
    """Each curve is (evaluations, error) rows. `earlier` is the one before the settings changed."""
    parts = []
    for name, points in ((t("Previous settings"), earlier), (t("These settings"), curve)):
        pairs = np.reshape(np.asarray(points, float), (-1, 2))
        pairs = pairs[np.unique(np.linspace(0, len(pairs) - 1, min(len(pairs), _MOST_POINTS)).astype(int))]
        parts.append(pd.DataFrame({"evaluations": pairs[:, 0], "error": pairs[:, 1], "run": name}))
    data = {"curves": pd.concat(parts, ignore_index=True)}
    return Figure(_convergence(compares=not parts[0].empty), data, t("The best training error so far"))


@layout
def _convergence(compares: bool) -> alt.Chart:
    runs = alt.Scale(domain=[t("These settings"), t("Previous settings")], range=[ACCENT, MUTED])
    lines: alt.Chart = rows("curves").mark_line(interpolate="step-after", strokeWidth=2)
    return lines.encode(
        x=alt.X("evaluations:Q", title=t("Evaluations"), axis=alt.Axis(tickCount=6)),
        y=alt.Y("error:Q", title=t("Training error (scaled)"), scale=alt.Scale(zero=False), axis=alt.Axis(tickCount=5)),
        color=alt.Color("run:N", scale=runs, legend=alt.Legend(title=None, orient="top-right") if compares else None),
    ).properties(height=230)
