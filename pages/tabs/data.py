"""The table behind the page: choose it, look at it, bring your own, or score another."""

import secrets
from collections.abc import Callable
from pathlib import PurePath
from typing import Any

import pandas as pd
import streamlit as st

from engine.display import shown_scores
from engine.errors import InputError
from engine.grades import LETTERS
from engine.i18n import language, msg, speaking, t
from engine.records import Floats
from engine.tables.conform import conform
from engine.tables.public import download, is_downloaded
from engine.tables.scored import scored
from engine.tables.template import heading, template
from engine.tables.write import to_excel_csv, to_xlsx

from ..parts.address import SIMULATED
from ..parts.background import slot, watch, workers
from ..parts.binding import bound
from ..parts.sources import PUBLIC, source_choices
from ..parts.tab import Tab
from ..parts.upload import draft_flow, draft_of, edit_current, new_table
from ..parts.upload_file import Incoming, column_format, grid_height, reading_choices, show_notes, table_input
from ..parts.view import View
from ..parts.visitor import workspace
from ..parts.widgets import plain

_SHOWN_ROWS = 1_000


def render(view: View) -> None:
    if draft := draft_of(view):
        draft_flow(view, draft)
        return
    steps = {"table": t("This table"), "own": t("Add your own"), "score": t("Score a file")}
    key = f"data-step:{view.study.key}"
    st.session_state.setdefault(key, "table")
    step = st.segmented_control(
        t("Data"),
        list(steps),
        format_func=steps.__getitem__,
        required=True,
        key=key,
        label_visibility="collapsed",
        persist_state="session",
    )
    {"table": _this_table, "own": new_table, "score": _score_a_file}[step or "table"](view)


def _this_table(view: View) -> None:
    _chooser(view)
    if not view.has_table:
        st.caption(t("This scenario came with its model but without a table."))
        return
    source, model, frame = view.spec.source, view.model, view.table.frame
    for words in filter(None, (source.limits, source.credit)):
        st.caption(plain(words))
    _preview(view, frame.head(_SHOWN_ROWS), view.cases.scores[:_SHOWN_ROWS], len(frame))
    with st.container(horizontal=True):
        st.button(t("Edit cells and spec"), on_click=edit_current, args=(view,))
        _downloads(view.study.key, lambda _: model.score(frame))
        st.download_button(
            t("Spec"),
            view.dataset.spec.to_toml(),
            f"{view.study.key}.toml",
            on_click="ignore",
            icon=":material/download:",
        )
    show_notes(model.notes)


def _chooser(view: View) -> None:
    study = view.study.key
    names, key, attempt = source_choices(study, downloadable=True), f"source:{study}", f"download:{study}"

    def choose(source: str) -> None:
        st.session_state[key] = source
        st.session_state.pop(attempt, None)
        workers().release(slot(attempt))
        if source == PUBLIC and not is_downloaded(study):
            st.session_state[attempt] = secrets.token_hex(8)
        else:
            view.use_source(source)

    if not view.job or key not in st.session_state:
        st.session_state[key] = view.source if view.source in names else None
    with st.container(horizontal=True, vertical_alignment="bottom"):
        bound(
            st.selectbox,
            key,
            st.session_state[key],
            choose,
            t("Table in use"),
            list(names),
            format_func=names.__getitem__,
            placeholder=t("None"),
        )
        if view.source == SIMULATED and PUBLIC in names:
            st.button(t("Use the public table"), on_click=choose, args=(PUBLIC,), help=plain(names[PUBLIC]))
        if view.source in names and view.source not in (SIMULATED, PUBLIC):
            with st.popover(t("Delete")):
                st.write(t("This removes the table and the models trained on it. Saved scenarios stay."))
                if st.button(t("Delete the table"), type="primary"):
                    workspace().delete_table(view.source)
                    view.use_source(SIMULATED)
    if attempt in st.session_state:
        _download(view, attempt)


def _download(view: View, attempt: str) -> None:
    job = workers().request(slot(attempt), download, view.study.key, st.session_state[attempt])
    if not job.done():
        watch(job)
        return
    try:
        job.result()
    except InputError as error:
        cause, _, files = str(error).partition("\n")
        st.error(plain(cause))
        st.code(files, language=None, height=150)
        return
    del st.session_state[attempt]
    view.use_source(PUBLIC)


def _score_a_file(view: View) -> None:
    key = f"scoring:{view.study.key}"
    incoming: Incoming | None = st.session_state.get(key)
    if incoming is None:
        table_input(key, lambda arrived: st.session_state.update({key: arrived}))
        st.caption(t("Columns are found by name or label, in any order. The outcome is not needed."))
        spec = view.dataset.spec if view.model.lookup else view.spec  # without the indicators that a model derives
        st.download_button(t("Template workbook"), template(spec), f"{view.study.key}-template.xlsx", on_click="ignore")
        return
    with st.container(horizontal=True, vertical_alignment="center"):
        st.subheader(plain(incoming.name), anchor=False)
        st.button(t("Another file"), on_click=st.session_state.pop, args=(key,))
    reading_choices(incoming)
    if incoming.table is None:
        st.error(plain(incoming.problem))
        return
    model, table = view.model, conform(incoming.table, view.spec)
    result = model.score(table.frame)
    shown = result.head(_SHOWN_ROWS)
    _preview(view, table.frame.head(_SHOWN_ROWS), shown["score"].to_numpy(), len(result), shown["note"])
    with st.container(horizontal=True):
        _downloads(PurePath(incoming.name).stem, lambda as_typed: scored(model, table, as_typed=as_typed))
    show_notes(table.notes)


def _preview(
    view: View, frame: pd.DataFrame, scores: Floats, count: int, notes: "pd.Series[str] | None" = None
) -> None:
    spec = view.spec
    first = [name for name in spec.name_columns if name in frame]
    rest = [name for name in dict.fromkeys([spec.target.column, *spec.columns, *frame]) if name in frame]
    labels = {spec.target.column: t("Actual outcome")} | ({first[0]: t("Case")} if len(first) == 1 else {})

    def own(name: str) -> tuple[Any, pd.Series]:
        label = labels.get(name) or heading(spec, name)
        return column_format(label, frame[name], digits=6), frame[name]

    style = {"probability": "percent", "risk": "%.3f"}.get(spec.target.kind or "", "localized")
    columns = [
        *map(own, first),
        (t("Grade"), pd.Series(list(LETTERS)).iloc[view.model.grades.of(scores)]),
        (st.column_config.NumberColumn(t("Score"), format=style), pd.Series(shown_scores(spec, scores))),
        *([] if notes is None else [(t("Note"), notes)]),
        *(own(name) for name in rest if name not in first),
    ]
    st.dataframe(
        pd.DataFrame({f"c{place}": cells.array for place, (_, cells) in enumerate(columns)}, range(1, len(frame) + 1)),
        height=grid_height(len(frame), 8),
        column_config={f"c{place}": config for place, (config, _) in enumerate(columns)},
        placeholder="",
    )
    if count > len(frame):
        st.caption(
            t("The first {shown:,} of {count:,} rows. A download holds them all.", shown=len(frame), count=count)
        )


def _downloads(stem: str, make: Callable[[bool], pd.DataFrame]) -> None:
    """`make(as_typed)` runs only on a click, in a thread that does not know the visitor's language."""
    code = language()
    for label, ending, write in ((t("Scores as Excel"), "xlsx", to_xlsx), (t("Scores as CSV"), "csv", to_excel_csv)):

        def content(ending: str = ending, write: Callable[[pd.DataFrame], bytes] = write) -> bytes:
            with speaking(code):
                return write(make(ending == "csv"))

        st.download_button(label, content, f"{stem}-scored.{ending}", on_click="ignore", icon=":material/download:")


TAB = Tab("data", msg("Data"), render)
