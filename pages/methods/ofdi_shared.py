"""What the Zones and Hosts tabs share."""

from functools import lru_cache

import streamlit as st

from engine.analysis.hosts import CLOSE, Hosts
from engine.i18n import language, t
from engine.studies.ofdi_zoning import host_positions

from ..parts.loaded import Loaded
from ..parts.view import View


@lru_cache(maxsize=8)
def listed_hosts(loaded: Loaded, _language: str) -> Hosts:
    return Hosts.of(loaded.model, loaded.table.frame)


def hosts_of(view: View) -> Hosts:
    return listed_hosts(view.loaded, language())


def closeness() -> float:
    """How near two memberships must be for a host to be in both zones. No model depends on it."""
    return float(st.session_state.get("close", 100 * CLOSE)) / 100


def has_hosts(view: View) -> bool:
    """Where no indicator describes the host, it also says so."""
    if not host_positions(view.spec):
        st.info(
            t(
                "No indicator is marked as describing the host. Mark the host's columns in the Data tab to get zones and a ranking of hosts."
            )
        )
    return bool(host_positions(view.spec))
