"""The CNN with a linear path round it, as in a residual network (He et al. 2016)."""

import math
from functools import cached_property
from typing import Literal

from .base import Activation, Layers, Tensor, dense
from .cnn import Cnn


class ShortcutCnn(Cnn):
    """Shared kernels cannot weigh one indicator above its neighbour, and pooling hides the smaller of the two.

    The shortcut gives each indicator a weight of its own, and leaves the convolutions what a sum cannot say.
    """

    kind: Literal["shortcut_cnn"] = "shortcut_cnn"  # type: ignore[assignment]
    activation: Literal["tanh"] = "tanh"
    output: Literal["linear"] = "linear"

    @cached_property
    def windows(self) -> int:
        return math.ceil(self.inputs / 4)  # so that the first four inputs of the windows are all the inputs

    def layers(self) -> list[tuple[int, int]]:
        return [*super().layers(), (1, 4 * self.windows)]

    def activations(self) -> tuple[Activation, ...]:
        return *super().activations(), "linear"

    def propagate(self, layers: Layers, arranged: Tensor) -> Tensor:
        inputs = arranged[..., 0, :2, :2, :, :].reshape(*arranged.shape[:-5], 4 * self.windows, -1)
        return super().propagate(layers[:-1], arranged) + dense(*layers[-1], inputs, "linear")
