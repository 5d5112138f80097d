"""The fitted chain from values in real units to a score: stages, a network ensemble, and a link."""

from typing import Annotated, Literal, Self

import numpy as np
from pydantic import model_validator

from .features.stage import Stage
from .networks.base import Network
from .records import AnyKind, Array, Floats, Record
from .tables.spec import Target

_CHUNK = 16_384  # rows prepared at a time, so that memory does not grow with the width of the stages


class Link(Record):
    """The scale on which the outcome is learned."""

    kind: Literal["linear", "log", "logit"] = "linear"
    shift: float = 0.0  # added before taking logs, where some outcomes are zero
    low: float = -np.inf
    high: float = np.inf

    @classmethod
    def choose(cls, target: Target, actual: Floats) -> Self:
        if target.kind == "probability":
            return cls(kind="logit", low=0, high=1)
        if target.kind == "risk":
            return cls(low=0, high=1)
        high = np.inf if target.high is None else target.high
        low = target.low if target.low is not None else 0 if actual.min() >= 0 else -np.inf
        if actual.min() >= 0 and _skew(actual) > 1.5:
            shift = 0.0 if actual.min() > 0 else float(actual[actual > 0].min())
            if abs(_skew(np.log(actual + shift))) < _skew(actual) / 2:
                return cls(kind="log", shift=shift, low=low, high=high)
        return cls(low=low, high=high)

    def learned(self, outcomes: Floats) -> Floats:
        """Outcomes or scores on the scale where errors are measured. A yes/no stays as it is."""
        return np.asarray(np.log(np.maximum(outcomes + self.shift, 1e-300))) if self.kind == "log" else outcomes

    def score(self, learned: Floats) -> Floats:
        if self.kind == "logit":
            return np.asarray(0.5 + 0.5 * np.tanh(0.5 * learned))
        real = np.exp(np.minimum(learned, 700)) - self.shift if self.kind == "log" else learned
        return np.clip(real, self.low, self.high)


def _skew(values: Floats) -> float:
    return float(np.mean((values - values.mean()) ** 3) / values.std() ** 3) if values.std() else 0.0


class Predictor(Record):
    fills: Array  # what stands in for each indicator's empty cells
    stages: tuple[Annotated[Stage, AnyKind], ...]
    network: Annotated[Network, AnyKind]
    weights: Array  # a row for each member of the ensemble
    offset: float = 0.0  # offset + scale × output is on the link's scale
    scale: float = 1.0
    link: Link = Link()

    @model_validator(mode="after")
    def _weights_fit_the_network(self) -> Self:
        if self.weights.ndim != 2 or self.weights.shape[1] != self.network.size or not np.isfinite(self.weights).all():
            raise ValueError("the weights do not fit the network")
        return self

    def fill(self, values: Floats) -> Floats:
        gaps = np.isnan(values)
        return np.where(gaps, self.fills, values) if gaps.any() else values

    def inputs(self, values: Floats) -> Floats:
        """What the network sees."""
        values = self.fill(values)
        for stage in self.stages:
            values = stage.apply(values)
        return values

    def members(self, values: Floats) -> Floats:
        """Each member's answer on the link's scale, as (members, rows)."""
        outputs = np.empty((len(self.weights), len(values)))
        for start in range(0, len(values), _CHUNK):
            rows = slice(start, start + _CHUNK)
            outputs[:, rows] = self.network.score(self.weights, self.inputs(values[rows]))
        return self.offset + self.scale * outputs

    def predict(self, values: Floats) -> Floats:
        return self.link.score(self.members(values).mean(0))
