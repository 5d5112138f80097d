"""The BP network of four of the five papers: one hidden layer."""

from typing import Literal

from pydantic import Field

from .base import Activation, Network, Tensor, dense


class Mlp(Network):
    kind: Literal["mlp"] = "mlp"
    hidden: int = Field(ge=0)  # with none, it is a weighted sum
    activation: Activation = "tanh"
    output: Activation = "linear"

    def layers(self) -> list[tuple[int, int]]:
        if not self.hidden:
            return [(self.outputs, self.inputs)]
        return [(self.hidden, self.inputs), (self.outputs, self.hidden)]

    def forward(self, weights: Tensor, arranged: Tensor) -> Tensor:
        *hidden, last = self.split(weights)
        signal = dense(*hidden[0], arranged, self.activation) if hidden else arranged
        return dense(*last, signal, self.output)
