"""Untrained models with every kind of indicator: quick to make, and far bumpier than a trained one."""

from functools import cache

import numpy as np

from engine.analysis.interval import Band
from engine.analysis.profile import Profile
from engine.features.scaling import Scaling
from engine.model import Model
from engine.networks.mlp import Mlp
from engine.predictor import Link, Predictor
from engine.tables.spec import Indicator, Spec, Target
from engine.tables.stops import span

MIXED = (
    Indicator(column="delay", low=0, high=20, step=1, group="road"),
    Indicator(column="margin", low=-1, high=1, step=0.1, effort=2, group="firm"),
    Indicator(column="sales", low=1, high=30, step=1, log_dial=True, group="firm"),
    Indicator(column="insured", kind="yes_no"),
    Indicator(column="route", kind="category", levels=("air", "rail", "sea"), group="road"),
    Indicator(column="credit", kind="rating", levels=("AA", "A", "B", "C")),
    Indicator(column="age", low=0, high=50, step=5, changeable=False),
)


def numbers(count):
    return tuple(Indicator(column=f"x{number}", low=-10, high=10, step=0.25) for number in range(count))


def _with_profile(indicators, values, predictor, better="low", half_width=0.0):
    cuts = np.quantile(predictor.predict(values), [0.2, 0.4, 0.6, 0.8]) + 1e-9 * np.arange(4)
    spec = Spec(target=Target(column="y", kind="amount", better=better), indicators=indicators, cuts=tuple(cuts))
    profile = Profile.fit(spec, values)
    return Model(
        study="toy", settings={}, spec=spec, predictor=predictor, profile=profile, band=Band(half_width=half_width)
    )


@cache
def bumpy(seed=0, better="low", indicators=MIXED, link=Link()):  # noqa: B008
    """A random network, and the 300 rows that its profile describes."""
    rng = np.random.default_rng(seed)
    values = np.column_stack([
        rng.uniform(*span(indicator), 300) if indicator.kind == "number" else rng.integers(span(indicator)[1] + 1, size=300)
        for indicator in indicators
    ])  # fmt: skip
    scaling = Scaling.fit(indicators, values, "z_score")
    network = Mlp(inputs=len(scaling.ramps), hidden=5)
    weights = rng.normal(0, 1.6 / np.sqrt(network.inputs), (2, network.size))
    predictor = Predictor(fills=values[0], stages=(scaling,), network=network, weights=weights, link=link)
    return _with_profile(indicators, values, predictor, better, half_width=0.1), values


def linear(slopes, indicators=None, values=None, half_width=0.0):
    """The score is the sum of slope × value. Unless given, the rows are independent with a standard deviation of 2."""
    indicators = indicators or numbers(len(slopes))
    values = np.random.default_rng(1).normal(0, 2, (4_000, len(slopes))) if values is None else values
    weights = np.array([[*slopes, 0.0]])
    predictor = Predictor(fills=values[0], stages=(), network=Mlp(inputs=len(slopes), hidden=0), weights=weights)
    return _with_profile(indicators, values, predictor, half_width=half_width), values
