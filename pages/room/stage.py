"""The presenter view: a few dials in large type, and a story whose steps set them."""

from dataclasses import dataclass
from pathlib import Path

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from engine.i18n import language, t
from engine.workshop.door import Presenter
from engine.workshop.stage import Stage, last_stage, share, shared, story_changes, story_dials

from ..parts.binding import bound
from ..parts.dials import dial_panel
from ..parts.view import View
from ..parts.widgets import plain

_clicker = st.components.v2.component("riskdial_clicker", js=Path(__file__).with_name("clicker.js").read_text("utf-8"))


@dataclass
class Script:
    """How the presenter shows one model and case."""

    base: tuple[float, ...]
    dials: tuple[str, ...]
    step: int | None = None


def script_of(view: View) -> Script:
    scripts: dict[tuple[str, ...], Script] = st.session_state.setdefault("scripts", {})
    script = scripts.get(columns := tuple(view.spec.columns))
    if script is None:
        script = scripts[columns] = _resumed(view) or Script(view.scenario.base, story_dials(view.model, view.scenario))
    if script.base != view.scenario.base:
        script.base, script.step = view.scenario.base, None
    return script


def _resumed(view: View) -> Script | None:
    last, story = last_stage(), view.spec.story
    if last is None or last.study != view.study.key or not set(last.dials) <= set(view.spec.columns):
        return None
    return Script(last.scenario.base, last.dials, story.index(last.step) if last.step in story else None)


def publish(presenter: Presenter, view: View) -> None:
    """Share what this tab shows when it changes, so that a second, idle tab does not pull the guests back."""
    script, story = script_of(view), view.spec.story
    stage = Stage(
        study=view.study.key,
        scenario=view.scenario,
        dials=script.dials,
        step=story[script.step] if script.step is not None and story else None,
        own_tables=st.session_state.get("own-tables", False),
        address=view.address().query(),
    )
    if stage != st.session_state.get("published") or shared() is None:
        share(presenter, view.model, stage)
        st.session_state["published"] = stage


def show_stage(view: View) -> None:
    script = script_of(view)
    with st.container(horizontal=True, vertical_alignment="center", key="story"):
        if view.spec.story:
            _story(view, script)
        else:
            st.caption(t("This table has no guided story. Add steps under [[story]] in its spec."))
        _dial_choice(view, script)
    shown = {*script.dials, *view.scenario.changes}
    with projected(len(shown)):
        dial_panel(view, only=shown, large=True)


def projected(dials: int) -> DeltaGenerator:
    """A place for a large dial panel. The style sheet sets many dials in two columns."""
    return st.container(key="stage" if dials <= 8 else "stage-of-many")


def _story(view: View, script: Script) -> None:
    story, step = view.spec.story, script.step

    def go(to: int) -> None:
        script.step = to
        view.move(story_changes(view.model, view.scenario, story[to]))

    with st.container(gap=None, key="story-words"):
        if step is None:
            st.markdown(str(view.study.question))
        else:
            st.header(f"{plain(story[step].label)} :gray[:small[{step + 1} / {len(story)}]]", anchor=False)
            st.markdown(plain(story[step].help))
    ahead = 0 if step is None else step + 1
    st.button(t("Previous"), "story-back", on_click=go, args=(ahead - 2,), disabled=ahead < 2, shortcut="PageUp")
    onwards = t("Start the story") if step is None else t("Next")
    st.button(
        onwards,
        "story-on",
        on_click=go,
        args=(ahead,),
        disabled=ahead == len(story),
        type="primary",
        shortcut="PageDown",
    )
    _clicker(key="clicker")


def _dial_choice(view: View, script: Script) -> None:
    names = {indicator.column: str(indicator.name) for indicator in view.spec.indicators}

    def choose(columns: list[str]) -> None:
        script.dials = tuple(columns) or story_dials(view.model, view.scenario)

    with st.popover(t("Dials")):
        bound(
            st.multiselect,
            f"shown-dials-{language()}",
            list(script.dials),
            choose,
            t("Dials on show"),
            list(names),
            format_func=names.__getitem__,
            wrap=True,
            width=420,
        )
        st.caption(t("A dial that has moved is always on show."))
