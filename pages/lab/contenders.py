"""The left column: the contenders, and the settings of the chosen one."""

from collections.abc import Callable
from functools import partial
from string import ascii_uppercase
from typing import Any

import streamlit as st

from engine.i18n import t
from engine.lab.carry import study_settings
from engine.lab.knobs import KNOBS
from engine.lab.methods import PRESETS, TITLES, active_settings, changed, parse_method
from engine.optimizers.run import Method

from ..parts.binding import bound
from ..parts.view import carry_to_study
from .state import MOST_CONTENDERS, Lab


def contenders(lab: Lab) -> None:
    count = len(lab.plan.methods)
    with st.container(horizontal=True, vertical_alignment="bottom", gap="xsmall", key="lab-contenders"):
        bound(
            st.segmented_control,
            "lab:chosen",
            lab.chosen,
            partial(setattr, lab, "chosen"),
            t("Contenders"),
            range(count),
            format_func=ascii_uppercase.__getitem__,
            required=True,
        )
        st.button(
            t("Add"),
            on_click=lab.add,
            args=(lab.method,),
            disabled=count == MOST_CONTENDERS,
            help=t("Add a copy of this contender, up to six in all."),
        )
        st.button(t("Remove"), on_click=lab.remove, disabled=count == 1)
    with st.container(horizontal=True, vertical_alignment="bottom", gap="xsmall"):
        bound(
            st.selectbox,
            "lab:kind",
            lab.method.kind,
            lambda kind: lab.replace(parse_method(kind)),
            t("Method"),
            list(TITLES),
            format_func={kind: str(title) for kind, title in TITLES.items()}.get,
        )
        presets = {str(title): text for text, title in PRESETS.items()}
        if preset := st.menu_button(t("Presets"), list(presets), key="lab:preset"):
            lab.replace(parse_method(presets[preset]))
            st.rerun()
    settings = active_settings(lab.method)
    with st.container(key="lab-knobs"):
        for name, value in settings.items():
            _knob(lab, name, value)
    if not settings:
        st.caption(t("Random search draws points from the starting ranges and keeps the best. It has nothing to set."))
    use_in_study(lab, lab.method, "chosen")


def _knob(lab: Lab, name: str, value: Any) -> None:
    knob = KNOBS[name]
    options: dict[str, Any] = {"label": str(knob.label), "help": str(knob.help)}
    # A link or a preset may hold a value that the slider would not stop at.
    stops = list(knob.values) if knob.names else sorted({*knob.values, value})
    widget: Callable[..., Any]
    if knob.names:
        widget, options = (
            st.selectbox,
            options | {"options": stops, "format_func": {stop: knob.show(stop) for stop in stops}.get},
        )
    elif knob.step:
        widget, options = (
            st.slider,
            options | {"min_value": stops[0], "max_value": stops[-1], "step": knob.step, "format": "%g"},
        )
    else:
        widget, options = st.select_slider, options | {"options": stops, "format_func": knob.show}
    owner = lab.chosen, lab.method.kind

    def turn(new: Any) -> None:
        if owner == (lab.chosen, lab.method.kind):  # a slow page may still show the last contender's settings
            lab.replace(changed(lab.method, **{name: new}))

    bound(widget, f"lab:{owner}:{name}", value, turn, **options)


def use_in_study(lab: Lab, method: Method, place: str) -> None:
    if not lab.is_study:
        return
    settings = study_settings(lab.plan.on, method, lab.plan.evaluations)
    explanation = (
        t("Opens the study and trains its published recipe on this table, with those of these settings that it has.")
        if settings
        else t("This study does not train with this method.")
    )
    if st.button(t("Use in the study"), key=f"lab:use:{place}", disabled=not settings, help=explanation):
        carry_to_study(lab.plan.on, lab.source, **settings)
