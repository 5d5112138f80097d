"""Each indicator's membership of “best”, drawn and editable. Site selection and project finance share it."""

from functools import lru_cache, partial

import numpy as np
import pandas as pd
import streamlit as st

from engine.analysis.learned_weights import memberships_of
from engine.cases import Cases
from engine.charts.memberships import all_shapes, one_shape, value_bars
from engine.display import value_text
from engine.features.memberships import Shape, default_membership
from engine.i18n import t
from engine.studies.expert import stated_weights
from engine.tables.spec import Indicator, Membership
from engine.tables.stops import span, stops

from ..parts.binding import bound
from ..parts.view import View
from ..parts.widgets import chart, plain
from .picking import clickable_chart

_SCROLLS_FROM = 16  # indicators


def membership_editor(view: View, with_weights: bool) -> None:
    terms = {term.source: term for term in memberships_of(view.model).terms if term.membership}
    if not terms:
        st.info(
            t("Every indicator here is a category. A case is in a level or it is not, so there is no shape to edit.")
        )
        return
    key = f"membership-{view.study.key}"
    columns = {view.spec.indicators[position].column: position for position in terms}
    position = columns.get(st.session_state.get(key, ""), next(iter(terms)))

    def choose(column: str) -> None:
        st.session_state[key] = column

    term, indicator = terms[position], view.spec.indicators[position]
    membership = view.settings.memberships.get(indicator.column, term.membership)
    left, right = st.columns(2, gap="medium")
    with left:
        st.markdown("**" + t("Membership of “best”, from 0 to 1") + "**")
        with st.container(height=430 if len(terms) >= _SCROLLS_FROM else "content", border=False):
            figure = all_shapes(view.model, view.values, position)
            clickable_chart(figure, f"{key}-shapes", position, lambda row: choose(view.spec.columns[row]))
        st.caption(t("The dot is this case, and the grey bars are the table's rows. Click a row to edit its shape."))
        if view.model.validation and view.loaded.settings.recipe == "recommended":
            st.caption(
                t(
                    "The recommended recipe goes on to use each membership's rank among the training rows, so a break point tells it where differences stop counting."
                )
            )
    with right:
        names = {column: str(view.spec.indicators[place].name) for column, place in columns.items()}
        bound(
            st.selectbox,
            key,
            indicator.column,
            choose,
            t("Indicator"),
            list(names),
            format_func=names.get,
            label_visibility="collapsed",
        )
        chart(one_shape(indicator, membership, _bars(view.cases, position), view.values[position]))
        _shape_controls(view, position, membership)
        if not term.trusted:
            st.caption(t("No direction was declared, so this slope is a guess. Editing it declares one."))
        with st.container(horizontal=True, vertical_alignment="bottom"):
            if with_weights:
                _weight_control(view, position)
            edited = bool(view.settings.memberships or view.settings.weights)
            st.button(
                t("Undo all edits"), on_click=partial(view.configure, memberships={}, weights={}), disabled=not edited
            )


@lru_cache(maxsize=32)
def _bars(cases: Cases, position: int) -> pd.DataFrame:
    return value_bars(cases.model.spec.indicators[position], cases.values[:, position])


def _shape_controls(view: View, position: int, membership: Membership) -> None:
    indicator, points = view.spec.indicators[position], membership.points
    key = f"shape:{view.study.key}:{indicator.column}"

    def change(shape: Shape, *points: float) -> None:
        edit = {"shape": shape, "points": sorted(map(float, points))}
        view.configure(memberships=view.settings.memberships | {indicator.column: edit})

    def reshape(shape: Shape) -> None:
        inner = default_membership(indicator, view.cases.values[:, position], shape).points[1:-1]
        change(shape, points[0], *np.clip(inner, points[0], points[-1]), points[-1])

    shapes = {"larger": t("Larger"), "smaller": t("Smaller"), "middle": t("Middle")}
    has_middle = indicator.kind == "number" or span(indicator)[1] > 1
    offered = [shape for shape in shapes if shape != "middle" or has_middle or shape == membership.shape]
    bound(
        st.segmented_control,
        key,
        membership.shape,
        reshape,
        t("Which value is best"),
        options=offered,
        format_func=shapes.get,
        required=True,
    )
    if not has_middle:
        return
    rests = _rests(indicator, points)
    slider = partial(
        st.select_slider,
        options=rests,
        format_func=lambda value: plain(value_text(indicator, value)),
    )
    outer, inner = (points[0], points[-1]), points[1:-1]
    label = t("Above 0 between") if inner else t("Slopes between")
    bound(slider, f"{key}:outer", outer, lambda ends: change(membership.shape, *ends, *np.clip(inner, *ends)), label)
    if inner:
        bound(
            slider,
            f"{key}:inner",
            inner,
            lambda ends: change("middle", min(outer[0], ends[0]), *ends, max(outer[1], ends[1])),
            t("Fully best between"),
        )


def _rests(indicator: Indicator, points: tuple[float, ...]) -> list[float]:
    """The dial's stops and the break points. Of two that read alike, the break point stays."""
    by_label = {value_text(indicator, value): value for value in stops(indicator).tolist()}
    by_label |= {value_text(indicator, value): value for value in points}
    return sorted(set(by_label.values()) | set(points))


def _weight_control(view: View, position: int) -> None:
    column = view.spec.columns[position]
    stated = dict(zip(view.spec.columns, stated_weights(view.spec.indicators).tolist(), strict=True))
    bound(
        st.number_input,
        f"weight:{view.study.key}:{column}",
        view.settings.weights.get(column, stated[column]),
        lambda weight: view.configure(weights=view.settings.weights | {column: weight}),
        t("Prior weight"),
        min_value=0.0,
        step=0.01 if max(stated.values()) < 1 else 0.25,
        format="%.3g",
        width=150,
        help=t("Only the proportions matter: the weights are scaled to add up to 1."),
    )
