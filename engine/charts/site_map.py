"""Sites on the land outline: candidates in the colour of their grade, and the leaders by number."""

from dataclasses import dataclass
from typing import Self

import altair as alt
import numpy as np
import pandas as pd

from ..analysis.ranking import SHOWN, Ranking, Standing
from ..display import score_text
from ..grades import LETTERS
from ..i18n import t
from ..records import Floats, Ints
from .figure import Figure, layout, rows
from .land import Frame, project
from .palette import GRADE_INKS, INK, MUTED, grade_scale
from .picking import pick

MOST_DOTS = 3_000  # of candidates, the best; and as many operating sites
MANY = 300  # sites: from here on the map is wide, and a few far-flung ones do not set its frame
_HEIGHTS = {False: 250, True: 380}  # in pixels, by whether the map is wide
_MARKER = 19


@dataclass(frozen=True, eq=False)
class SiteMap:
    """What no dial can change, so that a move only has to place the leaders."""

    points: Floats  # projected, for every row of the table; NaN where a row has no usable coordinates
    frame: Frame
    candidates: pd.DataFrame
    operating: pd.DataFrame
    is_wide: bool
    unplaced: int  # candidates with no usable coordinates
    beyond: int  # candidates outside the frame

    @classmethod
    def of(cls, ranking: Ranking, table: pd.DataFrame, everything: bool = False) -> Self | None:
        """None if no row has coordinates."""
        points = _points(table, ranking.cases.model.spec.coordinates)
        placed = ~np.isnan(points.sum(1))
        if not placed.any():
            return None
        is_wide, framed = placed.sum() >= MANY, points[placed]
        if is_wide and not everything:
            leaders = ranking.rows[placed[ranking.rows]][:SHOWN]
            framed = np.vstack([np.quantile(framed, [0.01, 0.99], axis=0), points[leaders]])
        frame = Frame.around(framed, 2.0 if is_wide else 1.4)
        inside = frame.holds(points)
        standing = ranking.with_case(None, ranking.cases.values[0])
        dots = _marks(standing, np.flatnonzero(inside[ranking.rows])[:MOST_DOTS][::-1], points)
        others = np.setdiff1d(np.flatnonzero(inside), ranking.rows)
        others = others[:: max(1, -(-len(others) // MOST_DOTS))]
        return cls(
            points,
            frame,
            dots.drop(columns="rank"),
            pd.DataFrame(points[others], columns=["x", "y"]),
            bool(is_wide),
            int((~placed[ranking.rows]).sum()),
            int((placed & ~inside)[ranking.rows].sum()),
        )

    def figure(self, standing: Standing, current: int | None) -> Figure:
        shown = standing.shown[self.frame.holds(self.points[standing.rows[standing.shown]])]
        leaders = _marks(standing, shown, self.points)
        room = _MARKER / _HEIGHTS[self.is_wide] * (self.frame.high[1] - self.frame.low[1])
        leaders[["true_x", "true_y"]] = leaders[["x", "y"]]
        leaders[["x", "y"]] = spread_out(leaders[["x", "y"]].to_numpy(float), room)
        here = leaders.loc[leaders["row"] == current, ["x", "y"]].to_numpy(float)
        if current is not None and not len(here):
            here = self.points[[current]]
        data = {
            "operating": self.operating,
            "candidates": self.candidates,
            "leaders": leaders,
            "here": pd.DataFrame(here[self.frame.holds(here)], columns=["x", "y"]),
        }
        return Figure(
            _map(self.frame, self.is_wide), data, t("A map of the sites, with the leading candidates numbered")
        )


def spread_out(points: Floats, room: float) -> Floats:
    """Move each marker that an earlier one would cover to the nearest free place."""
    turns = np.linspace(0, 2 * np.pi, 12, endpoint=False)
    around = np.column_stack([np.cos(turns), np.sin(turns)])
    steps = room * np.vstack([[0, 0], *(reach * around for reach in (0.5, 1, 1.5, 2, 3, 4))])
    placed = points.copy()
    for count in range(1, len(points)):
        tried = points[count] + steps
        placed[count] = tried[(np.linalg.norm(tried[:, None] - placed[:count], axis=2).min(1) >= room).argmax()]
    return placed


def _points(table: pd.DataFrame, coordinates: tuple[str, str] | None) -> Floats:
    if not coordinates or any(column not in table for column in coordinates):
        return np.full((len(table), 2), np.nan)
    latitude, longitude = (
        pd.to_numeric(table[column], errors="coerce").to_numpy(float, na_value=np.nan) for column in coordinates
    )
    usable = (np.abs(latitude) <= 90) & (np.abs(longitude) <= 360)
    if usable.any():  # sites on both sides of the date line belong together
        middle = np.quantile(longitude[usable], 0.5, method="lower")
        longitude = (np.where(usable, longitude, 0) - middle + 180) % 360 + middle - 180
    return np.where(usable[:, None], project(np.column_stack([longitude, latitude])), np.nan)


def _marks(standing: Standing, positions: Ints, points: Floats) -> pd.DataFrame:
    table, spec = standing.table(positions), standing.ranking.cases.model.spec
    x, y = points[table["row"]].T
    shown = [score_text(spec, score) for score in table["score"]]
    return table[["rank", "row", "name", "grade"]].assign(x=x, y=y, shown=shown)


@layout
def _map(frame: Frame, is_wide: bool) -> alt.LayerChart:
    # Named, or Altair would move the shapes to the top level, where the page's own rows replace them.
    sea = alt.Chart(alt.InlineData([frame.sea()], name="sea")).mark_geoshape(
        fill="#5b9bd5", opacity=0.1, stroke=None, aria=False
    )
    land = alt.Chart(alt.InlineData([frame.land()], name="land")).mark_geoshape(
        fill="#b8a98a", fillOpacity=0.26, stroke=MUTED, strokeWidth=0.5, aria=False
    )
    place = {"longitude": "x:Q", "latitude": "y:Q"}
    key = alt.Legend(title=t("Grade"), orient="bottom", titleOrient="left", offset=4, columnPadding=8)
    colour = alt.Color("grade:N", scale=grade_scale(), legend=key)
    tips = [
        alt.Tooltip("name:N", title=t("Site")),
        alt.Tooltip("shown:N", title=t("Score")),
        alt.Tooltip("grade:N", title=t("Grade")),
    ]
    leaders = rows("leaders").encode(**place, tooltip=tips)
    ink = alt.ExprRef(f"{dict(zip(LETTERS, GRADE_INKS, strict=True))}[datum.grade]")
    dots = rows("candidates").mark_circle(size=14 if is_wide else 40, opacity=0.9, cursor="pointer", aria=False)
    layers = [
        sea,
        land,
        rows("operating").mark_square(size=7 if is_wide else 10, color=MUTED, opacity=0.8, aria=False).encode(**place),
        pick(dots.encode(colour, **place, tooltip=tips)),
        leaders.mark_rule(color=MUTED, strokeWidth=1.5).encode(longitude2="true_x:Q", latitude2="true_y:Q"),
        leaders.mark_circle(size=300, opacity=1, stroke=INK, strokeWidth=0.8, cursor="pointer").encode(colour),
        leaders.transform_filter("datum.rank < 100")
        .mark_text(color=ink, fontSize=11, fontWeight="bold", dy=0.5, cursor="pointer")
        .encode(text="rank:Q"),
        rows("here").mark_point(size=560, stroke=INK, strokeWidth=2, opacity=1).encode(**place),
    ]
    projection = alt.Projection(type="identity", reflectY=True)
    return alt.LayerChart(layer=layers, projection=projection, height=_HEIGHTS[is_wide] + 50)
