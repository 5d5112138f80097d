"""Training settings that retrain as they change, with the search drawn as it runs."""

from collections.abc import Callable
from functools import partial

import pandas as pd
import streamlit as st

from engine.analysis.validation import contender_name
from engine.charts.convergence import convergence
from engine.display import number, score_text
from engine.i18n import msg, t
from engine.progress import Update

from ..parts.background import progress_bar, watch, workers
from ..parts.tab import Tab
from ..parts.view import View
from ..parts.widgets import chart, setting_choice, setting_widget


def training_tab(controls: Callable[[View], None] | None) -> Tab:
    return Tab("training", msg("Training"), partial(_render, controls=controls), live=True)


def _render(view: View, controls: Callable[[View], None] | None) -> None:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        recipes = {"recommended": t("Recommended"), "published": t("As published")}
        explained = t(
            "As published is the paper's single network. Recommended adds robust scaling, weight decay, gradient steps, an ensemble of five and the direction guarantee."
        )
        setting_choice(view, "recipe", t("Recipe"), recipes, help=explained)
        setting_widget(view, "seed", st.number_input, t("Seed"), 0, 2**32 - 1, width=140)
        _cuts(view)
    if not view.job:
        workers().warm_up()
    if controls:
        controls(view)
    if view.job:
        watch(view.job, partial(_running, view))
    else:
        _finished(view)


def _cuts(view: View) -> None:
    with st.popover(t("Grade cuts")), st.form("cuts", border=False):
        cuts = [
            st.number_input(
                t("Cut {number}", number=place + 1), value=cut, format="%g", key=f"cut-{view.model.id}-{place}"
            )
            for place, cut in enumerate(view.model.grades.cuts)
        ]
        with st.container(horizontal=True):
            if st.form_submit_button(t("Apply"), type="primary"):
                view.configure(cuts=cuts)
            if st.form_submit_button(t("Use the defaults")):
                view.configure(cuts=None)


def _running(view: View, update: Update) -> None:
    if update.curve or "curve" in view.model.record:
        chart(convergence(update.curve or (), view.model.record.get("curve", ())))
    progress_bar(update)


def _finished(view: View) -> None:
    model = view.model
    if "curve" in model.record:
        # Keep the curve before this one in view, so that a setting's effect can be seen.
        seen = st.session_state.setdefault(f"curves-{view.study.key}", [("", ()), ("", ())])
        if seen[1][0] != model.id:
            seen[:] = seen[1], (model.id, model.record["curve"])
        chart(convergence(model.record["curve"], seen[0][1]))
    if not model.validation:
        return
    stages = {"search": model.search_only, "network": model.predictor}
    found = {
        contender_name(key): {
            t("Held-out error"): number(model.validation.accuracy[key].error, 3),
            t("This case's score"): score_text(view.spec, predictor.predict(view.values[None])[0]),
        }
        for key, predictor in stages.items()
        if predictor and key in model.validation.accuracy
    }
    st.table(pd.DataFrame(found).T.rename_axis(t("Model")), border="horizontal")
    if model.search_only:
        st.caption(t("The first line is what the swarm or the GA reached alone."))
