"""Logistics site selection."""

import streamlit as st

from engine.i18n import t

from .methods.network_steps import descent_settings
from .methods.site_selection import METHOD
from .methods.site_selection_ranking import RANKING, runner_up
from .parts.explorer import explore
from .parts.view import View
from .parts.widgets import setting_widget


def network_settings(view: View) -> None:
    if box := descent_settings(view):
        with box:
            explained = t("Training ends once the mean squared error, on a scale from 0 to 1, is this small.")
            setting_widget(
                view, "goal", st.number_input, t("Error goal"), 0.0, 0.1, step=0.0005, format="%g", help=explained
            )


def page() -> None:
    explore("site-selection", tabs=[METHOD], controls=network_settings, first=RANKING, opening_row=runner_up)
