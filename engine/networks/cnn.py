"""Yang and Xu's LeNet-style network: twice a 1x2 convolution and 1x2 max-pooling, then a hidden layer."""

import math
from functools import cached_property
from typing import Literal

import numpy as np
from pydantic import Field

from ..records import Flags, Floats, Ints
from .base import Activation, Network, Tensor, activate, backend, dense

FIRST_KERNELS, SECOND_KERNELS = 2, 4


class Cnn(Network):
    kind: Literal["cnn"] = "cnn"
    hidden: int = Field(6, ge=1)
    activation: Activation = "sigmoid"
    output: Activation = "sigmoid"

    @cached_property
    def windows(self) -> int:
        """Positions left after both poolings. Each sees 7 inputs, and the next starts 4 further on."""
        return max(1, math.ceil((self.inputs - 3) / 4))

    def layers(self) -> list[tuple[int, int]]:
        features = SECOND_KERNELS * self.windows
        return [(FIRST_KERNELS, 2), (SECOND_KERNELS, 2 * FIRST_KERNELS), (self.hidden, features), (1, self.hidden)]

    @cached_property
    def _taps(self) -> Ints:
        side, slot, tap, window = np.ogrid[:2, :3, :2, : self.windows]
        # Inputs wrap round as padding, so that pooling drops none of them.
        return np.asarray((4 * window + 2 * slot + side + tap) % self.inputs)

    def arrange(self, inputs: Floats) -> Floats:
        """As (pooling side, slot in the window, kernel tap, window, rows): both convolutions become matrix products."""
        return np.ascontiguousarray(inputs.T)[self._taps]

    def forward(self, weights: Tensor, arranged: Tensor) -> Tensor:
        (first, first_bias), (second, second_bias), hidden, last = self.split(weights)
        population, rows = len(weights), arranged.shape[-1]
        sides = arranged.reshape(-1, 2, 3, 2, self.windows * rows)
        left, right = sides[:, 0], sides[:, 1]
        first = first[:, None]
        slots = self._pool(first @ left, first @ right, first_bias[:, None]).reshape(population, 3 * FIRST_KERNELS, -1)
        features = self._pool(second @ slots[:, :-FIRST_KERNELS], second @ slots[:, FIRST_KERNELS:], second_bias)
        signal = dense(*hidden, features.reshape(population, -1, rows), self.activation)
        return dense(*last, signal, self.output)

    def _pool(self, left: Tensor, right: Tensor, bias: Tensor) -> Tensor:
        # The activation rises, so pooling before it gives the same result for half the work.
        pooled = backend(left).maximum(left, right)
        pooled += bias
        return activate(pooled, self.activation)

    def _first_layer_signs(self, rising: Flags) -> Flags:
        return np.asarray(rising.any())  # all inputs share the kernels
