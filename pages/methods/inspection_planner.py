"""The inspection planner: what a budget would catch, and which declarations to open."""

import numpy as np
import pandas as pd
import streamlit as st
from streamlit.typing import UploadedFile

from engine.analysis.inspection_plan import Policy, pick_list, try_policy
from engine.charts.inspection import catch_chart, rates_chart
from engine.display import score_text
from engine.i18n import msg, t
from engine.scenario import case_names
from engine.tables.conform import conform
from engine.tables.encode import outcomes
from engine.tables.read import read_table
from engine.tables.spec import Spec
from engine.tables.write import to_excel_csv

from ..parts.tab import Tab
from ..parts.view import View
from ..parts.widgets import chart, plain

_DEMONSTRATION_ROWS = 500
_SHOWN_PICKS = 200


def _percent(label: str, share: float, step: int, key: str, help: str) -> float:
    return st.slider(label, 0, 100, round(100 * share), step, "%d%%", key, help, persist_state="session") / 100


def render(view: View) -> None:
    usual = Policy()
    left, right = st.columns(2, gap="medium")
    with left:
        budget = _percent(
            t("Inspection budget"),
            usual.budget,
            1,
            "plan-budget",
            t("The share of declarations that can be inspected."),
        )
    with right:
        explained = t(
            "These ignore the score. They keep low grades honest, and give the next model an unbiased sample."
        )
        random_share = _percent(t("Share of random checks"), usual.random_share, 5, "plan-random", explained)
    policy = Policy(budget=budget, random_share=random_share)
    trial = try_policy(view.model, policy)
    st.markdown(trial.verdict())
    for column, figure in zip(st.columns(2, gap="medium"), (rates_chart(trial), catch_chart(trial)), strict=True):
        with column:
            chart(figure)
    _picks(view, policy)


@st.cache_resource(max_entries=4, show_spinner=False, scope="session")
def _uploaded(file_id: str, model_id: str, _file: UploadedFile, _spec: Spec) -> pd.DataFrame:
    return conform(read_table(_file.getvalue(), _file.name), _spec).frame


def _declarations(view: View, file: UploadedFile | None) -> tuple[pd.DataFrame, str]:
    if file:
        frame = _uploaded(file.file_id, view.model.id, file, view.spec)
        return frame, t("From the {count} declarations in {name}.", count=f"{len(frame):,}", name=file.name)
    frame = view.table.frame
    if (awaiting := np.isnan(outcomes(view.spec, frame))).any():
        return frame[awaiting], t("From the {count} declarations that have no result yet.", count=f"{awaiting.sum():,}")
    frame = frame[-_DEMONSTRATION_ROWS:]
    return frame, t(
        "Every row has its result, so this shows the last {count} as an example. Upload new declarations for a real list.",
        count=len(frame),
    )


def _picks(view: View, policy: Policy) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown("**" + t("Pick list") + "**", width="stretch")
        with st.popover(t("New declarations"), icon=":material/upload:"):
            file = st.file_uploader(t("A file with the same columns. Results in it are ignored."), key="plan-file")
        if st.button(t("Draw again"), help=t("Draw the random checks again."), disabled=not policy.random_share):
            st.session_state["plan-draw"] = st.session_state.get("plan-draw", 0) + 1
        download = st.container(width="content")
    frame, origin = _declarations(view, file)
    picked = pick_list(view.model, frame, policy, st.session_state.get("plan-draw", 0))
    download.download_button(
        t("Download"),
        lambda: to_excel_csv(picked),
        "pick-list.csv",
        "text/csv",
        type="primary",
        icon=":material/download:",
        on_click="ignore",
    )
    by_risk, at_random = policy.counts(len(frame))
    st.caption(
        plain(t("{risk} by risk and {random} at random.", risk=f"{by_risk:,}", random=f"{at_random:,}") + " " + origin)
    )
    first, reasons = picked[:_SHOWN_PICKS], {"risk": t("Risk"), "random": t("Random draw")}
    if first.empty:
        return
    named = all(column in first for column in view.spec.name_columns) and view.spec.name_columns
    shown = {
        t("Declaration"): case_names(view.spec, first)
        if named
        else [t("Row {number}", number=row + 1) for row in first.index],
        t("Score"): [score_text(view.spec, score) for score in first["score"]],
        t("Grade"): list(first["grade"]),
        t("Picked by"): list(first["picked_by"].map(reasons)),
    }
    st.dataframe(pd.DataFrame(shown), hide_index=True, row_height=28, height=min(260, 38 + 28 * len(first)))


PLANNER = Tab("planner", msg("Planner"), render)
