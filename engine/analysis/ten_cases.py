"""What ten cases can show: the paper's experiment, repeated on other draws of ten from the same table."""

import numpy as np
from threadpoolctl import threadpool_limits

from ..cache import Cached
from ..display import number
from ..errors import InputError
from ..i18n import msg, t
from ..predictor import Link, Predictor
from ..progress import SILENT, Progress
from ..records import Array, Floats, Ints, Record
from ..studies.project_finance import PAPER_CASES, STUDY, FinanceSettings, draw_cases, fit
from ..tables.dataset import Dataset
from ..tables.spec import Spec
from ..training import Lessons, prepare, train
from .validation import FEW_ROWS

DRAWS = 12
TESTED = 2  # of the ten, as in the paper
_MOST_OTHERS = 2_000


class TenCases(Record):
    """Errors are those of the Trust tab: absolute, of the logarithm, or the Brier score."""

    columns: tuple[str, ...]
    predictors: tuple[Predictor, ...]
    claimed: Array  # each draw's error on its two test cases
    actual: Array  # and on the rest of the table
    whole_table: float  # the held-out error of the same recipe, given every row
    constant: float
    rows: int

    def scores(self, spec: Spec, values: Floats) -> Floats:
        """Each draw's score for one case of `spec`."""
        given = dict(zip(spec.columns, values, strict=True))
        row = np.array([[given.get(column, np.nan) for column in self.columns]])
        return np.concatenate([predictor.predict(row) for predictor in self.predictors])

    def verdict(self) -> str:
        return t(
            "Two test cases put the error anywhere from {least} to {most}, depending on the draw. On the rest of the table it averages {actual}, against {whole} for a model that learned from all {rows} cases and {constant} for a constant guess.",
            least=number(self.claimed.min(), 2),
            most=number(self.claimed.max(), 2),
            actual=number(self.actual.mean(), 2),
            whole=number(self.whole_table, 2),
            constant=number(self.constant, 2),
            rows=f"{self.rows:,}",
        )


@Cached
def ten_cases(dataset: Dataset, settings: FinanceSettings, progress: Progress = SILENT) -> TenCases:
    """Each draw learns from eight cases and is tested on two."""
    settings = settings.but(ten_cases=False)
    lessons = Lessons(prepare(STUDY.key, dataset, settings))
    if len(lessons.actual) < PAPER_CASES + FEW_ROWS:
        raise InputError(
            "Comparing draws of ten needs at least {needed} rows with an outcome; this table has {count}.",
            needed=PAPER_CASES + FEW_ROWS,
            count=len(lessons.actual),
        )
    whole = train(STUDY.key, dataset, settings, progress.part(0, 0.2, draws=False))
    assert whole.validation
    rng, predictors, errors = np.random.default_rng(settings.seed), [], []
    with threadpool_limits(1):
        for draw in range(DRAWS):
            share = progress.part(0.2, 1).part(draw / DRAWS, (draw + 1) / DRAWS, msg("Training"), draws=False)
            cases = draw_cases(lessons.actual, rng)
            others = rng.permutation(np.setdiff1d(np.arange(len(lessons.actual)), cases))[:_MOST_OTHERS]
            predictor = fit(lessons.sample(settings.seed, cases[:-TESTED]), settings, share).predictor
            predictors.append(predictor)
            errors.append(
                [_error(lessons, predictor, rows, whole.predictor.link) for rows in (cases[-TESTED:], others)]
            )
    claimed, actual = np.array(errors).T
    return TenCases(
        columns=tuple(lessons.spec.columns),
        predictors=tuple(predictors),
        claimed=claimed,
        actual=actual,
        whole_table=whole.validation.accuracy["network"].error,
        constant=whole.validation.accuracy["constant"].error,
        rows=len(lessons.actual),
    )


def _error(lessons: Lessons, predictor: Predictor, rows: Ints, link: Link) -> float:
    misses = link.learned(predictor.predict(lessons.values[rows])) - link.learned(lessons.actual[rows])
    return float(np.mean(misses**2 if link.kind == "logit" else np.abs(misses)))
