"""Who is looking at the page. The gate decides, and says so in headers that it alone may write."""

import secrets

import streamlit as st

from engine.workspace import Workspace
from engine.workspace_limits import LOCAL

OWNER_HEADER = "x-riskdial-owner"
ROOM_HEADER = "x-riskdial-room"


def owner() -> str:
    """Whose workspace this is. A visit that did not come through the gate gets an empty one of its own."""
    return _stamped(OWNER_HEADER, secrets.token_hex(16))


def workspace() -> Workspace:
    return Workspace(owner())


def is_local() -> bool:
    """Whether this is the person at the machine, who is also the presenter."""
    return owner() == LOCAL


def room_key() -> str:
    """The key in the room's link that this visitor came by, if any."""
    return _stamped(ROOM_HEADER, "")


def _stamped(header: str, otherwise: str) -> str:
    # A run that outlasts its connection has no headers, so the session remembers them.
    value: str = st.context.headers.get(header) or st.session_state.get(header, otherwise)
    st.session_state[header] = value
    return value
