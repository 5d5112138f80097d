"""The Mamdani editor. Its charts follow the dials, and show an edit before the model is trained on it."""

import numpy as np
import pandas as pd
import streamlit as st
from pydantic import ValidationError

from engine.charts import mamdani as charts
from engine.display import number
from engine.errors import first_problem
from engine.features.histories import history_name, history_pairs
from engine.features.mamdani import NO_RULE, RuleBase
from engine.features.mamdani_stage import Surface
from engine.grades import LETTERS
from engine.i18n import t

from ..parts.binding import bound
from ..parts.view import View
from ..parts.widgets import chart, plain


@st.cache_resource(max_entries=32, show_spinner=False, hash_funcs={RuleBase: RuleBase.model_dump_json})
def _surface(rules: RuleBase, guarded: bool) -> tuple[RuleBase | Surface, pd.DataFrame]:
    system = Surface.rising(rules) if guarded else rules
    return system, charts.surface_cells(system, rules.most_batches)


def render(view: View) -> None:
    pairs = history_pairs(view.spec)
    if not pairs:
        st.info(t("The rules turn histories into risks, and this model has none. Add one in the step before."))
        return
    with st.container(horizontal=True, vertical_alignment="center", horizontal_alignment="distribute"):
        keys, names = list(pairs), {key: plain(history_name(view.spec, key)) for key in pairs}
        moved = [key for key, positions in pairs.items() if view.focus in positions]
        if moved and st.session_state.get("fuzzy-followed") != view.scenario:  # show the history whose dial just moved
            st.session_state["fuzzy-history"] = moved[0]
        st.session_state["fuzzy-followed"] = view.scenario
        if st.session_state.get("fuzzy-history") not in keys:
            st.session_state["fuzzy-history"] = keys[0]
        key = st.session_state["fuzzy-history"]
        bound(
            st.pills,
            "fuzzy-history",
            key,
            lambda chosen: st.session_state.update({"fuzzy-history": chosen}),
            t("History"),
            keys,
            format_func=names.__getitem__,
            required=True,
            label_visibility="collapsed",
        )
        editing = st.toggle(t("Edit the rules"), key="fuzzy-editing")
    rules: RuleBase = _editor(view) if editing else view.loaded.settings.fuzzy
    batches, share = view.values[list(pairs[key])]
    guarded = view.loaded.settings.recipe == "recommended" and not rules.gaps()
    system, cells = _surface(rules, guarded)
    st.markdown(_sentence(rules, system, batches, share))
    for first, second in (
        (charts.trapezoids_chart(rules, "batches", batches), charts.trapezoids_chart(rules, "share", share)),
        (charts.firing_chart(rules, batches, share), charts.conclusion_chart(rules, batches, share)),
    ):
        for column, figure in zip(st.columns(2), (first, second), strict=True):
            with column:
                chart(figure)
    st.markdown("**" + t("Control surface") + "**")
    chart(charts.surface_chart(rules, cells, batches, share))
    if guarded:
        st.caption(t("The recommended recipe levels the surface wherever it would fall as the failure share rises."))


def _sentence(rules: RuleBase, system: RuleBase | Surface, batches: float, share: float) -> str:
    point = np.array([batches]), np.array([share])
    risk, used = rules.infer(*point)[0], system.infer(*point)[0]
    history = {"batches": number(batches), "share": number(share, 3)}
    if np.isnan(risk):
        return t("Past batches: {batches}, of which {share}% failed. No rule fires.", **history)
    words = t(
        "Past batches: {batches}, of which {share}% failed. The rules give a risk of **{risk}**.",
        risk=f"{risk:.3f}",
        **history,
    )
    return words + (" " + t("Levelled, it is {risk}.", risk=f"{used:.3f}") if abs(used - risk) >= 0.005 else "")


def _editor(view: View) -> RuleBase:
    """The rule base as edited, or the one in use if the edit makes no sense."""
    in_use: RuleBase = view.settings.fuzzy
    key = f"fuzzy:{hash(in_use)}:{st.session_state.get('fuzzy-resets', 0)}"
    with st.container(border=True):
        left, right = st.columns(2, gap="medium")
        with left:
            st.caption(t("Rules: the risk set for each failure share and number of batches."))
            edits: dict[str, object] = {"rules": _rule_table(in_use, key)}
        with right:
            st.caption(t("Trapezoids: where each set starts, is full, stops being full, and ends."))
            edits |= _corner_tables(in_use, key)
        try:
            draft = RuleBase.model_validate(edits)
            problems = [str(gap) for gap in draft.gaps()]
        except ValidationError as error:
            draft, problems = in_use, [first_problem(error).partition(": ")[2] or first_problem(error)]
        for problem in problems:
            st.error(plain(problem))
        with st.container(horizontal=True):
            if st.button(t("Train with these rules"), type="primary", disabled=bool(problems) or draft == in_use):
                view.configure(fuzzy=draft)
            if st.button(t("Use the defaults"), disabled=not problems and draft == in_use == RuleBase()):
                st.session_state["fuzzy-resets"] = st.session_state.get("fuzzy-resets", 0) + 1
                view.configure(fuzzy=RuleBase())
    return draft


def _rule_table(rules: RuleBase, key: str) -> list[str]:
    columns = charts.term_names("batches")
    table = pd.DataFrame(dict(zip(columns, map(list, rules.rules), strict=True)), charts.term_names("share"))
    choice = st.column_config.SelectboxColumn(options=list(LETTERS), width=58)
    edited = st.data_editor(
        table.rename_axis(t("Failure share")),
        key=f"{key}:rules",
        row_height=28,
        placeholder="?",
        disabled=["_index"],
        column_config=dict.fromkeys(columns, choice),
    )
    return ["".join(cell if cell in list(LETTERS) else NO_RULE for cell in edited[column]) for column in columns]


def _corner_tables(rules: RuleBase, key: str) -> dict[str, list[list[float]]]:
    titles = {"batches": t("Past batches"), "share": t("Failure share"), "risk": t("Risk")}
    corners = dict.fromkeys("abcd", st.column_config.NumberColumn(min_value=0, required=True, width=50))
    edited = {}
    for axis, box in zip(titles, st.tabs(list(titles.values())), strict=True):
        table = pd.DataFrame(getattr(rules, axis), charts.term_names(axis), list(corners), float)
        table = box.data_editor(table, key=f"{key}:{axis}", row_height=28, disabled=["_index"], column_config=corners)
        edited[axis] = table.to_numpy().tolist()
    return edited
