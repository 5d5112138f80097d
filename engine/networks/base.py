"""What every network shares: the layout of its weight vector and the box in which weights are searched."""

import math
import sys
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal

import numpy as np
from pydantic import Field

from ..records import Flags, Floats, Variant

Tensor = Any  # a numpy array or a torch tensor: the forward passes use only what both offer
Activation = Literal["sigmoid", "tanh", "linear"]

_SCORING_TILE = 1024  # rows at a time, so that a layer's output stays in the processor's cache


@dataclass(frozen=True)
class Box:
    """Where weights start, and the limits that they never pass."""

    start_low: Floats
    start_high: Floats
    low: Floats
    high: Floats

    def sample(self, rng: np.random.Generator, count: int) -> Floats:
        return rng.uniform(self.start_low, self.start_high, (count, len(self.low))).astype(self.low.dtype)


def backend(tensor: Tensor) -> Any:
    """Scoring never imports torch, which would add a second to every start."""
    return np if isinstance(tensor, np.ndarray) else sys.modules["torch"]


def activate(sums: Tensor, activation: Activation) -> Tensor:
    """May overwrite `sums`."""
    if activation == "linear":
        return sums
    if not isinstance(sums, np.ndarray):
        return sums.tanh() if activation == "tanh" else sums.sigmoid()
    if activation == "tanh":
        return np.tanh(sums, out=sums)
    sums *= 0.5  # numpy has a vectorised tanh but no sigmoid
    np.tanh(sums, out=sums)
    sums *= 0.5
    sums += 0.5
    return sums


def dense(weights: Tensor, bias: Tensor, inputs: Tensor, activation: Activation) -> Tensor:
    sums = weights @ inputs
    sums += bias
    return activate(sums, activation)


class Network(Variant):
    inputs: int = Field(ge=1)
    outputs: int = Field(1, ge=1, le=2)  # with two, the score is the first minus the second

    def layers(self) -> list[tuple[int, int]]:
        """(nodes, fan-in) of each layer. The vector holds each layer's matrix, then its biases."""
        raise NotImplementedError

    def forward(self, weights: Tensor, arranged: Tensor) -> Tensor:
        """Outputs as (population, outputs, rows), from weights as (population, size) and `arrange`d inputs.

        With one more axis in front of `arranged`, each member of the population gets its own rows.
        """
        raise NotImplementedError

    def arrange(self, inputs: Floats) -> Floats:
        """Lay (rows, inputs) out for `forward`, with rows on the last axis."""
        return np.ascontiguousarray(inputs.T)

    @cached_property
    def size(self) -> int:
        return sum(nodes * (fan_in + 1) for nodes, fan_in in self.layers())

    def split(self, weights: Tensor) -> list[tuple[Tensor, Tensor]]:
        """Views of each layer: matrices as (population, nodes, fan-in) and biases as (population, nodes, 1)."""
        parts, start = [], 0
        for nodes, fan_in in self.layers():
            middle = start + nodes * fan_in
            parts.append(
                (weights[:, start:middle].reshape(-1, nodes, fan_in), weights[:, middle : middle + nodes, None])
            )
            start = middle + nodes
        return parts

    def score(self, weights: Floats, inputs: Floats) -> Floats:
        """One number per member of the population and row, as (population, rows)."""
        scores = np.empty((len(weights), len(inputs)))
        weights = weights.astype(inputs.dtype, copy=False)
        for start in range(0, len(inputs), _SCORING_TILE):
            rows = slice(start, start + _SCORING_TILE)
            outputs = self.forward(weights, self.arrange(inputs[rows]))
            scores[:, rows] = outputs[:, 0] - outputs[:, 1] if self.outputs == 2 else outputs[:, 0]
        return scores

    def is_bias(self) -> Flags:
        flags = np.zeros((1, self.size), bool)
        for _, bias in self.split(flags):
            bias[:] = True
        return np.asarray(flags[0])

    def free_box(self, spread: float = 1.0, limit: float = 10.0) -> Box:
        """The papers' way: every weight starts in (-spread, spread) and may take either sign."""
        ones = np.ones(self.size, np.float32)
        return Box(-spread * ones, spread * ones, -limit * ones, limit * ones)

    def guarded_box(self, rising: Flags) -> Box:
        """Ranges scaled by fan-in, inside which the score can only rise with each `rising` input."""
        signs, reach = np.zeros((1, self.size), np.float32), np.full((1, self.size), 0.5, np.float32)
        for depth, ((sign, _), (span, _)) in enumerate(zip(self.split(signs), self.split(reach), strict=True)):
            sign[:] = self._first_layer_signs(rising) if depth == 0 else rising.any()
            fan_in = sign.shape[-1]
            # Weights of one sign add up instead of cancelling, so they start smaller.
            span[:] = np.where(sign == 0, 1 / math.sqrt(fan_in), 2 / fan_in)
        if self.outputs == 2:
            self.split(signs)[-1][0][:, 1] *= -1
        low, high = np.where(signs > 0, 0, -reach)[0], np.where(signs < 0, 0, reach)[0]
        return Box(low, high, 4 * low, 4 * high)

    def _first_layer_signs(self, rising: Flags) -> Flags:
        return rising
