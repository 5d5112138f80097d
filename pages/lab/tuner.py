"""The Tune for me tab."""

from collections.abc import Sequence
from functools import partial

import pandas as pd
import streamlit as st

from engine.i18n import t
from engine.lab.comparison import Setting
from engine.lab.knobs import KNOBS
from engine.lab.methods import active_settings
from engine.lab.preparation import prepare_course
from engine.lab.runner import cached_trial
from engine.lab.tables import standings_table
from engine.lab.trial import Call, Ground, Trial
from engine.lab.tuning import CONFIRMING_SEEDS, ROUNDS, Tuned, tune
from engine.optimizers.run import Method
from engine.workers import Job

from ..parts.background import watch
from ..parts.sources import open_source
from .contenders import use_in_study
from .live import results, while_running
from .standings import run_progress, table, verdict
from .state import Lab


def tune_tab(lab: Lab, ground: Ground, setting: Setting) -> None:
    if not active_settings(lab.method):
        st.info(t("This method has nothing to tune. Choose another contender."))
        return
    counts = {"count": ROUNDS[0][0], "name": lab.name, "seeds": CONFIRMING_SEEDS}
    st.markdown(
        t(
            "Tries {count} settings of {name} on validation rows, set aside from the training rows, and gives the better ones more seeds. The winner then meets the present settings on the held-out rows, over {seeds} fresh seeds.",
            **counts,
        )
        if setting.held_out
        else t(
            "Tries {count} settings of {name} and gives the better ones more seeds. The winner then meets the present settings over {seeds} fresh seeds.",
            **counts,
        )
    )
    wanted = (lab.plan.but(methods=(lab.method,)), lab.source)
    if lab.tuning != wanted:
        st.button(t("Start tuning"), type="primary", on_click=partial(setattr, lab, "tuning", wanted))
    elif tuned := _advance(lab, ground, setting):
        _outcome(lab, tuned)
    else:
        st.button(t("Stop tuning"), on_click=partial(setattr, lab, "tuning", None))


def _advance(lab: Lab, ground: Ground, setting: Setting) -> Tuned | None:
    plan, validation = lab.plan, ground
    if lab.is_study:
        (job,) = lab.request(
            "validation", prepare_course, [(plan.on, open_source(plan.on, lab.source), plan.rows, True)]
        )
        if not job.done():
            watch(job)
            return None
        validation = job.result()
    rounds: list[list[Job[Trial]]] = []

    def fetch(number: int, calls: Sequence[Call]) -> list[Trial] | None:
        rounds.append(lab.request(f"tuning:{number}", cached_trial, calls))
        finished = results(rounds[-1])
        return finished if len(finished) == len(calls) else None

    if tuned := tune(plan, lab.method, validation, ground, setting, fetch):
        return tuned
    st.markdown(
        t("Confirming the winner on fresh seeds")
        if len(rounds) > len(ROUNDS)
        else t("Round {number} of {count}", number=len(rounds), count=len(ROUNDS))
    )
    if not while_running(rounds[-1], lambda: run_progress(len(results(rounds[-1])), len(rounds[-1]))):
        st.rerun()  # the round ended just now
    return None


def _outcome(lab: Lab, tuned: Tuned) -> None:
    if tuned.winner == lab.method:
        st.markdown(f"**{t('None of the other settings did better than the present ones.')}**")
        return
    verdict(tuned.confirmation)
    table(standings_table(tuned.confirmation))
    table(_changes(lab.method, tuned.winner))
    with st.container(horizontal=True):
        st.button(t("Add as a contender"), on_click=_add, args=(lab, tuned.winner))
        use_in_study(lab, tuned.winner, "tuned")


def _add(lab: Lab, winner: Method) -> None:
    lab.add(winner)
    st.session_state["lab:tab"] = t("Compare")


def _changes(before: Method, after: Method) -> pd.DataFrame:
    old, new = active_settings(before), active_settings(after)
    return pd.DataFrame(
        {
            t("Setting"): str(knob.label),
            t("Present settings"): knob.show(old[name]) if name in old else "–",
            t("Tuned settings"): knob.show(new[name]) if name in new else "–",
        }
        for name, knob in KNOBS.items()
        if old.get(name) != new.get(name)
    )
