"""Project finance risk: fuzzy comprehensive evaluation by a BP network (Zhang)."""

from dataclasses import replace

import numpy as np
from pydantic import Field

from ..analysis.validation import FEW_ROWS
from ..features.memberships import Memberships
from ..i18n import msg
from ..networks.mlp import Mlp
from ..optimizers.backprop import Backprop
from ..optimizers.run import GRADIENT_COST, Run, optimize
from ..progress import Progress
from ..records import Floats, Ints
from ..tables.dataset import Dataset
from ..tables.encode import outcomes
from .ensemble import fit_ensemble, guarded_design
from .fuzzy import FuzzySettings, with_edits
from .study import Design, Fitted, Sample, Study

PAPER_CASES = 10
DECAYS = (0.3, 1.0, 3.0)
_STOPPING_FOLDS = 5  # one of them watches the error: the paper's 2 cases in 10
_MOST_CURVE_POINTS = 400


class FinanceSettings(FuzzySettings):
    hidden: int = Field(5, ge=1, le=30)
    bp: Backprop = Backprop(rate=1.0, momentum=0.9)
    steps: int = Field(2_000, ge=10, le=20_000)
    patience: int = Field(200, ge=1, le=2_000)  # steps without a new low before the error counts as rising
    ten_cases: bool = False  # learn from as few cases as the paper had


def prepare(dataset: Dataset, settings: FinanceSettings) -> Dataset:
    edited = with_edits(dataset, settings)
    spec, frame = edited.spec, edited.frame
    if not settings.ten_cases or not spec.target.column:
        return edited
    actual = outcomes(spec, frame)
    rows = draw_cases(actual, np.random.default_rng(settings.seed))
    shown = np.full(len(frame), np.nan)
    shown[rows] = actual[rows]
    return replace(
        edited, frame=frame.assign(**{spec.target.column: shown}), spec=spec.but(time_column="", group_column="")
    )


def draw_cases(actual: Floats, rng: np.random.Generator) -> Ints:
    """Ten random rows with an outcome. Those of a yes/no outcome include two of each, so that something can be learned."""
    order = rng.permutation(np.flatnonzero(~np.isnan(actual)))
    if np.isin(actual[order], (0, 1)).all():
        first = np.concatenate([order[actual[order] == answer][:2] for answer in (0, 1)])
        order = np.concatenate([first, order[~np.isin(order, first)]])
    return np.asarray(order[:PAPER_CASES])


def published(sample: Sample, settings: FinanceSettings) -> Design:
    memberships = Memberships.fit(sample.spec, sample.values, sample.targets)
    network = Mlp(inputs=len(memberships.terms), hidden=settings.hidden, activation="sigmoid", output="sigmoid")
    return Design((memberships,), network, network.free_box(spread=0.3), "squared", *sample.unit_range())


def recommended(sample: Sample, settings: FinanceSettings) -> Design:
    memberships = Memberships.fit(sample.spec, sample.values, sample.targets)
    scaling = memberships.scaling(sample.spec, sample.values, "robust")
    network = Mlp(inputs=len(memberships.terms), hidden=settings.hidden)
    return guarded_design(sample, (memberships, scaling), network, scaling.rising)


def fit(sample: Sample, settings: FinanceSettings, progress: Progress) -> Fitted:
    if settings.recipe == "recommended":
        fitted = fit_ensemble(sample, recommended(sample, settings), progress, decays=DECAYS)
    else:
        fitted = _descend_and_stop(sample, settings, progress)
    if len(sample.values) >= FEW_ROWS:
        return fitted
    warning = msg(
        "This model set {weights} weights from only {cases} cases. That shows how the method runs, not whether it works: other cases would give other scores and other indicator weights.",
        weights=fitted.predictor.network.size,
        cases=len(sample.values),
    )
    return replace(fitted, notes=(*fitted.notes, warning))


def _descend_and_stop(sample: Sample, settings: FinanceSettings, progress: Progress) -> Fitted:
    """Gradient descent, taken back to the step where the error on rows set aside was lowest."""
    design, aside = published(sample, settings), sample.folds(_STOPPING_FOLDS) == 0
    watched = design.problem(sample.values[aside], sample.targets[aside])
    history: list[tuple[int, float, float]] = []
    lowest, stopped = np.inf, 0
    kept: Floats = np.empty(0)

    def watch(run: Run, weights: Floats, errors: Floats) -> None:
        nonlocal lowest, stopped, kept
        step, error = len(history), float(watched.errors(weights)[0])
        history.append((step, error, float(errors[0])))
        if error < lowest:
            lowest, stopped, kept = error, step, weights.copy()
        elif step - stopped >= settings.patience:
            run.stop()

    problem = design.problem(sample.values[~aside], sample.targets[~aside])
    run = optimize(settings.bp, problem, sample.rng, settings.steps * GRADIENT_COST, progress=progress, watch=watch)
    shown = np.union1d(np.linspace(0, len(history) - 1, _MOST_CURVE_POINTS).astype(int), [stopped])
    curves = np.array(history)[shown]
    record = {
        "curve": np.array(run.curve)[shown],
        "left_out_curve": curves[:, [0, 1]],
        "taught_curve": curves[:, [0, 2]],
        "stopped": np.array([stopped]),
    }
    return Fitted(design.predictor(sample, kept), record=record)


STUDY = Study(
    key="project-finance",
    title=msg("Project finance"),
    question=msg("How risky is lending to this project, and which terms would make it safer?"),
    method=msg("Fuzzy comprehensive evaluation by a backpropagation network"),
    settings=FinanceSettings,
    published=published,
    fit=fit,
    prepare=prepare,
    place=4,
)
