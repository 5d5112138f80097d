"""What every network shares: the layout of its weight vector and the box in which weights are searched."""

import math
import sys
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any, Literal

import numpy as np
from pydantic import Field

from ..records import Flags, Floats, Variant

Tensor = Any  # a numpy array or a torch tensor: the forward passes use only what both offer
Layers = list[tuple[Tensor, Tensor]]
Activation = Literal["sigmoid", "tanh", "linear"]

_SCORING_TILE = 1024  # rows at a time, so that a layer's output stays in the processor's cache

# Freeing one large block teaches glibc to keep smaller ones. Otherwise it gives every layer's output back to the
# system, and faulting those pages in again takes three times as long as the arithmetic.
np.empty(24 * 2**20, np.uint8)


@dataclass(frozen=True)
class Box:
    """Where weights start, and the limits that they never pass."""

    start_low: Floats
    start_high: Floats
    low: Floats
    high: Floats

    def sample(self, rng: np.random.Generator, count: int) -> Floats:
        shares = rng.random((count, len(self.low)))
        return (self.start_low + shares * (self.start_high - self.start_low)).astype(self.low.dtype)


def backend(tensor: Tensor) -> Any:
    """Scoring never imports torch, which would add a second to every start."""
    return np if isinstance(tensor, np.ndarray) else sys.modules["torch"]


def activate(sums: Tensor, activation: Activation) -> Tensor:
    """The activation of a folded layer, where a sigmoid has become a tanh. May overwrite `sums`."""
    if activation == "linear":
        return sums
    if isinstance(sums, np.ndarray):
        return np.tanh(sums, out=sums)
    # On all but small tensors this is several times faster than torch's own tanh.
    return sums.tanh() if sums.numel() < 8_192 else (sums + sums).sigmoid_().mul(2).sub_(1)


def larger(left: Tensor, right: Tensor) -> Tensor:
    """May overwrite both."""
    if isinstance(left, np.ndarray):
        return np.maximum(left, right, out=left)
    return left + (right - left).relu_()  # a far cheaper gradient than that of torch.maximum


def dense(weights: Tensor, bias: Tensor, inputs: Tensor, activation: Activation) -> Tensor:
    if inputs.ndim == 2:  # the whole population reads the same rows, so one product serves it
        sums = (weights.reshape(-1, len(inputs)) @ inputs).reshape(len(weights), -1, inputs.shape[1])
    else:
        sums = weights @ inputs
    sums += bias
    return activate(sums, activation)


@lru_cache(maxsize=32)
def _folding(layers: tuple[tuple[int, int], ...], activations: tuple[Activation, ...]) -> tuple[Floats, Floats]:
    """What each weight is multiplied by, and the matrix that takes the weights to the folded biases."""
    gains, to_biases, node = [], [], 0
    for (nodes, fan_in), own, before in zip(layers, activations, ("linear", *activations), strict=False):
        halved, fed_by_sigmoid = 0.5 if own == "sigmoid" else 1.0, before == "sigmoid"
        gains.append(np.full(nodes * (fan_in + 1), halved / (1 + fed_by_sigmoid)))
        own_biases = halved * np.eye(nodes, sum(count for count, _ in layers), node)
        to_biases += [np.repeat(own_biases * fed_by_sigmoid / 2, fan_in, axis=0), own_biases]
        node += nodes
    return np.concatenate(gains, dtype=np.float32), np.concatenate(to_biases, dtype=np.float32)


class Network(Variant):
    inputs: int = Field(ge=1)
    outputs: int = Field(1, ge=1, le=2)  # with two, the score is the first minus the second

    def layers(self) -> list[tuple[int, int]]:
        """(nodes, fan-in) of each layer. The vector holds each layer's matrix, then its biases."""
        raise NotImplementedError

    def activations(self) -> tuple[Activation, ...]:
        """Of each layer."""
        raise NotImplementedError

    def propagate(self, layers: Layers, arranged: Tensor) -> Tensor:
        """The forward pass through folded layers."""
        raise NotImplementedError

    def forward(self, weights: Tensor, arranged: Tensor) -> Tensor:
        """Outputs as (population, outputs, rows), from weights as (population, size) and `arrange`d inputs.

        With one more axis in front of `arranged`, each member of the population gets its own rows.
        """
        return self.outputs_of(self.fold(weights), arranged)

    def outputs_of(self, layers: Layers, arranged: Tensor) -> Tensor:
        """`forward` for weights that were folded once, to be used on many tiles of rows."""
        outputs = self.propagate(layers, arranged)
        return outputs * 0.5 + 0.5 if self.activations()[-1] == "sigmoid" else outputs

    def fold(self, weights: Tensor) -> Layers:
        """The same network with tanh for every sigmoid, which numpy lacks.

        sigmoid(z) = (1 + tanh(z / 2)) / 2, and those constants move into the weights on either side.
        """
        if "sigmoid" not in self.activations():
            return self.split(weights)
        gains, to_biases = (
            backend(weights).asarray(part, dtype=weights.dtype)
            for part in _folding(tuple(self.layers()), self.activations())
        )
        biases, layers, node = (weights @ to_biases)[:, :, None], [], 0
        for matrix, _ in self.split(weights * gains):
            layers.append((matrix, biases[:, node : node + matrix.shape[1]]))
            node += matrix.shape[1]
        return layers

    def arrange(self, inputs: Floats) -> Floats:
        """Lay (rows, inputs) out for `forward`, with rows on the last axis."""
        return np.ascontiguousarray(inputs.T)

    @cached_property
    def size(self) -> int:
        return sum(nodes * (fan_in + 1) for nodes, fan_in in self.layers())

    @property
    def width(self) -> int:
        """The most numbers that a layer holds for one row."""
        return max(nodes for nodes, _ in self.layers())

    def split(self, weights: Tensor) -> Layers:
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
        layers = self.fold(weights.astype(inputs.dtype, copy=False))
        for start in range(0, len(inputs), _SCORING_TILE):
            rows = slice(start, start + _SCORING_TILE)
            outputs = self.outputs_of(layers, self.arrange(inputs[rows]))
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
