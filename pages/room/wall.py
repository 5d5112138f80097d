"""The wall, as the presenter and the guests see it."""

from collections.abc import Callable

import numpy as np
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


def show_wall(who: Guest | Presenter, model: Model, base: Scenario, try_it: Callable[[Scenario], None]) -> None:
    presenting, posts = isinstance(who, Presenter), wall.posts(model, base)
    if not posts:
        st.info(
            t(
                "Nothing is on the wall for this case yet. Guests move the dials on their phones and send what they find."
            )
        )
        return
    left, right = st.columns(2, gap="large") if presenting else (st.container(), st.container())
    with left:
        chart(wall_chart(model, float(model.predict(np.array(base.base))[0]), posts, 470 if presenting else 260))
    with right:
        st.caption(
            t("Best grade first, then least effort. A star marks a scenario that moves something out of one's hands.")
        )
        with st.container(height=430 if presenting else "content", border=False):
            for number, post in enumerate(posts, 1):
                if presenting or number <= _ON_A_PHONE or post.owner == who.owner:
                    _post(who, model, number, post, try_it)


def _post(
    who: Guest | Presenter, model: Model, number: int, post: wall.Post, try_it: Callable[[Scenario], None]
) -> None:
    details = (t("Effort {cost}", cost=f"{post.effort:.1f}"), str(post.author), changes_text(model, post.scenario, 2))
    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        scenario_row(model, post.score, f"{number}. {post.title}{' *' * post.wishful}", " · ".join(details))
        st.button(t("Try it"), f"try-{post.id}", on_click=try_it, args=(post.scenario,))
        if isinstance(who, Presenter) or post.owner == who.owner:
            st.button(t("Take down"), f"down-{post.id}", on_click=wall.take_down, args=(who, post.id), type="tertiary")
