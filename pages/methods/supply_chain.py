"""The paper's experiment, on the table in use."""

import pandas as pd
import streamlit as st

from engine.charts import supply_chain as charts
from engine.charts.trust import grade_table
from engine.display import axis_title, number
from engine.i18n import msg, t
from engine.studies.supply_chain_experiment import (
    ROWS,
    TRAINING_SIZES,
    Trial,
    experiment,
    rival_names,
    row_errors,
    summary,
)

from ..parts.background import background
from ..parts.tab import Tab
from ..parts.view import View
from ..parts.widgets import chart


def render(view: View) -> None:
    st.caption(
        t(
            "The paper trained on 45 and then 63 of its 77 rows, and tested on the rest. Here each seed draws 77 rows from this table; the paper's own data is not public."
        )
    )
    with st.container(horizontal=True):
        size = st.segmented_control(t("Training rows"), TRAINING_SIZES, default=TRAINING_SIZES[0], required=True)
        seeds = st.segmented_control(t("Seeds"), [5, 10, 20], default=5, required=True)
    trials = background(
        "experiment", experiment, view.dataset, view.loaded.settings.but(recipe="published", cuts=None), seeds
    )
    if trials is None:
        return
    trials = [trial for trial in trials if trial.size == size]
    runs = summary(trials, view.model.grades)
    means = runs.groupby("rival", sort=False)[["error", "right"]].mean()
    st.markdown(
        "**"
        + t(
            "{rival} has the lowest mean error on the {count} held-out rows",
            rival=means["error"].idxmin(),
            count=ROWS - size,
        )
        + "**"
    )
    chart(charts.rival_errors(runs))
    shown = {
        t("Mean absolute error"): means["error"].map(lambda error: number(error, 3)),
        t("Right grade"): means["right"].map("{:.0%}".format),
    }
    st.table(pd.DataFrame(shown).rename_axis(t("Model")), border="horizontal")
    _one_trial(view, trials)


def _one_trial(view: View, trials: list[Trial]) -> None:
    names = rival_names()
    with st.container(horizontal=True):
        rival = st.selectbox(t("Method"), list(names), format_func=names.__getitem__)
        seed = st.selectbox(t("Seed"), [trial.seed for trial in trials], width=120)
    trial = next(trial for trial in trials if trial.seed == seed)
    errors = row_errors(trial, rival)
    left, right = st.columns(2)
    with left:
        chart(charts.predicted_rows(errors, axis_title(view.spec)))
        chart(charts.error_bars(errors, relative=False))
    with right:
        chart(
            grade_table(view.model.grades, trial.actual, trial.predicted[rival], view.spec.target.kind == "probability")
        )
        chart(charts.error_bars(errors, relative=True))


EXPERIMENT = Tab("experiment", msg("Experiment"), render)
