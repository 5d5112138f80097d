"""The peer: the supply-chain page as Streamlit is usually written, with the same model and the same charts.

It has 23 `st.slider`, runs whole on each move, builds its Altair charts each time and trains in the page's own thread.
"""

import os
from collections.abc import Callable
from typing import Any

import numpy as np
import streamlit as st

from engine.charts import figure

if os.environ.get("PLAIN_LOADS_TORCH"):
    import torch  # noqa: F401


def _built_each_time(build: Callable[..., Any]) -> Callable[..., Any]:
    return lambda *args, **kwargs: build(*args, **kwargs).to_dict()  # what st.altair_chart does


figure.layout = _built_each_time

from engine.analysis.attribution import reasons  # noqa: E402
from engine.analysis.curves import sweep_indicators  # noqa: E402
from engine.cases import Cases  # noqa: E402
from engine.charts.overview import response, score_histogram, standing  # noqa: E402
from engine.charts.scores import ScoreAxis  # noqa: E402
from engine.charts.waterfall import waterfall  # noqa: E402
from engine.studies.supply_chain import SupplyChainSettings  # noqa: E402
from engine.tables.dataset import simulated  # noqa: E402
from engine.training import train  # noqa: E402


@st.cache_resource
def trained(seed: int) -> Cases:
    dataset = simulated("supply-chain")
    return Cases.of(train("supply-chain", dataset, SupplyChainSettings(seed=seed)), dataset.frame)


st.set_page_config(layout="wide")
cases = trained(int(st.query_params.get("seed", 0)))
model, base = cases.model, cases.values[cases.representative]
left, right = st.columns([5, 8])
values = np.array(
    [
        left.slider(str(indicator.name), indicator.low, indicator.high, float(start), indicator.step)
        for indicator, start in zip(model.spec.indicators, base, strict=True)
    ]
)
base_score, score, typical_score = model.predict(np.stack([base, values, model.profile.typical]))
right.metric(f"Grade {model.grades.letter(score)}", f"{score:.3f}")
if st.query_params.get("tab") == "Why":
    charts = [
        waterfall(model, reasons(model, base, values), base_score, "Base case", "Scenario"),
        waterfall(model, reasons(model, model.profile.typical, values), typical_score, "Typical case", "Scenario"),
    ]
else:
    (sweep,) = sweep_indicators(model, base, values, [0])
    charts = [
        standing(model, score_histogram(model, cases.scores), base_score, score),
        response(model, sweep, values[0], ScoreAxis.of(model, cases.scores)),
    ]
for chart in charts:
    right.vega_lite_chart(spec=chart.layout | {"datasets": chart.data}, width="stretch")
