"""Membership shapes, and the fuzzy evaluation matrix."""

from functools import lru_cache

import altair as alt
import numpy as np
import pandas as pd

from ..analysis.learned_weights import memberships_of
from ..display import axis_title, level_names, value_text
from ..features.memberships import degree
from ..i18n import t
from ..model import Model
from ..records import Floats
from ..tables.spec import Indicator, Membership
from ..tables.stops import span, stops
from .figure import Figure, layout, rows
from .matrix import matrix_chart
from .palette import ACCENT, INK, MUTED
from .picking import pick

_ROW_HEIGHT = 27
_BINS = 30


def _outline(indicator: Indicator, membership: Membership) -> tuple[Floats, Floats]:
    """Values along the dial, with every corner among them, and their memberships."""
    corners = np.array(membership.points)
    corners = np.concatenate([corners, np.nextafter(corners, -np.inf), np.nextafter(corners, np.inf)])
    values = np.union1d(span(indicator), np.clip(corners, *span(indicator)))
    return values, degree(membership, values)


def _along(indicator: Indicator, values: Floats) -> Floats:
    low, high = span(indicator)
    return np.asarray(np.clip((values - low) / (high - low), 0, 1))


def all_shapes(model: Model, values: Floats, chosen: int) -> Figure:
    """A row for each indicator with an order: its shape, this case's place on it, and its membership."""
    marks: list[tuple[object, ...]] = []
    for term in memberships_of(model).terms:
        if term.membership:
            indicator, value = model.spec.indicators[term.source], values[[term.source]]
            found = _along(indicator, value)[0], degree(term.membership, value)[0], term.source == chosen
            marks.append((len(marks), term.source, str(indicator.name), value_text(indicator, value[0]), *found))
    table = pd.DataFrame(marks, columns=["slot", "row", "name", "value", "along", "degree", "chosen"])
    data = {"shapes": _shape_lines(model), "marks": table}
    return Figure(_all_shapes(len(table)), data, t("Each indicator's membership shape, with this case marked"))


@lru_cache(maxsize=8)
def _shape_lines(model: Model) -> pd.DataFrame:
    shapes = [(model.spec.indicators[one.source], one.membership) for one in memberships_of(model).terms]
    points = [
        (slot, along, height)
        for slot, (indicator, shape) in enumerate((indicator, shape) for indicator, shape in shapes if shape)
        for values, degrees in [_outline(indicator, shape)]
        for along, height in zip(_along(indicator, values), degrees, strict=True)
    ]
    return pd.DataFrame(points, columns=["slot", "along", "degree"])


@layout
def _all_shapes(count: int) -> alt.LayerChart:
    down = alt.Scale(domain=[count, 0], nice=False)
    x = alt.X("along:Q", axis=None, scale=alt.Scale(range=[alt.ExprRef("width * 0.56"), alt.ExprRef("width - 44")]))
    levels = {
        "top": "datum.slot",
        "bottom": "datum.slot + 1",
        "middle": "datum.slot + 0.5",
        "floor": "datum.slot + 0.8",
        "level": "datum.slot + 0.8 - 0.6 * datum.degree",
    }
    shapes, marks = (rows(name).transform_calculate(**levels) for name in ("shapes", "marks"))

    def y(field: str) -> alt.Y:
        return alt.Y(f"{field}:Q", scale=down, axis=None)

    names = marks.mark_text(color=INK, align="left", fontSize=12, limit=alt.ExprRef("width * 0.56 - 12"))
    cover = marks.mark_rect(color=MUTED, cursor="pointer", opacity=alt.ExprRef("datum.chosen ? 0.16 : 0"))
    tips = [alt.Tooltip("name:N", title=t("Indicator")), alt.Tooltip("value:N", title=t("This case"))]
    layers = [
        shapes.mark_area(color=ACCENT, opacity=0.18).encode(x, y("level"), y2="floor:Q", detail="slot:N"),
        shapes.mark_line(color=ACCENT, strokeWidth=1.5).encode(x, y("level"), detail="slot:N"),
        marks.mark_circle(color=INK, size=34, opacity=1).encode(x, y("level")),
        names.encode(y("middle"), x=alt.value(4), text="name:N"),
        marks.mark_text(color=INK, align="right", dx=-4, fontSize=12).encode(
            y("middle"), x=alt.value("width"), text=alt.Text("degree:Q", format=".2f")
        ),
        pick(cover.encode(y("top"), y2="bottom:Q", x=alt.value(0), x2=alt.value("width"), tooltip=tips)),
    ]
    return alt.LayerChart(layer=layers, height=count * _ROW_HEIGHT)


def value_bars(indicator: Indicator, column: Floats) -> pd.DataFrame:
    """Where a table's rows lie along the dial, with the tallest bar at half the height of a membership chart."""
    low, high = span(indicator)
    rests = stops(indicator)
    if len(rests) <= 2 * _BINS:
        edges = np.concatenate([[low], (rests[1:] + rests[:-1]) / 2, [high]])
    else:
        edges = np.linspace(low, high, _BINS + 1)
    counts = np.histogram(np.clip(column, low, high), edges)[0]
    return pd.DataFrame({"start": edges[:-1], "end": edges[1:], "degree": 0.5 * counts / counts.max()})


def one_shape(indicator: Indicator, membership: Membership, bars: pd.DataFrame, value: float) -> Figure:
    values, degrees = _outline(indicator, membership)
    here = np.clip([value], *span(indicator))
    data = {
        "bars": bars,
        "shape": pd.DataFrame({"value": values, "degree": degrees}),
        "case": pd.DataFrame({"value": here, "degree": degree(membership, np.array([value]))}),
    }
    words = () if indicator.kind == "number" else tuple(level_names(indicator))
    shape = _one_shape(axis_title(indicator), span(indicator), words)
    return Figure(shape, data, t("The membership shape, over the spread of the table's rows"))


@layout
def _one_shape(title: str, ends: tuple[float, float], words: tuple[str, ...]) -> alt.LayerChart:
    axis = alt.Axis(tickCount=5, grid=False, format="~s" if ends[1] >= 1e5 else ",~r")
    if words:  # a parameter carries the words, so that they are never read as an expression
        axis = alt.Axis(values=list(range(len(words))), labelExpr="words[datum.value]", grid=False)
    x = alt.X(
        field="value",
        type="quantitative",
        title=title,
        scale=alt.Scale(domain=list(ends), nice=False, zero=False),
        axis=axis,
    )
    y = alt.Y("degree:Q", title=t("Membership"), scale=alt.Scale(domain=[0, 1]), axis=alt.Axis(values=[0, 0.5, 1]))
    layers = [
        rows("bars").mark_rect(color=MUTED, opacity=0.28).encode(x.field("start"), y, x2="end:Q", y2=alt.datum(0)),
        rows("shape").mark_line(color=ACCENT, strokeWidth=2.5).encode(x, y),
        rows("case").mark_circle(color=INK, size=80, opacity=1).encode(x, y),
    ]
    return alt.LayerChart(layer=layers, height=190).add_params(alt.param("words", value=list(words)))


def evaluation_matrix(model: Model, names: list[str], values: Floats, raw: bool) -> Figure:
    """A column for each site, shaded by membership. With `raw`, the cells hold the figures that went in."""
    memberships, indicators = memberships_of(model), model.spec.indicators
    degrees, factors = memberships.apply(values).T, memberships.names(indicators)
    texts = [[f"{found:.2f}" for found in row] for row in degrees]
    for place, term in enumerate(memberships.terms if raw else ()):
        indicator = indicators[term.source]
        bare = indicator.but(unit="")
        texts[place] = [value_text(bare, value) for value in values[:, term.source]]
        factors[place] = axis_title(indicator) if term.membership else factors[place]
    return matrix_chart(degrees, texts, factors, names, t("Candidates, best first"))
