"""The paper's experiment, GA-BP against BP, and the settings of both."""

from itertools import cycle
from typing import Any

import numpy as np
import pandas as pd
import streamlit as st

from engine.analysis.ga_bp import GOAL, RUNS, Contest, ga_against_bp, method_names
from engine.charts.ga_bp import descent_chart, runs_chart
from engine.i18n import msg, t
from engine.lab.knobs import KNOBS

from ..parts.background import background
from ..parts.tab import Tab
from ..parts.view import View
from ..parts.widgets import chart, plain, setting_slider, setting_widget


def _knob(view: View, name: str) -> None:
    """A setting of the GA, with the label, help and range that the optimizer lab gives it."""
    knob, now = KNOBS[name], getattr(view.settings.ga, name)
    widget: Any = st.selectbox if knob.names else st.select_slider
    values = knob.values if knob.names else sorted({*knob.values, now})
    setting_widget(view, f"ga.{name}", widget, str(knob.label), values, format_func=knob.show, help=str(knob.help))


def ga_settings(view: View, with_backpropagation: bool) -> None:
    columns = st.columns(4)
    for column, name in zip(
        cycle(columns), ("selection", "crossover", "crossover_rate", "mutation_rate", "population", "elites")
    ):
        with column:
            _knob(view, name)
    with columns[2]:
        setting_slider(view, "generations", t("Generations"), 5, 200, 5)
    with columns[3]:
        setting_slider(view, "hidden", t("Hidden nodes"), 1, 15, 1)
    if with_backpropagation:
        left, right = st.columns(2)
        with left:
            setting_slider(view, "rate", t("Learning rate"), 0.01, 0.5, 0.01)
        with right:
            setting_slider(view, "steps", t("Backpropagation steps"), 100, 5_000, 100)


def render(view: View) -> None:
    with st.expander(t("Settings of the GA and of backpropagation"), key="contest-settings"):
        ga_settings(view, with_backpropagation=True)
    contest = background("ga-bp", ga_against_bp, view.dataset, view.settings.but(cuts=None))
    if contest is None:
        return
    st.markdown(f"**{plain(contest.verdict())}**")
    chart(runs_chart(contest))
    st.caption(
        t(
            "The published network, trained {runs} times by each method on 70% of the rows and tested on the rest. A dot is a run and a bar is the mean. With an equal budget, BP also spends what the GA cost.",
            runs=RUNS,
        )
    )
    goal = st.slider(
        t("Error goal, as a multiple of a straight-line fit's training error"),
        0.8,
        3.0,
        GOAL,
        0.05,
        format="%.2f×",
        key="error-goal",
        bind="query-params",
    )
    st.table(_figures(contest, goal), border="horizontal", hide_index=True)
    chart(descent_chart(contest, goal))


def _figures(contest: Contest, goal: float) -> pd.DataFrame:
    def cell(value: float, form: str) -> str:
        return "–" if np.isnan(value) else format(value, form)

    mse, mae, reached = contest.mse.mean(1), contest.mae.mean(1), contest.reached(goal)
    return pd.DataFrame(
        {
            t("Zone"): "" if method else f"**{group_name}**",
            t("Held-out rows"): "" if method else f"{contest.held_out_rows[group]:,.0f}",
            t("Method"): method_name,
            "MSE": cell(mse[method, group], ".5f"),
            "MAE": cell(mae[method, group], ".4f"),
            t("Runs that reach the goal"): cell(reached[method, group], ".0%"),
        }
        for group, group_name in enumerate(contest.group_names())
        for method, method_name in enumerate(method_names())
    )


CONTEST = Tab("ga-bp", msg("GA-BP"), render)
