"""The recommended way to train any of the networks on a small, noisy table.

Each member leaves out its own fold of the training rows. Those folds choose the weight decay and the step to stop
at, and calibrate a probability. All members and decays take their gradient steps together, as one population.
"""

from dataclasses import dataclass

import numpy as np

from ..features.stage import Stage
from ..networks.base import Network
from ..optimizers.backprop import Adam
from ..optimizers.problem import Fit, Loss, load_torch, row_losses
from ..optimizers.run import Method, optimize
from ..progress import Progress
from ..records import Flags, Floats, Ints
from .study import Design, Fitted, Sample

MEMBERS = 5
DECAYS = (0.1, 1.0, 10.0)  # times the sum of squared weights, against the sum of the rows' losses
_SEARCH_ROWS = 256  # a search only picks the starting point, and a sample ranks its candidates well enough
_ROWS_PER_WEIGHT = 25  # with more, the decay hardly matters, and trying several only takes time
_BATCH_ROWS = 512
_CHECK_ROWS = 4_096
_CHECK_EVERY = 20


@dataclass(frozen=True)
class Search:
    """A population method that picks each member's starting weights."""

    method: Method
    evaluations: int


def guarded_design(
    sample: Sample, stages: tuple[Stage, ...], network: Network, rising: Flags, loss: Loss = "squared"
) -> Design:
    """A design with the direction guarantee on its `rising` inputs. The network needs a linear output."""
    box = network.guarded_box(rising)
    if sample.is_yes_no:
        return Design(stages, network, box, "logistic")
    return Design(stages, network, box, loss, float(sample.targets.mean()), float(sample.targets.std()) or 1.0)


def fit_ensemble(
    sample: Sample,
    design: Design,
    progress: Progress,
    search: Search | None = None,
    *,
    steps: int = 300,
    rate: float = 0.03,
    decays: tuple[float, ...] = DECAYS,
) -> Fitted:
    whole = design.problem(sample.values, sample.targets)
    members = min(MEMBERS, len(sample.values))
    folds = sample.folds(members)
    record: dict[str, Floats] = {}
    search_only = None
    if search:
        starts, record["curve"] = _search(whole, folds, search, sample.rng, progress.part(0, 0.4))
        search_only = design.predictor(sample, starts)
    else:
        starts = design.box.sample(sample.rng, members)
    if len(folds) > _ROWS_PER_WEIGHT * design.network.size:
        decays = (decays[len(decays) // 2],)
    steps *= int(np.clip(len(folds) // 2_000, 1, 5))  # a long table rewards more steps
    weights, choice = _descend(
        whole, folds, starts, decays, steps, rate, sample.rng, progress.part(0.4 * bool(search), 1)
    )
    return Fitted(design.members(sample, weights, whole.inputs, folds), search_only, record | choice)


def _search(
    whole: Fit, folds: Ints, search: Search, rng: np.random.Generator, progress: Progress
) -> tuple[Floats, Floats]:
    """Each member's best point, and the first member's convergence curve."""
    runs, members = [], int(folds.max()) + 1
    for member in range(members):
        rows = rng.permutation(np.flatnonzero(folds != member))[:_SEARCH_ROWS]
        problem = Fit(whole.network, whole.inputs[rows], whole.targets[rows], whole.loss, whole.box)
        share = progress.part(member / members, (member + 1) / members, draws=member == 0)
        runs.append(optimize(search.method, problem, rng, search.evaluations, progress=share))
    return np.array([run.best for run in runs], np.float32), np.array(runs[0].curve)


def _descend(
    whole: Fit,
    folds: Ints,
    starts: Floats,
    decays: tuple[float, ...],
    steps: int,
    rate: float,
    rng: np.random.Generator,
    progress: Progress,
) -> tuple[Floats, dict[str, Floats]]:
    torch, network, count = load_torch(), whole.network, len(folds)
    inputs, targets = whole.inputs.astype(np.float32), whole.targets.reshape(count, -1).T.astype(np.float32)
    weights = np.tile(starts, (len(decays), 1))
    own_fold = np.tile(np.arange(len(starts)), len(decays))[:, None]
    shrink = (2 * np.repeat(decays, len(starts))[:, None] / count * ~network.is_bias()).astype(np.float32)
    # Only the signs bind here; the rest of the box is for searches.
    low, high = (
        np.where(end == 0, 0, np.copysign(np.inf, end)).astype(np.float32) for end in (whole.box.low, whole.box.high)
    )

    def batch(rows: Ints) -> tuple[Floats, Floats, Flags]:
        return network.arrange(inputs[rows]), targets[:, rows], folds[rows] == own_fold

    check_inputs, check_targets, check_left_out = batch(rng.permutation(count)[:_CHECK_ROWS])
    adam, best, history = Adam(), (np.inf, starts, 0, 0), []
    for step in range(1, steps + 1):
        if step == 1 or count > _BATCH_ROWS:
            arranged, wanted, left_out = batch(rng.choice(count, min(count, _BATCH_ROWS), replace=False))
            shares = torch.from_numpy((~left_out / np.maximum((~left_out).sum(1, keepdims=True), 1)).astype(np.float32))
        tracked = torch.from_numpy(weights).requires_grad_()
        losses = row_losses(network.forward(tracked, torch.from_numpy(arranged)), torch.from_numpy(wanted), whole.loss)
        losses.backward(shares[:, None].expand_as(losses))
        pace = rate * min(1.0, 2.1 - 2 * step / steps)  # slowing down averages out the batches' noise
        weights = np.clip(weights - pace * adam.direction(tracked.grad.numpy() + shrink * weights), low, high)
        if step % max(_CHECK_EVERY, steps // 25) == 0 or step == steps:
            checked = row_losses(network.forward(weights, check_inputs), check_targets, whole.loss).mean(1)
            errors = (checked * check_left_out).reshape(len(decays), -1).sum(1) / check_targets.shape[1]
            taught = (checked * ~check_left_out).reshape(len(decays), -1).sum(1) / (
                ~check_left_out[: len(starts)]
            ).sum()
            history.append([np.full(len(decays), step), errors, taught])
            if errors.min() < best[0]:
                leader = int(errors.argmin())
                best = (errors.min(), weights.reshape(len(decays), len(starts), -1)[leader], leader, step)
            progress(step / steps)
    _, chosen, leader, stopped = best
    checks = np.array(history)[:, :, leader]
    curves = {"left_out_curve": checks[:, [0, 1]], "taught_curve": checks[:, [0, 2]]}
    return chosen, curves | {"decay": np.array([decays[leader]]), "stopped": np.array([stopped])}
