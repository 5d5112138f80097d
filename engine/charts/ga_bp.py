"""GA-BP against BP: every run's held-out error by zone, and how training went."""

import altair as alt
import numpy as np
import pandas as pd

from ..analysis.ga_bp import Contest, method_names
from ..i18n import t
from .figure import Figure, layout, rows
from .palette import INK, MUTED, SERIES


def _method_colours() -> alt.Color:
    scale = alt.Scale(domain=method_names(), range=[SERIES[0], SERIES[1], SERIES[5]])
    return alt.Color("method:N", scale=scale, legend=alt.Legend(title=None, orient="top", symbolOpacity=1))


def runs_chart(contest: Contest) -> Figure:
    method, _, group = np.indices(contest.mse.shape).reshape(3, -1)
    frame = pd.DataFrame(
        {
            "method": np.array(method_names())[method],
            "group": np.array(contest.group_names())[group],
            "mse": contest.mse.ravel(),
        }
    )
    return Figure(
        _runs(tuple(contest.group_names())),
        {"runs": frame.dropna(), "groups": frame[["group"]].drop_duplicates()},
        contest.verdict(),
    )


@layout
def _runs(groups: tuple[str, ...]) -> alt.LayerChart:
    axis = alt.Axis(ticks=False, domain=False)
    y = alt.Y("group:N", title=None, axis=axis, scale=alt.Scale(domain=groups, paddingInner=0.2))
    runs = rows("runs").encode(y=y, yOffset=alt.YOffset("method:N", sort=method_names()))
    x = alt.X(
        "mse:Q", title=t("Held-out MSE (0–1 scale)"), scale=alt.Scale(zero=False), axis=alt.Axis(tickCount=5, grid=True)
    )
    layers = [
        rows("groups").mark_rect(color=MUTED, opacity=0.1).encode(y=y),
        runs.mark_circle(size=36, opacity=0.6).encode(x=x, color=_method_colours()),
        runs.mark_tick(color=INK, thickness=2, size=11, opacity=1).encode(x="mean(mse):Q"),
    ]
    return alt.LayerChart(layer=layers, height=110 + 50 * len(groups))


def descent_chart(contest: Contest, goal: float) -> Figure:
    """The middle run and the quartiles. BP with an equal budget carries on where BP stops."""
    names, parts = method_names(), []
    for method in range(3):
        low, middle, high = np.quantile(contest.curves[method], [0.25, 0.5, 0.75], axis=0)
        part = pd.DataFrame({"method": names[method], "step": contest.steps, "low": low, "mse": middle, "high": high})
        parts.append(part.dropna())
    parts[2] = parts[2][parts[2]["step"] >= parts[1]["step"].max()]
    curves = pd.concat(parts, ignore_index=True)
    # BP's first steps are a hundred times higher, and would flatten the rest.
    ceiling = 1.6 * max(part["high"].iloc[-1] for part in parts)
    data = {"curves": curves[curves["high"] <= ceiling], "goal": pd.DataFrame({"mse": [goal * contest.line[-1]]})}
    return Figure(_descent(), data, t("Training error at each step of backpropagation."))


@layout
def _descent() -> alt.LayerChart:
    curves = rows("curves").encode(
        x=alt.X("step:Q", title=t("Backpropagation steps"), scale=alt.Scale(nice=False)), color=_method_colours()
    )
    y = alt.Y(
        "mse:Q",
        title=t("Training MSE (0–1 scale)"),
        scale=alt.Scale(zero=False, nice=False, padding=18),
        axis=alt.Axis(format="~g", tickCount=5),
    )
    goal = rows("goal").encode(y="mse:Q")
    layers = [
        curves.mark_line(strokeWidth=2).encode(y=y),
        curves.mark_area(opacity=0.18).encode(y="low:Q", y2="high:Q"),
        goal.mark_rule(color=INK, strokeDash=[3, 3]),
        goal.mark_text(x="width", dy=9, align="right", color=INK, text=t("Error goal")),
    ]
    return alt.LayerChart(layer=layers, height=300)
