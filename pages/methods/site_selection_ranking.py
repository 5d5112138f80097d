"""The candidates in order, how sure that is, what the challenger needs, and where they lie."""

from functools import lru_cache

import streamlit as st

from engine.analysis.attribution import change_text
from engine.analysis.overtake import challenge
from engine.analysis.ranking import DRAWS, INPUT_ERROR, Draws, Ranking, Standing, caveat, headline, ranked_table
from engine.analysis.seek import Plan
from engine.charts.ranking import ranking_chart
from engine.charts.site_map import MOST_DOTS, SiteMap
from engine.i18n import msg, t
from engine.tables.spec import Spec
from engine.tables.write import to_excel_csv

from ..parts.choices import kept
from ..parts.deferred import in_this_language
from ..parts.flat import unless_flat
from ..parts.loaded import Loaded
from ..parts.tab import Tab
from ..parts.view import View
from ..parts.widgets import plain
from .picking import clickable_chart

_MOST_ALONE = 3
_MOST_CHANGES = 6


@lru_cache(maxsize=8)
def _ranking(loaded: Loaded) -> Ranking:
    return Ranking.of(loaded.cases, loaded.table.frame)


@lru_cache(maxsize=4)
def _draws(loaded: Loaded, input_error: float, model_error: bool) -> Draws:
    return Draws(_ranking(loaded), input_error, model_error)


@lru_cache(maxsize=4)
def _site_map(loaded: Loaded, everything: bool) -> SiteMap | None:
    return SiteMap.of(_ranking(loaded), loaded.table.frame, everything)


def standing_of(view: View) -> Standing:
    return _ranking(view.loaded).with_case(view.row, view.values)


def runner_up(loaded: Loaded) -> int:
    """The case to open on: its dials can change who wins."""
    return int(_ranking(loaded).rows[:2][-1])


@unless_flat
def render(view: View) -> None:
    standing, top = standing_of(view), st.container()
    site_map = _site_map(view.loaded, st.session_state.get("map-everything", False))
    if site_map and not site_map.is_wide:
        beside, map_box = st.columns(2, gap="medium")
    else:
        map_box, beside = st.container(), st.container()
    with beside:
        _challenger(view, standing)
        draws = _uncertainty(view, standing)
    with top:
        shown = standing.shown
        chances = draws.chances(standing, shown)
        st.markdown(f"**{plain(headline(standing, chances['1'][0]))}**")
        clickable_chart(
            ranking_chart(view.model, standing.table(shown), chances, view.row), "ranking", view.row, view.choose_case
        )
        if doubt := caveat(view.model):
            st.caption(doubt)
        if standing.row is None:
            st.caption(
                t(
                    "{name} is not a candidate. As one, it would rank {place}.",
                    name=plain(view.scenario.case),
                    place=f"{standing.place:,}",
                )
            )
    if site_map:
        with map_box:
            _map(view, standing, site_map)


def _challenger(view: View, standing: Standing) -> None:
    found = challenge(standing)
    if not found:
        return
    spec, plan, row = view.spec, found.plan, int(standing.rows[found.position])
    st.markdown("**" + t("What {name} needs to come first", name=plain(standing.name(found.position))) + "**")
    st.markdown(plain(found.verdict(spec)) + (_listed(spec, plan, plan.changes, _MOST_CHANGES) if plan.reaches else ""))
    if not plan.reaches:
        return
    others = dict([move for move in found.alone.items() if {move[0]} != set(plan.changes)][:_MOST_ALONE])
    if others:
        st.markdown(t("Or any one of these:") + _listed(spec, plan, others, _MOST_ALONE))
    if any(not spec.indicators[spec.position(column)].sign for column in plan.changes | others):
        st.caption(
            t("Where no direction is declared, a change follows a pattern in the table, which need not be a cause.")
        )

    def try_plan() -> None:
        if row != view.row:
            view.choose_case(row)
        view.set_values(plan.values(view.model))

    # Leaving a leader whose dials were moved would put its score back, and the plan would answer another question.
    if row == view.row or standing.row is None or not view.scenario.changes:
        st.button(t("Put this plan on the dials"), on_click=try_plan)


def _listed(spec: Spec, plan: Plan, changes: dict[str, float], most: int) -> str:
    lines = []
    for column, value in list(changes.items())[:most]:
        indicator, start = spec.indicators[spec.position(column)], plan.start[spec.position(column)]
        lines.append(t("{name}: {change}", name=indicator.name, change=change_text(indicator, start, value)))
    if len(changes) > most:
        lines.append(t("And {count} more", count=len(changes) - most))
    return "".join(f"\n- {plain(line)}" for line in lines)


def _uncertainty(view: View, standing: Standing) -> Draws:
    with st.container(horizontal=True):
        with st.popover(t("Uncertainty"), type="tertiary"):
            label, usual = t("Error in the figures"), round(100 * INPUT_ERROR)
            explained = t("How far each figure may be off, as a share of the usual difference between sites.")
            percent = kept(view, "input-error", usual, st.slider, label, 0, 100, step=5, format="%d%%", help=explained)
            model_error = kept(view, "model-error", True, st.toggle, t("Count the model's own error"))
            st.caption(
                t(
                    "The chances come from {count} draws. Each varies the model's weights, adds a miss the size of any held-out errors, and gets every figure a little wrong.",
                    count=f"{DRAWS:,}",
                )
            )
        draws = _draws(view.loaded, percent / 100, model_error)
        content = in_this_language(lambda: to_excel_csv(ranked_table(standing, draws)))
        st.download_button(t("Download the ranking"), content, "ranking.csv", on_click="ignore", type="tertiary")
    if len(draws.rows) < len(standing.rows):
        st.caption(t("The chances are those among the best {count} candidates.", count=f"{len(draws.rows):,}"))
    return draws


def _map(view: View, standing: Standing, site_map: SiteMap) -> None:
    clickable_chart(site_map.figure(standing, view.row), "site-map", view.row, view.choose_case)
    notes = [t("Grey squares are operating sites.")] if len(site_map.operating) else []
    if len(site_map.candidates) == MOST_DOTS:
        notes.append(t("The best {count} candidates are drawn.", count=f"{MOST_DOTS:,}"))
    if site_map.unplaced:
        notes.append(t("Candidates with no usable coordinates: {count}.", count=f"{site_map.unplaced:,}"))
    st.caption(" ".join([*notes, t("Land outline: Natural Earth.")]))
    if beyond := (_site_map(view.loaded, False) or site_map).beyond:
        st.toggle(t("Widen the map to the {count} candidates beyond it", count=f"{beyond:,}"), key="map-everything")


RANKING = Tab("ranking", msg("Ranking"), render, live=True)
