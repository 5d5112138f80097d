"""The opening tab: the case among the others, and its score along one dial."""

from functools import lru_cache

import numpy as np
import pandas as pd
import streamlit as st

from engine.analysis.curves import sweep_indicators
from engine.cases import Cases
from engine.charts.overview import response, score_histogram, standing
from engine.charts.scores import ScoreAxis
from engine.i18n import msg, t

from ..parts.flat import unless_flat
from ..parts.tab import Tab
from ..parts.view import View
from ..parts.widgets import chart, plain


@lru_cache(maxsize=4)
def _spread(cases: Cases) -> tuple[pd.DataFrame, np.ndarray]:
    low, high = cases.model.interval(np.quantile(cases.scores, [0.01, 0.99]))
    return score_histogram(cases.model, cases.scores), np.array([low[0], high[1]])


@unless_flat
def render(view: View) -> None:
    model, cases, base, values = view.model, view.cases, view.base, view.values
    base_score, score = model.predict(np.stack([base, values]))
    histogram, usual = _spread(cases)
    if len(cases) > 1:
        share = f"{(cases.scores < score).mean():.0%}"
        st.markdown(
            "**"
            + t("This score is higher than {share} of the {count} cases", share=share, count=f"{len(cases):,}")
            + "**"
        )
        chart(standing(model, histogram, base_score, score))
    if view.focus is None:
        sweep = max(sweep_indicators(model, base, values), key=lambda found: np.ptp(found.scores))
        heading = t("“{name}” can move this score the most", name=plain(view.spec.indicators[sweep.members[0]].name))
    else:
        (sweep,) = sweep_indicators(model, base, values, [view.focus])
        heading = t("How the score follows “{name}”", name=plain(view.spec.indicators[view.focus].name))
    st.markdown(f"**{heading}**", help=t("Everything else stays as it is. The shaded band is the 90% interval."))
    reach = (
        usual
        if usual[0] <= sweep.scores.min() and sweep.scores.max() <= usual[1]
        else np.concatenate([usual, sweep.scores])
    )
    chart(response(model, sweep, values[sweep.members[0]], ScoreAxis.of(model, reach)))


TAB = Tab("overview", msg("Overview"), render, live=True)
