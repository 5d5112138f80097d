"""Tabs that draw only the open one, and keep it open when the language changes."""

from collections.abc import Mapping

import streamlit as st
from streamlit.delta_generator import DeltaGenerator


def lazy_tabs(titles: Mapping[str, str], key: str) -> tuple[str, DeltaGenerator]:
    """The open tab's name in `titles`, and its box. Streamlit knows a tab only by its title."""
    last, last_titles = st.session_state.get(f"{key}:open", (None, titles))
    if last in titles and titles != last_titles:
        st.session_state[key] = titles[last]
    boxes = dict(zip(titles, st.tabs(list(titles.values()), key=key, on_change="rerun"), strict=True))
    name = next((name for name, box in boxes.items() if box.open), next(iter(boxes)))
    st.session_state[f"{key}:open"] = name, titles
    return name, boxes[name]
