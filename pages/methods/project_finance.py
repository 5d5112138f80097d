"""The project-finance method, step by step."""

from functools import lru_cache, partial

import pandas as pd
import streamlit as st

from engine.analysis.learned_weights import learned_weights, memberships_of
from engine.analysis.ten_cases import ten_cases
from engine.cases import Cases
from engine.charts import finance as charts
from engine.display import score_text
from engine.i18n import language, msg, t

from ..parts.background import background
from ..parts.tab import Tab
from ..parts.view import View
from ..parts.widgets import chart, plain, setting_widget
from .membership_editor import membership_editor
from .network_steps import Steps, choose_step, stopping, weight_matrices


def render(view: View) -> None:
    steps: Steps = {t("Memberships"): partial(membership_editor, with_weights=True)}
    learned: Steps = {
        t("Early stopping"): stopping,
        t("Weight matrices"): lambda view: weight_matrices(
            view, memberships_of(view.model).names(view.spec.indicators)
        ),
        t("Indicator weights"): _indicator_weights,
        t("Ten cases"): _ten_cases,
    }
    choose_step(view, steps | learned if view.model.validation else steps)


@lru_cache(maxsize=8)
def _weights(cases: Cases, _language: str) -> pd.DataFrame:
    return learned_weights(cases.model, cases.values)


def _indicator_weights(view: View) -> None:
    weights = _weights(view.cases, language())
    top = weights.nlargest(1, "learned").iloc[0]
    words = {"name": plain(top["name"]), "learned": f"{top['learned']:.0%}", "prior": f"{top['prior']:.0%}"}
    st.markdown(
        "**" + t("The network leans most on “{name}”: {learned}, against a prior weight of {prior}", **words) + "**"
    )
    chart(charts.indicator_weights(weights))
    st.caption(
        t(
            "A learned weight is an indicator's share of the change in the network's answer as its membership goes from 0 to 1. A line spans the members of the ensemble. Prior weights play no part in training."
        )
    )
    if all(indicator.weight is None for indicator in view.spec.indicators):
        st.caption(t("No weights were given, so every indicator counts the same."))


def _ten_cases(view: View) -> None:
    model = view.model
    assert model.validation
    st.markdown("**" + t("Ten cases show how the method runs, not whether it works") + "**")
    st.caption(
        t(
            "The paper learned from eight cases and tested on two. Each dot below does the same, with another ten drawn from this table."
        )
    )
    trials = background("ten-cases", ten_cases, view.dataset, view.loaded.settings.but(cuts=None, ten_cases=False))
    if trials:
        chart(charts.ten_case_errors(trials, model.validation.error_name))
        st.markdown(trials.verdict())
        if view.loaded.settings.recipe == "published":
            st.caption(
                t("Two of the eight are set aside to decide when to stop, and so few often stop training at once.")
            )
        scores = trials.scores(view.spec, view.values)
        ends = {"least": score_text(view.spec, scores.min()), "most": score_text(view.spec, scores.max())}
        st.markdown("**" + t("This case scores from {least} to {most}, depending on the ten", **ends) + "**")
        chart(charts.ten_case_scores(model, scores))
    setting_widget(view, "ten_cases", st.toggle, t("Put a model of only ten cases on the dials"))


METHOD = Tab("method", msg("Method"), render, live=True, needs_outcome=False)
