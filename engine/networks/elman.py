"""Elman's recurrent network, a rival in the supply-chain paper."""

from typing import Literal

from pydantic import Field

from .base import Activation, Layers, Network, Tensor, activate, dense

_SETTLING_STEPS = 3


class Elman(Network):
    """Cases have no order in time, so the context settles on each case alone and is not carried to the next."""

    kind: Literal["elman"] = "elman"
    hidden: int = Field(6, ge=1)

    def layers(self) -> list[tuple[int, int]]:
        return [(self.hidden, self.inputs), (self.hidden, self.hidden), (1, self.hidden)]

    def activations(self) -> tuple[Activation, ...]:
        return "linear", "tanh", "linear"

    def propagate(self, layers: Layers, arranged: Tensor) -> Tensor:
        entry, context, last = layers
        drive = dense(*entry, arranged, "linear")
        state = activate(drive + context[1], "tanh")
        for _ in range(_SETTLING_STEPS - 1):
            state = activate(drive + dense(*context, state, "linear"), "tanh")
        return dense(*last, state, "linear")
