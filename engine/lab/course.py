"""What contenders run on. Workers import this, so it stays clear of pandas and the studies."""

from typing import Annotated

from ..networks.base import Box, Network
from ..optimizers.problem import Fit, Loss
from ..records import AnyKind, Array, Record


class Course(Record):
    """A study's published network, with its training and held-out rows already prepared as inputs."""

    digest: str
    table_digest: str
    network: Annotated[Network, AnyKind]
    box: Array  # the four rows of a `Box`
    loss: Loss
    inputs: Array
    targets: Array
    held_inputs: Array
    held_targets: Array
    most_rows: int  # that the table could give for training

    def problem(self) -> Fit:
        return Fit(self.network, self.inputs, self.targets, self.loss, Box(*self.box))

    def held_out(self) -> Fit:
        return Fit(self.network, self.held_inputs, self.held_targets, self.loss, Box(*self.box))
