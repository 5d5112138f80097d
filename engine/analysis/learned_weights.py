"""How much a network makes of each indicator, on the same scale as weights that people set."""

import numpy as np
import pandas as pd

from ..features.memberships import Memberships, Term
from ..model import Model
from ..records import Floats
from ..studies.expert import prior_weights

_CELLS = 2_000_000  # rows are sampled so that about this many figures are scored
_MOST_ROWS = 300


def memberships_of(model: Model) -> Memberships:
    stage = model.predictor.stages[0]
    assert isinstance(stage, Memberships)
    return stage


def learned_weights(model: Model, values: Floats) -> pd.DataFrame:
    """For each indicator: its prior and learned weight, and the least and most that a member of the ensemble gives it.

    A learned weight is the share of the mean change in the network's answer, over these rows, as the indicator's
    membership goes from 0 to 1. For a weighted sum of memberships that is exactly its weight.
    """
    indicators, terms = model.spec.indicators, memberships_of(model).terms
    rows = int(np.clip(_CELLS // (2 * len(terms) ** 2), 20, _MOST_ROWS))
    sample = values[:: -(-len(values) // rows)]
    swings = np.empty((len(model.predictor.weights), len(indicators)))
    for position in range(len(indicators)):
        ends = [end for term in terms if term.source == position for end in _ends(term)]
        probes = np.tile(sample, (len(ends), 1))
        probes[:, position] = np.repeat(ends, len(sample))
        answers = model.predictor.members(probes).reshape(len(swings), len(ends), len(sample))
        swings[:, position] = np.ptp(answers, axis=1).mean(1)
    shares = swings / np.maximum(swings.sum(1, keepdims=True), 1e-300)
    return pd.DataFrame(
        {
            "name": [str(indicator.name) for indicator in indicators],
            "prior": prior_weights(indicators),
            "learned": shares.mean(0),
            "least": shares.min(0),
            "most": shares.max(0),
        }
    )


def _ends(term: Term) -> list[float]:
    if term.membership is None:
        return [float(term.level or 0)]
    return list(term.membership.points)
