"""The site-selection method, step by step."""

from functools import partial

import numpy as np
import streamlit as st

from engine.charts.components import MOST_COLUMNS, loadings, output_names, scree
from engine.charts.memberships import evaluation_matrix
from engine.features.pca import Components
from engine.i18n import msg, t

from ..parts.binding import bound
from ..parts.tab import Tab
from ..parts.view import View
from ..parts.widgets import chart
from .membership_editor import membership_editor
from .network_steps import Steps, choose_step, stopping, weight_matrices
from .site_selection_ranking import standing_of


def render(view: View) -> None:
    steps: Steps = {
        t("Memberships"): partial(membership_editor, with_weights=not view.model.validation),
        t("Evaluation matrix"): _matrix,
    }
    learned: Steps = {t("Components"): _components, t("Learning"): _learning, t("Weight matrices"): _weights}
    choose_step(view, steps | learned if view.model.validation else steps)


def _matrix(view: View) -> None:
    standing = standing_of(view)
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown("**" + t("Each factor as a membership: 1 is best") + "**")
        raw = st.toggle(t("Show the raw figures"))
    names = [standing.name(position) for position in standing.shown]
    chart(evaluation_matrix(view.model, names, np.array([standing.values_at(at) for at in standing.shown]), raw))


def _fitted_components(view: View) -> Components:
    stage = view.model.predictor.stages[-1]
    assert isinstance(stage, Components)
    return stage


def _components(view: View) -> None:
    components, chosen = _fitted_components(view), view.settings.variance
    words = {"count": components.count, "all": len(components.shares)}
    share = f"{components.shares[: components.count].sum():.1%}"
    st.markdown(
        "**" + t("Components kept: {count} of {all}, holding {share} of the variance", share=share, **words) + "**"
    )
    with st.container(horizontal=True, vertical_alignment="center", gap="medium"):
        bound(
            st.slider,
            "variance",
            round(100 * (chosen or components.threshold)),
            lambda percent: view.configure(variance=percent / 100),
            t("Variance threshold"),
            30,
            100,
            format="%d%%",
        )
        explained = t(
            "The recommended recipe takes the threshold that fits the operating sites best; the published one takes 90%."
        )
        st.button(
            t("Let the recipe choose"),
            on_click=partial(view.configure, variance=None),
            disabled=chosen is None,
            help=explained,
        )
    chart(scree(components))
    st.markdown("**" + t("Loadings: what each component is made of") + "**")
    chart(loadings(view.model, components))
    if components.trimmed:
        st.caption(
            t(
                "To keep the direction guarantee, the components were rotated and small loadings were dropped. One that pulled both ways was split into parts."
            )
        )
    if len(components.parents) > MOST_COLUMNS:
        st.caption(t("The first {count} are shown.", count=MOST_COLUMNS))


def _learning(view: View) -> None:
    stopping(view)
    st.caption(
        t(
            "The network learns from the {count} operating sites, which have a teacher value.",
            count=f"{view.model.profile.rows:,}",
        )
    )


def _weights(view: View) -> None:
    weight_matrices(view, [t("Component {name}", name=name) for name in output_names(_fitted_components(view))])


METHOD = Tab("method", msg("Method"), render, live=True, needs_outcome=False)
