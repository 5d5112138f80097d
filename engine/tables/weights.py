"""Weights for a table with no outcome, typed in or taken from a Delphi round."""

from collections.abc import Mapping

from ..analysis.delphi import read_ratings, summarise
from ..errors import InputError
from .conform import indicator_named
from .spec import Spec


def delphi_weights(content: bytes, name: str, experts_in_rows: bool = False) -> dict[str, float]:
    """Each kept indicator's share of the panel's mean ratings, and 0 for a dropped one."""
    ratings = read_ratings(content, name, experts_in_rows)
    panel = summarise(ratings.names, ratings.values)
    return {str(indicator): float(weight) for indicator, weight in zip(panel.names, panel.weights, strict=True)}


def weighted(spec: Spec, weights: Mapping[str, float]) -> Spec:
    """Only the indicators with a positive weight remain. A weight may name an indicator's column or its label."""
    chosen = {}
    for name, weight in weights.items():
        if not 0 <= weight < float("inf"):
            raise InputError("The weight of “{column}” must be zero or more.", column=name)
        if weight > 0:
            indicator = indicator_named(spec, name)
            chosen[indicator.column] = indicator.but(weight=weight)
    if not chosen:
        raise InputError("Give at least one indicator a weight above zero.")
    return spec.but(indicators=tuple(chosen.values()))
