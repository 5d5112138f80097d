"""How the hosts fall into zones: the map-size sweep, the relief, the centres and the memberships."""

from collections.abc import Sequence
from typing import Any

import altair as alt
import numpy as np
import pandas as pd

from ..analysis.hosts import Atlas, Hosts
from ..analysis.map_sweep import MapSweep
from ..display import axis_title, number
from ..i18n import t
from ..model import Model
from ..records import Floats
from .effects import row_axis, row_keys, stacked
from .figure import Figure, layout, rows
from .palette import ACCENT, GRADE_INKS, INK, MUTED, SERIES

ZONE_COLOURS = (*SERIES, "#4a78c2", "#8c5a3c")
MOST_ATTRIBUTES = 16
_DARK, _LIGHT = GRADE_INKS[1], GRADE_INKS[0]  # these lie on colours that no theme changes
_HEIGHTS = ("#faf7ef", "#efe9da", "#e0d7c3", "#cbc0a9", "#b1a58f", "#938874", "#736a5b", "#534d43")
_FINE = 96  # points along each side of the drawn relief


def zone_colours(labels: tuple[str, ...]) -> alt.Color:
    key = alt.Legend(
        title=None,
        orient="top",
        columns=alt.ExprRef("width < 520 ? 1 : 2"),
        labelExpr="width < 520 ? split(datum.label, ' · ') : datum.label",  # cut short, a name would lose its "high" or "low"
        labelLimit=340,
        symbolStrokeWidth=0,
    )
    legend = key if len(labels) > 1 else None
    return alt.Color("zone:N", scale=alt.Scale(domain=labels, range=ZONE_COLOURS[: len(labels)]), legend=legend)


def first_zones(atlas: Atlas | None, values: Floats) -> tuple[list[str], tuple[str, ...]]:
    """Each row's main zone, and all zones. With no zones, the hosts are one series."""
    labels = tuple(atlas.names()) if atlas else ("–",)
    zones = atlas.memberships(values).argmax(1) if atlas else np.zeros(len(values), int)
    return [labels[zone] for zone in zones], labels


def sweep_chart(sweep: MapSweep) -> Figure:
    runs = pd.DataFrame(
        [(trial.size, count) for trial in sweep.trials for count in trial.counts], columns=["side", "basins"]
    )
    means = pd.DataFrame(
        {
            "side": trial.size,
            "basins": np.mean(trial.counts),
            "fit": trial.quantisation_error,
            "folds": trial.topographic_error,
        }
        for trial in sweep.trials
    )
    return Figure(_sweep(), {"runs": runs.value_counts().reset_index(name="runs"), "means": means}, sweep.verdict())


@layout
def _sweep() -> alt.LayerChart:
    x = alt.X(
        "side:O", title=t("Map size (cells)"), axis=alt.Axis(labelAngle=0, labelExpr="datum.value + '×' + datum.value")
    )
    y = alt.Y(
        "basins:Q",
        title=t("Basins found"),
        axis=alt.Axis(tickMinStep=1, format="d"),
        scale=alt.Scale(zero=False, padding=22, nice=False),
    )
    runs = rows("runs").encode(x=x, y=y)
    tooltip = [
        alt.Tooltip("basins:Q", title=t("Mean count"), format=".1f"),
        alt.Tooltip("fit:Q", title=t("Quantisation error"), format=".3f"),
        alt.Tooltip("folds:Q", title=t("Topographic error"), format=".1%"),
    ]
    layers = [
        rows("means").mark_line(color=MUTED, strokeWidth=1.5).encode(x=x, y=y),
        runs.mark_circle(color=ACCENT, opacity=1).encode(
            size=alt.Size("runs:Q", scale=alt.Scale(domain=[1, 10], range=[170, 620]), legend=None)
        ),
        runs.mark_text(color=_LIGHT, fontSize=11, fontWeight="bold").encode(text="runs:Q"),
        rows("means").mark_circle(size=900, opacity=0).encode(x=x, y=y, tooltip=tooltip),
    ]
    return alt.LayerChart(layer=layers, height=230)


def relief_chart(model: Model, hosts: Hosts, values: Floats) -> Figure:
    """The U-matrix in bands of height, with each host on its cell and the host on the dials ringed."""
    relief, cells = model.record["relief"], model.record["cells"]
    inputs = model.predictor.stages[0].apply(np.vstack([hosts.values, values]))[:, -cells.shape[1] :]
    ys, xs = np.divmod(((cells**2).sum(1) - 2 * inputs @ cells.T).argmin(1), len(relief)) + np.array(0.5)
    apart = np.random.default_rng(0).uniform(-0.35, 0.35, (2, len(hosts.names)))  # hosts share cells
    zones, labels = first_zones(Atlas.of(model), hosts.values)
    data = {
        "ground": _bands(relief),
        "hosts": pd.DataFrame({"x": xs[:-1] + apart[0], "y": ys[:-1] + apart[1], "name": hosts.names, "zone": zones}),
        "here": pd.DataFrame({"x": xs[-1:], "y": ys[-1:]}),
    }
    description = t("The map's relief has {count} basins.", count=int(model.record["basins"].max()) + 1)
    return Figure(_relief(len(relief), labels), data, description)


def _bands(relief: Floats) -> pd.DataFrame:
    """Strips of equal height, from the relief interpolated between its cells."""
    from scipy.ndimage import zoom

    fine = zoom(relief, _FINE / len(relief), mode="nearest", grid_mode=True)
    bands = np.digitize(fine, np.linspace(fine.min(), fine.max(), len(_HEIGHTS) + 1)[1:-1])
    line, edge = np.nonzero(np.diff(bands, prepend=-1, append=-1))
    opens, unit = edge[:-1] < _FINE, len(relief) / _FINE
    line, left, right = line[:-1][opens], edge[:-1][opens], edge[1:][opens]
    corners = {"x": left, "x2": right, "y": line, "y2": line + 1}
    return pd.DataFrame({name: at * unit for name, at in corners.items()} | {"band": bands[line, left]})


@layout
def _relief(size: int, labels: tuple[str, ...]) -> alt.LayerChart:
    scale = alt.Scale(domain=[0, size], nice=False)
    place = alt.X("x:Q", axis=None, scale=scale), alt.Y("y:Q", axis=None, scale=scale)
    heights = alt.Scale(domain=list(range(len(_HEIGHTS))), range=_HEIGHTS)
    ends = f"datum.value ? '{t('Ridge: a gap between hosts')}' : '{t('Valley: similar hosts')}'"
    key = alt.Legend(
        title=None,
        orient="bottom",
        values=[0, len(_HEIGHTS) - 1],
        labelExpr=ends,
        symbolType="square",
        symbolStrokeColor=MUTED,
        symbolStrokeWidth=0.5,
    )
    here = rows("here").encode(*place)
    side = f"datum.x < {size / 2}"
    beside: dict[str, Any] = {
        "align": alt.ExprRef(f"{side} ? 'left' : 'right'"),
        "dx": alt.ExprRef(f"{side} ? 17 : -17"),
        "text": t("On the dials"),
    }
    layers = [
        rows("ground")
        .mark_rect(strokeWidth=1)
        .encode(
            *place,
            x2="x2:Q",
            y2="y2:Q",
            color=alt.Color("band:O", scale=heights, legend=key),
            stroke=alt.Stroke("band:O", scale=heights, legend=None),
        ),
        rows("hosts")
        .mark_circle(size=70, opacity=1, stroke=_LIGHT, strokeWidth=0.8)
        .encode(
            *place,
            color=zone_colours(labels),
            tooltip=[alt.Tooltip("name:N", title=t("Host")), alt.Tooltip("zone:N", title=t("Zone"))],
        ),
        here.mark_point(size=620, color=_DARK, strokeWidth=2, opacity=1),
        here.mark_text(**beside, stroke=_LIGHT, strokeWidth=3, strokeJoin="round"),
        here.mark_text(**beside, color=_DARK),
    ]
    return alt.LayerChart(layer=layers, height=480, resolve={"scale": {"color": "independent"}})


def centres_chart(atlas: Atlas) -> Figure:
    """Each zone's centre in real units, for the attributes that name the zones and those that differ most."""
    centres, real, labels = atlas.zones.centres, atlas.centres_in_units(), atlas.labels()
    interest = np.ptp(centres, axis=0)
    interest[[at for zone in range(len(centres)) for at, _ in atlas.marks(zone)]] = np.inf
    shown = np.sort(np.argsort(-interest, kind="stable")[:MOST_ATTRIBUTES])
    indicators, attributes = atlas.indicators(), atlas.attributes()
    is_share = [indicator.kind in ("category", "yes_no") for indicator in indicators]
    names = [attributes[at] if is_share[at] else axis_title(indicators[at]) for at in shown]
    offsets = centres - (centres.max(0) + centres.min(0)) / 2
    cells = [
        {
            "row": row,
            "zone": label,
            "shade": 0.5 + 0.5 * offsets[zone, at] / (abs(offsets).max() or 1),
            "text": f"{real[zone, at]:.0%}" if is_share[at] else number(real[zone, at], 2),
            "leads": bool(centres[:, at].argmax() == zone),
        }
        for row, at in zip(row_keys(names), shown, strict=True)
        for zone, label in enumerate(labels)
    ]
    return Figure(_centres(), {"centres": pd.DataFrame(cells)}, "; ".join(atlas.names()))


@layout
def _centres() -> alt.LayerChart:
    axis = alt.Axis(orient="top", labelAngle=0, ticks=False, domain=False)
    cells = rows("centres").encode(x=alt.X("zone:N", title=None, axis=axis), y=row_axis())
    shade = alt.Opacity("shade:Q", scale=alt.Scale(domain=[0, 1], range=[0.02, 0.55]), legend=None)
    layers = [
        cells.mark_rect(color=ACCENT).encode(opacity=shade),
        cells.mark_text(color=INK, fontWeight=alt.ExprRef("datum.leads ? 'bold' : 'normal'")).encode(text="text:N"),
    ]
    return stacked(layers, 24)


def memberships_chart(atlas: Atlas, names: Sequence[str], memberships: Floats) -> Figure:
    """A bar for each host, split by its memberships."""
    labels, ends = atlas.names(), memberships.cumsum(1).ravel()
    frame = pd.DataFrame(
        {
            "row": np.repeat(row_keys(names), len(labels)),
            "zone": labels * len(names),
            "share": memberships.ravel(),
            "start": ends - memberships.ravel(),
            "end": ends,
        }
    )
    description = t("{name} belongs most to {zone}.", name=names[0], zone=labels[memberships[0].argmax()])
    return Figure(_memberships(tuple(labels)), {"shares": frame}, description)


@layout
def _memberships(labels: tuple[str, ...]) -> alt.LayerChart:
    shares = rows("shares").encode(y=row_axis())
    x = alt.X("start:Q", title=t("Membership"), axis=alt.Axis(format="%", tickCount=5), scale=alt.Scale(domain=[0, 1]))
    tooltip = [alt.Tooltip("zone:N", title=t("Zone")), alt.Tooltip("share:Q", title=t("Membership"), format=".0%")]
    layers = [
        shares.mark_bar(size=18).encode(x=x, x2="end:Q", color=zone_colours(labels), tooltip=tooltip),
        shares.transform_filter("datum.share > 0.14")
        .transform_calculate(middle="(datum.start + datum.end) / 2")
        .mark_text(color=_LIGHT, fontSize=11, fontWeight="bold")
        .encode(x="middle:Q", text=alt.Text("share:Q", format=".0%")),
    ]
    return stacked(layers, 24)
