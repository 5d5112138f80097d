"""A scenario as a line in a list: its name, its grade and score, and a detail."""

from html import escape

import streamlit as st

from engine.model import Model

from .verdicts import grade_line


def scenario_row(model: Model, score: float, name: str, detail: str) -> None:
    st.html(
        '<div data-testid="scenario" style="line-height:1.45;overflow-wrap:anywhere">'
        f"{grade_line(model, score)}&emsp;<b>{escape(name)}</b>"
        f'<div style="font-size:.87em;line-height:1.3;opacity:.78">{escape(detail)}</div></div>'
    )
