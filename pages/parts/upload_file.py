"""A visitor's file on its way in: uploaded or pasted, read, and shown as it was understood."""

import math
import secrets
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

import pandas as pd
import streamlit as st

from engine.errors import InputError
from engine.i18n import Text, t
from engine.tables.editing import with_cells, without_strays
from engine.tables.grid import ENCODINGS, is_workbook, sheet_names, unpacked_bytes
from engine.tables.read import Reading, Table, read_table
from engine.workspace_limits import allowance

from .binding import bound
from .visitor import owner
from .widgets import plain

TABLE_TYPES = ["csv", "tsv", "txt", "xlsx", "xlsm", "xls", "ods"]
_PAGE_ROWS = 200
_UNPACKS = 10  # times a guest's upload limit


@dataclass
class Incoming:
    """It lives in the session, so that a visit to another tab loses nothing."""

    name: str
    content: bytes | None = None  # none for a table that is in use already
    reading: Reading = field(default_factory=Reading)
    table: Table | None = None
    problem: Text | None = None  # why there is no table
    key: str = ""  # of its widgets; new for each reading

    def read(self, reading: Reading) -> None:
        assert self.content is not None
        self.reading, self.key, limit = reading, secrets.token_hex(4), allowance(owner())
        try:
            if len(self.content) > limit.upload_bytes or unpacked_bytes(self.content) > _UNPACKS * limit.upload_bytes:
                raise InputError("A guest's file may hold {size} MB.", size=int(limit.upload_bytes // 2**20))
            table = read_table(self.content, self.name, reading)
            if len(table.cells) > limit.rows:
                raise InputError("A guest's table may have {count:,} rows.", count=int(limit.rows))
            self.table, self.problem = table, None
        except InputError as error:
            self.table, self.problem = None, error.text


def file_input(label: str, key: str, types: Sequence[str], arrived: Callable[[str, bytes], None]) -> None:
    """An uploader that hands over each new file's name and bytes."""

    def take() -> None:
        if file := st.session_state[key]:
            arrived(file.name, file.getvalue())

    most = allowance(owner()).upload_bytes
    megabytes = None if math.isinf(most) else int(most // 2**20)
    st.file_uploader(label, list(types), key=key, on_change=take, max_upload_size=megabytes)


def table_input(key: str, arrived: Callable[[Incoming], None]) -> None:
    def take(name: str, content: bytes) -> None:
        incoming = Incoming(name, content)
        incoming.read(Reading())
        arrived(incoming)

    def paste() -> None:
        if (text := st.session_state[f"{key}:pasted"]).strip():
            take(t("Pasted table"), text.encode())

    file_input(t("A table with column names and one case to a row"), f"{key}:file", TABLE_TYPES, take)
    with st.form(f"{key}:form", border=False):
        st.text_area(t("Or paste cells from a spreadsheet, with their column names"), key=f"{key}:pasted", height=90)
        st.form_submit_button(t("Read the pasted cells"), on_click=paste)


def reading_choices(incoming: Incoming) -> None:
    """The sheet, and whatever else a file can leave in doubt."""
    if incoming.content is None:
        return
    now, table = incoming.reading, incoming.table

    def control(widget: Callable[..., Any], field: str, value: Any, /, *args: Any, **options: Any) -> None:
        def read(new: Any) -> None:
            incoming.read(incoming.reading.but(**{field: new or None}))

        bound(widget, f"{incoming.key}:{field}", value, read, *args, placeholder=t("Automatic"), **options)

    def choose(field: str, label: str, names: dict[str, str], shown: str | None = None) -> None:
        offered = names if shown else {"": t("Automatic"), **names}
        control(st.selectbox, field, shown or getattr(now, field) or "", label, list(offered), format_func=offered.get)

    sheets = table.sheets if table else sheet_names(incoming.content)
    if len(sheets) > 1:
        choose("sheet", t("Sheet"), dict(zip(sheets, sheets, strict=True)), table.sheet if table else None)
    in_doubt = table is None or any(column.ambiguous for column in table.columns.values())
    with st.expander(t("How the file is read"), expanded=in_doubt), st.container(horizontal=True):
        if not is_workbook(incoming.content):
            choose("encoding", t("Text encoding"), {name: name.upper() for name in ENCODINGS})
        choose("decimal", t("Decimal mark"), {"point": "1,234.5", "comma": "1.234,5"})
        choose("dates", t("Dates"), {"day-first": t("Day first"), "month-first": t("Month first")})
        control(st.number_input, "header_line", now.header_line, t("Line of column names"), min_value=1, value=None)


def show_notes(notes: Sequence[Text]) -> None:
    if notes:
        st.caption("\n".join(f"- {plain(note)}" for note in notes))


def column_format(label: str, cells: pd.Series, digits: int = 12) -> Any:
    if pd.api.types.is_float_dtype(cells):
        return st.column_config.NumberColumn(label, format=f"%.{digits}g")
    if pd.api.types.is_datetime64_any_dtype(cells) and cells.dt.normalize().equals(cells):
        return st.column_config.DatetimeColumn(label, format="YYYY-MM-DD")
    return label


def grid_height(rows: int, most: int) -> int | Literal["content"]:
    """Half a row shows below the last whole one, as a hint that there are more."""
    return "content" if rows <= most + 1 else 35 * most + 45


def cell_editor(incoming: Incoming) -> None:
    """The table as it was understood, a page at a time. Any cell can be typed over."""
    table = incoming.table
    assert table is not None
    count, names = len(table.frame), list(table.columns)
    problems = {name: problem for name in names if (problem := table.problem(name))}
    with st.container(horizontal=True, vertical_alignment="center"):
        st.caption(
            t("{rows:,} rows, {columns:,} columns. Double-click a cell to change it.", rows=count, columns=len(names))
        )
        starts = range(0, count, _PAGE_ROWS)
        start = 0
        if len(starts) > 1:
            start = st.selectbox(
                t("Rows"),
                starts,
                format_func=lambda first: t(
                    "Rows {first:,}–{last:,}", first=first + 1, last=min(first + _PAGE_ROWS, count)
                ),
                key=f"{incoming.key}:page",
                label_visibility="collapsed",
                width=200,
            )
    page = table.frame.iloc[start : start + _PAGE_ROWS]
    whole = page.select_dtypes("integer").columns  # or a cell could not be given a fraction
    page = page.astype(dict.fromkeys(whole, float)).set_axis(page.index + 1)
    key = f"{incoming.key}:cells:{start}"

    def apply() -> None:
        assert incoming.table is not None
        edits = st.session_state[key]["edited_rows"]
        for place in {place for row in edits.values() for place in row}:
            changes = {start + int(row): cells[place] for row, cells in edits.items() if place in cells}
            incoming.table = with_cells(incoming.table, names[int(place[1:])], changes)

    # Places stand in for the names, some of which mean something else to the editor.
    places = [f"c{place}" for place in range(len(names))]
    headings = {place: column_format(name, page[name]) for place, name in zip(places, names, strict=True)}
    st.data_editor(
        page.set_axis(places, axis=1),
        height=grid_height(len(page), 6),
        column_config=headings,
        key=key,
        on_change=apply,
        placeholder="",
    )
    show_notes([note for note in table.notes if note not in problems.values()])
    for name, problem in list(problems.items())[:5]:
        with st.container(horizontal=True, vertical_alignment="center"):
            st.warning(plain(problem))
            if table.columns[name].holds == "number" and st.button(
                t("Empty such cells"), key=f"{incoming.key}:empty:{name}"
            ):
                incoming.table = without_strays(table, name)
                st.rerun()
