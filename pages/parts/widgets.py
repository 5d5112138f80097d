"""Small pieces that every page uses."""

import re
from collections.abc import Callable, Mapping
from functools import reduce
from typing import TYPE_CHECKING, Any

import streamlit as st

from engine.charts.figure import Figure

from .binding import bound

if TYPE_CHECKING:
    from .view import View


def plain(text: object) -> str:
    """Text for any Streamlit label or message, so that Markdown shows it as typed."""
    escaped = re.sub(r"[!-/:-@\[-`{-~]", r"\\\g<0>", " ".join(str(text).split()))
    # Streamlit makes links, icons and colours after escapes are undone; a zero-width joiner breaks their patterns.
    return re.sub(r"(\\[:@]|(?<=www)\\\.)(?=\S)", "\\1\u2060", escaped)


def chart(figure: Figure, **options: Any) -> Any:
    """Draw a figure across its column. `options` go to `st.vega_lite_chart`."""
    # Streamlit would draw a chart of many marks on a canvas, where the ink cannot follow the theme.
    spec = figure.layout | {"datasets": dict(figure.data), "usermeta": {"embedOptions": {"renderer": "svg"}}}
    options.setdefault("width", "stretch")
    return st.vega_lite_chart(spec=spec, alt=figure.description, **options)


def setting_widget(view: "View", path: str, widget: Callable[..., Any], *args: Any, **options: Any) -> None:
    """Any Streamlit input as the control of one setting, such as "pso.w". Changing it retrains."""
    key, now = f"setting:{view.study.key}:{path}", reduce(getattr, path.split("."), view.settings)
    bound(widget, key, now, lambda new: view.configure(**{path: new}), *args, **options)


def setting_slider(
    view: "View", path: str, label: str, low: float, high: float, step: float, help: str | None = None
) -> None:
    now = reduce(getattr, path.split("."), view.settings)  # a link may hold a value beyond the slider's usual ends
    setting_widget(view, path, st.slider, label, min(low, now), max(high, now), step=step, help=help)


def setting_choice(view: "View", path: str, label: str, choices: Mapping[Any, str], help: str | None = None) -> None:
    """`choices` maps each value to its label."""
    setting_widget(
        view, path, st.segmented_control, label, list(choices), format_func=choices.get, required=True, help=help
    )
