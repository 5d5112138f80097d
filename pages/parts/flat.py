"""A model that found no pattern gives every case one score. Charts of its differences would magnify rounding error."""

from collections.abc import Callable
from functools import lru_cache, wraps

import numpy as np
import streamlit as st

from engine.cases import Cases
from engine.display import score_text
from engine.i18n import t

from .view import View
from .widgets import plain

_NEGLIGIBLE = 1e-3  # as a share of the interval's width


@lru_cache(maxsize=4)
def _is_flat(cases: Cases) -> bool:
    low, high = cases.model.interval(cases.scores[:1])
    return len(cases) > 1 and bool(np.ptp(cases.scores) < _NEGLIGIBLE * (high[0] - low[0]))


def unless_flat(render: Callable[[View], None]) -> Callable[[View], None]:
    """For a tab that shows differences between scores."""

    @wraps(render)
    def guarded(view: View) -> None:
        if not _is_flat(view.cases):
            render(view)
            return
        words = t(
            "The model found no pattern in this table, so it gives every case the same score, {score}. More rows or other indicators may help. The Trust tab has its held-out error.",
            score=score_text(view.spec, view.cases.scores[0]),
        )
        st.info(plain(words))

    return guarded
