"""Import inspection: histories made fuzzy risks, then a BP network trained by Levenberg-Marquardt (Cao et al.)."""

from dataclasses import replace
from typing import Annotated

import numpy as np
from pydantic import Field

from ..errors import InputError
from ..features.histories import Key
from ..features.mamdani import RuleBase
from ..features.mamdani_stage import FuzzyRisks
from ..features.scaling import Method, Scaling
from ..i18n import msg
from ..networks.base import Activation
from ..networks.mlp import Mlp
from ..optimizers.levenberg import LevenbergMarquardt, step_cost
from ..optimizers.problem import Fit
from ..optimizers.run import Run, Watcher, optimize
from ..progress import Progress
from ..records import Floats, Ints
from ..tables.dataset import Dataset
from .ensemble import MEMBERS, fit_ensemble, guarded_design
from .inspection_log import prepare_log
from .study import Design, Fitted, Sample, Settings, Study

MOST_HISTORIES = 20
# A step's work grows with the rows times the square of the weights, so both have limits.
MOST_WEIGHTS = {"recommended": 500, "published": 2_500}
_STEP_WORK = 2e8
_FEWEST_STEP_ROWS = 2_000
_CHECK_ROWS = 8_000
_PATIENCE, _LEAST_GAIN = 6, 2e-4  # trials in a row that do not lower the left-out error by this share


class InspectionSettings(Settings):
    histories: tuple[Annotated[Key, Field(min_length=1)], ...] | None = Field(None, max_length=MOST_HISTORIES)
    goods_column: str = ""  # this and the histories stand in for the spec's
    goods: str = ""  # one class of goods, or all
    fuzzy: RuleBase = RuleBase()
    hidden: int = Field(11, ge=1, le=30)
    activation: Activation = "tanh"
    output: Activation = "linear"  # of the published network; the recommended one needs a linear output
    damping: float = Field(0.01, gt=0, le=1e4)
    iterations: int = Field(30, ge=1, le=500)
    decay: float = Field(1.0, ge=0, le=1_000)  # recommended: times the squared weights, against the rows' summed loss


def as_chosen(dataset: Dataset, settings: InspectionSettings) -> Dataset:
    """The log with the history keys and the column of classes that the settings ask for."""
    spec = dataset.spec
    histories = spec.histories if settings.histories is None else settings.histories
    if not histories and not spec.indicators:
        raise InputError("Choose at least one indicator.")
    return replace(dataset, spec=spec.but(histories=histories, goods_column=settings.goods_column or spec.goods_column))


def prepare(dataset: Dataset, settings: InspectionSettings) -> Dataset:
    return prepare_log(as_chosen(dataset, settings), settings.inputs, settings.goods)


def _stages(sample: Sample, settings: InspectionSettings, method: Method) -> tuple[FuzzyRisks, Scaling]:
    risks = FuzzyRisks.fit(sample.spec, settings.fuzzy, monotone=method == "robust")
    return risks, Scaling.fit(risks.indicators(sample.spec), risks.apply(sample.values), method)


def published(sample: Sample, settings: InspectionSettings) -> Design:
    risks, scaling = _stages(sample, settings, "min_max")
    network = Mlp(
        inputs=len(scaling.ramps),
        hidden=settings.hidden,
        outputs=2,
        activation=settings.activation,
        output=settings.output,
    )
    return Design((risks, scaling), network, network.free_box(limit=100), "squared", *sample.unit_range())


def recommended(sample: Sample, settings: InspectionSettings) -> Design:
    risks, scaling = _stages(sample, settings, "robust")
    outputs = 2 if sample.is_yes_no else 1  # pass and fail; a number has no opposite
    network = Mlp(inputs=len(scaling.ramps), hidden=settings.hidden, outputs=outputs, activation=settings.activation)
    return guarded_design(sample, (risks, scaling), network, scaling.rising)


def fit(sample: Sample, settings: InspectionSettings, progress: Progress) -> Fitted:
    if settings.recipe == "published":
        design = published(sample, settings)
        problem = design.problem(sample.values, sample.targets)
        run = descend(problem, sample.rng.permutation(len(sample.values)), settings, sample.rng, progress)
        return Fitted(design.predictor(sample, run.best), record={"curve": np.array(run.curve)})
    design = recommended(sample, settings)
    if design.network.size > MOST_WEIGHTS["recommended"]:
        note = msg("The network has too many weights for Levenberg-Marquardt, so it took plain gradient steps.")
        return replace(fit_ensemble(sample, design, progress), notes=(note,))
    return _fit_members(sample, design, settings, progress)


def descend(
    whole: Fit,
    rows: Ints,
    settings: InspectionSettings,
    rng: np.random.Generator,
    progress: Progress,
    watch: Watcher | None = None,
) -> Run:
    """One network, trained on as many of `rows` as a step can afford, taken from the front."""
    size = whole.network.size
    if size > MOST_WEIGHTS["published"]:
        raise InputError(
            "Levenberg-Marquardt takes up to {most} weights, and this network has {count}. Use the recommended recipe or fewer indicators.",
            most=MOST_WEIGHTS["published"],
            count=size,
        )
    problem = _rows_of(whole, rows[: max(_FEWEST_STEP_ROWS, int(_STEP_WORK / size**2))])
    decay = settings.decay / len(problem.inputs) if settings.recipe == "recommended" else 0
    method = LevenbergMarquardt(damping=settings.damping, decay=decay)
    return optimize(method, problem, rng, 1 + settings.iterations * step_cost(size), progress=progress, watch=watch)


def _rows_of(whole: Fit, rows: Ints) -> Fit:
    return Fit(whole.network, whole.inputs[rows], whole.targets[rows], whole.loss, whole.box)


class _EarlyStop:
    """Keeps the weights that did best on rows left out, and ends the run once they stop improving."""

    def __init__(self, left_out: Fit) -> None:
        self._left_out = left_out
        self._error, self._idle = np.inf, 0
        self.weights: Floats = np.empty(0)

    def __call__(self, run: Run, population: Floats, errors: Floats) -> None:
        if errors[0] > 1.01 * run.error:  # a trial that the method will reject
            return
        error = self._left_out.errors(population)[0]
        self._idle = 0 if error < (1 - _LEAST_GAIN) * self._error else self._idle + 1
        if error < self._error:
            self._error, self.weights = error, population[0].copy()
        if self._idle >= _PATIENCE:
            run.stop()


def _fit_members(sample: Sample, design: Design, settings: InspectionSettings, progress: Progress) -> Fitted:
    """Each member leaves out its own fold, which stops it and then calibrates the probability."""
    whole, members = design.problem(sample.values, sample.targets), min(MEMBERS, len(sample.values))
    folds, order = sample.folds(members), sample.rng.permutation(len(sample.values))
    chosen, curves = [], []
    for member in range(members):
        stop = _EarlyStop(_rows_of(whole, order[folds[order] == member][:_CHECK_ROWS]))
        share = progress.part(member / members, (member + 1) / members, draws=member == 0)
        rows = sample.rng.permutation(np.flatnonzero(folds != member))
        curves.append(descend(whole, rows, settings, sample.rng, share, stop).curve)
        chosen.append(stop.weights)
    return Fitted(design.members(sample, np.array(chosen), whole.inputs, folds), record={"curve": np.array(curves[0])})


STUDY = Study(
    key="inspection",
    title=msg("Import inspection"),
    question=msg("How likely is this consignment to fail inspection, and which ones should be opened?"),
    method=msg("Delphi, fuzzy inference and a network trained by Levenberg-Marquardt"),
    settings=InspectionSettings,
    published=published,
    fit=fit,
    prepare=prepare,
    place=2,
)
