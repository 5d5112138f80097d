"""Principal components: the scree plot and the loadings."""

import altair as alt
import numpy as np
import pandas as pd

from ..analysis.learned_weights import memberships_of
from ..features.pca import Components
from ..i18n import t
from ..model import Model
from .figure import Figure, layout, rows
from .matrix import signed_matrix
from .palette import ACCENT, INK, MUTED

MOST_COLUMNS = 16


def scree(components: Components) -> Figure:
    numbers = np.arange(1, len(components.shares) + 1)
    table = pd.DataFrame(
        {
            "number": numbers,
            "eigenvalue": components.eigenvalues,
            "share": components.shares,
            "total": components.shares.cumsum(),
            "status": np.where(numbers <= components.count, t("Kept"), t("Dropped")),
        }
    )
    data = {"components": table, "threshold": pd.DataFrame({"share": [components.threshold]})}
    return Figure(_scree(), data, t("Each component's share of the variance"))


@layout
def _scree() -> alt.LayerChart:
    x = alt.X("number:O", title=t("Component"), axis=alt.Axis(labelAngle=0, labelOverlap=True))
    y = alt.Y(
        field="share",
        type="quantitative",
        title=t("Share of variance"),
        scale=alt.Scale(domain=[0, 1]),
        axis=alt.Axis(format="%", grid=False),
    )
    tips = [
        alt.Tooltip("eigenvalue:Q", title=t("Eigenvalue"), format=".3f"),
        alt.Tooltip("share:Q", title=t("Share of variance"), format=".1%"),
        alt.Tooltip("total:Q", title=t("Cumulative share"), format=".1%"),
    ]
    status = alt.Scale(domain=[t("Kept"), t("Dropped")], range=[ACCENT, MUTED])
    marks, threshold = rows("components").encode(x, tooltip=tips), rows("threshold").encode(y)
    total = marks.encode(y.field("total"))
    layers = [
        marks.mark_bar().encode(y, alt.Color("status:N", scale=status, legend=alt.Legend(title=None, orient="top"))),
        threshold.mark_rule(color=INK, strokeDash=[4, 3], opacity=0.6),
        threshold.mark_text(color=INK, align="left", dx=4, dy=-7).encode(
            x=alt.value(0), text=alt.value(t("Threshold"))
        ),
        total.mark_line(color=MUTED, strokeWidth=1.5),
        total.mark_circle(color=INK, size=26, opacity=1),
        total.transform_filter("datum.number > 1")
        .mark_text(color=INK, dy=13, fontSize=10, opacity=alt.ExprRef("bandwidth('x') > 24 ? 1 : 0"))
        .encode(text=alt.Text("total:Q", format=".0%")),
    ]
    return alt.LayerChart(layer=layers, height=260)


def output_names(components: Components) -> list[str]:
    """1, 2, 3; and 3a, 3b for the parts of a component that was split."""
    parents = components.parents.tolist()
    return [
        f"{parent + 1}{'abc'[parents[:place].count(parent)] if parents.count(parent) > 1 else ''}"
        for place, parent in enumerate(parents)
    ]


def loadings(model: Model, components: Components) -> Figure:
    factors = memberships_of(model).names(model.spec.indicators)
    shown = components.loadings[:, :MOST_COLUMNS]
    title = t("Rotated component") if components.trimmed else t("Component")
    return signed_matrix(shown, factors, output_names(components)[:MOST_COLUMNS], title, reach=1)
