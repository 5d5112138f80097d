"""The presenter's page: the room, the large view, the wall and the Delphi rounds."""

import streamlit as st

from engine.errors import InputError
from engine.i18n import t
from engine.studies import studies
from engine.workshop import wall
from engine.workshop.door import Presenter
from engine.workshop.stage import last_stage

from .parts import visitor
from .parts.address import parse_address
from .parts.background import watch
from .parts.case_picker import case_picker
from .parts.dials import dials
from .parts.view import View, view_of
from .parts.widgets import plain
from .room.delphi import show_delphi
from .room.door import head_count, show_room
from .room.frame import STYLE, caveats, pick, rerun_on
from .room.stage import projected, publish, show_stage
from .room.wall import show_wall


def page() -> None:
    st.html(STYLE)
    try:
        presenter = Presenter(visitor.owner())
    except InputError as error:
        st.info(plain(error))
        return
    rerun_on("presenter", "server", "door", "rounds")
    _take_up_the_room()
    part, view = _header()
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
            view_of(last.study).open_address(parse_address(last.address))


def _header() -> tuple[str, View]:
    titles = {study.key: str(study.title) for study in studies()}
    parts = {"room": t("Room"), "present": t("Present"), "wall": t("Wall"), "delphi": t("Delphi")}
    with st.container(horizontal=True, vertical_alignment="center", key="page-header"):
        st.title(t("Workshop"), anchor=False, width="content")
        st.session_state.setdefault("part", st.query_params.get("part"))
        part = pick("part", t("Workshop"), parts)
        if part != st.query_params.get("part", "room"):  # so that a refresh stays here
            st.query_params["part"] = part
        key = pick("study", t("Study"), titles, st.selectbox, width=190)
        view = view_of(key)
        view.catch_up()
        with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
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
    return part, view


def _wall(presenter: Presenter, view: View) -> None:
    post = st.session_state.get("opened-post")  # the room stays where it is while the presenter looks at a post
    if post and (post.scenario.model, post.scenario.base) == (view.scenario.model, view.scenario.base):
        with st.container(horizontal=True, vertical_alignment="center", key="story"):
            st.header(f"{plain(post.title)} :gray[:small[{plain(post.author)}]]", anchor=False)
            st.button(t("Back to the wall"), on_click=_open_post, args=(None,), type="primary")
        shown = {*post.moves, *post.scenario.changes}
        with projected(len(shown)):
            dials(view.model, post.scenario, lambda _: None, key="post-dials", only=shown, large=True, disabled=True)
        return
    rerun_on("wall", "wall")
    with st.container(key="projected"):
        show_wall(presenter, view.model, view.scenario, _open_post)
    with st.popover(t("Clear the wall"), type="tertiary"):
        st.button(t("Take everything down"), on_click=wall.clear_wall, args=(presenter,), type="primary")


def _open_post(post: wall.Post | None) -> None:
    st.session_state["opened-post"] = post
