"""A chart whose rows can be clicked."""

from collections.abc import Callable

import streamlit as st

from engine.charts.figure import Figure
from engine.charts.picking import PICKED

from ..parts.widgets import chart


def clickable_chart(figure: Figure, key: str, choose: Callable[[int], None]) -> None:
    def clicked() -> None:
        for mark in st.session_state[key].selection.get(PICKED) or ():
            if mark.get("row") is not None:
                choose(int(mark["row"]))

    chart(figure, key=key, on_select=clicked, selection_mode=PICKED)
