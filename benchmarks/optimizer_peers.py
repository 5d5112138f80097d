"""The usual ways to train a torch network with a population, as peers for `benchmarks.optimizers`."""

from collections.abc import Callable
from typing import Any

import numpy as np
import torch
from torch import nn

from engine.networks.cnn import FIRST_KERNELS, SECOND_KERNELS, Cnn
from engine.networks.mlp import Mlp
from engine.optimizers.problem import Fit
from engine.optimizers.pso import Pso, load_pyswarms
from engine.records import Floats

POPULATION = Pso().population
Steps = Callable[[int], object]  # takes that many iterations
Cost = Callable[[Floats], Floats]

_ACTIVATIONS = {"sigmoid": nn.Sigmoid, "tanh": nn.Tanh, "linear": nn.Identity}


def as_module(network: Cnn | Mlp) -> nn.Sequential:
    """The same layers from torch.nn. The CNN's inputs must fill its windows: 7, 11, 15 and so on."""
    squash, features = _ACTIVATIONS[network.activation], network.inputs
    module = nn.Sequential()
    if isinstance(network, Cnn):
        module.append(nn.Unflatten(1, (1, features)))
        for channels in ((1, FIRST_KERNELS), (FIRST_KERNELS, SECOND_KERNELS)):
            module += nn.Sequential(nn.Conv1d(*channels, kernel_size=2), squash(), nn.MaxPool1d(2))
        module.append(nn.Flatten())
        features = SECOND_KERNELS * network.windows
    hidden, last = nn.Linear(features, network.hidden), nn.Linear(network.hidden, network.outputs)
    return module + nn.Sequential(hidden, squash(), last, _ACTIVATIONS[network.output]())


class Peers:
    """Each minimises the same mean absolute error on the same rows."""

    def __init__(self, network: Cnn | Mlp, fit: Fit) -> None:
        self._module, self._size = as_module(network).requires_grad_(False), network.size
        self._rows = torch.tensor(fit.inputs, dtype=torch.float32)
        self._wanted = torch.tensor(fit.targets, dtype=torch.float32).unsqueeze(1)
        self._layout = [(name, part.shape, part.numel()) for name, part in self._module.named_parameters()]

    def pyswarms_looped(self) -> Steps:
        def loaded_loss(vector: torch.Tensor) -> float:
            nn.utils.vector_to_parameters(vector, self._module.parameters())
            return float(self._loss(self._module(self._rows)))

        return self._swarm(lambda points: np.fromiter(map(loaded_loss, torch.from_numpy(points).float()), float))

    def pyswarms_mapped(self) -> Steps:
        return self._swarm(lambda points: self._all_losses(torch.from_numpy(points).float()).numpy())

    def evox_compiled(self) -> Steps:
        from evox.algorithms import PSO
        from evox.core import Problem
        from evox.workflows import StdWorkflow

        task = type("Task", (Problem,), {"evaluate": lambda _, points: self._all_losses(points)})()
        paper, reach = Pso(), torch.full((self._size,), 3.0)
        workflow = StdWorkflow(PSO(POPULATION, -reach, reach, paper.w, paper.c1, paper.c2), task)
        workflow.init_step()
        torch.compiler.reset()  # or after a few networks it gives up compiling
        advance = torch.compile(workflow.step)
        return lambda count: [advance() for _ in range(count)]

    def torchga(self) -> Steps:
        from pygad import GA
        from pygad.torchga import predict

        def fitness(_: Any, genes: Floats, __: int) -> float:
            return -float(self._loss(predict(self._module, genes, self._rows)))

        shape = {"sol_per_pop": POPULATION, "num_parents_mating": POPULATION // 2, "num_genes": self._size}
        return lambda count: GA(num_generations=count - 1, fitness_func=fitness, **shape).run()

    def _loss(self, outputs: torch.Tensor) -> torch.Tensor:
        return torch.mean(torch.abs(outputs - self._wanted))

    def _all_losses(self, points: torch.Tensor) -> torch.Tensor:
        pieces = points.split([count for *_, count in self._layout], dim=1)  # type: ignore[no-untyped-call]
        stacked = {
            name: piece.unflatten(1, shape) for (name, shape, _), piece in zip(self._layout, pieces, strict=True)
        }
        losses: torch.Tensor = torch.vmap(
            lambda one: self._loss(torch.func.functional_call(self._module, one, self._rows))
        )(stacked)
        return losses

    def _swarm(self, cost: Cost) -> Steps:
        return lambda count: stock_swarm(self._size).optimize(cost, count, verbose=False)


def stock_swarm(size: int, **options: Any) -> Any:
    load_pyswarms()  # keeps it from writing report.log
    from pyswarms.single import GlobalBestPSO

    return GlobalBestPSO(POPULATION, size, Pso().model_dump(include={"w", "c1", "c2"}), **options)


def stock_pso_error(fit: Fit, seed: int, evaluations: int) -> float:
    """pyswarms as it comes, from the same starting points and within the same limits."""
    start = fit.box.sample(np.random.default_rng(seed), POPULATION).astype(float)
    np.random.seed(seed)  # noqa: NPY002  (the only generator that pyswarms knows)
    swarm = stock_swarm(start.shape[1], init_pos=start, bounds=(fit.box.low, fit.box.high))
    return float(swarm.optimize(fit.errors, evaluations // POPULATION, verbose=False)[0])


def stock_ga_error(fit: Fit, seed: int, evaluations: int) -> float:
    """PyGAD's own selection, crossover and mutation, from the same starting points."""
    from pygad import GA

    ga = GA(
        num_generations=(evaluations - POPULATION) // (POPULATION - 1),  # its one elite is not scored again
        num_parents_mating=POPULATION // 2,
        initial_population=fit.box.sample(np.random.default_rng(seed), POPULATION),
        fitness_func=lambda _, genes, __: -fit.errors(genes),
        fitness_batch_size=POPULATION,
        random_seed=seed,
        suppress_warnings=True,
    )
    ga.run()
    return -float(ga.last_generation_fitness.max())
