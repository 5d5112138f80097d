"""From the hosts to their zones, a step at a time: map size, relief, c-means, memberships."""

from collections.abc import Mapping
from functools import lru_cache

import numpy as np
import pandas as pd
import streamlit as st

from engine.analysis.hosts import CLOSE, SEPARATE, Atlas, two_largest
from engine.charts import zones as charts
from engine.display import number
from engine.i18n import language, msg, t
from engine.records import Floats
from engine.studies.ofdi_zoning import FEWEST_HOSTS, MOST_ZONES

from ..parts.binding import bound
from ..parts.loaded import Loaded
from ..parts.tab import Tab
from ..parts.view import View
from ..parts.widgets import chart, plain
from .ofdi_map import map_size, relief
from .ofdi_shared import closeness, has_hosts, hosts_of, listed_hosts

_MOST_BARS = 20


def render(view: View) -> None:
    if not has_hosts(view):
        return
    if "relief" not in view.model.record:
        st.info(
            t(
                "This table has fewer than {needed} distinct hosts, too few for zones. The host indicators enter the network directly.",
                needed=FEWEST_HOSTS,
            )
        )
        return
    steps = {map_size: t("Map size"), relief: t("Relief"), _zones: t("Zones"), _memberships: t("Memberships")}
    labels = [f"{place} · {name}" for place, name in enumerate(steps.values(), 1)]
    step = st.segmented_control(
        t("Step of the method"),
        range(len(steps)),
        default=1,
        format_func=labels.__getitem__,
        required=True,
        key="zone-step",
        persist_state="session",
        label_visibility="collapsed",
    )
    list(steps)[step](view)


def _optional_setting(view: View, name: str, label: str, choices: Mapping[float, str], in_use: str, help: str) -> None:
    """A zone setting that may be left to the data. The widget holds 0 for that, since None would empty it."""
    now = getattr(view.settings.zones, name) or 0
    is_known = in_use and not getattr(view.loaded.settings.zones, name)
    options = {0: t("Automatic ({value})", value=in_use) if is_known else t("Automatic"), **choices}
    options.setdefault(now, f"{now:g}")  # a link may hold any legal value
    bound(
        st.selectbox,
        f"zones:{name}",
        now,
        lambda new: view.configure(**{f"zones.{name}": new or None}),
        label,
        list(options),
        format_func=options.__getitem__,
        help=help,
        width=190,
    )


def _zones(view: View) -> None:
    record, atlas = view.model.record, Atlas.of(view.model)
    suggested = int(record["basins"].max()) + 1
    counts: dict[float, str] = {
        count: t("{count} (suggested)", count=count) if count == suggested else str(count)
        for count in range(2, MOST_ZONES + 1)
    }
    fuzzifiers = {value: f"{value:g}" for value in (1.1, 1.2, 1.3, 1.5, 1.7, 2.0, 2.5, 3.0)}
    with st.container(horizontal=True):
        _optional_setting(
            view,
            "count",
            t("Number of zones"),
            counts,
            str(len(atlas.zones.centres) if atlas else ""),
            t("Automatic takes the number of basins on the map."),
        )
        _optional_setting(
            view,
            "fuzzifier",
            t("Fuzzifier m"),
            fuzzifiers,
            f"{atlas.zones.fuzzifier:g}" if atlas else "",
            t(
                "A larger m shares each host more evenly among the zones. Automatic takes the largest, from 2 down, that keeps the zones distinct."
            ),
        )
    if atlas is None:
        _no_zones(view)
    else:
        _described(view, atlas)
    if "fuzzifiers" in record:
        _fuzzifiers_tried(record["fuzzifiers"])


def _no_zones(view: View) -> None:
    if "fuzzifiers" in view.model.record:
        st.warning(
            t(
                "The zones collapse into one with this fuzzifier, so the host indicators enter the network directly. A smaller m may keep them apart."
            )
        )
    else:
        st.info(
            t(
                "The map shows one basin, so the host indicators enter the network directly. Choose a number of zones to divide the hosts anyway."
            )
        )


def _described(view: View, atlas: Atlas) -> None:
    hosts, count = hosts_of(view), len(atlas.zones.centres)
    wanted = view.loaded.settings.zones.count or min(int(view.model.record["basins"].max()) + 1, MOST_ZONES)
    if count < wanted:
        st.warning(t("{wanted} zones would not stay distinct, so there are {count}.", wanted=wanted, count=count))
    sizes = np.bincount(atlas.memberships(hosts.values).argmax(1), minlength=count)
    named = {t("Named by its leading attributes"): map(plain, atlas.names()), t("Hosts"): sizes}
    st.table(
        pd.DataFrame({heading: list(cells) for heading, cells in named.items()}), border="horizontal", hide_index=True
    )
    silhouette = _silhouette(view.loaded)
    if silhouette < SEPARATE:
        st.caption(
            t(
                "These zones slice a continuum: no real gaps lie between the hosts (mean silhouette {value}).",
                value=number(silhouette, 2),
            )
        )
    else:
        st.caption(t("Real gaps lie between these zones (mean silhouette {value}).", value=number(silhouette, 2)))
    st.markdown("**" + t("Each zone's centre") + "**", help=t("Darker is higher, and the leading zone is in bold."))
    chart(charts.centres_chart(atlas))


@lru_cache(maxsize=8)
def _silhouette(loaded: Loaded) -> float:
    atlas = Atlas.of(loaded.model)
    assert atlas is not None
    return atlas.silhouette(listed_hosts(loaded, language()).values)


def _fuzzifiers_tried(tried: Floats) -> None:
    rows = [
        {
            t("Fuzzifier m"): f"{fuzzifier:g}",
            t("Partition coefficient"): f"{coefficient:.2f}",
            t("Gap between the nearest centres"): f"{gap:.2f}",
            t("Zones"): t("Collapsed")
            if not distinct
            else t("Distinct")
            if fuzzifier == tried[-1, 0]
            else t("Too blurred"),
        }
        for fuzzifier, coefficient, gap, distinct in tried
    ]
    st.table(pd.DataFrame(rows), border="horizontal", hide_index=True)
    st.caption(
        t(
            "The coefficient is 1 for crisp zones, and 1 over their number where all have merged. The gap is measured against the hosts' own spread."
        )
    )


def _memberships(view: View) -> None:
    atlas, hosts = Atlas.of(view.model), hosts_of(view)
    if atlas is None:
        _no_zones(view)
        return
    here = atlas.memberships(view.values)
    st.markdown(
        "**" + t("The host on the dials belongs most to {zone}", zone=plain(atlas.names()[int(here.argmax())])) + "**"
    )
    st.slider(
        t("A host is in two zones if its top memberships differ by less than"),
        0,
        60,
        round(100 * CLOSE),
        5,
        format="%d%%",
        key="close",
        persist_state="session",
        bind="query-params",
    )
    shares = atlas.memberships(hosts.values)
    both = np.flatnonzero(two_largest(shares, closeness())[2])
    st.markdown("**" + t("Hosts in two zones: {count} of {total}", count=len(both), total=len(shares)) + "**")
    shown = both[:_MOST_BARS]
    chart(
        charts.memberships_chart(
            atlas, [t("On the dials"), *(hosts.names[at] for at in shown)], np.vstack([here, shares[shown]])
        )
    )
    if (table := st.expander(t("Memberships of every host"), key="all-memberships", on_change="rerun")).open:
        frame = pd.DataFrame(shares, pd.Index(hosts.names, name=t("Host")), atlas.labels())
        table.dataframe(
            (100 * frame).sort_index(),
            column_config={label: st.column_config.NumberColumn(format="%.0f%%") for label in atlas.labels()},
        )


ZONES = Tab("zones", msg("Zones"), render, live=True)
