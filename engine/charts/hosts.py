"""Hosts ranked for one firm."""

import altair as alt
import numpy as np
import pandas as pd

from ..analysis.host_ranking import HostRanking
from ..analysis.hosts import Atlas, Hosts
from ..display import axis_title, shown_scores
from ..i18n import t
from ..model import Model
from .effects import score_format
from .figure import Figure, layout, rows
from .palette import INK, MUTED
from .zones import first_zones, zone_colours


def ranking_chart(model: Model, hosts: Hosts, ranking: HostRanking, score: float) -> Figure:
    """`score` is that of the host on the dials. Shading covers the hosts that may be first."""
    zones, labels = first_zones(Atlas.of(model), hosts.values[ranking.order])
    dots = {
        "at": np.arange(len(zones)) + 1,
        "score": ranking.scores,
        "name": ranking.names,
        "zone": zones,
        "place": ranking.places(),
        "shown": shown_scores(model.spec, ranking.scores),
    }
    tied = int(np.cumprod(ranking.best == 1).sum())
    words = t("Tied for first place") if tied > 1 else ""
    data = {
        "dots": pd.DataFrame(dots),
        "tie": pd.DataFrame({"at": [0.5], "end": [tied + 0.5], "text": [words]}),
        "here": pd.DataFrame({"score": [score]}),
    }
    drawing = _layout(
        axis_title(model.spec), score_format(model.spec), len(zones), labels, bool(ranking.scores.min() > 0)
    )
    return Figure(drawing, data, ranking.sentence())


@layout
def _layout(title: str, number_format: str, count: int, labels: tuple[str, ...], from_zero: bool) -> alt.LayerChart:
    scale = alt.Scale(domain=[0.5, count + 0.5], nice=False)
    x = alt.X(
        "at:Q",
        title=t("Hosts, largest prediction first"),
        scale=scale,
        axis=alt.Axis(tickMinStep=1, format="d", grid=False),
    )
    y = alt.Y("score:Q", title=title, axis=alt.Axis(format=number_format, tickCount=5), scale=alt.Scale(zero=from_zero))
    tooltip = [
        alt.Tooltip("name:N", title=t("Host")),
        alt.Tooltip("place:N", title=t("Possible places")),
        alt.Tooltip("shown:Q", title=title, format=number_format),
    ]
    here = rows("here").encode(y="score:Q")
    layers = [
        rows("tie").mark_rect(color=MUTED, opacity=0.15).encode(x=x, x2="end:Q"),
        rows("tie").mark_text(y="height", dx=5, dy=-9, align="left", color=INK).encode(x="at:Q", text="text:N"),
        here.mark_rule(color=INK, strokeDash=[3, 3]),
        here.mark_text(x="width", dy=-8, align="right", color=INK, text=t("On the dials")),
        rows("dots").mark_circle(size=55, opacity=1).encode(x="at:Q", y=y, color=zone_colours(labels), tooltip=tooltip),
    ]
    return alt.LayerChart(layer=layers, height=340)
