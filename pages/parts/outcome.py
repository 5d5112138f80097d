"""Buttons that write something: the write happens in the callback, and the page says later how it went."""

from collections.abc import Callable
from typing import Any

import streamlit as st

from engine.errors import InputError
from engine.i18n import Text

from .widgets import plain


def attempt(place: str, action: Callable[..., object], *args: Any) -> None:
    """Call `action(*args)`. If it is refused, `show_refusal(place)` says why until the next attempt there."""
    try:
        action(*args)
    except InputError as error:
        st.session_state[f"refusal:{place}"] = error.text
    else:
        st.session_state.pop(f"refusal:{place}", None)


def refusal(place: str) -> Text | None:
    reason: Text | None = st.session_state.get(f"refusal:{place}")
    return reason


def show_refusal(place: str) -> None:
    if reason := refusal(place):
        st.error(plain(reason))
