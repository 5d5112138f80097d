"""A model that found no pattern gives every case one score. Charts of its differences would magnify rounding error."""

from collections.abc import Callable
from functools import wraps

import streamlit as st

from engine.analysis.summary import flat_notice

from .view import View
from .widgets import plain


def unless_flat(render: Callable[[View], None]) -> Callable[[View], None]:
    """For a tab that shows differences between scores."""

    @wraps(render)
    def guarded(view: View) -> None:
        if notice := flat_notice(view.model):
            st.info(plain(notice))
        else:
            render(view)

    return guarded
