"""Scenarios: save the dials under a name, compare them, and take them away as a link, a file or a report."""

import re
from collections.abc import Sequence
from functools import partial

import pandas as pd
import streamlit as st

from engine.analysis.side_by_side import changes_text, side_by_side
from engine.charts.scenarios import scenario_scores, share_a_scale
from engine.errors import InputError
from engine.i18n import listing, msg, t
from engine.report import html_report
from engine.scenario_file import LONGEST_NAME, Named, export_scenarios, parse_scenarios
from engine.studies import study
from engine.workspace import Saved
from engine.workspace_limits import upload_megabytes

from ..parts.address import SIMULATED
from ..parts.binding import bound
from ..parts.deferred import in_this_language
from ..parts.outcome import attempt, show_refusal
from ..parts.scenario_row import scenario_row
from ..parts.tab import Tab
from ..parts.view import View
from ..parts.visitor import owner, workspace
from ..parts.widgets import chart, plain
from .reach import applied_plan

_PER_PAGE = 8
_COMPARED_AT_FIRST, _MOST_COMPARED = 3, 6


def render(view: View) -> None:
    place = f"scenarios-{view.study.key}"
    with (
        st.form(f"save-{view.study.key}", clear_on_submit=True, border=False),
        st.container(horizontal=True, wrap=False),
    ):
        name = t("A name for the dials as they stand")
        st.text_input(name, key="scenario-name", max_chars=LONGEST_NAME, placeholder=name, label_visibility="collapsed")
        st.form_submit_button(t("Save scenario"), on_click=attempt, args=(place, _save, view), type="primary")
    saved = workspace().scenarios(view.study.key)
    with st.container(horizontal=True):
        _link(view)
        _report(view)
        _import(view)
        if saved:
            _export(t("Export all"), saved, f"{view.study.key}-scenarios")
    show_refusal(place)
    _undo(view, place)
    if not saved:
        st.caption(
            t(
                "Nothing is saved yet. A saved scenario keeps its case, its changes and its model, so its score never shifts."
            )
        )
        return
    compared: set[str] = st.session_state.setdefault(
        f"compared-{view.study.key}", {one.id for one in saved[:_COMPARED_AT_FIRST]}
    )
    rows = st.container()
    page = st.pagination(-(-len(saved) // _PER_PAGE), key=f"page-{place}") if len(saved) > _PER_PAGE else 1
    with rows:
        for one in saved[(page - 1) * _PER_PAGE :][:_PER_PAGE]:
            _row(view, one, compared, place)
    _comparison([workspace().open_scenario(one.id) for one in saved if one.id in compared][:_MOST_COMPARED][::-1])


def _save(view: View) -> None:
    name = st.session_state["scenario-name"].strip() or view.scenario.case[:LONGEST_NAME]
    saved = workspace().save_scenario(Named(name, view.scenario, view.model), view.source)
    st.session_state.get(f"compared-{view.study.key}", set()).add(saved.id)


def _link(view: View) -> None:
    # Moving a dial closes the popover and opening it runs the tab again, so the link is never out of date.
    with (popover := st.popover(t("Share a link"), key="scenario-link", on_change="rerun")):
        if not popover.open:
            return
        st.code(view.link(), language=None, wrap_lines=True)
        if view.source == SIMULATED:
            st.caption(
                t(
                    "The link holds the case, the changes and the model's identity. Another installation rebuilds the model, and says if its score differs."
                )
            )
        else:
            st.caption(
                t(
                    "The link opens only for those who have this table or scenario. For anyone else, save the scenario and export it."
                )
            )


def _report(view: View) -> None:
    plan, planned = applied_plan(view), view.scenario

    def write() -> str:  # called at the click, when the dials may have moved on
        return html_report(view.model, view.scenario, plan if view.scenario == planned else None)

    st.download_button(
        t("Download the report"),
        in_this_language(write),
        f"riskdial-{view.study.key}.html",
        "text/html",
        on_click="ignore",
        help=t("One page with the grade, its reasons, a plan and the model's accuracy. It prints well."),
    )


def _export(label: str, saved: Sequence[Saved], file_name: str, key: str | None = None) -> None:
    space = workspace()
    st.download_button(
        label,
        lambda: export_scenarios([space.open_scenario(one.id) for one in reversed(saved)]),
        re.sub(r"[^\w-]+", "-", file_name) + ".riskdial.json",
        "application/json",
        key=key,
        on_click="ignore",
        help=t("The file holds the model too, so it scores the same anywhere. It does not hold the table."),
    )


def _import(view: View) -> None:
    def take() -> None:
        st.session_state["imported"] = None
        if file := st.session_state["scenario-file"]:
            found = parse_scenarios(file.getvalue(), file.name)
            if others := {study(named.model.study).title for named in found if named.model.study != view.study.key}:
                raise InputError(
                    "{name} holds scenarios of another study: {studies}. Import it there.",
                    name=file.name,
                    studies=listing(others),
                )
            added = workspace().import_scenarios(found)
            st.session_state["imported"] = {"count": len(added), "known": len(found) - len(added)}

    with st.popover(t("Import")):
        label, most = t("A file of exported scenarios"), upload_megabytes(owner())
        st.file_uploader(
            label, "json", key="scenario-file", on_change=attempt, args=("import", take), max_upload_size=most
        )
        show_refusal("import")
        if counts := st.session_state.get("imported"):
            st.success(t("Imported: {count}. Already here: {known}.", **counts))


def _undo(view: View, place: str) -> None:
    space = workspace()
    if deleted := space.scenarios(view.study.key, deleted=True):
        with st.container(horizontal=True, vertical_alignment="center"):
            st.markdown(t("Deleted “{name}”.", name=plain(deleted[0].name)), width="content")
            st.button(t("Bring it back"), on_click=attempt, args=(place, space.restore_scenario, deleted[0].id))
            st.button(t("Empty the bin"), on_click=space.purge_deleted, type="tertiary")


def _row(view: View, saved: Saved, compared: set[str], place: str) -> None:
    space = workspace()
    named = space.open_scenario(saved.id)
    details = [named.scenario.case, changes_text(named.model.spec, named.scenario.changes)]
    if named.model.id != view.model.id:
        details += [t("with its own model"), *[t("Simulated data")] * named.model.spec.source.simulated]
    with st.container(horizontal=True, vertical_alignment="center", wrap=False, key=f"saved-{saved.id}"):
        bound(
            st.checkbox,
            f"compare-{saved.id}",
            saved.id in compared,
            lambda ticked: (compared.add if ticked else compared.discard)(saved.id),
            t("Compare “{name}”", name=plain(saved.name)),
            label_visibility="collapsed",
        )
        scenario_row(named.model, named.score, saved.name, " · ".join(details))
        st.button(t("Open"), f"open-{saved.id}", on_click=view.open_saved, args=(saved.id,))
        with st.popover(t("More"), type="tertiary", key=f"more-{saved.id}"):
            rename = partial(attempt, place, space.rename_scenario, saved.id)
            bound(st.text_input, f"rename-{saved.id}", saved.name, rename, t("Name"), max_chars=LONGEST_NAME)
            with st.container(horizontal=True):
                _export(t("Export"), [saved], saved.name, f"export-{saved.id}")
                st.button(
                    t("Delete"), f"delete-{saved.id}", on_click=attempt, args=(place, space.delete_scenario, saved.id)
                )


def _comparison(scenarios: list[Named]) -> None:
    if not scenarios:
        st.caption(t("Tick up to {count} scenarios to see them side by side.", count=_MOST_COMPARED))
        return
    if len(scenarios) == 1 and (only := scenarios[0]).scenario.changes:
        scenarios = [Named(t("Base case"), only.scenario.but(changes={}), only.model), only]
    st.markdown(
        f"**{t('Side by side')}**",
        help=t(
            "The newest {count} ticked scenarios, with the indicators on which they differ. Effort counts the changes in standard deviations, as a plan does.",
            count=_MOST_COMPARED,
        ),
    )
    if share_a_scale(scenarios):
        chart(scenario_scores(scenarios))
    else:
        st.caption(t("These models have different outcomes or grade cuts, so their grades do not compare."))
    headings, cells = zip(*side_by_side(scenarios), strict=True)
    table = pd.DataFrame([list(map(plain, row)) for row in cells], list(map(plain, headings)))
    st.table(table.set_axis([plain(named.name) for named in scenarios], axis=1), border="horizontal")


TAB = Tab("scenarios", msg("Scenarios"), render)
