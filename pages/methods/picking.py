"""A chart whose rows can be clicked."""

from collections.abc import Callable

import streamlit as st

from engine.charts.figure import Figure
from engine.charts.picking import PICKED

from ..parts.widgets import chart


def clickable_chart(figure: Figure, name: str, chosen: int | None, choose: Callable[[int], None]) -> None:
    key = f"{name}-{chosen}"  # a new choice clears the last click, so that the same row can be clicked again

    def clicked() -> None:
        for mark in st.session_state[key].selection.get(PICKED) or ():
            if mark.get("row") is not None:
                choose(int(mark["row"]))

    chart(figure, key=key, on_select=clicked, selection_mode=PICKED)
