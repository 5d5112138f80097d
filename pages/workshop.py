"""The presenter's page: the room, the large view, the wall and the Delphi rounds."""

import streamlit as st

from engine.errors import InputError
from engine.i18n import t
from engine.scenario import Scenario
from engine.studies import studies
from engine.workshop import wall
from engine.workshop.door import Presenter
from engine.workshop.stage import last_stage

from .parts import visitor
from .parts.address import parse_address
from .parts.background import watch
from .parts.case_picker import case_picker
from .parts.view import View, view_of
from .parts.widgets import plain
from .room.delphi import show_delphi
from .room.door import head_count, show_room
from .room.frame import STYLE, caveats, rerun_on
from .room.stage import publish, show_stage
from .room.wall import show_wall


def page() -> None:
    st.html(STYLE)
    try:
        presenter = Presenter(visitor.owner())
    except InputError as error:
        st.info(plain(error))
        return
    _take_up_the_room()
    view = _header()
    parts = {"room": t("Room"), "present": t("Present"), "wall": t("Wall"), "delphi": t("Delphi")}
    part = st.segmented_control(
        t("Workshop"),
        list(parts),
        default=None if "part" in st.session_state else "room",
        format_func=parts.__getitem__,
        key="part",
        required=True,
        label_visibility="collapsed",
        bind="query-params",
    )
    if part == "room":
        show_room(presenter)
    if not view.ready:
        return
    if part == "present":
        show_stage(view)
    elif part == "wall":
        _wall(presenter, view)
    elif part == "delphi":
        show_delphi(presenter, view)
    publish(presenter, view)


def _take_up_the_room() -> None:
    """A new tab goes on from what the room is seeing, instead of sending the guests back to the start."""
    if "room-taken-up" in st.session_state:
        return
    st.session_state["room-taken-up"] = True
    if last := last_stage():
        st.session_state.update({"study": last.study, "own-tables": last.own_tables})
        if not view_of(last.study).ready:
            view_of(last.study)._request(parse_address(last.address))


def _header() -> View:
    titles = {study.key: str(study.title) for study in studies()}
    with st.container(horizontal=True, vertical_alignment="center", key="page-header"):
        key = st.selectbox(
            t("Study"),
            list(titles),
            format_func=titles.__getitem__,
            key="study",
            label_visibility="collapsed",
            persist_state="session",
            width=220,
        )
        view = view_of(key)
        view.catch_up()
        with st.container(horizontal=True, vertical_alignment="center"):
            if view.ready:
                caveats(view.model)
            head_count()
        if view.ready:
            case_picker(view)
    with st.container(key="page-message"):
        if view.problem:
            st.warning(plain(view.problem))
        if view.job:
            watch(view.job)
    return view


def _wall(presenter: Presenter, view: View) -> None:
    def present(scenario: Scenario) -> None:
        view.move(scenario.changes)
        st.session_state["part"] = "present"

    rerun_on("wall", "wall")
    show_wall(presenter, view.model, view.scenario, present)
    with st.popover(t("Clear the wall"), type="tertiary"):
        st.button(t("Take everything down"), on_click=wall.clear_wall, args=(presenter,), type="primary")
