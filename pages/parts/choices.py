"""Choices inside a tab that outlast a dial move, a visit to another tab and a change of language."""

from collections.abc import Callable, Mapping
from functools import partial
from operator import setitem
from typing import Any, TypeVar

import streamlit as st

from engine.i18n import language
from engine.tables.spec import Spec

from .binding import bound
from .view import View

V = TypeVar("V")


def state_key(view: View, name: str) -> str:
    """Choices about indicators survive retraining, but not a change of indicators."""
    return f"{name}-{view.study.key}-{hash(tuple(view.spec.columns))}"


def indicator_names(spec: Spec) -> dict[str, str]:
    return {indicator.column: str(indicator.name) for indicator in spec.indicators}


def kept(
    view: View,
    name: str,
    usual: V,
    widget: Callable[..., Any],
    label: str,
    *args: Any,
    fits: Callable[[V], bool] = lambda _: True,
    **options: Any,
) -> V:
    """Any Streamlit input. It shows `usual`, which may change from run to run, until the user picks something that `fits`."""
    memory = state_key(view, name)
    value = st.session_state.get(memory, usual)
    value = value if fits(value) else usual
    bound(widget, f"{memory}-{language()}", value, partial(setitem, st.session_state, memory), label, *args, **options)
    return value


def choose(
    view: View,
    name: str,
    label: str,
    labels: Mapping[V, str],
    widget: Callable[..., Any] | None = None,
    usual: V | None = None,
    **options: Any,
) -> V:
    """One of `labels`, as a row of buttons unless another widget is given."""
    if widget is None:
        widget, options = st.segmented_control, {"required": True} | options
    shown = {
        "format_func": labels.__getitem__,
        "label_visibility": "visible" if widget is st.selectbox else "collapsed",
    }
    first = next(iter(labels)) if usual is None else usual
    return kept(view, name, first, widget, label, list(labels), fits=labels.__contains__, **shown | options)


def choose_indicators(view: View, name: str, label: str, usual: list[str], **options: Any) -> list[str]:
    names = indicator_names(view.spec)
    return kept(view, name, usual, st.multiselect, label, list(names), format_func=names.get, **options)
