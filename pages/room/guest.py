"""A guest's only page: the presenter's dials, the wall and the Delphi ballot."""

from collections import deque
from importlib import import_module

import streamlit as st

from engine.errors import InputError
from engine.i18n import t
from engine.scenario import Scenario
from engine.scenario_file import LONGEST_NAME
from engine.studies import study
from engine.workshop import door, panel, wall
from engine.workshop.stage import Shared, shared

from ..parts import visitor
from ..parts.dials import dials
from ..parts.outcome import attempt, show_refusal
from ..parts.widgets import plain
from .ballot import show_ballot
from .frame import STYLE, caveats, pick, rerun_on
from .wall import show_wall


def page() -> None:
    st.html(STYLE)
    try:
        guest = door.enter(visitor.owner(), visitor.room_key(), st.context.headers.get("user-agent", ""))
    except InputError as error:
        st.info(plain(error))
        return
    _call_to_vote()
    tab = st.session_state.setdefault("guest-tab", "dials")
    following = tab == "dials" and not _branch()
    rerun_on(
        "guest",
        "server",
        "door",
        "scene",
        "rounds",
        *["stage"] * following,
        *["stage", "wall"] * (tab == "wall"),
        place=f"{tab} {st.session_state.get('guest-round')}",
    )
    now = shared()
    tabs = {"dials": t("Dials"), "wall": t("Wall"), "vote": t("Vote")}
    if now and now.stage.own_tables:
        tabs["own"] = t("Own table")
    with st.container(key="guest"):
        tab = pick("guest-tab", t("Workshop"), tabs, width="stretch")
        if tab == "vote":
            show_ballot(guest)
        elif now is None:
            st.info(t("You are in. The presenter has not shared a study yet."))
        elif tab == "dials":
            _dials(guest, now)
        elif tab == "wall":
            _heading(now)
            show_wall(guest, now.model, now.stage.scenario, lambda post: _branch_off(post.scenario))
        if tab == "dials":
            _name_box(guest)
    if now and tab == "own":
        st.session_state["arriving"] = False
        import_module(f"pages.{now.model.study.replace('-', '_')}").page()


def _call_to_vote() -> None:
    """A round that this guest has not yet seen brings up the ballot, once."""
    current = panel.open_round_id()
    if current and st.session_state.get("guest-round") != current:
        st.session_state.update({"guest-round": current, "guest-tab": "vote"})


def _heading(now: Shared) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown(f"**{study(now.model.study).title}** · {plain(now.stage.scenario.case)}", width="content")
        caveats(now.model)


def _dials(guest: door.Guest, now: Shared) -> None:
    model, stage, own = now.model, now.stage, _branch()[-1] if _branch() else None
    if own and own.but(changes={}) != stage.scenario.but(changes={}):  # the presenter has moved on to another case
        _branch().clear()
        st.rerun()
    scenario = own or stage.scenario
    _heading(now)
    # One height for all states, or the first move would shift the dials under the finger.
    with st.container(height=60, border=False, horizontal=True, vertical_alignment="center", wrap=False):
        if own:
            st.caption(t("You are exploring on your own."))
            st.button(t("Follow the presenter"), on_click=_branch().clear)
        elif stage.step:
            st.caption(f"**{plain(stage.step.label)}** · {plain(stage.step.help)}")
        else:
            st.caption(t("You are following the presenter. Move a dial to explore on your own."))
    only = None if st.session_state.get("all-dials") else {*stage.dials, *scenario.changes}
    undo = _step_back if own else None
    dials(
        model,
        scenario,
        lambda changes: _branch_off(scenario.but(changes=changes)),
        key="guest-dials",
        on_undo=undo,
        only=only,
    )
    st.toggle(t("Show all dials"), key="all-dials", persist_state="session")
    with st.form("send", border=False), st.container(horizontal=True, vertical_alignment="bottom", wrap=False):
        st.text_input(t("A name for your scenario"), key="guest-title", max_chars=LONGEST_NAME)
        sending = ("send", _send, guest, stage.scenario)
        st.form_submit_button(t("Send to the wall"), on_click=attempt, args=sending, type="primary")
    show_refusal("send")


def _branch() -> deque[Scenario]:
    """The guest's own moves, the latest last. While there are none, they follow the presenter."""
    moves: deque[Scenario] = st.session_state.setdefault("branch", deque(maxlen=100))
    return moves


def _branch_off(scenario: Scenario) -> None:
    _branch().append(scenario)
    st.session_state.update({"guest-tab": "dials", "refusal:send": None})


def _step_back() -> None:
    _branch().pop()


def _send(guest: door.Guest, presented: Scenario) -> None:
    title = st.session_state["guest-title"].strip() or str(guest.label)
    wall.send(guest, title, _branch()[-1] if _branch() else presented)
    st.session_state["guest-tab"] = "wall"


def _name_box(guest: door.Guest) -> None:
    st.text_input(
        t("Your name, if you like. It shows on the wall, never with a vote."),
        guest.name,
        LONGEST_NAME,
        key="guest-name",
        placeholder=str(guest.label),
        on_change=lambda: door.rename(guest, st.session_state["guest-name"]),
    )
