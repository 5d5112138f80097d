"""Whether the host matters, and the hosts ranked for the firm on the dials."""

from functools import partial
from typing import Any

import numpy as np
import pandas as pd
import streamlit as st

from engine.analysis.host_ranking import HostEvidence, HostRanking, host_evidence, rank_hosts
from engine.analysis.hosts import Atlas, Hosts
from engine.charts.effects import grade_legend
from engine.charts.hosts import ranking_chart
from engine.display import axis_title, shown_scores
from engine.i18n import msg, t
from engine.studies.ofdi_zoning import host_positions

from ..parts.background import background
from ..parts.binding import bound
from ..parts.tab import Tab
from ..parts.view import View
from ..parts.widgets import chart, plain
from .ofdi_shared import closeness, has_hosts, hosts_of


def render(view: View) -> None:
    if not has_hosts(view):
        return
    hosts = hosts_of(view)
    evidence = background("host-evidence", host_evidence, view.dataset, view.loaded.settings.but(cuts=None))
    if evidence is None:
        return
    ranking = rank_hosts(view.model, view.values, hosts, evidence)
    st.markdown(f"**{plain(ranking.sentence())}**")
    _evidence(evidence)
    chart(ranking_chart(view.model, hosts, ranking, view.score))
    _host_picker(view, hosts)
    _table(view, hosts, ranking)
    st.caption(
        t(
            "A host shares its places with every host that is not clearly above or below it, allowing for what the model missed in each host on held-out rows. A larger amount does not make a better investment."
        )
    )
    if hosts.total > len(hosts.names):
        st.caption(
            t(
                "These are the {count} hosts with the most rows, of {total}.",
                count=len(hosts.names),
                total=f"{hosts.total:,}",
            )
        )


def _evidence(evidence: HostEvidence) -> None:
    words = f"{plain(evidence.verdict())} {plain(evidence.second_opinion())}"
    if evidence.helps:
        st.caption(words)
    else:
        st.warning(words)


def _host_picker(view: View, hosts: Hosts) -> None:
    positions = host_positions(view.spec)
    same = np.flatnonzero((hosts.values[:, positions] == view.values[positions]).all(1))

    def move(host: int | None) -> None:
        if host is not None:
            view.set_values(hosts.placed(view.spec, view.values)[host])

    label = t("Put a host on the dials")
    bound(
        st.selectbox,
        "host-on-dials",
        int(same[0]) if same.size else None,
        move,
        label,
        sorted(range(len(hosts.names)), key=hosts.names.__getitem__),
        format_func=hosts.names.__getitem__,
        placeholder=label,
        label_visibility="collapsed",
    )


def _table(view: View, hosts: Hosts, ranking: HostRanking) -> None:
    model, atlas = view.model, Atlas.of(view.model)
    score, low, high = shown_scores(model.spec, [ranking.scores, *model.interval(ranking.scores)])
    columns = {
        "places": ranking.places(),
        "host": ranking.names,
        "score": score,
        "low": low,
        "high": high,
        "grade": np.array(grade_legend(model))[model.grades.of(ranking.scores)],
        **({"zone": atlas.zones_in_words(hosts.values[ranking.order], closeness())} if atlas else {}),
    }
    figure = partial(
        st.column_config.NumberColumn, format="percent" if model.spec.target.kind == "probability" else "localized"
    )
    unit = str(model.spec.target.unit)
    headings: dict[str, Any] = {
        "places": t("Possible places"),
        "host": t("Host"),
        "zone": t("Zone"),
        "score": figure(
            t("{name} ({unit})", name=t("Score"), unit=unit) if unit else t("Score"), help=axis_title(model.spec)
        ),
        "low": figure(t("90% from")),
        "high": figure(t("90% to")),
        "grade": t("Grade"),
    }
    frame = pd.DataFrame(columns)
    if (ranking.best == 1).all():  # any other order would suggest a ranking
        frame = frame.sort_values("host")
    st.dataframe(frame, column_config=headings, hide_index=True, height=300 if len(frame) > 8 else "content")


HOSTS = Tab("hosts", msg("Hosts"), render, live=True)
