"""The BP network of four of the five papers: one hidden layer."""

from typing import Literal

from pydantic import Field

from .base import Activation, Layers, Network, Tensor, dense


class Mlp(Network):
    kind: Literal["mlp"] = "mlp"
    hidden: int = Field(ge=0)  # with none, it is a weighted sum
    activation: Activation = "tanh"
    output: Activation = "linear"

    def layers(self) -> list[tuple[int, int]]:
        if not self.hidden:
            return [(self.outputs, self.inputs)]
        return [(self.hidden, self.inputs), (self.outputs, self.hidden)]

    def activations(self) -> tuple[Activation, ...]:
        return (self.activation, self.output) if self.hidden else (self.output,)

    def propagate(self, layers: Layers, arranged: Tensor) -> Tensor:
        *hidden, last = layers
        signal = dense(*hidden[0], arranged, self.activation) if hidden else arranged
        return dense(*last, signal, self.output)
