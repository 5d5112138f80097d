"""The round values at which a dial can rest."""

import math

import numpy as np

from ..records import Floats
from .spec import Indicator

MOST_STOPS = 120


def round_step(at_least: float) -> float:
    """The smallest of 1, 2 or 5 times a power of ten that is large enough."""
    power = 10.0 ** math.floor(math.log10(at_least))
    return significant(next(digit * power for digit in (1, 2, 5, 10) if digit * power >= at_least * (1 - 1e-9)), 1)


def significant(value: float, digits: int) -> float:
    return float(f"{value:.{digits}g}")


def span(indicator: Indicator) -> tuple[float, float]:
    """The ends of a settled indicator's dial."""
    if indicator.kind != "number":
        return 0.0, float(max(len(indicator.levels), 2) - 1)
    assert indicator.low is not None and indicator.high is not None
    return indicator.low, indicator.high


def stops(indicator: Indicator) -> Floats:
    """Rising values from one end of a settled indicator's dial to the other."""
    low, high = span(indicator)
    if indicator.kind != "number":
        return np.arange(high + 1)
    step = indicator.step or round_step((high - low) / MOST_STOPS)
    if indicator.log_dial and high > 0:
        first = low if low > 0 else indicator.step or high / 1e4
        digits = 2 if high > 30 * first else 3
        inner = np.array([significant(value, digits) for value in np.geomspace(first, high, MOST_STOPS)])
        if indicator.step:
            inner = np.round(inner / step) * step
    else:
        step *= round_step(max(1.0, (high - low) / MOST_STOPS / step))
        inner = np.arange(math.ceil(low / step), math.floor(high / step) + 1) * step
    rounded = {significant(value, 12) + 0.0 for value in inner}
    return np.array(sorted({low, high} | {value for value in rounded if low < value < high}))
