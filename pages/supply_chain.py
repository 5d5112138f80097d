"""Cross-border supply chain risk."""

import streamlit as st

from engine.i18n import t

from .methods.supply_chain import EXPERIMENT
from .parts.explorer import explore
from .parts.view import View
from .parts.widgets import setting_slider


def swarm_settings(view: View) -> None:
    first, second, third = st.columns(3, gap="medium")
    with first:
        setting_slider(view, "pso.w", t("Inertia"), 0.0, 1.2, 0.05, t("How much of its speed a particle keeps."))
        setting_slider(view, "pso.population", t("Population"), 5, 150, 5, t("The number of particles."))
    with second:
        setting_slider(
            view, "pso.c1", t("Own pull, c1"), 0.0, 3.0, 0.1, t("The pull towards the particle's own best point.")
        )
        setting_slider(view, "iterations", t("Iterations"), 10, 500, 10)
    with third:
        setting_slider(
            view, "pso.c2", t("Swarm pull, c2"), 0.0, 3.0, 0.1, t("The pull towards the swarm's best point.")
        )
        setting_slider(view, "hidden", t("Hidden nodes"), 2, 15, 1)


def page() -> None:
    explore("supply-chain", tabs=[EXPERIMENT], controls=swarm_settings)
