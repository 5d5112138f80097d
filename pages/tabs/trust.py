"""How far the model can be trusted."""

import numpy as np
import streamlit as st

from engine.analysis.validation import Validation, contender_name
from engine.charts import trust
from engine.display import number
from engine.i18n import msg, t

from ..parts.tab import Tab
from ..parts.view import View
from ..parts.widgets import chart, plain


def render(view: View) -> None:
    model = view.model
    if model.validation:
        _accuracy(view, model.validation)
    else:
        st.warning(
            t(
                "This model is unvalidated. It adds up the weights that you chose, and there were no outcomes to test it against."
            )
        )
    directed = sum(indicator.sign != 0 for indicator in view.spec.indicators)
    if directed and view.loaded.settings.recipe == "recommended":
        st.caption(
            t(
                "Indicators with a declared direction: {count}. Their dials never move the score the other way.",
                count=directed,
            )
        )
    elif model.validation:
        st.caption(t("No direction is guaranteed here, so a dial may move the score against common sense."))
    for note in filter(None, (view.spec.source.limits, *model.notes, view.spec.source.credit)):
        st.caption(plain(note))


def _accuracy(view: View, validation: Validation) -> None:
    st.markdown(f"**{plain(validation.verdict())}**")
    chart(trust.errors(validation))
    names = {key: contender_name(key) for key in validation.accuracy if key != "search"}
    key = st.segmented_control(
        t("Show"),
        list(names),
        default="network",
        format_func=names.__getitem__,
        required=True,
        label_visibility="collapsed",
    )
    left, right = st.columns(2)
    fit = number(validation.accuracy[key].fit, 2)
    with left:
        if validation.measure == "brier":
            st.markdown(t("What happened in each grade"))
        else:
            counts = view.model.grades.confusion(validation.actual, validation.predicted[key])
            st.markdown(t("Right grade in {share} of cases", share=f"{np.trace(counts) / counts.sum():.0%}"))
        chart(trust.confusion(validation, view.model.grades, key))
    with right:
        if validation.measure == "brier":
            st.markdown(
                t("AUC {value}", value=fit),
                help=t("The chance that a case with the outcome scores above one without. 0.5 is a coin toss."),
            )
        else:
            st.markdown(
                t("R² {value}", value=fit),
                help=t("The share of the outcome's variation that is explained, on the scale on which it is learned."),
            )
        chart(trust.agreement(view.model, validation, key))
    st.caption(
        t(
            "Measured on {scheme}. Scaling, settings and stopping were all decided without those rows; the model in use then learned from every row.",
            scheme=validation.scheme,
        )
    )


TAB = Tab("trust", msg("Trust"), render)
