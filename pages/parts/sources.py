"""The tables that a page can run on, by the id that its URL carries."""

import streamlit as st

from engine.errors import InputError
from engine.tables.dataset import Dataset, simulated

from .address import SIMULATED

_simulated = st.cache_resource(simulated, show_spinner=False)


def open_source(study: str, source: str) -> Dataset:
    if source == SIMULATED:
        return _simulated(study)
    raise InputError("This table is not in your workspace.")
