"""What the presenter's and the guests' pages have in common."""

from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path
from typing import Any

import streamlit as st

from engine.i18n import language, t
from engine.model import Model

from ..parts.binding import bound
from ..parts.gate import PULSE_PATH, pulse

STYLE = Path(__file__).with_name("room.css")
_pulse = st.components.v2.component("riskdial_pulse", js=Path(__file__).with_name("pulse.js").read_text("utf-8"))


def rerun_on(name: str, *topics: str, place: str = "") -> None:
    """Run the enclosing fragment, or page, again when a topic changes. Call this before reading those topics.

    The page scrolls to its top when `place` changes.
    """
    now = pulse()
    data = {"path": PULSE_PATH, "place": place, "seen": {topic: now.get(topic, "") for topic in topics}}
    _pulse(key=f"pulse-{name}", data=data, on_news_change=lambda: None)


def pick(
    name: str, label: str, labels: Mapping[str, str], widget: Callable[..., Any] | None = None, **options: Any
) -> str:
    """A choice that is kept in `st.session_state[name]`. A widget's own state holds a label, which a change of language breaks."""
    chosen = st.session_state.get(name)
    st.session_state[name] = chosen = chosen if chosen in labels else next(iter(labels))
    bound(
        widget or partial(st.segmented_control, required=True),
        f"{name}-{language()}",
        chosen,
        lambda new: st.session_state.update({name: new}),
        label,
        list(labels),
        format_func=labels.__getitem__,
        label_visibility="collapsed",
        **options,
    )
    return str(chosen)


def caveats(model: Model) -> None:
    if model.spec.source.simulated:
        st.badge(t("Simulated data"), color="orange")
    if not model.validation:
        st.badge(t("Unvalidated"), color="orange")
