"""The top of the page: what all contenders run on, and opening a saved comparison."""

import streamlit as st

from engine.errors import InputError
from engine.i18n import t
from engine.lab.exchange import open_comparison
from engine.lab.landscapes import FUNCTIONS
from engine.lab.preparation import FEWEST_ROWS
from engine.studies import studies

from ..parts.address import SIMULATED
from ..parts.binding import bound
from ..parts.sources import source_choices
from .state import MOST_EVALUATIONS, MOST_SEEDS, Lab

_MOST_MEGABYTES = 50


def setup_row(lab: Lab) -> None:
    plan = lab.plan
    grounds = {study.key: str(study.title) for study in studies()}
    grounds |= {name: t("Test function: {name}", name=function.title) for name, function in FUNCTIONS.items()}
    with st.container(horizontal=True, key="lab-setup"):
        bound(
            st.selectbox,
            "lab:on",
            plan.on,
            lambda on: lab.change(SIMULATED, on=on, rows=None, goal=None),
            t("Run on"),
            list(grounds),
            format_func=grounds.get,
            help=t("A study's single published network, or a function of two coordinates."),
        )
        if lab.is_study:
            tables = source_choices(plan.on)
            tables.setdefault(lab.source, t("The link's table"))
            bound(
                st.selectbox,
                "lab:table",
                lab.source,
                lambda source: lab.change(source, rows=None, goal=None),
                t("Table"),
                list(tables),
                format_func=tables.get,
                help=t("To add a table of your own, use the Data tab of the study."),
            )
            _count(
                lab,
                "rows",
                t("Training rows"),
                t("Left empty: three quarters of the table, at most 2,000."),
                FEWEST_ROWS,
                None,
                10,
            )
        _count(
            lab,
            "evaluations",
            t("Evaluations"),
            t("The budget of every run. One evaluation scores one point."),
            1,
            MOST_EVALUATIONS,
            1_000,
        )
        _count(
            lab,
            "seeds",
            t("Seeds"),
            t("Runs of each contender. More seeds can show a smaller difference."),
            1,
            MOST_SEEDS,
            1,
        )


def _count(lab: Lab, name: str, label: str, help: str, low: int, high: int | None, step: int) -> None:
    value = getattr(lab.plan, name)
    optional = {"value": None, "placeholder": t("Automatic")} if high is None else {}
    bound(
        st.number_input,
        f"lab:{name}",
        value,
        lambda new: lab.change(**{name: new}),
        label,
        min(low, low if value is None else value),
        high,
        step=step,
        help=help,
        **optional,
    )


def opener(lab: Lab) -> None:
    count = st.session_state.setdefault("lab:files", 0)
    key = f"lab:file:{count}"

    def read() -> None:
        if st.session_state["lab:files"] != count:  # a late report of a file that has been read
            return
        try:
            lab.opened, lab.problem = open_comparison(st.session_state[key].getvalue()), None
        except InputError as error:
            lab.problem = error.text
        st.session_state["lab:files"] += 1  # new keys close the box and empty it, so the same file can be opened again

    with st.popover(t("Open a comparison"), key=f"lab:opener:{count}"):
        st.file_uploader(
            t("A JSON file from this page or from the compare command"),
            "json",
            key=key,
            on_change=read,
            max_upload_size=_MOST_MEGABYTES,
        )
