"""The optimizer lab: up to six methods on one network, at equal budgets, live."""

from functools import partial
from pathlib import Path

import streamlit as st

from engine.errors import InputError
from engine.i18n import t
from engine.lab.compare import setting_of
from engine.lab.comparison import Comparison
from engine.lab.landscapes import Landscape
from engine.lab.preparation import prepare_course
from engine.lab.trial import Ground

from .lab.contenders import contenders
from .lab.heat_map import heat_map_tab
from .lab.live import wait_briefly
from .lab.setup import opener, setup_row
from .lab.standings import compare_tab, show_comparison
from .lab.state import Lab, current_lab
from .lab.tuner import tune_tab
from .lab.watching import watch_tab
from .parts.address import SIMULATED
from .parts.background import watch
from .parts.lazy_tabs import lazy_tabs
from .parts.sources import open_source
from .parts.widgets import plain

_STYLE = Path(__file__).parent / "lab" / "lab.css"


def page() -> None:
    lab = current_lab()
    lab.read_url(arriving=st.session_state["arriving"])
    lab.begin_run()
    st.html(_STYLE)
    _header(lab)
    if lab.opened:
        _saved(lab, lab.opened)
    else:
        setup_row(lab)
        left, right = st.columns([4, 9], gap="medium")
        with left:
            contenders(lab)
        with right:
            _tabs(lab)
    lab.end_run()


def _header(lab: Lab) -> None:
    with st.container(horizontal=True, vertical_alignment="center", key="page-header"):
        purpose = t("Which way of training does best on the same budget, and is the difference real?")
        st.title(t("Optimizer lab"), anchor=False, width="content", help=purpose)
        if lab.opened.setting.simulated if lab.opened else lab.is_study and lab.source == SIMULATED:
            st.badge(t("Simulated data"), color="orange")
        st.space("stretch")
        opener(lab)
    with st.container(key="page-message"):
        if lab.problem:
            st.warning(plain(lab.problem))


def _saved(lab: Lab, saved: Comparison) -> None:
    def take_over() -> None:
        lab.change(SIMULATED, **dict(saved.plan) | ({} if saved.setting.simulated else {"rows": None}))
        lab.opened = saved if lab.problem else None

    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown(t("This is a saved comparison. Nothing was run again."))
        st.button(t("Work on these contenders"), on_click=take_over)
        st.button(t("Close the file"), on_click=partial(setattr, lab, "opened", None))
    show_comparison(saved)


def _tabs(lab: Lab) -> None:
    titles = {"compare": t("Compare"), "heat": t("Heat map"), "tune": t("Tune for me"), "watch": t("Watch")}
    name, box = lazy_tabs(titles, "lab:tab")
    if name == "watch":
        with box:
            return watch_tab(lab)
    draw = {"compare": compare_tab, "heat": heat_map_tab, "tune": tune_tab}[name]
    with box:
        try:
            dataset = open_source(lab.plan.on, lab.source) if lab.is_study else None
            ground: Ground = Landscape(name=lab.plan.on)
            if dataset:
                (job,) = lab.request("course", prepare_course, [(lab.plan.on, dataset, lab.plan.rows)])
                wait_briefly([job])
                if not job.done():
                    return watch(job)
                ground = job.result()
            draw(lab, ground, setting_of(ground, dataset))
        except InputError as error:
            st.error(plain(error))
    return None
