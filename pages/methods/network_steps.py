"""The network of site selection and of project finance: where its training stopped, and its two weight matrices."""

from collections.abc import Callable, Sequence

import numpy as np
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from engine.charts.convergence import convergence
from engine.charts.finance import early_stopping
from engine.charts.matrix import signed_matrix
from engine.i18n import t

from ..parts.choices import choose
from ..parts.view import View
from ..parts.widgets import chart, setting_slider

Steps = dict[str, Callable[[View], None]]  # by title, in the order that the data passes through them


def choose_step(view: View, steps: Steps) -> None:
    titles = list(steps)
    place = choose(view, "method-step", t("Step"), dict(enumerate(titles))) if len(titles) > 1 else 0
    steps[titles[place]](view)


def stopping(view: View) -> None:
    record = view.model.record
    if "stopped" not in record:
        st.markdown("**" + t("The delta rule ran until the error was small, or the steps ran out") + "**")
        chart(convergence(record["curve"]))
        return
    stopped, last = int(record["stopped"][0]), int(record["left_out_curve"][-1, 0])
    if stopped < last:
        heading = t(
            "The error on rows set aside was lowest at step {step}, so those weights were kept", step=f"{stopped:,}"
        )
    else:
        heading = t("The error on rows set aside was still falling at the last step")
    st.markdown(f"**{heading}**")
    chart(early_stopping(view.model))
    st.caption(
        t(
            "The rows set aside come from the training rows. Accuracy is measured on other rows, which had no say in when to stop."
        )
    )


def weight_matrices(view: View, inputs: Sequence[str]) -> None:
    predictor, member = view.model.predictor, 0
    with st.container(horizontal=True, vertical_alignment="center"):
        sizes = "-".join(map(str, (len(inputs), *(nodes for nodes, _ in predictor.network.layers()))))
        st.markdown(
            "**" + t("A {sizes} network with {count} weights", sizes=sizes, count=f"{predictor.network.size:,}") + "**"
        )
        if len(predictor.weights) > 1:
            st.caption(t("Member of the ensemble"), width="content")
            members = {place: str(place + 1) for place in range(len(predictor.weights))}
            member = choose(view, "member", t("Member of the ensemble"), members)
    (first, first_bias), (second, second_bias) = (
        (matrix[0], bias[0]) for matrix, bias in predictor.network.split(predictor.weights[[member]])
    )
    nodes = [str(node + 1) for node in range(len(first))]
    reach = float(np.abs(first).max())
    chart(signed_matrix(np.hstack([first, first_bias]).T, [*inputs, t("Bias")], nodes, t("Into hidden node"), reach))
    output = t("Output (bias {bias})", bias=f"{second_bias[0, 0]:.2f}".replace("-", "−"))
    chart(signed_matrix(second, [output], nodes, t("Out of hidden node"), float(np.abs(second).max())))
    if view.loaded.settings.recipe == "recommended":
        st.caption(
            t(
                "An input with a declared direction is turned so that more of it means a higher score, and its weights stay at or above zero. A blank is zero."
            )
        )


def descent_settings(view: View) -> DeltaGenerator | None:
    """The hidden size, and the published recipe's gradient descent. For that recipe it returns room for one more control."""
    first, second, third = st.columns(3, gap="medium")
    with first:
        usual = t("The usual rule is the square root of inputs plus outputs, plus 1 to 10.")
        setting_slider(view, "hidden", t("Hidden nodes"), 1, 15, 1, usual)
    if view.settings.recipe == "recommended":
        return None
    with first:
        setting_slider(view, "steps", t("Most steps"), 100, 10_000, 100)
    with second:
        setting_slider(view, "bp.rate", t("Learning rate"), 0.01, 3.0, 0.01)
        setting_slider(view, "bp.momentum", t("Momentum"), 0.0, 0.95, 0.05)
    return third
