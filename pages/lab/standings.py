"""The Compare tab: the verdict, the curves and the tests, filling in as seeds finish."""

from collections.abc import Mapping
from html import escape

import pandas as pd
import streamlit as st

from engine.charts.lab import colours, curves_chart, ends_chart, measure_titles
from engine.i18n import t
from engine.lab.comparison import Comparison, Setting
from engine.lab.diagnosis import diagnose
from engine.lab.exchange import as_csv, as_json
from engine.lab.methods import describe
from engine.lab.runner import cached_trial
from engine.lab.tables import duels_table, fairness, standings_table
from engine.lab.trial import Ground
from engine.progress import Curve

from ..parts.binding import bound
from ..parts.widgets import chart, plain
from .live import results, wait_briefly, while_running
from .state import Lab


def compare_tab(lab: Lab, ground: Ground, setting: Setting) -> None:
    plan = lab.plan
    jobs = [
        lab.request(f"contender:{place}", cached_trial, plan.calls(ground, method))
        for place, method in enumerate(plan.methods)
    ]
    wait_briefly([own[0] for own in jobs])

    def draw() -> None:
        comparison = Comparison(lab.plan, setting, [results(own) for own in jobs], plan.names())
        running = {
            place: curve
            for place, own in enumerate(jobs)
            if not comparison.trials[place] and (curve := own[0].update().curve)
        }
        show_comparison(comparison, running, lab)

    while_running([job for own in jobs for job in own], draw)


def show_comparison(comparison: Comparison, running: Mapping[int, Curve] | None = None, lab: Lab | None = None) -> None:
    """Without the `lab`, it is a saved comparison, which has no link and cannot be changed."""
    verdict(comparison)
    _curves(comparison, running)
    with st.container(gap="xsmall"):
        for name, method, runs in zip(comparison.names, comparison.plan.methods, comparison.trials, strict=True):
            if trouble := diagnose(method, runs):
                st.warning(f"**{plain(name)}** {plain(trouble)}")
    standings = standings_table(comparison)
    standings[t("Settings")] = [describe(method) for method in comparison.plan.methods]
    table(standings)
    reading = t(
        "Lines and figures are medians over seeds, and bands hold the middle half. The current error is that of a step's typical point, not of the best so far."
    )
    st.caption(plain(f"{fairness(comparison)} {reading}"))
    if lab:
        _judging(lab, comparison)
    if comparison.is_complete and len(comparison.names) > 1:
        st.header(t("Is the difference real?"), anchor=False)
        table(duels_table(comparison))
        st.caption(
            t(
                "Wilcoxon's signed-rank test on runs paired by seed. The effect size is the rank-biserial correlation: 0 is a toss-up, and 1 a win on every seed."
            )
        )
    if comparison.setting.held_out and any(comparison.trials):
        st.header(t("Does it carry over to new rows?"), anchor=False)
        _key(comparison)
        chart(ends_chart(comparison))
        st.caption(t("A dot for each run. Above the dashed line, a run does worse on rows that it has not seen."))
    _keep(comparison, lab)


def verdict(comparison: Comparison) -> None:
    with st.container(key="lab-verdict"):
        if comparison.is_complete:
            st.markdown(f"**{plain(comparison.verdict())}**")
        else:
            done, total = sum(map(len, comparison.trials)), comparison.plan.seeds * len(comparison.trials)
            run_progress(done, total)


def run_progress(done: int, total: int) -> None:
    st.progress(done / total, t("{done} of {total} runs finished", done=done, total=total))


def table(frame: pd.DataFrame) -> None:
    st.table(frame.map(plain), border="horizontal", hide_index=True)


def _key(comparison: Comparison) -> None:
    entries = (
        f'<span><i style="background:{colour}"></i>{escape(name)}</span>'
        for name, colour in colours(comparison.names).items()
    )
    st.html(f'<div class="lab-key">{"".join(entries)}</div>')


def _curves(comparison: Comparison, running: Mapping[int, Curve] | None) -> None:
    titles, clocks = measure_titles(comparison), {False: t("By evaluations"), True: t("By time")}
    with st.container(horizontal=True, horizontal_alignment="distribute"):
        measure = st.segmented_control(
            t("Curves"),
            list(titles),
            default="train",
            format_func=titles.__getitem__,
            required=True,
            key=f"lab:measure:{len(titles)}",
            label_visibility="collapsed",
        )
        by_time = st.segmented_control(
            t("Horizontal axis"),
            list(clocks),
            default=False,
            format_func=clocks.__getitem__,
            required=True,
            key="lab:clock",
            label_visibility="collapsed",
            disabled=not (timed := all(trial.seconds for runs in comparison.trials for trial in runs)),
        )
    _key(comparison)
    errors, diversity = st.columns([3, 2])
    with errors:
        chart(curves_chart(comparison, measure, by_time and timed, running))
    with diversity:
        chart(curves_chart(comparison, "diversity", by_time and timed))


def _judging(lab: Lab, comparison: Comparison) -> None:
    with st.container(horizontal=True):
        bound(
            st.number_input,
            "lab:goal",
            lab.plan.goal,
            lambda goal: lab.change(goal=goal or None),
            t("Goal"),
            min_value=0.0,
            value=None,
            step=0.005,
            format="%g",
            placeholder=t("Median of all runs"),
            help=t("The training error that counts as success."),
            width=220,
        )
        if comparison.setting.held_out:
            judges = {"train": t("Training error"), "test": t("Held-out error")}
            bound(
                st.segmented_control,
                "lab:judge",
                lab.plan.judge,
                lambda judge: lab.change(judge=judge),
                t("The verdict goes by"),
                list(judges),
                format_func=judges.get,
                required=True,
            )


def _keep(comparison: Comparison, lab: Lab | None) -> None:
    st.header(t("Keep this comparison"), anchor=False)
    with st.container(horizontal=True):
        for label, write, ending, mime in (
            (t("Runs as CSV"), as_csv, "csv", "text/csv"),
            (t("Everything as JSON"), as_json, "json", "application/json"),
        ):
            st.download_button(
                label,
                write(comparison) if comparison.is_complete else "",
                f"comparison-{comparison.plan.on}.{ending}",
                mime,
                on_click="ignore",
                disabled=not comparison.is_complete,
            )
    if lab:
        st.code(lab.link(), language=None, wrap_lines=True)
