"""The Heat map tab: two settings of the chosen contender against each other."""

import streamlit as st

from engine.charts.lab_sweep import CELL, sweep_chart
from engine.i18n import t
from engine.lab.comparison import Setting
from engine.lab.knobs import KNOBS
from engine.lab.methods import describe
from engine.lab.runner import cached_trial
from engine.lab.sweep import SEEDS, Sweep, axis_choices
from engine.lab.trial import Ground

from ..parts.widgets import chart, plain
from .live import while_running
from .standings import run_progress
from .state import Lab


def heat_map_tab(lab: Lab, ground: Ground, setting: Setting) -> None:
    names = axis_choices(lab.method)
    labels = {name: str(KNOBS[name].label) for name in names}
    if len(labels) < 2:
        st.info(t("This method has no two settings to vary. Choose another contender."))
        return
    errors = (
        {"train": t("Training error"), "test": t("Held-out error")}
        if setting.held_out
        else {"train": t("Function value")}
    )
    with st.container(horizontal=True):
        across = st.selectbox(t("Across"), names, format_func=labels.__getitem__, key=f"lab:across:{lab.method.kind}")
        others = [name for name in names if name != across]
        up = st.selectbox(t("Up"), others, format_func=labels.__getitem__, key=f"lab:up:{lab.method.kind}")
        shown = st.selectbox(t("Colour"), list(errors), format_func=errors.__getitem__, key="lab:colour")
    sweep = Sweep(lab.method, across, up)
    calls = sweep.calls(ground, lab.plan)
    jobs = dict(zip(calls, lab.request("sweep", cached_trial, list(calls.values())), strict=True))
    key = f"lab:cells:{lab.method.kind}:{across}:{up}"

    def pick() -> None:
        for cell in st.session_state[key]["selection"][CELL]:
            lab.add(method := sweep.at(int(cell["column"]), int(cell["row"])))
            st.session_state["lab:picked"] = t(
                "{name} is now a contender: {settings}.", name=lab.name, settings=describe(method)
            )
            st.rerun()

    def draw() -> None:
        finished = {cell: job.result() for cell, job in jobs.items() if job.done()}
        with st.container(key="lab-sweep-status"):
            if len(finished) < len(jobs):
                run_progress(len(finished), len(jobs))
            else:
                st.markdown(t("Click a cell to make it a contender."))
        medians = sweep.medians(finished, "test" if shown == "test" else "train")
        chart(sweep_chart(sweep, medians, errors[shown]), key=key, on_select=pick)

    while_running(list(jobs.values()), draw)
    if picked := st.session_state.pop("lab:picked", None):
        st.toast(plain(picked))
    notes = [
        t(
            "Each cell is the median of {count} seeds, with the other settings as in {name}. The best of many cells is partly luck, so confirm it as a contender.",
            count=min(SEEDS, lab.plan.seeds),
            name=lab.name,
        )
    ]
    if sweep.boundary():
        notes.append(
            t(
                "The dashed line is the stability boundary, c1 + c2 = 24(1 − w²)/(7 − 5w). Beyond it a swarm never settles."
            )
        )
    st.caption(plain(" ".join(notes)))
