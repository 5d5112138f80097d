"""The paper's experiment: backpropagation from a GA's weights against backpropagation from random ones, zone by zone."""

import numpy as np
from threadpoolctl import threadpool_limits

from ..cache import Cached
from ..display import number
from ..i18n import msg, t
from ..optimizers.problem import Fit
from ..optimizers.run import GRADIENT_COST, optimize
from ..progress import SILENT, Progress
from ..records import Array, Floats, Ints, Record
from ..studies.ofdi import OfdiSettings, published_design
from ..studies.ofdi_zoning import Zoning, scaled_hosts
from ..studies.study import Design, Sample
from ..tables.dataset import Dataset
from ..training import Lessons, prepare, train
from .hosts import Atlas, zone_labels
from .splits import deal

RUNS = 15
GOAL = 1.5  # times the training error of a least-squares line
_MOST_ROWS = 3_000
_CHECKS = 100


def method_names() -> list[str]:
    return ["GA-BP", "BP", t("BP, equal budget")]


class Contest(Record):
    """Axes are (method, run, group). The groups are the zones, then all rows. Errors are on the network's 0-1 scale."""

    held_out_rows: Array  # of each group
    mse: Array  # on held-out rows; NaN for a zone that has none
    mae: Array
    lowest: Array  # the least training MSE that a run reached
    line: Array  # each group's training MSE under a least-squares line
    line_held_out: float  # that line's MSE on all held-out rows
    steps: Array  # at which `curves` were noted
    curves: Array  # (method, run, step): training MSE on all rows, NaN once a method has stopped
    p_values: Array  # Welch's test over the runs, of GA-BP against each other method

    def group_names(self) -> list[str]:
        return [*zone_labels(len(self.line) - 1), t("All rows")]

    def reached(self, goal: float = GOAL) -> Floats:
        """(method, group): the share of runs whose training error fell to `goal` times the line's."""
        return np.asarray(np.where(np.isnan(self.line), np.nan, (self.lowest <= goal * self.line).mean(1)))

    def verdict(self) -> str:
        """By the mean MSE on all held-out rows."""
        ours, *rivals = self.mse[:, :, -1].mean(1)
        sentences = [t("GA-BP has a held-out MSE of {ours}.", ours=number(ours, 3))]
        for name, theirs, p in zip(("BP", t("BP with an equal budget")), rivals, self.p_values, strict=True):
            words = {"rival": name, "theirs": number(theirs, 3)}
            if not p < 0.05:
                sentences.append(t("It is not clearly different from {rival} ({theirs}).", **words))
            elif ours < theirs:
                sentences.append(t("It beats {rival} ({theirs}).", **words))
            else:
                sentences.append(t("It loses to {rival} ({theirs}).", **words))
        if self.line_held_out < min(ours, *rivals):
            sentences.append(t("A straight-line fit beats all three ({theirs}).", theirs=number(self.line_held_out, 3)))
        return " ".join(sentences)


@Cached
def ga_against_bp(dataset: Dataset, settings: OfdiSettings, progress: Progress = SILENT) -> Contest:
    """The published network on a 7:3 split. It takes the zones of the model, which were drawn without any outcome."""
    from scipy.stats import ttest_ind

    atlas = Atlas.of(train("ofdi", dataset, settings, progress.part(0, 0.1, draws=False)))
    whole = Lessons(prepare("ofdi", dataset, settings)).sample(settings.seed)
    rows = whole.rng.permutation(len(whole.values))[:_MOST_ROWS]
    is_held_out = deal(len(rows), 10, whole.rng, None if whole.groups is None else whole.groups[rows]) < 3
    taught, held_out = rows[~is_held_out], rows[is_held_out]
    sample = Sample(whole.spec, whole.values[taught], whole.targets[taught], whole.fills, whole.link, whole.rng)
    design = _design(sample, settings, atlas)
    training, testing = (design.problem(whole.values[part], whole.targets[part]) for part in (taught, held_out))
    in_training, in_testing = (_groups(atlas, whole.values[part]) for part in (taught, held_out))
    search = settings.search
    with threadpool_limits(1), np.errstate(over="ignore", invalid="ignore"):
        evolving = progress.part(0.1, 0.4, msg("Evolving starting weights"), draws=False)
        evolved = [
            optimize(
                search.method,
                training,
                sample.rng,
                search.evaluations,
                progress=evolving.part(run / RUNS, (run + 1) / RUNS),
            ).best
            for run in range(RUNS)
        ]
        descending = progress.part(0.4, 1, msg("Backpropagation"))
        starts = np.vstack([evolved, design.box.sample(sample.rng, RUNS)])
        ends, steps, errors = _descend(
            training, starts, settings.rate, settings.steps, in_training, descending.part(0, 0.8)
        )
        # BP then goes on for as long as the GA's evaluations would have paid for.
        spare = max(1, search.evaluations // GRADIENT_COST)
        longer, more_steps, more = _descend(
            training, ends[RUNS:], settings.rate, spare, in_training, descending.part(0.8, 1)
        )
        history = np.full((len(steps) + len(more_steps), 3 * RUNS, in_training.shape[1]), np.nan)
        history[: len(steps), : 2 * RUNS] = errors
        history[:, 2 * RUNS :] = np.vstack([errors[:, RUNS:], more])
        misses = _misses(testing, np.vstack([ends, longer]))
        mse = _means(misses**2, in_testing).reshape(3, RUNS, -1)
        line_misses, line_held_out = _line_misses(training, testing)
        return Contest(
            held_out_rows=in_testing.sum(0),
            mse=mse,
            mae=_means(abs(misses), in_testing).reshape(3, RUNS, -1),
            lowest=np.fmin.reduce(history).reshape(3, RUNS, -1),
            line=_means(line_misses**2, in_training),
            line_held_out=np.mean(line_held_out**2),
            steps=np.concatenate([steps, settings.steps + more_steps]),
            curves=history[:, :, -1].T.reshape(3, RUNS, -1),
            p_values=ttest_ind(mse[:1, :, -1], mse[1:, :, -1], axis=1, equal_var=False).pvalue,
        )


def _design(sample: Sample, settings: OfdiSettings, atlas: Atlas | None) -> Design:
    scaling, _ = scaled_hosts(sample, "min_max")
    if atlas is None:
        return published_design(sample, settings, Zoning(scaling))
    firm = len(scaling.ramps) - atlas.zones.centres.shape[1]
    scaling = atlas.scaling.but(ramps=scaling.ramps[:firm] + atlas.scaling.ramps[firm:])
    return published_design(sample, settings, Zoning(scaling, atlas.zones.but(centred=False)))


def _groups(atlas: Atlas | None, values: Floats) -> Floats:
    """(rows, groups): 1 in the row's first zone, and 1 in the last column."""
    zones = np.empty((len(values), 0))
    if atlas:
        zones = np.eye(len(atlas.zones.centres))[atlas.memberships(values).argmax(1)]
    return np.column_stack([zones, np.ones(len(values))])


def _means(losses: Floats, groups: Floats) -> Floats:
    return np.asarray(losses @ groups / groups.sum(0))


def _misses(problem: Fit, weights: Floats) -> Floats:
    return problem.network.score(weights, problem.inputs) - problem.targets


def _line_misses(training: Fit, testing: Fit) -> tuple[Floats, Floats]:
    """Of a least-squares line through the training rows."""
    taught, held_out = (np.column_stack([one.inputs, np.ones(len(one.inputs))]) for one in (training, testing))
    line = np.linalg.lstsq(taught, training.targets, rcond=1e-8)[0]
    return taught @ line - training.targets, held_out @ line - testing.targets


def _descend(
    problem: Fit, weights: Floats, rate: float, steps: int, groups: Floats, progress: Progress
) -> tuple[Floats, Ints, Floats]:
    """Plain gradient steps for all runs at once: the last weights, the checked steps, and each group's MSE at those."""
    checked, errors = np.unique(np.linspace(0, steps, _CHECKS + 1).astype(int)), []
    for step in range(steps + 1):
        if step:
            weights = np.clip(weights - rate * problem.gradients(weights)[1], problem.box.low, problem.box.high)
        if step in checked:
            errors.append(_means(_misses(problem, weights) ** 2, groups))
            progress(step / steps)
    return weights, checked, np.array(errors)
