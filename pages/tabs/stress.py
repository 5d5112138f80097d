"""Stress tests: uncertain indicators, named shocks, and the scenario applied to every row."""

from functools import lru_cache

import numpy as np
import pandas as pd
import streamlit as st

from engine.analysis.migration import Migration, as_shock, migration
from engine.analysis.stress import DRAWS, Stress, is_switch, uncertainty_text, uncertainty_unit, usual_uncertainty
from engine.cases import Cases
from engine.charts.stress import chance_text, chances_chart, migration_chart
from engine.display import score_text
from engine.grades import LETTERS
from engine.i18n import listing, msg, t
from engine.records import Floats
from engine.scenario import shocked
from engine.tables.spec import Indicator, Shock
from engine.tables.write import to_excel_csv

from ..parts.choices import choose, choose_indicators, kept, state_key
from ..parts.flat import unless_flat
from ..parts.tab import Tab
from ..parts.view import View
from ..parts.widgets import chart, plain

_LIVE_CELLS = 400_000  # a larger table is scored again on request, not on every dial move
_LISTED = 200


@unless_flat
def render(view: View) -> None:
    if len(view.cases) == 1:
        _chances(view)
    else:
        choose(view, "stress", t("View"), {_chances: t("Chance of each grade"), _every_row: t("Every row")})(view)


@lru_cache(maxsize=8)
def _stress(cases: Cases, uncertainty: tuple[tuple[str, float], ...], model_error: bool) -> Stress:
    return Stress.of(cases.model, dict(uncertainty), model_error)


def _chances(view: View) -> None:
    model, spec, values = view.model, view.spec, view.values
    with st.container(horizontal=True, vertical_alignment="bottom", gap="medium"):
        levels = {0.0: t("None"), 0.1: t("Slight"), 0.25: t("Moderate"), 0.5: t("Wide")}
        words = t("A tenth, a quarter or half of how much each indicator varies across the table.")
        share = choose(
            view,
            "share",
            t("Uncertainty of the indicators"),
            levels,
            usual=0.25,
            help=words,
            label_visibility="visible",
        )
        model_error = bool(model.validation) and kept(view, "error", False, st.checkbox, t("Add the model's own error"))
    results = st.container()
    with st.expander(t("Uncertainty, indicator by indicator"), key=state_key(view, "uncertainty")):
        uncertainty = _uncertainty(view, share)
    stress = _stress(view.cases, tuple(uncertainty.items()), model_error)
    shocks = _shocks(view)
    own = stress.outlook(values)
    outlooks = [(t("This case"), own)]
    if view.scenario.changes:
        outlooks = [(t("Base case"), stress.outlook(view.base)), (t("This scenario"), own)]
    outlooks += [(f"+ {shock.label}", stress.outlook(shocked(spec, values, shock))) for shock in shocks]
    with results:
        st.markdown(f"**{_headline(view, own.chances)}**")
        chart(chances_chart(model, outlooks))
        st.caption(
            t(
                "Every bar uses the same {count} random draws, correlated as in the table. Nine scores in ten fall in the range under its name.",
                count=f"{DRAWS:,}",
            )
        )
        if shocks:
            with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
                st.markdown(t("Put on the dials:"), width="content")
                for number, shock in enumerate(shocks):
                    after, story = shocked(spec, values, shock), plain(shock.help) or None
                    st.button(
                        plain(shock.label), key=f"shock-{number}", help=story, on_click=view.set_values, args=(after,)
                    )


def _headline(view: View, chances: Floats) -> str:
    grade = int(view.model.grades.of(view.score))
    words = {"grade": LETTERS[grade], "chance": plain(chance_text(chances[grade]))}
    if view.spec.target.better == "neither" or grade == 4:
        return t("The chance of staying in grade {grade} is {chance}.", **words)
    worse = plain(chance_text(chances[grade + 1 :].sum()))
    return t("The chance of staying in grade {grade} is {chance}, and of a worse grade {worse}.", worse=worse, **words)


def _shocks(view: View) -> list[Shock]:
    """Those that touch an indicator in use."""
    return [shock for shock in view.spec.shocks if {*shock.to, *shock.add, *shock.times} & {*view.spec.columns}]


def _uncertainty(view: View, share: float) -> dict[str, float]:
    spec, sizes = view.spec, usual_uncertainty(view.model, share)
    chosen = choose_indicators(view, "uncertain", t("Set your own for"), [], placeholder=t("Choose indicators"))
    with st.container(horizontal=True):
        for column in chosen:
            sizes[column] = _own_size(view, spec.indicators[spec.position(column)], sizes[column])
    given = [
        uncertainty_text(indicator, sizes[indicator.column]) for indicator in spec.indicators if sizes[indicator.column]
    ]
    if given:
        st.caption(plain(t("Nine times in ten: {sizes}.", sizes=listing(given))))
    return sizes


def _own_size(view: View, indicator: Indicator, usual: float) -> float:
    label, most = f"{indicator.name} ± {uncertainty_unit(indicator)}", None
    if is_switch(indicator):
        label, most = t("{name}: % chance of another answer", name=indicator.name), 100.0
    step = 1.0 if is_switch(indicator) or indicator.log_dial else indicator.step or 0.5
    name = f"size-{hash(indicator)}"
    return kept(view, name, usual, st.number_input, plain(label), 0.0, most, step=step, format="%g", width=230)


@lru_cache(maxsize=4)
def _migration(cases: Cases, shock: str) -> Migration:
    return migration(cases, Shock.model_validate_json(shock))


def _every_row(view: View) -> None:
    shock = _chosen_shock(view)
    if shock is None:
        st.info(t("Move a dial to see the same change hit every row."))
        return
    cases, described, asked = view.cases, shock.model_dump_json(), state_key(view, "every-row")
    if cases.values.size > _LIVE_CELLS and st.session_state.get(asked) != described:
        label = t("Apply to all {count} rows", count=f"{len(cases):,}")
        st.button(label, type="primary", on_click=st.session_state.update, args=({asked: described},))
        return
    with st.spinner(t("Scoring every row…")):
        found = _migration(cases, described)
    st.markdown(f"**{found.summary()}**")
    chart(migration_chart(found))
    if len(found.movers):
        listed = found.table(found.movers[:_LISTED])
        st.dataframe(_readable(view, listed), hide_index=True, height=min(250, 37 + 35 * len(listed)))
    with st.container(horizontal=True, vertical_alignment="center"):
        every = np.arange(len(cases))
        st.download_button(
            t("Download every row as CSV"),
            lambda: to_excel_csv(found.table(every)),
            "stress.csv",
            "text/csv",
            on_click="ignore",
        )
        if len(found.movers) > _LISTED:
            st.caption(t("The list shows the {count} largest changes.", count=_LISTED))


def _chosen_shock(view: View) -> Shock | None:
    shocks = dict(enumerate(_shocks(view)))
    labels = ({-1: t("This scenario")} if view.scenario.changes else {}) | {
        at: str(shock.label) for at, shock in shocks.items()
    }
    if not labels:
        return None
    with st.container(horizontal=True, vertical_alignment="bottom", gap="medium"):
        chosen = choose(view, "every-row-shock", t("Apply to every row"), labels, st.selectbox, width=240)
        if chosen in shocks:
            st.caption(plain(shocks[chosen].help))
            return shocks[chosen]
        ways = {"amount": t("Move by the same amount"), "value": t("Set to the same value")}
        return as_shock(
            view.spec, view.base, view.values, choose(view, "every-row-way", t("How to apply it"), ways) == "value"
        )


def _readable(view: View, listed: pd.DataFrame) -> pd.DataFrame:
    def graded(when: str) -> list[str]:
        pairs = zip(listed[f"grade_{when}"], listed[f"score_{when}"], strict=True)
        return [f"{grade}  {score_text(view.spec, score)}" for grade, score in pairs]

    return pd.DataFrame({t("Case"): listed["case"], t("Before"): graded("before"), t("After"): graded("after")})


TAB = Tab("stress", msg("Stress"), render, live=True)
