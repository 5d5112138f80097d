"""Yang and Xu's LeNet-style network: twice a 1x2 convolution and 1x2 max-pooling, then a hidden layer."""

import math
from functools import cache, cached_property
from typing import Literal

import numpy as np
from pydantic import Field

from ..records import Flags, Floats, Ints
from .base import Activation, Layers, Network, Tensor, activate, backend, dense, larger

FIRST_KERNELS, SECOND_KERNELS = 2, 4


@cache
def _taps(inputs: int, windows: int) -> Ints:
    side, slot, tap, window = np.ogrid[:2, :3, :3, :windows]
    return np.asarray((4 * window + 2 * slot + side + tap) % inputs)  # wrapping round, so that pooling drops no input


class Cnn(Network):
    kind: Literal["cnn"] = "cnn"
    hidden: int = Field(6, ge=1)
    activation: Activation = "sigmoid"
    output: Activation = "sigmoid"

    @cached_property
    def windows(self) -> int:
        """Positions left after both poolings. Each sees 7 inputs, and the next starts 4 further on."""
        return max(1, math.ceil((self.inputs - 3) / 4))

    @property
    def width(self) -> int:
        return 3 * FIRST_KERNELS * self.windows

    def layers(self) -> list[tuple[int, int]]:
        features = SECOND_KERNELS * self.windows
        return [(FIRST_KERNELS, 2), (SECOND_KERNELS, 2 * FIRST_KERNELS), (self.hidden, features), (1, self.hidden)]

    def activations(self) -> tuple[Activation, ...]:
        return self.activation, self.activation, self.activation, self.output

    def arrange(self, inputs: Floats) -> Floats:
        """As (pooling side, slot in the window, kernel tap, window, rows): both convolutions become matrix products."""
        arranged = np.ascontiguousarray(inputs.T)[_taps(self.inputs, self.windows)]
        arranged[:, :, -1] = 1  # a third tap carries the bias
        return arranged

    def fold(self, weights: Tensor) -> Layers:
        (kernels, bias), *later = super().fold(weights)
        return [(backend(weights).concatenate([kernels, bias], -1).swapaxes(0, 1).reshape(-1, 3), None), *later]

    def propagate(self, layers: Layers, arranged: Tensor) -> Tensor:
        (first, _), (second, second_bias), hidden, last = layers
        population, rows = len(second), arranged.shape[-1]
        if arranged.ndim == 5:  # one product serves the whole population
            sides = arranged.reshape(2, 3, 3, -1)
            if backend(first) is not np:  # left to broadcast it, torch would transpose and copy every product
                first = first.expand(3, -1, -1)
        else:
            first = first.reshape(FIRST_KERNELS, population, 1, 3)
            sides = backend(arranged).moveaxis(arranged, 0, 2).reshape(2, 3, 1, population, 3, -1)
        # The activation rises, so pooling before it gives the same result for half the work.
        slots = activate(larger(first @ sides[0], first @ sides[1]), self.activation)
        slots = slots.reshape(3 * FIRST_KERNELS, population, -1).swapaxes(0, 1)
        features = larger(second @ slots[:, :-FIRST_KERNELS], second @ slots[:, FIRST_KERNELS:])
        features += second_bias
        features = activate(features, self.activation).reshape(population, -1, rows)
        return dense(*last, dense(*hidden, features, self.activation), self.output)

    def _first_layer_signs(self, rising: Flags) -> Flags:
        return np.asarray(rising.any())  # all inputs share the kernels
