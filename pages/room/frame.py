"""What the presenter's and the guests' pages have in common."""

from pathlib import Path

import streamlit as st

from engine.i18n import t
from engine.model import Model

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


def caveats(model: Model) -> None:
    if model.spec.source.simulated:
        st.badge(t("Simulated data"), color="orange")
    if not model.validation:
        st.badge(t("Unvalidated"), color="orange")
