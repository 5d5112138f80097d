"""The self-organising map: its size and its relief."""

import numpy as np
import pandas as pd
import streamlit as st

from engine.analysis.map_sweep import SIZES, sweep_maps
from engine.charts import zones as charts
from engine.i18n import t
from engine.studies.ofdi import OfdiSettings

from ..parts.background import background
from ..parts.view import View
from ..parts.widgets import chart, plain, setting_widget
from .ofdi_shared import hosts_of


def _size_setting(view: View) -> None:
    sizes = sorted({*SIZES, view.settings.zones.map_size})
    setting_widget(
        view, "zones.map_size", st.selectbox, t("Map size"), sizes, format_func="{0} × {0}".format, width=130
    )


def map_size(view: View) -> None:
    _size_setting(view)
    used = view.loaded.settings
    sweep = background(
        "map-sweep", sweep_maps, view.dataset, OfdiSettings(recipe=used.recipe, seed=used.seed, inputs=used.inputs)
    )
    if sweep is None:
        return
    st.markdown(f"**{plain(sweep.verdict())}**")
    chart(charts.sweep_chart(sweep))
    st.caption(
        t(
            "Each size is run ten times. A circle counts the runs that found that many basins, and the line joins the averages."
        )
    )
    figures = {
        f"{trial.size} × {trial.size}": {
            t("Mean count"): f"{np.mean(trial.counts):.1f}",
            t("Quantisation error"): f"{trial.quantisation_error:.2f}",
            t("Topographic error"): f"{trial.topographic_error:.0%}",
        }
        for trial in sweep.trials
    }
    st.table(pd.DataFrame(figures).T.rename_axis(t("Map size")), border="horizontal")
    st.caption(
        t(
            "Quantisation error is a host's mean distance from its cell. Topographic error is the share of hosts whose two nearest cells are not neighbours."
        )
    )


def relief(view: View) -> None:
    record = view.model.record
    words = {
        "size": len(record["relief"]),
        "count": int(record["basins"].max()) + 1,
        "mean": f"{record['basin_counts'].mean():.1f}",
    }
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown(
            "**" + t("Basins on this {size} × {size} map: {count} (ten runs average {mean})", **words) + "**",
            width="stretch",
        )
        _size_setting(view)
    chart(charts.relief_chart(view.model, hosts_of(view), view.values))
    st.caption(
        t(
            "The map puts similar hosts on nearby cells. Height is the distance between neighbouring cells (the U-matrix), so each valley suggests a zone."
        )
    )
