"""Inputs whose value lives somewhere else: in the settings, the scenario or the room.

Writing to a widget's own state on every run would lose input. A late answer would put the widget back, and the
browser would then report that as the user's next choice. So the browser owns a widget once it is drawn, and a value
that changed in any other way gets a new widget.
"""

import inspect
import secrets
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import streamlit as st


@dataclass
class _Drawn:
    key: str
    value: Any  # as the browser has it


def bound(
    widget: Callable[..., Any], name: str, value: Any, change: Callable[[Any], object], /, *args: Any, **options: Any
) -> None:
    """Any Streamlit input that shows `value`, and hands each new one to `change`."""
    known: dict[str, _Drawn] = st.session_state.setdefault("bound", {})
    if name not in known or not value == known[name].value == st.session_state.get(known[name].key, value):
        known[name] = _Drawn(f"{name}-{secrets.token_hex(4)}", value)
    drawn = known[name]

    def report() -> None:
        # Streamlit also calls this for a widget that it has removed, while the browser still reports its old value.
        if (new := st.session_state[drawn.key]) != drawn.value:
            drawn.value = new
            change(new)

    if "value" in options:  # None, which lets a number's box be emptied
        st.session_state.setdefault(drawn.key, value)
    else:
        options |= _starting_at(value, inspect.signature(widget).bind(*args, **options))
    widget(*args, key=drawn.key, on_change=report, **options)


def _starting_at(value: Any, call: inspect.BoundArguments) -> dict[str, Any]:
    """Widgets take their first value under one of three names."""
    offered = list(call.arguments.get("options", ()))
    if "index" in call.signature.parameters:
        return {"index": offered.index(value) if value in offered else None}
    if "default" in call.signature.parameters:
        return {"default": [one for one in (value if isinstance(value, list) else [value]) if one in offered]}
    return {"value": value}
