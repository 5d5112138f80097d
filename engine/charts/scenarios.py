"""Several scenarios on one scale of grades."""

from collections.abc import Sequence
from dataclasses import replace

import altair as alt
import numpy as np
import pandas as pd

from ..display import score_text
from ..i18n import t
from ..model import Model
from ..records import Floats
from ..scenario_file import Named
from ..workshop.wall import Post
from .figure import Figure, layout, rows
from .palette import INK, MUTED, grade_scale
from .scores import ScoreAxis


def share_a_scale(scenarios: Sequence[Named]) -> bool:
    return len({(named.model.spec.target, named.model.grades.cuts) for named in scenarios}) == 1


def scenario_scores(scenarios: Sequence[Named]) -> Figure:
    """Each score with its interval. The scenarios must share a scale."""
    model, scores = scenarios[0].model, np.array([named.score for named in scenarios])
    low, high = np.hstack([named.model.interval(scores[[place]]) for place, named in enumerate(scenarios)])
    axis = ScoreAxis.of(model, np.concatenate([low, high, model.grades.cuts]))
    frame = pd.DataFrame({"name": [named.name for named in scenarios], "score": scores, "low": low, "high": high})
    description = t("Each scenario's score with its 90% interval")
    return Figure(_scores(axis), {"scenarios": frame, "bands": axis.bands(model)}, description)


@layout
def _scores(axis: ScoreAxis) -> alt.LayerChart:
    colour = alt.Color("grade:N", scale=grade_scale(), legend=None)
    names = alt.Axis(labelLimit=120, labelFlush=False, ticks=False, domain=False)
    bands, marks = rows("bands"), rows("scenarios").encode(y=alt.Y("name:N", sort=None, title=None, axis=names))
    return alt.LayerChart(
        layer=[
            bands.mark_rect(opacity=0.3).encode(axis.x("start:Q"), x2="end:Q", color=colour),
            bands.mark_text(color=INK, baseline="bottom", fontWeight="bold").encode(
                axis.x("middle:Q"), y=alt.value(-3), text="grade:N"
            ),
            marks.mark_rule(color=INK, strokeWidth=2).encode(axis.x("low:Q"), x2="high:Q"),
            marks.mark_circle(color=INK, size=110, opacity=1).encode(axis.x("score:Q")),
        ],
        height=alt.Step(26),
    )


def wall_chart(model: Model, start_score: float, posts: Sequence[Post], height: int) -> Figure:
    """Score against effort. Each post is a numbered dot, in the order given."""
    scores, efforts = np.array([[post.score, post.effort] for post in posts]).T
    ends = np.concatenate(model.interval(np.append(scores, start_score)))
    axis = ScoreAxis.of(model, ends)
    if model.spec.target.kind == "risk":  # a room's scenarios lie close together, so show just their grades
        axis = replace(axis, low=max(0.0, ends.min() - 0.05), high=min(1.0, ends.max() + 0.05))
    reach = 1.3 * max(1.0, efforts.max())
    along = np.log if axis.in_logs else np.asarray
    places = np.column_stack([efforts / reach, along(scores) / np.ptp(along([axis.low, axis.high]))])
    frame = pd.DataFrame(
        {
            "number": _numbers(places * height),
            "title": [post.title for post in posts],
            "effort": efforts,
            "score": scores,
            "shown": [score_text(model.spec, score) for score in scores],
        }
    )
    start = pd.DataFrame({"score": [start_score], "reach": [reach]})
    data = {"posts": frame[::-1], "start": start, "bands": axis.bands(model)}  # the best is drawn last, on top
    return Figure(_wall(axis, height), data, t("The room's scenarios, by score and effort"))


def _numbers(pixels: Floats) -> list[str]:
    """A dot that lies under a better one goes without its number, or 2 and 3 would read as 23."""
    gaps = np.linalg.norm(pixels[:, None] - pixels, axis=2)
    return ["" if (gaps[place, :place] < 20).any() else str(place + 1) for place in range(len(pixels))]


@layout
def _wall(axis: ScoreAxis, height: int) -> alt.LayerChart:
    title = t("Effort (standard deviations of change)")
    effort = alt.X("effort:Q", title=title, scale=alt.Scale(nice=False), axis=alt.Axis(grid=False, tickCount=6))
    tooltip = [
        alt.Tooltip("title:N", title=t("Scenario")),
        alt.Tooltip("shown:N", title=t("Score")),
        alt.Tooltip("effort:Q", title=t("Effort"), format=".1f"),
    ]
    posts = rows("posts").encode(effort, axis.y("score:Q"), tooltip=tooltip)
    start = rows("start").encode(axis.y("score:Q"))
    return alt.LayerChart(
        layer=[
            axis.band_layer(),
            start.mark_rule(color=MUTED, strokeDash=[4, 3], strokeWidth=1.5),
            start.mark_text(color=INK, align="right", dx=-4, dy=-9, text=t("Presenter")).encode(x="reach:Q"),
            posts.mark_circle(color="#16202a", stroke="white", strokeWidth=1, size=620, opacity=1),
            posts.mark_text(color="white", fontWeight="bold", fontSize=13).encode(text="number:N"),
        ],
        height=height,
    )
