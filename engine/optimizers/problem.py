"""What an optimizer minimises."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal, Protocol

import numpy as np

from ..networks.base import Box, Network, Tensor, backend
from ..records import Floats

Loss = Literal["absolute", "squared", "logistic"]

_TILE = 160_000  # numbers in a layer in one pass: more fall out of the processor's cache
_GRADIENT_TILE = 16_384  # members times rows: larger, since each pass through autograd has a high fixed cost
_JACOBIAN_TILE = 4_096


class Problem(Protocol):
    @property
    def box(self) -> Box: ...

    def errors(self, population: Floats) -> Floats:
        """The error of each row of `population`, as one batched computation."""

    def gradients(self, population: Floats) -> tuple[Floats, Floats]:
        """The errors and their gradients."""

    def normal_equations(self, weights: Floats) -> tuple[Floats, Floats]:
        """JᵀJ and Jᵀr of the residuals r at one point, as means over the residuals."""


def row_losses(outputs: Tensor, targets: Tensor, loss: Loss) -> Tensor:
    if loss == "logistic":
        arrays = backend(outputs)
        if arrays is np:  # its logaddexp is not vectorised
            return np.log1p(np.exp(-abs(outputs))) + np.maximum(outputs, 0) - targets * outputs
        return arrays.nn.functional.softplus(outputs) - targets * outputs
    misses = outputs - targets
    return abs(misses) if loss == "absolute" else misses * misses


def load_torch() -> Any:
    """With one thread, a seed gives the same weights in any process."""
    import torch

    torch.set_num_threads(1)
    return torch


@dataclass(frozen=True, eq=False)
class Fit:
    """A network's mean loss on some rows. `targets` is (rows,) or (rows, outputs)."""

    network: Network
    inputs: Floats
    targets: Floats
    loss: Loss
    box: Box

    @cached_property
    def _tilings(self) -> dict[int, list[tuple[Floats, Floats]]]:
        return {}

    def _tiles(self, rows: int) -> list[tuple[Floats, Floats]]:
        rows = 1 << min(max(5, rows.bit_length() - 1), 13)  # nearby population sizes share one copy
        if rows not in self._tilings:
            targets = self.targets.reshape(len(self.inputs), -1).T
            self._tilings[rows] = [
                (
                    self.network.arrange(self.inputs[start : start + rows].astype(np.float32)),
                    targets[:, start : start + rows].astype(np.float32, order="C"),
                )
                for start in range(0, len(self.inputs), rows)
            ]
        return self._tilings[rows]

    def errors(self, population: Floats) -> Floats:
        layers = self.network.fold(population.astype(np.float32, copy=False))
        total = np.zeros(len(population))
        for inputs, targets in self._tiles(_TILE // self.network.width // len(population)):
            total += row_losses(self.network.outputs_of(layers, inputs), targets, self.loss).sum((1, 2))
        return total / self.targets.size

    def gradients(self, population: Floats) -> tuple[Floats, Floats]:
        torch = load_torch()
        weights = torch.tensor(population, dtype=torch.float32, requires_grad=True)
        total = np.zeros(len(population))
        for inputs, targets in self._tiles(_GRADIENT_TILE // len(population)):
            outputs = self.network.forward(weights, torch.from_numpy(inputs))
            losses = row_losses(outputs, torch.from_numpy(targets), self.loss).sum((1, 2))
            losses.sum().backward()
            total += losses.detach().numpy()
        return total / self.targets.size, weights.grad.numpy() / self.targets.size

    def normal_equations(self, weights: Floats) -> tuple[Floats, Floats]:
        torch = load_torch()
        curvature, slope = np.zeros((len(weights), len(weights))), np.zeros(len(weights))
        for inputs, targets in self._tiles(_JACOBIAN_TILE):
            # Each row gets its own copy of the weights, so one backward pass per output yields the Jacobian.
            copies = torch.tensor(weights, dtype=torch.float32).repeat(targets.shape[1], 1).requires_grad_()
            outputs = self.network.forward(copies, torch.from_numpy(inputs).movedim(-1, 0)[..., None])[..., 0].T
            for output, wanted in zip(outputs, torch.from_numpy(targets), strict=True):
                (jacobian,) = torch.autograd.grad(output.sum(), copies, retain_graph=True)
                fitted = output.detach()
                if self.loss == "logistic":  # Gauss-Newton's form, halved so that the slope is half the gradient
                    fitted = fitted.sigmoid()
                    curvature += (jacobian.T * (fitted * (1 - fitted) / 2) @ jacobian).numpy()
                    slope += (jacobian.T @ (fitted - wanted)).numpy() / 2
                else:
                    curvature += (jacobian.T @ jacobian).numpy()
                    slope += (jacobian.T @ (fitted - wanted)).numpy()
        return curvature / self.targets.size, slope / self.targets.size
