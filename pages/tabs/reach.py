"""Plans that take the case to a chosen grade or score."""

from functools import lru_cache
from typing import Any

import numpy as np
import streamlit as st

from engine.analysis.goal import Goal, Limit, next_goal
from engine.analysis.moves import TOUCH
from engine.analysis.seek import MOST_PLANS, Answer, Plan, seek
from engine.cases import Cases
from engine.display import value_text
from engine.grades import LETTERS
from engine.i18n import msg, t
from engine.records import Floats
from engine.tables.spec import Indicator
from engine.tables.stops import significant, stops

from ..parts.choices import choose, choose_indicators, kept, state_key
from ..parts.flat import unless_flat
from ..parts.tab import Tab
from ..parts.verdicts import card_head, changes_list
from ..parts.view import View
from ..parts.widgets import plain


def applied_plan(view: View) -> Plan | None:
    """The plan that the user applied last, while the dials and the model are as it left them."""
    scenario, plan = st.session_state.get(state_key(view, "applied"), (None, None))
    return plan if scenario == view.scenario else None


def _apply(view: View, plan: Plan) -> None:
    view.set_values(plan.values(view.model))
    st.session_state[state_key(view, "applied")] = view.scenario, plan


@lru_cache(maxsize=32)
def _answer(cases: Cases, start: tuple[float, ...], goal: Goal, limits: tuple[tuple[str, Limit], ...]) -> Answer:
    return seek(cases.model, np.array(start), goal, dict(limits))


@unless_flat
def render(view: View) -> None:
    # Once a plan is applied its rivals stay on show, so that one click swaps it for another.
    applied = applied_plan(view)
    start = np.array(applied.start) if applied else view.values
    goal, plans = _goal(view, start), st.container()
    with st.expander(t("Limits and effort"), key=state_key(view, "limits")):
        limits = _limits(view)
    answer = _answer(view.cases, tuple(start), goal, tuple(limits.items()))
    with plans:
        st.markdown(f"**{plain(answer.verdict(view.model))}**")
        if answer.best.changes:
            columns = st.columns(MOST_PLANS if answer.reachable else 1)
            for number, (column, plan) in enumerate(zip(columns, answer.plans, strict=False), 1):
                with column.container(border=True, height="stretch", gap="xsmall", key=f"plan-{number}"):
                    _card(view, plan, number, bool(applied and applied.changes == plan.changes))
        locked = sum(bool(limit.locked) for limit in limits.values())
        st.caption(
            t(
                "Locked indicators: {locked} of {count}. Effort adds up the moves, in standard deviations of the table, plus {touch} for each indicator touched, all times its weight.",
                locked=locked,
                count=len(start),
                touch=TOUCH,
            )
        )


def _goal(view: View, start: Floats) -> Goal:
    model, spec = view.model, view.spec
    score = float(model.predict(start)[0])
    grade, better = int(model.grades.of(score)), next_goal(model, score)
    usual = LETTERS[better.grade if better and better.grade is not None else grade]
    if spec.target.better == "neither":
        usual = LETTERS[grade + 1 if grade < 4 else 3]
    labels = {letter: letter for letter in LETTERS} | {"at_most": t("At most"), "at_least": t("At least")}
    case = hash(view.scenario.base)  # another case starts from its own next grade
    with st.container(horizontal=True, vertical_alignment="bottom", gap="medium"):
        kind = choose(view, f"goal-{case}", t("Goal"), labels, usual=usual, label_visibility="visible")
        value = 0.0 if kind in list(LETTERS) else _goal_score(view, f"{kind}-{case}", score, kind == "at_most")
        words = t("The whole 90% interval must meet the goal")
        whole = bool(model.validation) and kept(view, "whole", False, st.checkbox, t("Whole interval"), help=words)
    if kind in list(LETTERS):
        return Goal.of(model, kind, whole_interval=whole)
    return Goal(high=value, whole_interval=whole) if kind == "at_most" else Goal(low=value, whole_interval=whole)


def _goal_score(view: View, name: str, score: float, lower: bool) -> float:
    target, cuts = view.spec.target, view.model.grades.cuts
    factor, unit = (100, "%") if target.kind == "probability" else (1, str(target.unit))
    step = 10.0 ** np.floor(np.log10(factor * (cuts[-1] - cuts[0]) / 20))
    usual = significant(step * (round(factor * score / step) + (-5 if lower else 5)), 12)
    label = t("{name} ({unit})", name=t("Score"), unit=unit) if unit else t("Score")
    shown: dict[str, Any] = {"step": float(step), "format": "%g", "width": 140}
    return significant(kept(view, name, usual, st.number_input, plain(label), **shown) / factor, 12)


def _card(view: View, plan: Plan, number: int, is_applied: bool) -> None:
    model = view.model
    facts = [plan.interval_text(model)] if model.validation else []
    facts.append(t("Effort {cost}", cost=f"{plan.cost:.1f}"))
    small_print = f'<div style="opacity:.7;font-size:.85em;margin-bottom:.3em">{"<br>".join(facts)}</div>'
    st.html(card_head(model, plan.title(number), plan.score) + small_print + changes_list(plan.steps(model)))
    if plan.unusual:
        st.caption(t("Goes beyond the cases that the model has seen, so its score is less sure."))
    with st.container(height="stretch", vertical_alignment="bottom"):
        st.button(
            t("Applied") if is_applied else t("Apply"),
            key=f"apply-{number}",
            on_click=_apply,
            args=(view, plan),
            type="primary" if number == 1 and plan.reaches else "secondary",
            icon=":material/check:" if is_applied else None,
            disabled=is_applied,
            width="stretch",
        )


def _limits(view: View) -> dict[str, Limit]:
    indicators = view.spec.indicators
    fixed = [indicator.column for indicator in indicators if not indicator.changeable]
    locked = choose_indicators(view, "locked", t("Locked"), fixed, placeholder=t("Nothing is locked"))
    limits = {indicator.column: Limit(locked=indicator.column in locked) for indicator in indicators}
    hint = t("Choose indicators")
    for column in choose_indicators(
        view, "limited", t("Set a range, a direction or an effort for"), [], placeholder=hint
    ):
        limits[column] = _limit(view, indicators[view.spec.position(column)]).but(locked=column in locked)
    return limits


def _limit(view: View, indicator: Indicator) -> Limit:
    name, limit = f"limit-{hash(indicator)}", Limit()
    reach, way, effort = st.columns([5, 3, 2], vertical_alignment="bottom", gap="medium")
    with reach:
        if indicator.kind == "category":
            st.markdown(plain(indicator.name))
        else:
            low, high = _range(view, f"{name}-range", indicator)
            with way:
                ways = {"both": t("Either way"), "up": t("Only up"), "down": t("Only down")}
                limit = limit.but(
                    low=low, high=high, way=choose(view, f"{name}-way", t("May move"), ways, st.selectbox)
                )
    with effort:
        shown: dict[str, Any] = {"min_value": min(0.1, indicator.effort), "step": 0.5, "format": "%g"}
        words = t("How hard an indicator is to change, against 1 for the others.")
        return limit.but(
            effort=kept(
                view, f"{name}-effort", indicator.effort, st.number_input, t("Weight of effort"), help=words, **shown
            )
        )


def _range(view: View, name: str, indicator: Indicator) -> tuple[float, float]:
    labels = {value: plain(value_text(indicator, value)) for value in stops(indicator).tolist()}
    ends = min(labels), max(labels)
    return kept(view, name, ends, st.select_slider, plain(indicator.name), list(labels), format_func=labels.get)


TAB = Tab("reach", msg("Reach a grade"), render, live=True)
