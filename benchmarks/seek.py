"""Goal seek against DiCE, on the same models, cases, locks and ranges.

Each case asks for three plans that reach the next better grade, and every third case for two grades. Every plan is
scored again. Costs are those of each side's cheapest plan, over the goals that both reached, by two yardsticks:
RiskDial's effort, and DiCE's own distance (each change over the column's median absolute deviation; 1 for a level).
"""

import argparse
import contextlib
import io
import random
import signal
import time
import warnings
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from types import SimpleNamespace

import dice_ml
import numpy as np
import pandas as pd
from raiutils.exceptions import UserConfigValidationException  # type: ignore[import-not-found, unused-ignore]
from threadpoolctl import threadpool_limits

from engine.analysis.goal import Goal
from engine.analysis.moves import effort
from engine.analysis.seek import MOST_PLANS, seek
from engine.grades import LETTERS
from engine.model import Model
from engine.records import Floats
from engine.studies import study, study_keys
from engine.tables.dataset import simulated
from engine.tables.stops import span
from engine.training import train

PATIENCE = 5  # seconds for one case, since DiCE's searches may never end
Seeker = Callable[[Floats, Goal], Floats]  # gives each plan's values


def ours(model: Model, case: Floats, goal: Goal) -> Floats:
    return np.array([plan.values(model) for plan in seek(model, case, goal).plans])


def dice(model: Model, values: Floats, method: str) -> Seeker:
    indicators, columns = model.spec.indicators, model.spec.columns
    numbers = {indicator.column: list(span(indicator)) for indicator in indicators if indicator.kind == "number"}

    def frame(rows: Floats) -> pd.DataFrame:
        table = pd.DataFrame(rows, columns=columns)
        return table.assign(**{name: table[name].astype(int).astype(str) for name in columns if name not in numbers})

    data = dice_ml.Data(
        dataframe=frame(values).assign(outcome=model.predict(values)),
        continuous_features=list(numbers),
        outcome_name="outcome",
    )
    scorer = SimpleNamespace(predict=lambda table: model.predict(table[columns].to_numpy(float)))
    explainer = dice_ml.Dice(data, dice_ml.Model(scorer, backend="sklearn", model_type="regressor"), method=method)
    free = [indicator.column for indicator in indicators if indicator.changeable]

    def plans(case: Floats, goal: Goal) -> Floats:
        with contextlib.redirect_stdout(io.StringIO()), contextlib.redirect_stderr(io.StringIO()):
            found = explainer.generate_counterfactuals(
                frame(case[None]),
                total_CFs=MOST_PLANS,
                desired_range=[max(goal.low, -1e15), min(goal.high, 1e15)],
                features_to_vary=free,
                permitted_range={name: ends for name, ends in numbers.items() if name in free},
            ).cf_examples_list[0]
        tables = [table[columns] for table in (found.final_cfs_df, found.final_cfs_df_sparse) if table is not None]
        return np.asarray(pd.concat(tables).to_numpy(float))

    return plans


@dataclass(frozen=True)
class Judge:
    model: Model
    deviations: Floats

    def measure(self, seeker: Seeker, case: Floats, goal: Goal) -> list[float]:
        """Milliseconds, then the least effort, distance and number of changes among the plans that hold up."""
        model, began = self.model, time.thread_time()
        signal.setitimer(signal.ITIMER_PROF, PATIENCE)
        try:
            plans = seeker(case, goal)
        except (TimeoutError, UserConfigValidationException):
            plans = case[None]
        signal.setitimer(signal.ITIMER_PROF, 0)
        elapsed = 1e3 * (time.thread_time() - began)
        plans = np.where(np.isclose(plans, case, rtol=1e-6, atol=0), case, plans)  # DiCE works in single precision
        indicators = model.spec.indicators
        locked = np.array([not indicator.changeable for indicator in indicators])
        plans = plans[goal.met(model, model.predict(plans)) & (plans == case)[:, locked].all(1)]
        if not len(plans):
            return [elapsed, np.nan, np.nan, np.nan]
        is_number = np.array([indicator.kind == "number" for indicator in indicators])
        distances = np.where(is_number, np.abs(plans - case) / self.deviations, plans != case)
        return [
            elapsed,
            min(effort(model, case, plan) for plan in plans),
            distances.sum(1).min(),
            (plans != case).sum(1).min(),
        ]


def questions(model: Model, values: Floats, count: int) -> list[tuple[Floats, Goal]]:
    grades = model.grades.of(model.predict(values))
    rows = np.random.default_rng(0).permutation(np.flatnonzero(grades > 0))[:count]
    return [
        (values[row], Goal.of(model, LETTERS[max(0, grades[row] - 1 - (number % 3 == 2))]))
        for number, row in enumerate(rows)
    ]


def compare(key: str, count: int, methods: list[str]) -> None:
    table = simulated(key)
    model = train(key, table, study(key).settings())
    values = model.values(table.frame)
    deviations = np.median(np.abs(values - np.median(values, axis=0)), axis=0)
    judge, asked = Judge(model, np.where(deviations > 0, deviations, 1)), questions(model, values, count)
    mine = np.array([judge.measure(partial(ours, model), *question) for question in asked])
    for method in methods:
        random.seed(0)
        np.random.seed(0)  # noqa: NPY002  (DiCE draws from the global generators)
        seeker = dice(model, values, method)
        theirs = np.array([judge.measure(seeker, *question) for question in asked])
        reached = ~np.isnan(np.stack([mine[:, 1], theirs[:, 1]]))
        both = reached.all(0)
        times = np.median(mine[:, 0]), np.median(theirs[:, 0])
        costs = [f"{mine[both, at].mean():.2f} / {theirs[both, at].mean():.2f}" for at in (1, 2, 3)]
        dearer = f"{(mine[both, 1] > theirs[both, 1] + 1e-9).sum()} of {both.sum()}"
        cells = ["{:.1f} / {:.0f}".format(*times), f"{times[1] / times[0]:.0f}", "{} / {}".format(*reached.sum(1))]
        print_row(key, method, *cells, *costs, dearer)


def print_row(key: str, *cells: str) -> None:
    print(f"{key:<16}" + "".join(f"{cell:>15}" for cell in cells), flush=True)


def give_up(*_: object) -> None:
    raise TimeoutError


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--studies", nargs="+", choices=study_keys(), default=study_keys())
    parser.add_argument("--methods", nargs="+", choices=["random", "genetic"], default=["random", "genetic"])
    parser.add_argument("--cases", type=int, default=12)
    args = parser.parse_args()
    warnings.simplefilter("ignore")
    signal.signal(signal.SIGPROF, give_up)
    print(f"Each pair is RiskDial / DiCE, over {args.cases} cases.")
    print_row(
        "study", "DiCE method", "median ms", "times faster", "reached", "effort", "distance", "changes", "ours dearer"
    )
    with threadpool_limits(1):
        for key in args.studies:
            compare(key, args.cases, args.methods)


if __name__ == "__main__":
    main()
