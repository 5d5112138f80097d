"""The form in which a visitor confirms or changes a proposed spec."""

import secrets
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import pandas as pd
import streamlit as st
from pydantic import ValidationError

from engine.errors import InputError, first_problem
from engine.i18n import Text, msg, t
from engine.tables.editing import candidates, indicator_sheet, reworded, with_sheet
from engine.tables.propose import with_names
from engine.tables.spec import Indicator, Spec
from engine.tables.weights import delphi_weights, weighted

from .upload_file import TABLE_TYPES, Incoming, file_input, grid_height
from .widgets import plain


@dataclass
class Draft:
    """A table that is not yet in use, and what the visitor has said about it so far."""

    incoming: Incoming
    replaces: str = ""  # the stored table that it is an edit of
    reading_key: str = ""  # the reading that the spec was proposed for
    outcome: str = ""
    spec: Spec | None = None  # as proposed
    indicators: list[Indicator] = field(default_factory=list)
    opening: pd.DataFrame = field(default_factory=pd.DataFrame)  # the sheet as its editor was first drawn
    sheet: pd.DataFrame = field(default_factory=pd.DataFrame)
    notes: Sequence[Text] = ()
    problem: Text | None = None
    key: str = ""  # of its widgets; new for each proposal
    rounds: int = 0  # Delphi files taken, each of which draws the sheet anew

    def start_from(self, spec: Spec, notes: Sequence[Text] = ()) -> None:
        assert self.incoming.table is not None
        spec = with_names(self.incoming.table, spec)
        self.indicators = candidates(self.incoming.table, spec)
        self.sheet = indicator_sheet(self.indicators, spec)
        self.outcome, self.spec, self.notes, self.problem = spec.target.column, spec, notes, None
        self.key = secrets.token_hex(4)


def spec_form(study: str, draft: Draft) -> Spec | None:
    """The spec as it now stands, or None with a message if it contradicts itself."""
    spec = draft.spec
    assert spec is not None
    target = _outcome_fields(draft, spec)
    if not draft.outcome:
        _delphi(draft, spec)
    _indicator_editor(study, draft)
    others = _other_columns(study, draft, spec)
    try:
        cuts = _cuts(target.pop("cuts"))
        return with_sheet(spec, draft.indicators, draft.sheet, target=spec.target.but(**target), cuts=cuts, **others)
    except (InputError, ValidationError) as error:
        st.error(plain(first_problem(error)))
        return None


def _kept(draft: Draft, name: str) -> dict[str, Any]:
    return {"key": f"{draft.key}:{name}", "persist_state": "session"}


def _outcome_fields(draft: Draft, spec: Spec) -> dict[str, Any]:
    target, columns = spec.target, st.columns([3, 2, 3, 3])
    label = columns[0].text_input(t("Outcome's label"), str(target.name), **_kept(draft, "label"))
    unit = columns[1].text_input(t("Unit"), str(target.unit), disabled=not draft.outcome, **_kept(draft, "unit"))
    ends = {"low": t("Lower is better"), "high": t("Higher is better")}
    ends |= {"neither": t("Neither is better")} if draft.outcome else {}
    place = list(ends).index(target.better) if target.better in ends else 0
    better = columns[2].selectbox(
        t("Grade A"), list(ends), place, format_func=ends.__getitem__, **_kept(draft, "better")
    )
    cuts = columns[3].text_input(
        t("Grade cuts"),
        ", ".join(f"{cut:.12g}" for cut in spec.cuts or ()),
        placeholder=t("Automatic"),
        help=t("Four rising numbers that part the five grades, in the outcome's unit. Write a chance of 20% as 0.2."),
        **_kept(draft, "cuts"),
    )
    named = target.label if label == str(target.name) else reworded(target.label, label)
    return {"label": named, "unit": reworded(target.unit, unit), "better": better, "cuts": cuts}


def _cuts(text: str | None) -> tuple[float, ...] | None:
    words = (text or "").replace("，", " ").replace(",", " ").split()
    try:
        first, second, third, fourth = map(float, words or "1234")
    except ValueError as error:
        raise InputError("Give four grade cuts, such as 0.2, 0.4, 0.6, 0.8.") from error
    return (first, second, third, fourth) if words else None


def _delphi(draft: Draft, spec: Spec) -> None:
    def take(name: str, content: bytes) -> None:
        try:
            weights = delphi_weights(content, name, st.session_state[f"{draft.key}:experts"])
            rated = weighted(spec.but(indicators=tuple(draft.indicators)), weights).indicators
        except InputError as error:
            draft.problem = error.text
            return
        shares = draft.sheet["column"].map({each.column: each.weight for each in rated})
        draft.sheet = draft.sheet.assign(use=shares.notna(), weight=shares.fillna(0).round(4))
        draft.notes = [
            msg(
                "The weights are the mean ratings in {name}. Indicators that the panel dropped are not used.", name=name
            )
        ]
        draft.problem, draft.rounds = None, draft.rounds + 1

    with st.container(horizontal=True, vertical_alignment="center"):
        st.caption(
            t("Type a weight and a direction for each indicator. The score is the weighted sum of their memberships.")
        )
        with st.popover(t("Weights from a Delphi round")):
            st.checkbox(t("Each row is one rater"), key=f"{draft.key}:experts")
            file_input(t("Ratings of these indicators"), f"{draft.key}:delphi", TABLE_TYPES, take)


def _indicator_editor(study: str, draft: Draft) -> None:
    kinds = {"number": t("Number"), "yes_no": t("Yes or no"), "rating": t("Rating"), "category": t("Category")}
    directions = {"free": t("Not known"), "rises": t("Raises it"), "falls": t("Lowers it")}
    key, config = f"{draft.key}:sheet:{draft.rounds}", st.column_config
    if key not in st.session_state:  # drawn anew, as after a visit to another tab
        draft.opening = draft.sheet
    columns = {
        "use": config.CheckboxColumn(t("Use"), width=62, pinned=True),
        "column": config.TextColumn(t("Column"), disabled=True, width=150, pinned=True),
        "weight": None if draft.outcome else config.NumberColumn(t("Weight"), min_value=0.0, width=80),
        "direction": config.SelectboxColumn(
            t("More of it"),
            help=t(
                "What more of this indicator does to the outcome. Its dial will never move the score the other way."
            ),
            options=list(directions),
            format_func=lambda value: directions[str(value)],
            required=True,
            width=95,
        ),
        "kind": config.SelectboxColumn(
            t("Kind"), options=list(kinds), format_func=lambda value: kinds[str(value)], required=True, width=85
        ),
        "host": config.CheckboxColumn(t("Host"), width=60) if study == "ofdi" else None,
        "label": config.TextColumn(t("Label"), width=160),
        "unit": config.TextColumn(t("Unit"), width=70),
        "group": config.TextColumn(t("Group"), width=100),
        "levels": config.TextColumn(
            t("A rating's levels"), help=t("From least to most, such as: weak < fair < strong")
        ),
        "low": config.NumberColumn(t("Dial from"), width=80),
        "high": config.NumberColumn(t("Dial to"), width=80),
        "changeable": config.CheckboxColumn(t("Can be changed"), width=110),
    }
    if not draft.opening.empty:
        draft.sheet = st.data_editor(
            draft.opening,
            height=grid_height(len(draft.opening), 11),
            hide_index=True,
            column_order=[name for name, column in columns.items() if column],
            column_config=columns,
            key=key,
            placeholder="",
        )


def _other_columns(study: str, draft: Draft, spec: Spec) -> dict[str, Any]:
    assert draft.incoming.table is not None
    names = [name for name in draft.incoming.table.columns if name != draft.outcome]

    def one(label: str, name: str, now: str, help: str | None = None) -> str:
        options = ["", *names]
        place = options.index(now) if now in options else 0
        return str(
            st.selectbox(label, options, place, lambda value: value or t("None"), help=help, **_kept(draft, name))
        )

    chosen: dict[str, Any] = {}
    with st.container(horizontal=True):
        named = [name for name in spec.name_columns if name in names]
        chosen["name_columns"] = st.multiselect(
            t("Cases are named by"), names, named, placeholder=t("Row number"), **_kept(draft, "names")
        )
        if draft.outcome:
            later = t("Accuracy is then measured on later rows, after training on earlier ones.")
            chosen["time_column"] = one(t("Date or year"), "time", spec.time_column, later)
            whole = t(
                "Rows of one firm or region resemble each other, so they are held out together. A date comes first."
            )
            chosen["group_column"] = one(t("Held out together"), "group", spec.group_column, whole)
    with st.container(horizontal=study == "site-selection"):
        if study == "site-selection":
            north, east = spec.coordinates or ("", "")
            place = one(t("Latitude"), "latitude", north), one(t("Longitude"), "longitude", east)
            chosen["coordinates"] = place if all(place) else None
        if study == "inspection" and draft.outcome:
            known = {"+".join(key): key for key in (*spec.histories, *((name,) for name in names))}
            keys = st.multiselect(
                t("History keys"),
                list(known),
                ["+".join(key) for key in spec.histories],
                accept_new_options=True,
                placeholder=t("None"),
                help=t(
                    "Earlier outcomes are counted for each key, such as the declarant. Type A+B to combine columns."
                ),
                **_kept(draft, "histories"),
            )
            chosen["histories"] = [known.get(key) or [part.strip() for part in key.split("+")] for key in keys]
            chosen["goods_column"] = one(t("Class of goods"), "goods", spec.goods_column)
    return chosen
