"""The presenter's Delphi tab: open a round, watch the votes arrive, add those on paper, and apply the result."""

import numpy as np
import streamlit as st

from engine.analysis.delphi import CV_LIMIT
from engine.charts.delphi import delphi_chart
from engine.errors import InputError
from engine.i18n import listing, t
from engine.tables.spec import Spec
from engine.tables.write import to_excel_csv
from engine.training import prepare
from engine.workshop import panel
from engine.workshop.door import Presenter
from engine.workshop.panel import Sitting

from ..parts.deferred import in_this_language
from ..parts.outcome import attempt, show_refusal
from ..parts.view import View
from ..parts.widgets import chart, plain
from .frame import pick, rerun_on


def show_delphi(presenter: Presenter, view: View) -> None:
    sittings = panel.sittings()
    if not sittings:
        st.markdown(
            t(
                "Guests rate each indicator from 1 to 5, anonymously. An indicator is dropped if its ratings vary too much, and Kendall's W tells how far the panel agrees overall."
            )
        )
        _new_round(presenter, view, None)
        return
    left, right = st.columns([9, 4], gap="large")
    with right:
        numbers = {str(sitting.number): t("Round {number}", number=sitting.number) for sitting in sittings}
        st.session_state.setdefault(
            name := f"round-{sittings[-1].id}", str(len(sittings))
        )  # a new round comes to the front
        sitting = sittings[int(pick(name, t("Rounds"), numbers)) - 1]
        _controls(presenter, view, sitting, is_latest=sitting is sittings[-1])
    with left:
        _results(sitting.id)


def _afresh(round_id: str) -> Sitting:
    """The votes as they are now: a button was drawn before the latest ones came in."""
    if (found := next((sitting for sitting in panel.sittings() if sitting.id == round_id), None)) is None:
        raise InputError("The presenter has erased this round.")
    return found


@st.fragment
def _results(round_id: str) -> None:
    rerun_on("votes", "votes")
    try:
        sitting = _afresh(round_id)
    except InputError:  # in another tab
        st.rerun()
    found = sitting.summary()
    hidden = sitting.is_open and not st.session_state.get("live-results", True)
    with st.container(horizontal=True, gap="large", key="tally"):
        papers = len(sitting.papers)
        st.metric(t("Ballots, {count} on paper", count=papers) if papers else t("Ballots"), found.raters)
        st.metric(t("Kendall's W"), f"{found.concordance.w:.2f}" if found.concordance and not hidden else "–")
        st.metric(t("Kept"), f"{found.kept.sum()} / {len(found.names)}" if found.raters and not hidden else "–")
    if hidden:
        st.info(t("The results will show when the round closes."))
    elif not found.raters:
        st.info(t("No votes yet."))
    else:
        st.markdown(plain(found.verdict()))
        chart(delphi_chart(found))
        if unrated := [found.names[place] for place in np.flatnonzero(found.count == 0)]:
            st.caption(t("Nobody has rated these, so they count as dropped: {names}.", names=plain(listing(unrated))))


def _controls(presenter: Presenter, view: View, sitting: Sitting, is_latest: bool) -> None:
    if is_latest:
        label = t("Close this round") if sitting.is_open else t("Reopen this round")
        st.button(label, on_click=panel.set_voting, args=(presenter, not sitting.is_open), width="stretch")
        if st.button(t("Next round"), type="primary", width="stretch"):
            st.dialog(t("Round {number}", number=sitting.number + 1), width="medium")(_new_round)(
                presenter, view, _afresh(sitting.id)
            )
    if st.button(t("Enter paper ballots"), width="stretch"):
        st.dialog(t("Enter paper ballots"), width="medium")(_papers)(presenter, _afresh(sitting.id))
    if sitting.is_open:
        st.toggle(
            t("Show results as votes arrive"),
            True,
            "live-results",
            persist_state="session",
            help=t("Hide them if the screen might sway those who have yet to vote."),
        )
    _application(view, sitting)
    with st.container(horizontal=True):
        export = in_this_language(lambda: to_excel_csv(_afresh(sitting.id).table()))
        st.download_button(
            t("Export votes"), export, f"delphi-round-{sitting.number}.csv", "text/csv", on_click="ignore"
        )
        with st.popover(t("Start over"), type="tertiary"):
            st.markdown(t("This erases every round and its votes. Export them first if you need them."))
            st.button(t("Erase all rounds"), on_click=panel.erase_rounds, args=(presenter,), type="primary")


def _all_indicators(view: View) -> Spec:
    if view.settings.inputs is None or not view.has_table:
        return view.spec
    return prepare(view.study.key, view.dataset, view.settings.but(inputs=None)).spec


def _application(view: View, sitting: Sitting) -> None:
    def apply() -> None:
        inputs, absent = panel.kept_inputs(_afresh(sitting.id), _all_indicators(view))
        view.configure(inputs=inputs)
        st.session_state["left-out"] = [item.name for item in absent]

    label = t("Apply the kept indicators to “{study}”", study=view.study.title)
    st.button(label, on_click=attempt, args=("apply", apply), disabled=not view.has_table, width="stretch", wrap=True)
    show_refusal("apply")
    if view.settings.inputs is None or view.job:
        return
    st.success(t("The model now uses {count} indicators.", count=len(view.spec.indicators)))
    if view.model.validation:
        st.caption(plain(view.model.validation.verdict()))
    if absent := st.session_state.get("left-out"):
        st.caption(t("Kept by the panel, but not in the table: {names}.", names=plain(listing(absent))))
    st.button(t("Use all indicators again"), on_click=view.configure, kwargs={"inputs": None}, type="tertiary")


def _new_round(presenter: Presenter, view: View, before: Sitting | None) -> None:
    earlier = before.ballot.items if before else ()
    items = {item.key: item for item in (*earlier, *panel.items_of(_all_indicators(view)))}
    with st.form("new-round", border=False, enter_to_submit=False):
        chosen = st.multiselect(
            t("Indicators to rate (type a name to add a candidate)"),
            list(items),
            [item.key for item in (before.kept() or earlier)] if before else list(items),
            format_func=lambda key: str(items[key].name) if key in items else key,
            accept_new_options=True,
            wrap=True,
        )
        limit = st.number_input(
            t("Drop an indicator whose CV reaches"),
            0.01,
            1.0,
            before.ballot.limit if before else CV_LIMIT,
            0.05,
            width=280,
        )
        if before:
            st.caption(
                t(
                    "Those kept so far are filled in. Guests will see the group's figures from round {number} beside each.",
                    number=before.number,
                )
            )
        if st.form_submit_button(t("Open round {number}", number=before.number + 1 if before else 1), type="primary"):
            try:
                listed = tuple(items.get(key) or panel.candidate(key) for key in chosen)
                panel.open_round(presenter, panel.Ballot(items=listed, limit=limit))
                st.rerun()
            except InputError as error:
                st.error(plain(error))


def _papers(presenter: Presenter, sitting: Sitting) -> None:
    st.caption("&emsp;".join(f"**{number}**&nbsp;{plain(name)}" for number, name in enumerate(sitting.ballot.names, 1)))
    with st.form("papers", border=False):
        text = st.text_area(
            t("One ballot a line: its ratings in the order above, with a dash for a gap"),
            panel.papers_text(sitting),
            height=200,
        )
        if st.form_submit_button(t("Save the paper ballots"), type="primary"):
            try:
                panel.enter_papers(presenter, sitting.id, panel.parse_papers(sitting.ballot, text))
                st.rerun()
            except InputError as error:
                st.error(plain(error))
