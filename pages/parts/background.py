"""Slow work runs in the shared worker processes, while the page shows how far it has come."""

import secrets
from collections.abc import Callable, Iterable
from typing import Any, TypeVar

import streamlit as st

from engine.cache import Cached
from engine.errors import InputError
from engine.i18n import t
from engine.progress import Update
from engine.workers import Job, Slot, Workers

from .visitor import owner
from .widgets import plain

R = TypeVar("R")

POLL_SECONDS = 0.25


@st.cache_resource(show_spinner=False, on_release=Workers.close)
def workers() -> Workers:
    return Workers()


def release(slots: Iterable[Slot]) -> None:
    for held in list(slots):
        workers().release(held)


@st.cache_resource(scope="session", on_release=release, show_spinner=False)
def held_slots() -> set[Slot]:
    """Work goes on while its visitor looks at other pages, and ends when they close the tab."""
    return set()


def slot(name: str) -> Slot:
    """Each browser tab has its own slots, or two tabs would cancel each other's work for ever."""
    own = owner(), f"{st.session_state.setdefault('tab_id', secrets.token_hex(8))}:{name}"
    held_slots().add(own)
    return own


def progress_bar(update: Update) -> None:
    st.progress(update.share, t("{stage}…", stage=plain(update.stage or t("Starting"))))


def watch(job: Job[Any], show: Callable[[Update], None] = progress_bar) -> None:
    """Show a job's updates until it ends, then run the page again."""

    @st.fragment(run_every=POLL_SECONDS)
    def poll() -> None:
        if job.done():
            st.rerun()
        show(job.update())

    poll()


def background(name: str, task: Cached[..., R], *args: Any) -> R | None:
    """The result of `task(*args)`, or None while it runs or if it was refused. A newer call of this name cancels it."""
    job = workers().request(slot(name), task, *args)
    if not job.done():
        watch(job)
        return None
    try:
        return job.result()
    except InputError as error:
        st.error(plain(error))
        return None
