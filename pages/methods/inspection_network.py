"""The network in use, and the paper's trials of its hidden size and transfer functions."""

import pandas as pd
import streamlit as st

from engine.analysis import inspection_sweeps as sweeps
from engine.analysis.inspection_inputs import input_names
from engine.charts.inspection import network_chart, sweep_chart
from engine.i18n import t

from ..parts.background import background
from ..parts.view import View
from ..parts.widgets import chart


def function_names() -> dict[str, str]:
    return {"tanh": "tanh", "sigmoid": t("Sigmoid"), "linear": t("Linear")}


def render(view: View) -> None:
    predictor, inputs = view.model.predictor, input_names(view.model)
    shape = "-".join(map(str, [len(inputs), *(nodes for nodes, _ in predictor.network.layers())]))
    if len(predictor.weights) > 1:
        st.markdown(
            "**" + t("A {shape} network, the first of {count}", shape=shape, count=len(predictor.weights)) + "**"
        )
    else:
        st.markdown("**" + t("A {shape} network", shape=shape) + "**")
    if len(inputs) > sweeps.MOST_INPUTS:
        st.info(t("These trials take up to {most} network inputs. Choose fewer.", most=sweeps.MOST_INPUTS))
        return
    pair = [t("Yes"), t("No")] if view.spec.target.kind == "probability" else [t("High"), t("Low")]
    chart(network_chart(predictor, inputs, pair if predictor.network.outputs == 2 else [t("Score")]))
    st.caption(
        t(
            "The trials below train the paper's single network from {starts} random starts, and check it on a quarter of the training rows. The held-out rows play no part.",
            starts=sweeps.STARTS,
        )
    )
    _sizes(view)
    _transfer_functions(view)


def _sizes(view: View) -> None:
    settings = view.loaded.settings
    trials = background("hidden-sizes", sweeps.size_sweep, view.dataset, sweeps.size_sweep_settings(settings))
    if trials is None:
        return
    best = sweeps.leader(trials)
    with st.container(horizontal=True, vertical_alignment="center", horizontal_alignment="distribute"):
        st.markdown("**" + t("Hidden size {size} does best on the rows set aside", size=best.hidden) + "**")
        if st.button(t("Use this size"), disabled=best.hidden == view.settings.hidden):
            view.configure(hidden=best.hidden)
    chart(sweep_chart(trials, settings.hidden))
    st.caption(t("The band runs from the best start to the worst. A difference smaller than the band means little."))


def _transfer_functions(view: View) -> None:
    settings, names = view.loaded.settings, function_names()
    trials = background("transfer", sweeps.transfer_table, view.dataset, sweeps.transfer_table_settings(settings))
    if trials is None:
        return
    best = sweeps.leader(trials)
    in_use = settings.activation, settings.output if settings.recipe == "published" else "linear"
    with st.container(horizontal=True, vertical_alignment="center", horizontal_alignment="distribute"):
        st.markdown("**" + t("Transfer functions, best first") + "**")
        explained = t("The output layer's function applies to the published recipe only.")
        taken = (best.activation, best.output) == (view.settings.activation, view.settings.output)
        if st.button(t("Use the best pair"), help=explained, disabled=taken):
            view.configure(activation=best.activation, output=best.output)
    shown = [
        {
            t("Hidden layer"): names[tried.activation],
            t("Output layer"): names[tried.output],
            t("Rows trained on"): f"{tried.training:.4f}",
            t("Rows set aside"): f"{tried.checking:.4f}",
            " ": f":gray-badge[{t('In use')}]" if (tried.activation, tried.output) == in_use else "",
        }
        for tried in sorted(trials, key=lambda tried: tried.checking)
    ]
    st.table(pd.DataFrame(shown), border="horizontal", hide_index=True)
    st.caption(t("Mean squared error of the two outputs."))
