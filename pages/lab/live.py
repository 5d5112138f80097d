"""Results that are drawn again while their runs come in."""

from collections.abc import Callable, Sequence
from concurrent.futures import wait
from typing import Any, TypeVar

import streamlit as st

from engine.errors import InputError
from engine.workers import Job

from ..parts.widgets import plain

R = TypeVar("R")

_REDRAW_SECONDS = 0.4
_PATIENCE = 0.12  # most first runs end within this, which spares the page an empty frame


def results(jobs: Sequence[Job[R]]) -> list[R]:
    """Of the jobs that have ended."""
    return [job.result() for job in jobs if job.done()]


def wait_briefly(jobs: Sequence[Job[Any]]) -> None:
    wait([job.outcome for job in jobs], _PATIENCE)


def while_running(jobs: Sequence[Job[Any]], draw: Callable[[], None]) -> bool:
    """Draw now, and again a few times a second until the jobs have ended; then the whole page runs once more.

    False if they had all ended already.
    """

    def ended() -> bool:
        return all(job.done() for job in jobs)

    polling, is_first = not ended(), True

    @st.fragment(run_every=_REDRAW_SECONDS if polling else None)
    def redraw() -> None:
        nonlocal is_first
        if polling and not is_first and ended():
            st.rerun()
        is_first = False
        try:
            draw()
        except InputError as error:
            st.error(plain(error))

    redraw()
    return polling
