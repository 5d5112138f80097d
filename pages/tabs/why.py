"""Why the score is what it is. Only the chosen view is worked out, so the tab keeps up with the dials."""

from functools import lru_cache

import numpy as np
import streamlit as st

from engine.analysis.attribution import reasons
from engine.analysis.importance import Importance, importance
from engine.analysis.neighbours import Neighbours
from engine.analysis.swings import grade_map, swings
from engine.cases import Cases
from engine.charts.drivers import MOST_ROWS, importance_chart, tornado
from engine.charts.grade_map import grade_map_chart
from engine.charts.waterfall import waterfall
from engine.i18n import msg, t
from engine.records import Ints

from ..parts.choices import choose, indicator_names, state_key
from ..parts.flat import unless_flat
from ..parts.tab import Tab
from ..parts.verdicts import card_head, changes_list
from ..parts.view import View
from ..parts.widgets import chart

_NEIGHBOURS = 3
_DIFFERENCES = 2


@unless_flat
def render(view: View) -> None:
    views = {_contributions: t("Contributions"), _tornado: t("Tornado")}
    if len(view.spec.indicators) > 1:
        views[_grade_map] = t("Grade map")
    if len(view.cases) > 1:
        views |= {_importance: t("Importance"), _similar: t("Similar cases")}
    choose(view, "why", t("View"), views)(view)
    st.caption(t("This shows what the model learned from its table, not what causes what."))


def _contributions(view: View) -> None:
    model, spec = view.model, view.spec
    with st.container(horizontal=True, vertical_alignment="center", gap="medium"):
        start_name, end_name, start = t("Typical case"), t("This case"), model.profile.typical
        if view.scenario.changes:
            origins = {"base": t("From the base case"), "typical": t("From a typical case")}
            end_name = t("This scenario")
            if choose(view, "why-from", t("Starting point"), origins, st.radio, horizontal=True) == "base":
                start_name, start = t("Base case"), view.base
        else:
            words = t("A typical case has the median of each number and the most common of everything else.")
            st.markdown(f"**{t('From a typical case to this one')}**", help=words, width="content")
        grouped = any(indicator.group for indicator in spec.indicators)
        by_group = grouped and st.toggle(t("By group"), key=state_key(view, "why-groups"), persist_state="session")
    found = reasons(model, start, view.values, by_group)
    chart(waterfall(model, found, model.predict(start)[0], start_name, end_name))


def _tornado(view: View) -> None:
    words = t(
        "Each indicator moves alone over the middle nine tenths of its values in the table, or over all its levels."
    )
    st.markdown(f"**{t('How far each indicator alone can move this score')}**", help=words)
    chart(tornado(view.model, swings(view.model, view.values), view.score))


@lru_cache(maxsize=16)
def _widest(cases: Cases, base: tuple[float, ...]) -> list[str]:
    return [swing.indicator.column for swing in swings(cases.model, np.array(base))]


def _grade_map(view: View) -> None:
    names, widest = indicator_names(view.spec), _widest(view.cases, view.scenario.base)
    left, right = st.columns(2)
    with left:
        across = choose(view, "why-across", t("Horizontal axis"), names, st.selectbox, usual=widest[0])
    with right:
        others = {column: name for column, name in names.items() if column != across}
        up = choose(
            view, "why-up", t("Vertical axis"), others, st.selectbox, usual=next(one for one in widest if one != across)
        )
    base = view.base[view.spec.position(across)], view.base[view.spec.position(up)]
    chart(grade_map_chart(view.model, grade_map(view.model, view.values, across, up), base))


@lru_cache(maxsize=8)
def _measured(cases: Cases) -> Importance:
    return importance(cases.model, cases.values)


def _importance(view: View) -> None:
    count = len(view.spec.indicators)
    with st.container(horizontal=True, vertical_alignment="center", gap="medium"):
        words = t(
            "The mean change in a case's score when one indicator takes another case's value. Lines are 90% intervals over the cases drawn and the networks in the model; another table could differ by more."
        )
        st.markdown(f"**{t('What moves the score across the whole table')}**", help=words, width="content")
        if count > MOST_ROWS and not st.toggle(
            t("All {count} indicators", count=count), key=state_key(view, "why-all")
        ):
            count = MOST_ROWS
    chart(importance_chart(view.model, _measured(view.cases), count))


_neighbours = lru_cache(maxsize=4)(Neighbours.among)


def _similar(view: View) -> None:
    neighbours, values = _neighbours(view.cases), view.values
    nearest = neighbours.nearest(values, _NEIGHBOURS + 1)
    _case_cards(view, "nearest", t("The nearest cases in the table"), nearest[nearest != view.row][:_NEIGHBOURS])
    grade = int(view.model.grades.of(view.score))
    if grade and view.spec.target.better != "neither":
        better = neighbours.nearest(values, _NEIGHBOURS + 1, better_than=grade)
        better = better[better != view.row][:_NEIGHBOURS]
        heading = (
            t("The nearest with a better grade") if len(better) else t("No other case in the table has a better grade.")
        )
        _case_cards(view, "better", heading, better)


def _case_cards(view: View, name: str, heading: str, rows: Ints) -> None:
    """Each case with the differences from the one on the dials that do most to its score."""
    cases, values = view.cases, view.values
    st.markdown(f"**{heading}**")
    for place, (column, row) in enumerate(zip(st.columns(_NEIGHBOURS), rows.tolist(), strict=False)):
        with column.container(border=True, height="stretch", gap="xxsmall"):
            found = reasons(view.model, values, cases.values[row])[:_DIFFERENCES]
            differences = changes_list(found) or f"<p>{t('The same on every indicator.')}</p>"
            st.html(card_head(view.model, cases.names[row], cases.scores[row]) + differences)
            st.button(
                t("Open this case"),
                key=f"open-{name}-{place}",
                on_click=view.choose_case,
                args=(row,),
                type="tertiary",
                icon=":material/arrow_forward:",
                icon_position="right",
            )


TAB = Tab("why", msg("Why"), render, live=True)
