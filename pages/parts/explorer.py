"""The page that every study shares: the case, its dials and its result, with the depth in lazy tabs."""

from collections.abc import Callable, Sequence

import streamlit as st

from engine.errors import InputError
from engine.i18n import t
from engine.progress import Update

from ..tabs import data, overview, reach, scenarios, stress, trust, why
from ..tabs.training import training_tab
from .background import progress_bar, watch
from .case_picker import case_picker
from .dials import dial_panel
from .lazy_tabs import lazy_tabs
from .loaded import Loaded
from .tab import Tab
from .view import View, view_of
from .widgets import plain

__all__ = ["Tab", "explore"]


def explore(
    key: str,
    *,
    tabs: Sequence[Tab] = (),
    controls: Callable[[View], None] | None = None,
    first: Tab | None = None,
    opening_row: Callable[[Loaded], int] | None = None,
) -> None:
    """Draw a study's page.

    `tabs` show the study's own method, in the order that the data passes through it. `controls` draws its settings in
    the Training tab. `first` is a tab to open on, in place of the overview, and `opening_row` picks the case to open on.
    """
    view = view_of(key)
    view.opening_row = opening_row or view.opening_row
    view.read_url(arriving=st.session_state["arriving"])
    view.catch_up()
    _header(view)
    if not view.ready:
        return
    opening = first if first and view.has_table else overview.TAB
    method = [
        tab
        for tab in (*tabs, training_tab(controls))
        if view.has_table and (view.model.validation or not tab.needs_outcome)
    ]
    offered = [opening, why.TAB, reach.TAB, stress.TAB, scenarios.TAB, *method, trust.TAB, data.TAB]
    _body(view, offered)


@st.fragment
def _body(view: View, offered: Sequence[Tab]) -> None:
    """A dial move runs this whole if the open tab depends on the dials, and otherwise only the dials."""
    if view.dirty:
        st.rerun()
    left, right = st.columns([5, 8], gap="medium")
    with right:
        name, box = lazy_tabs({tab.key: str(tab.title) for tab in offered}, f"tabs-{view.study.key}")
    tab = next(tab for tab in offered if tab.key == name)
    with left, st.container(key="dial-column"):
        (_dials if tab.live else st.fragment(_dials))(view)
    with box:
        _open_tab(view, tab)
    view.write_url()


def _header(view: View) -> None:
    with st.container(horizontal=True, vertical_alignment="center", key="page-header"):
        st.title(
            str(view.study.title), anchor=False, width="content", help=f"{view.study.question}\n\n{view.study.method}"
        )
        with st.container(horizontal=True, vertical_alignment="center"):
            if view.ready and view.job:
                watch(view.job, _retraining)
            elif view.ready:
                _source_badges(view)
        if view.ready:
            case_picker(view)
    with st.container(key="page-message"):
        if view.problem:
            st.warning(plain(view.problem))
        if view.job and not view.ready:
            st.caption(t("The model is being trained. This happens once; after that it comes from the cache."))
            watch(view.job, progress_bar)


def _retraining(update: Update) -> None:
    st.badge(t("Retraining, {share}", share=f"{update.share:.0%}"), color="primary")


def _source_badges(view: View) -> None:
    source = view.spec.source
    limits = plain(source.limits) or None
    if source.simulated:
        st.badge(t("Simulated data"), color="orange", help=limits)
    else:
        st.badge(plain(source.title or t("Your table")), color="gray", help=limits)
    if not view.model.validation:
        st.badge(t("Unvalidated"), color="orange", help=t("Unvalidated: no outcomes were available."))


def _dials(view: View) -> None:
    if view.dirty:
        st.rerun()
    row, problem = view.row, view.problem

    def after_move() -> None:
        view.dirty = (view.row, view.problem) != (row, problem)  # an undo may change the case in the header

    dial_panel(view, after_move=after_move)
    view.write_url()


@st.fragment
def _open_tab(view: View, tab: Tab) -> None:
    if not view.dirty:
        try:
            tab.render(view)
        except InputError as error:
            st.error(plain(error))
    if view.dirty:
        st.rerun()
