"""The wall, as the presenter and the guests see it."""

from collections.abc import Callable

import streamlit as st

from engine.analysis.side_by_side import changes_text
from engine.charts.scenarios import wall_chart
from engine.i18n import t
from engine.model import Model
from engine.scenario import Scenario
from engine.workshop import wall
from engine.workshop.door import Guest, Presenter

from ..parts.scenario_row import scenario_row
from ..parts.widgets import chart

_ON_A_PHONE = 10  # besides the guest's own


def show_wall(who: Guest | Presenter, model: Model, presented: Scenario, look: Callable[[wall.Post], None]) -> None:
    presenting, posts = isinstance(who, Presenter), wall.posts(model, presented)
    if not posts:
        st.info(
            t(
                "Nothing is on the wall for this case yet. Guests move the dials on their phones and send what they find."
            )
        )
        return
    left, right = st.columns(2, gap="large") if presenting else (st.container(), st.container())
    with left:
        start = float(model.predict(presented.values(model.spec))[0])
        chart(wall_chart(model, start, posts, 520 if presenting else 280))
    with right:
        notes = [t("Best grade first, then least effort from the presenter's dials.")]
        notes += [t("A star marks a change to something that is out of one's hands.")] * any(
            post.wishful for post in posts
        )
        st.caption(" ".join(notes))
        with st.container(height=480 if presenting else "content", border=False, key="posts"):
            for number, post in enumerate(posts, 1):
                if presenting or number <= _ON_A_PHONE or post.owner == who.owner:
                    _post(who, model, number, post, look)


def _post(
    who: Guest | Presenter, model: Model, number: int, post: wall.Post, look: Callable[[wall.Post], None]
) -> None:
    title, *author = _byline(post)
    details = (t("Effort {cost}", cost=f"{post.effort:.1f}"), *author, changes_text(model.spec, post.moves))
    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        scenario_row(model, post.score, f"{number}. {title}{' *' * post.wishful}", " · ".join(details))
        st.button(t("Open"), f"look-{post.id}", on_click=look, args=(post,))
        if isinstance(who, Presenter) or post.owner == who.owner:
            st.button(t("Take down"), f"down-{post.id}", on_click=wall.take_down, args=(who, post.id), type="tertiary")


def _byline(post: wall.Post) -> tuple[str, ...]:
    """The title and the author; or, for a post with no title of its own, just the author."""
    return (str(post.author),) if post.title in (post.author.en, post.author.zh) else (post.title, str(post.author))
