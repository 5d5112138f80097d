"""A comparison's curves, and its runs' training against held-out errors."""

import math
from collections.abc import Mapping, Sequence
from itertools import cycle
from string import ascii_uppercase
from typing import Any

import altair as alt
import numpy as np
import pandas as pd

from ..i18n import t
from ..lab.comparison import Comparison, Measure
from ..progress import Curve
from .figure import Figure, layout, rows
from .palette import MUTED, SERIES

Ticks = tuple[float, ...]

FLOOR = 1e-12  # a test function's error reaches 0, which a log axis cannot show


def measure_titles(comparison: Comparison) -> dict[Measure, str]:
    if not comparison.setting.held_out:
        return {"train": t("Best value"), "current": t("Current value")}
    return {"train": t("Training error"), "test": t("Held-out error"), "current": t("Current error")}


def curves_chart(
    comparison: Comparison, measure: Measure, by_time: bool = False, running: Mapping[int, Curve] | None = None
) -> Figure:
    """`running` holds the first, unfinished curve of a contender that has no finished run yet."""
    frames = [
        comparison.bands(place, measure, by_time).assign(name=name) for place, name in enumerate(comparison.names)
    ]
    for place, curve in (running or {}).items() if measure == "train" and not by_time else ():
        x, y = np.array(curve).T
        frames[place] = pd.DataFrame({"x": x, "low": y, "median": y, "high": y, "name": comparison.names[place]})
    bands, levels = pd.concat(frames, ignore_index=True), ["low", "median", "high"]
    bands[levels] = bands[levels].clip(lower=FLOOR)
    if by_time:
        bands["x"] *= 1_000
    goals = [max(comparison.goal, FLOOR)] if measure == "train" and not np.isnan(comparison.goal) else []
    is_error = measure != "diversity"
    title = measure_titles(comparison)[measure] if is_error else t("Diversity (1 at the start)")
    ticks = _log_ticks(bands[levels]) if is_error else ()
    budget = None if by_time else comparison.plan.evaluations
    return Figure(
        _curves(tuple(comparison.names), title, ticks, not is_error, budget, bool(goals)),
        {
            "bands": bands,
            "goal": pd.DataFrame({"median": np.array(goals, float)}),
            "letters": _letters(bands, comparison.names, bool(ticks)),
        },
        t("{measure} of each contender: the median over seeds, and a band for the middle half.", measure=title),
    )


def _log_ticks(errors: pd.DataFrame) -> Ticks:
    """Empty where the errors lie close enough together for a linear axis."""
    low, high = errors.min().min(), errors.max().max()
    if not high > 12 * low:
        return ()
    powers = range(math.floor(math.log10(low)), math.ceil(math.log10(high)) + 1)
    digits = (1, 2, 5) if high < 300 * low else (1,)
    return tuple(float(f"{digit}e{power}") for power in powers[:: 1 + len(powers) // 8] for digit in digits)


def _letters(bands: pd.DataFrame, names: list[str], in_logs: bool) -> pd.DataFrame:
    """Each curve's letter at its end, raised where it would cover another."""
    ends = bands.groupby("name").tail(1).sort_values("median")[["name", "x", "median"]]
    scale = np.log if in_logs else np.asarray
    gaps = 0.06 * (scale(bands["high"].max()) - scale(bands["low"].min())) * np.arange(len(ends))
    heights = np.maximum.accumulate(scale(ends["median"].to_numpy()) - gaps) + gaps
    letters = [ascii_uppercase[names.index(name)] for name in ends["name"]]
    return ends.assign(median=np.exp(heights) if in_logs else heights, letter=pd.array(letters, "str"))


def colours(names: Sequence[str]) -> dict[str, str]:
    """For a key beside the charts. Vega's own cannot wrap, and would be drawn once for each."""
    return dict(zip(names, cycle(SERIES), strict=False))


def _colour(names: tuple[str, ...]) -> alt.Color:
    return alt.Color("name:N", scale=alt.Scale(domain=list(names), range=list(colours(names).values())), legend=None)


def _error_axis(ticks: Ticks, from_zero: bool = False) -> dict[str, Any]:
    labels = "format(datum.value, datum.value && datum.value < 1e-4 || datum.value > 1e4 ? '~e' : '~g')"
    if not ticks:
        return {"scale": alt.Scale(zero=from_zero), "axis": alt.Axis(tickCount=5, labelExpr=labels)}
    return {
        "scale": alt.Scale(type="log", nice=False, padding=8),
        "axis": alt.Axis(values=list(ticks), tickCount=len(ticks), labelExpr=labels),
    }


@layout
def _curves(
    names: tuple[str, ...], title: str, ticks: Ticks, from_zero: bool, budget: int | None, has_goal: bool
) -> alt.TopLevelMixin:
    clock = t("Evaluations") if budget else t("Processor time (ms)")
    span: dict[str, Any] = {"domain": [0, budget]} if budget else {}
    x = alt.X(
        "x:Q", title=clock, scale=alt.Scale(nice=False, zero=True, **span), axis=alt.Axis(tickCount=5, grid=False)
    )
    look = _error_axis(ticks, from_zero)
    median = alt.Y("median:Q", title=title, **look)
    base = rows("bands").encode(x=x, color=_colour(names))
    tips = [
        alt.Tooltip("name:N", title=t("Contender")),
        alt.Tooltip("x:Q", title=clock, format=",.0f"),
        alt.Tooltip("median:Q", title=title, format=".3~g"),
    ]
    goal = rows("goal").encode(y=median)
    aim = (
        goal.mark_rule(color=MUTED, strokeDash=[4, 3]),
        goal.mark_text(color=MUTED, align="left", x=4, dy=9, text=t("Goal")),
    )
    return alt.layer(
        base.mark_area(opacity=0.16).encode(y=alt.Y("low:Q", title=title, **look), y2="high:Q"),
        *(aim if has_goal else ()),
        base.mark_line(strokeWidth=2).encode(y=median),
        base.mark_circle(size=160, opacity=0).encode(y=median, tooltip=tips),
        rows("letters")
        .mark_text(align="left", dx=4, fontWeight="bold")
        .encode(x, median, _colour(names), text="letter:N"),
    ).properties(height=270)


def ends_chart(comparison: Comparison) -> Figure:
    """A dot for each run."""
    ends = pd.DataFrame(
        [
            (name, trial.train[-1], trial.test[-1])
            for name, runs in zip(comparison.names, comparison.trials, strict=True)
            for trial in runs
        ],
        columns=["name", "train", "test"],
    ).astype({"train": float, "test": float})
    errors = ends[["train", "test"]] = ends[["train", "test"]].clip(lower=FLOOR)
    shared = [errors.min().max(), errors.max().min()]  # the stretch of the diagonal that lies within the chart
    equal = shared if shared[0] < shared[1] else []
    return Figure(
        _ends(tuple(comparison.names), _log_ticks(errors)),
        {"ends": ends, "equal": pd.DataFrame({"train": equal, "test": equal}, dtype=float)},
        t("Training against held-out error, a dot for each run."),
    )


@layout
def _ends(names: tuple[str, ...], ticks: Ticks) -> alt.TopLevelMixin:
    train, test, look = t("Training error"), t("Held-out error"), _error_axis(ticks)
    place = alt.X("train:Q", title=train, **look), alt.Y("test:Q", title=test, **look)
    tips = [
        alt.Tooltip("name:N", title=t("Contender")),
        alt.Tooltip("train:Q", title=train, format=".3~g"),
        alt.Tooltip("test:Q", title=test, format=".3~g"),
    ]
    return alt.layer(
        rows("equal").mark_line(color=MUTED, strokeDash=[4, 3], strokeWidth=1).encode(*place),
        rows("ends").mark_circle(size=55, opacity=0.8).encode(*place, color=_colour(names), tooltip=tips),
    ).properties(height=300)
