"""Import inspection."""

import streamlit as st

from engine.i18n import msg, t

from .methods import inspection_delphi, inspection_histories, inspection_network, inspection_rules
from .methods.inspection_planner import PLANNER
from .parts.explorer import Tab, explore
from .parts.view import View
from .parts.widgets import setting_choice, setting_slider, setting_widget

STEPS = {
    "delphi": (msg("Delphi"), inspection_delphi.render),
    "histories": (msg("Histories"), inspection_histories.render),
    "rules": (msg("Fuzzy rules"), inspection_rules.render),
    "network": (msg("Network"), inspection_network.render),
}
_STEP = "inspection-step"


def method(view: View) -> None:
    labels = {key: f"{place} {title}" for place, (key, (title, _)) in enumerate(STEPS.items(), 1)}
    with st.container(horizontal=True, horizontal_alignment="distribute"):
        step = st.segmented_control(
            t("Step"),
            list(STEPS),
            default="delphi",
            format_func=labels.__getitem__,
            required=True,
            key=_STEP,
            on_change=setattr,  # only the rules follow the dials, and the page has to learn of that
            args=(view, "dirty", True),
            label_visibility="collapsed",
            persist_state="session",
        )
        inspection_histories.goods_picker(view)
    STEPS[step][1](view)


def training_settings(view: View) -> None:
    first, second, third = st.columns(3, gap="medium")
    functions = inspection_network.function_names()
    with first:
        setting_slider(view, "hidden", t("Hidden nodes"), 1, 15, 1)
        dampings = sorted({0.0001, 0.001, 0.01, 0.1, 1.0, 10.0, view.settings.damping})
        explained = t("Levenberg-Marquardt starts with this damping. More gives shorter, safer steps.")
        setting_widget(view, "damping", st.select_slider, t("First damping"), dampings, help=explained)
    with second:
        setting_slider(view, "iterations", t("Iterations"), 5, 100, 5)
        setting_choice(view, "activation", t("Hidden layer"), functions)
    with third:
        if view.settings.recipe == "published":
            setting_choice(view, "output", t("Output layer"), functions)
        else:
            decays = sorted({0.0, 0.1, 0.3, 1.0, 3.0, 10.0, 30.0, view.settings.decay})
            explained = t("Pulls the weights towards zero, which smooths the model.")
            setting_widget(view, "decay", st.select_slider, t("Weight decay"), decays, help=explained)


def page() -> None:
    steps = Tab("method", msg("Method"), method, live=st.session_state.get(_STEP) == "rules")
    explore("inspection", tabs=[steps, PLANNER], controls=training_settings)
