"""Choosing the base case by name."""

import streamlit as st

from engine.grades import LETTERS
from engine.i18n import t

from .binding import bound
from .view import View

_LISTED = 3_500  # a longer list is searched on the server
_MATCHES = 200


def case_picker(view: View) -> None:
    cases = view.cases
    rows = list(range(len(cases))) if len(cases) <= _LISTED else _searched(view)
    if view.row is not None and view.row not in rows:
        rows.insert(0, view.row)
    grades = view.model.grades.of(cases.scores[rows])
    # The row number tells equal names apart, and is what the command line's --row takes.
    form = (
        "{name} · {grade} · #{number}"
        if view.spec.name_columns or not view.has_table
        else t("Row {number}", number="{number}") + " · {grade}"
    )
    labels = {
        form.format(name=cases.names[row], grade=LETTERS[grade], number=row + 1): row
        for row, grade in zip(rows, grades, strict=True)
    }

    def choose(label: str | None) -> None:
        if label in labels:
            view.choose_case(labels[label])

    line = st.container(horizontal=True, vertical_alignment="center", width=380, wrap=False)
    line.caption(t("Base case"), width="content")
    bound(
        line.selectbox,
        f"case-{view.study.key}",
        next((label for label, row in labels.items() if row == view.row), None),
        choose,
        t("Base case"),
        list(labels),
        placeholder=view.scenario.case,
        label_visibility="collapsed",
        filter_mode="contains",
    )


def _searched(view: View) -> list[int]:
    words = st.text_input(
        t("Search cases"),
        type="search",
        placeholder=t("Search cases"),
        live=True,
        label_visibility="collapsed",
        width=170,
    )
    number = words.strip().removeprefix("#")
    by_number = [int(number) - 1] if number.isdecimal() and 1 <= int(number) <= len(view.cases) else []
    return list(dict.fromkeys(by_number + view.cases.search(words, _MATCHES)))
