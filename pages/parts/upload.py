"""From a visitor's file to a trained page: read it, confirm what its columns mean, and train."""

from dataclasses import replace
from pathlib import PurePath

import streamlit as st

from engine.errors import InputError
from engine.i18n import Text, msg, t
from engine.tables.conform import renamed
from engine.tables.editing import borrowed_spec
from engine.tables.propose import Choices, described, propose_spec
from engine.tables.read import Table, table_of
from engine.tables.roles import Roles
from engine.tables.spec import Spec, parse_spec
from engine.tables.template import template
from engine.training import prepare

from .address import SIMULATED
from .binding import bound
from .sources import PUBLIC, open_source
from .upload_file import Incoming, cell_editor, file_input, reading_choices, show_notes, table_input
from .upload_spec import Draft, spec_form
from .view import View
from .visitor import workspace
from .widgets import plain


def draft_of(view: View) -> Draft | None:
    draft: Draft | None = st.session_state.get(f"draft:{view.study.key}")
    return draft


def _keep(view: View, draft: Draft | None) -> None:
    st.session_state[f"draft:{view.study.key}"] = draft


def edit_current(view: View) -> None:
    """Open the table in use. Changes to a simulated or public table are saved as a copy."""
    dataset, table = view.dataset, table_of(view.dataset.frame)
    found_again = described(table, dataset.spec).notes
    table = replace(table, remarks=tuple(note for note in dataset.notes if note not in found_again))
    own, title = view.source not in (SIMULATED, PUBLIC), str(dataset.spec.source.title)
    incoming = Incoming(title if own else t("{title} (edited)", title=title), table=table, key=dataset.digest)
    draft = Draft(incoming, replaces=view.source if own else "", reading_key=incoming.key)
    draft.start_from(dataset.spec)
    _keep(view, draft)


def new_table(view: View) -> None:
    table_input(f"upload:{view.study.key}", lambda incoming: _keep(view, Draft(incoming)))
    st.caption(
        t("The file stays on the machine that runs RiskDial. With no outcome column, you can use weights instead.")
    )
    st.download_button(
        t("Template workbook"),
        template(open_source(view.study.key, SIMULATED).spec),
        f"{view.study.key}-template.xlsx",
        help=t("This study's own indicators, with a guide. Any other columns will do as well."),
        on_click="ignore",
    )


def draft_flow(view: View, draft: Draft) -> None:
    incoming = draft.incoming
    top = st.container(horizontal=True, vertical_alignment="center")
    top.subheader(plain(incoming.name), anchor=False)
    top.button(t("Cancel"), on_click=_keep, args=(view, None))
    refusal = st.empty()
    if incoming.problem:
        st.error(plain(incoming.problem))
    reading_choices(incoming)
    if incoming.table is None:
        return
    if draft.reading_key != incoming.key:
        _first_proposal(view, draft, incoming.table)
    cell_editor(incoming)
    st.subheader(t("What the columns mean"), anchor=False)
    _outcome_choice(view, draft, incoming.table)
    spec = spec_form(view.study.key, draft) if draft.spec else None
    if draft.problem:
        st.error(plain(draft.problem))
    label = t("Train") if draft.outcome else t("Build the weighted score")
    pressed = top.button(label, type="primary", disabled=spec is None)
    with st.container(horizontal=True):
        if spec:
            name = f"{PurePath(incoming.name).stem}.toml"
            st.download_button(t("Download the spec"), spec.to_toml(), name, on_click="ignore")
        with st.popover(t("Use a saved spec")):
            file_input(t("A spec file"), f"{incoming.key}:spec", ["toml"], lambda *file: _use_spec(draft, *file))
    if pressed and spec:
        try:
            _train(view, draft, incoming.table, spec)
        except InputError as error:
            refusal.error(plain(error))


def _first_proposal(view: View, draft: Draft, table: Table) -> None:
    draft.reading_key = draft.incoming.key
    for known in (view.dataset, open_source(view.study.key, SIMULATED)):
        if spec := borrowed_spec(table, known):
            draft.incoming.table = renamed(table, spec)
            draft.start_from(spec, [msg("The columns are those of a table you know, so its spec is proposed.")])
            return
    _propose(view, draft, Roles(table).likely_outcome(view.study.key))


def _propose(view: View, draft: Draft, outcome: str) -> None:
    assert draft.incoming.table is not None
    try:
        spec, notes = propose_spec(draft.incoming.table, view.study.key, Choices(outcome))
        draft.start_from(spec.but(source=draft.spec.source) if draft.spec else spec, notes)
    except InputError as error:
        draft.outcome, draft.spec, draft.notes, draft.problem = outcome, None, [], error.text


def _outcome_choice(view: View, draft: Draft, table: Table) -> None:
    if draft.spec is None:  # a corrected cell may have put it right
        _propose(view, draft, draft.outcome)
    bound(
        st.selectbox,
        f"{draft.incoming.key}:outcome",
        draft.outcome,
        lambda outcome: _propose(view, draft, outcome),
        t("Outcome to learn"),
        ["", *table.columns],
        format_func=lambda name: name or t("None: score by weights, unvalidated"),
    )
    show_notes(draft.notes)


def _use_spec(draft: Draft, name: str, content: bytes) -> None:
    assert draft.incoming.table is not None
    try:
        spec = parse_spec(content, name)
        described(draft.incoming.table, spec)
        draft.incoming.table = renamed(draft.incoming.table, spec)
        draft.start_from(spec)
    except InputError as error:
        draft.problem = error.text


def _train(view: View, draft: Draft, table: Table, spec: Spec) -> None:
    """Nothing is stored until the table is known to be sound."""
    key, name = view.study.key, draft.incoming.name
    dataset = described(table, spec.but(source=spec.source.but(title=Text(en=name))))
    prepare(key, dataset, view.study.settings())
    if draft.replaces:
        workspace().replace_table(draft.replaces, dataset)
    source = draft.replaces or workspace().add_table(key, name, dataset)
    _keep(view, None)
    st.session_state[f"data-step:{key}"] = "table"
    view.use_source(source)
