"""A Delphi round: each indicator's mean rating with its spread, and its CV against the threshold."""

import altair as alt
import numpy as np
import pandas as pd

from ..analysis.delphi import Round
from ..i18n import t
from .figure import Figure, layout, rows
from .palette import ACCENT, INK, MUTED, WORSE

_FRAME, _ROW = 140, 22  # pixels for the legend and the axis, and for each indicator


def delphi_chart(found: Round) -> Figure:
    """The coefficients of variation as bars against the threshold, with mean and SD beside each name's bar."""
    frame = _rows(found)
    reach = 1.45 * max(found.limit, float(np.nanmax(found.cv, initial=0)))  # room for the figures
    limit = pd.DataFrame({"limit": [found.limit], "reach": [reach], "label": [t("Threshold") + f" {found.limit:g}"]})
    description = t("The coefficient of variation of each indicator's ratings, against the threshold.")
    return Figure(_variation(len(frame)), {"indicators": frame, "limit": limit}, description)


def _rows(found: Round) -> pd.DataFrame:
    sd = np.nan_to_num(found.sd)
    frame = pd.DataFrame(
        {
            "name": found.names,
            "cv": np.nan_to_num(found.cv),
            "count": found.count,
            "state": np.where(found.kept, t("Kept"), t("Dropped")),
            "figures": [f"{mean:.2f} ± {spread:.2f}" for mean, spread in zip(found.mean, sd, strict=True)],
        }
    )
    return frame[found.count > 0]


def _indicators() -> alt.Chart:
    scale = alt.Scale(domain=[t("Kept"), t("Dropped")], range=[ACCENT, WORSE])
    return rows("indicators").encode(
        y=alt.Y(
            "name:N",
            sort=None,
            title=None,
            axis=alt.Axis(labelLimit=220, labelOverlap=False, ticks=False, domain=False),
        ),
        color=alt.Color("state:N", scale=scale, legend=alt.Legend(title=None, orient="top")),
        tooltip=[
            alt.Tooltip("name:N", title=t("Indicator")),
            alt.Tooltip("figures:N", title=t("Mean ± SD")),
            alt.Tooltip("cv:Q", title=t("Coefficient of variation"), format=".3f"),
            alt.Tooltip("count:Q", title=t("Ratings given")),
        ],
    )


@layout
def _variation(count: int) -> alt.LayerChart:
    title = t("Coefficient of variation (labels: mean ± SD)")
    base = _indicators().encode(x=alt.X("cv:Q", title=title, axis=alt.Axis(tickCount=5, grid=False)))
    limit = rows("limit").encode(x="limit:Q")
    return alt.LayerChart(
        layer=[
            limit.mark_rule(color=MUTED, strokeDash=[4, 3]),
            limit.mark_text(color=INK, baseline="bottom", dy=-2).encode(text="label:N", y=alt.value(0)),
            rows("limit").mark_point(opacity=0).encode(x="reach:Q"),
            base.mark_bar(size=14),
            base.mark_text(align="left", dx=5).encode(text="figures:N", color=alt.value(INK)),
        ]
    ).properties(height=_FRAME + _ROW * count)
