"""Yang and Xu's experiment: 77 rows, trained on 45 and then on 63, against SVM, a Gaussian process and Elman."""

import warnings
from dataclasses import replace

import numpy as np
import pandas as pd

from ..cache import Cached
from ..errors import InputError
from ..grades import Grades
from ..i18n import msg, t
from ..networks.elman import Elman
from ..optimizers.backprop import Backprop
from ..optimizers.run import GRADIENT_COST, optimize
from ..progress import SILENT, Progress
from ..records import Array, Floats, Record
from ..tables.dataset import Dataset
from ..training import Lessons, prepare
from .study import Sample
from .supply_chain import SupplyChainSettings, fit, published

ROWS = 77
TRAINING_SIZES = (45, 63)


def rival_names() -> dict[str, str]:
    return {
        "published": t("CNN-PSO as published"),
        "recommended": t("CNN-PSO recommended"),
        "svm": t("SVM"),
        "gaussian": t("Gaussian process"),
        "elman": t("Elman network"),
    }


class Trial(Record):
    size: int
    seed: int
    actual: Array
    predicted: dict[str, Array]


@Cached
def experiment(dataset: Dataset, settings: SupplyChainSettings, seeds: int, progress: Progress = SILENT) -> list[Trial]:
    """Each seed draws its own 77 rows, so the spread shows the luck of the split as well as of the swarm."""
    lessons = Lessons(prepare("supply-chain", dataset, settings))
    if len(lessons.actual) < ROWS:
        raise InputError(
            "The experiment needs {needed} rows with an outcome; this table has {count}.",
            needed=ROWS,
            count=len(lessons.actual),
        )
    plan = [(seed, size) for seed in range(settings.seed, settings.seed + seeds) for size in TRAINING_SIZES]
    trials = []
    for done, (seed, size) in enumerate(plan):
        rows = np.random.default_rng(seed).permutation(len(lessons.actual))[:ROWS]
        share = progress.part(done / len(plan), (done + 1) / len(plan), msg("Running the experiment"), draws=False)
        predicted = _rivals(lessons.sample(seed, rows[:size]), lessons.values[rows[size:]], settings, share)
        trials.append(Trial(size=size, seed=seed, actual=lessons.actual[rows[size:]], predicted=predicted))
    return trials


def _rivals(sample: Sample, held_out: Floats, settings: SupplyChainSettings, progress: Progress) -> dict[str, Floats]:
    from sklearn import exceptions, gaussian_process, model_selection, svm
    from sklearn.gaussian_process.kernels import RBF, ConstantKernel, WhiteKernel

    predictors = {
        recipe: fit(sample, settings.but(recipe=recipe), progress.part(start, start + 0.4)).predictor
        for recipe, start in (("published", 0.0), ("recommended", 0.4))
    }
    design = published(sample, settings)
    elman = Elman(inputs=design.network.inputs)
    recurrent = replace(design, network=elman, box=elman.free_box(0.2), loss="squared")
    run = optimize(
        Backprop(rate=0.01, rule="adam"),
        recurrent.problem(sample.values, sample.targets),
        sample.rng,
        200 * GRADIENT_COST,
    )
    predictors["elman"] = recurrent.predictor(sample, run.best)
    found = {name: predictor.predict(held_out) for name, predictor in predictors.items()}

    x, new = design.inputs(sample.values), predictors["published"].inputs(held_out)
    centre, spread = sample.targets.mean(), sample.targets.std() or 1.0
    grid = {"C": [1, 10], "gamma": np.array([0.3, 3]) / x.shape[1]}
    kernel = ConstantKernel() * RBF(np.sqrt(x.shape[1])) + WhiteKernel(0.1)
    for name, rival in (
        ("svm", model_selection.GridSearchCV(svm.SVR(), grid, cv=3)),
        ("gaussian", gaussian_process.GaussianProcessRegressor(kernel)),
    ):
        with warnings.catch_warnings(action="ignore", category=exceptions.ConvergenceWarning):
            learned = rival.fit(x, (sample.targets - centre) / spread).predict(new) * spread + centre
        found[name] = np.clip(learned, 0, 1) if sample.is_yes_no else sample.link.score(learned)
    return found


def summary(trials: list[Trial], grades: Grades) -> pd.DataFrame:
    """A row for each rival, size and seed, with its mean absolute error and its share of right grades."""
    return pd.DataFrame(
        {
            "rival": name,
            "size": trial.size,
            "seed": trial.seed,
            "error": np.abs(trial.predicted[key] - trial.actual).mean(),
            "right": (grades.of(trial.predicted[key]) == grades.of(trial.actual)).mean(),
        }
        for key, name in rival_names().items()
        for trial in trials
    )


def row_errors(trial: Trial, rival: str) -> pd.DataFrame:
    """One trial's held-out rows, in order of their outcome."""
    order = np.argsort(trial.actual)
    actual, predicted = trial.actual[order], trial.predicted[rival][order]
    relative = (predicted - actual) / np.where(actual == 0, np.nan, np.abs(actual))
    return pd.DataFrame(
        {
            "row": np.arange(1, len(order) + 1),
            "actual": actual,
            "predicted": predicted,
            "absolute": predicted - actual,
            "relative": relative,
        }
    )
