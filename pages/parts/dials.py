"""The dial panel and its result card. The browser gets finished curves and only looks values up in them."""

import base64
from collections.abc import Callable, Collection
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np
import streamlit as st
from numpy.typing import ArrayLike

from engine.analysis.curves import GROUP_SHARES, GroupDial, Sweep, group_dials, sweep, sweep_indicators
from engine.analysis.summary import result_sentence, unfamiliar_notice
from engine.charts.palette import GRADE_COLOURS, GRADE_INKS
from engine.display import level_names, score_digits, shown_scores, value_digits
from engine.grades import LETTERS
from engine.i18n import language, t
from engine.model import Model
from engine.records import Floats
from engine.scenario import Scenario

from .view import View

_FOLDER = Path(__file__).parent / "panel"
_panel = st.components.v2.component(
    "riskdial_panel",
    css=(_FOLDER / "panel.css").read_text("utf-8"),
    js="\n".join((_FOLDER / name).read_text("utf-8") for name in ("format.js", "card.js", "dial.js", "panel.js")),
    isolate_styles=False,
)


def dials(
    model: Model,
    scenario: Scenario,
    on_move: Callable[[dict[str, float]], None],
    *,
    key: str,
    on_undo: Callable[[], None] | None = None,
    only: Collection[str] | None = None,
    large: bool = False,
    disabled: bool = False,
) -> None:
    """Draw the card and the dials, or `only` some columns' dials. `on_move` gets all changes from the base case."""

    def receive() -> None:
        move = st.session_state[key].get("move") or {}
        if move.get("ticket") == st.session_state.get(f"{key}-seen"):
            return  # a repeat
        st.session_state[f"{key}-seen"] = move.get("ticket")
        if move.get("undo") and on_undo:
            on_undo()
        elif not disabled:
            on_move(_changes(model, scenario, move))

    shown = tuple(position for position, column in enumerate(model.spec.columns) if only is None or column in only)
    state = {
        "large": large,
        "disabled": disabled,
        "canUndo": bool(on_undo),
        "seen": st.session_state.get(f"{key}-seen"),
    }
    data = _fixed_part(model, shown, language()) | _moving_part(model, scenario, shown, with_groups=only is None)
    _panel(key=key, data=data | state, on_move_change=receive)


def dial_panel(
    view: View,
    *,
    only: Collection[str] | None = None,
    large: bool = False,
    after_move: Callable[[], None] = lambda: None,
) -> None:
    """The dials of a view. `after_move` runs inside the move's callback."""

    def move(changes: dict[str, float]) -> None:
        view.move({column: value for column, value in changes.items() if column in view.spec.columns})
        after_move()

    def undo() -> None:
        view.undo()
        after_move()

    dials(
        view.model,
        view.scenario,
        move,
        key=f"dials-{view.study.key}",
        on_undo=undo if view.history else None,
        only=only,
        large=large,
    )


def _changes(model: Model, scenario: Scenario, move: dict[str, Any]) -> dict[str, float]:
    try:
        return scenario.moved(model.spec, move["values"]).changes
    except (KeyError, ValueError, TypeError):  # drawn for a model that has since been replaced
        return scenario.changes


def _packed(numbers: ArrayLike, kind: str) -> str:
    return base64.b64encode(np.asarray(numbers, kind).tobytes()).decode()


@lru_cache(maxsize=64)
def _groups(model: Model, base: tuple[float, ...]) -> list[GroupDial]:
    return group_dials(model, np.array(base))


def _moving_part(model: Model, scenario: Scenario, shown: tuple[int, ...], with_groups: bool) -> dict[str, Any]:
    base, values = np.array(scenario.base), scenario.values(model.spec)
    groups = _groups(model, scenario.base) if with_groups else []
    sweeps = sweep_indicators(model, base, values, shown) + sweep(
        model, values, [(group.members, group.settings) for group in groups]
    )
    return {
        "base": base.tolist(),
        "values": values.tolist(),
        "groups": [{"key": group.key, "name": str(group.name)} for group in groups],
        "shares": GROUP_SHARES.round(3).tolist(),
        "sentence": result_sentence(model, base, values),
        "notice": unfamiliar_notice(model, values),
    } | _curves(model, sweeps, model.predict(np.stack([values, base])))


def _curves(model: Model, sweeps: list[Sweep], present_and_base: Floats) -> dict[str, Any]:
    scores = np.concatenate([present_and_base, *(found.scores for found in sweeps)])
    low, high = model.interval(scores)
    return {
        "sweeps": [{"members": found.members.tolist(), "count": len(found.scores)} for found in sweeps],
        "settings": _packed(np.concatenate([[], *(found.settings.ravel() for found in sweeps)]), "<f8"),
        "scores": _packed(shown_scores(model.spec, scores), "<f4"),
        "lows": _packed(low, "<f4"),
        "highs": _packed(high, "<f4"),
        "gradeOf": _packed(model.grades.of(scores), "u1"),
    }


@lru_cache(maxsize=16)
def _fixed_part(model: Model, shown: tuple[int, ...], code: str) -> dict[str, Any]:
    spec, cuts = model.spec, model.grades.cuts
    link = model.predictor.link
    ends = max(link.low, 2 * cuts[0] - cuts[1]), min(link.high, 3 * cuts[3] - 2 * cuts[2])
    return {
        "layout": f"{model.id}:{code}:{shown}",
        "language": code,
        "target": {
            "name": str(spec.target.name),
            "unit": str(spec.target.unit),
            "kind": spec.target.kind,
            "digits": score_digits(spec),
        },
        "edges": [float(ends[0]), *cuts, float(ends[1])],
        "highIsBest": model.grades.high_is_best,
        "validated": model.validation is not None,
        "grades": [
            {"letter": letter, "name": str(grade.name), "action": str(grade.action), "colour": colour, "ink": ink}
            for letter, grade, colour, ink in zip(LETTERS, model.grades.names, GRADE_COLOURS, GRADE_INKS, strict=True)
        ],
        "indicators": [
            {
                "column": indicator.column,
                "name": str(indicator.name),
                "unit": str(indicator.unit),
                "digits": value_digits(indicator),
                "help": str(indicator.help),
                "levels": level_names(indicator) if indicator.kind != "number" else None,
                "group": spec.top_group(indicator),
                "groupName": str(spec.group_name(spec.top_group(indicator))),
                "subgroup": str(spec.group_name(indicator.group))
                if indicator.group != spec.top_group(indicator)
                else "",
            }
            for indicator in spec.indicators
        ],
        "words": {
            "interval": t("90% interval {low} to {high}", low="{low}", high="{high}")
            if model.validation
            else t("Unvalidated: no interval"),
            "grade": t("Grade {grade}", grade="{grade}"),
            "undo": t("Undo"),
            "reset": t("Reset"),
            "hint": t("Track colour shows the grade there. A tick marks the base."),
            "type": t("Value of {name}", name="{name}"),
            "group": t("{name}: move together", name="{name}"),
            "lower": t("lower score"),
            "higher": t("higher score"),
            "mixed": t("mixed"),
            "atBase": t("as in the base case"),
            "notNumber": t("Type a plain number, such as 1250.5."),
        },
    }
