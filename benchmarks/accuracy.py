"""Held-out accuracy on the five real tables, beside baselines that are given the same rows and indicators.

The public tables are downloaded, unless RISKDIAL_SOURCES names a folder that holds their files. The counties are a
user's own file, with the spec that an upload of it is offered.
"""

import argparse
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from sklearn import metrics, svm

from engine.analysis.baselines import baseline_scores
from engine.features.scaling import Scaling
from engine.records import Floats
from engine.studies import study
from engine.studies.study import Sample
from engine.tables.encode import outcomes
from engine.tables.load import load_dataset
from engine.training import Lessons, prepare, train

COUNTIES = Path(__file__).parents[2] / "shared" / "data" / "tables" / "us_counties.csv"
_MOST_SVM_ROWS = 10_000  # its time grows with the square of the rows

MEASURES = {
    "MAE, lower is better": metrics.mean_absolute_error,
    "AUC": metrics.roc_auc_score,
    "R² of logs": lambda actual, scores: metrics.r2_score(np.log(actual), np.log(np.maximum(scores, 1e-9))),
    "Precision in the top 5%": lambda actual, scores: actual[
        np.argsort(-scores, kind="stable")[: len(actual) // 20]
    ].mean(),
}


@dataclass(frozen=True)
class Task:
    study: str
    table: str
    held_out: str  # a pandas query
    in_words: str
    measure: str


TASKS = (
    Task("supply-chain", "Logistics", "year == 2023", "2023", "MAE, lower is better"),
    Task("inspection", "Customs", "Date >= '2021-04-01'", "April to June 2021", "Precision in the top 5%"),
    Task("site-selection", "US counties", "fips.astype('int') // 1000 % 3 == 0", "A third of the states", "R² of logs"),
    Task("project-finance", "ADB projects", "year >= 2010", "2010 on", "AUC"),
    Task("ofdi", "Chinese finance", "year >= 2018", "2018 on", "R² of logs"),
)


def support_vectors(sample: Sample, held_out: Floats) -> Floats:
    scaling, y = Scaling.fit(sample.spec.indicators, sample.values), sample.targets
    x, new = scaling.apply(sample.values), scaling.apply(held_out)
    if sample.is_yes_no:
        return np.asarray(svm.SVC().fit(x, y).decision_function(new))
    return sample.link.score(svm.SVR().fit(x, (y - y.mean()) / y.std()).predict(new) * y.std() + y.mean())


def measure(task: Task, counties: Path, seeds: int) -> list[str]:
    if task.study == "site-selection":
        whole = load_dataset(task.study, counties, target="warehouse_jobs")
    else:
        whole = load_dataset(task.study, public=True)
    frame = whole.frame.dropna(subset=whole.spec.target.column)
    later = frame.query(task.held_out, engine="python")
    dataset = replace(whole, frame=frame.drop(later.index).reset_index(drop=True))
    actual, new = outcomes(whole.spec, later), later.drop(columns=whole.spec.target.column)
    judge, settings = MEASURES[task.measure], study(task.study).settings

    cells: list[str] = []
    for recipe in ("published", "recommended"):
        models = [train(task.study, dataset, settings(recipe=recipe, seed=seed)) for seed in range(seeds)]
        scored = [model.score(new) for model in models]
        found = np.array([judge(actual, rows["score"].to_numpy()) for rows in scored])
        cells.insert(0, f"{found.mean():.4f}" + (f" ± {found.std(ddof=1):.4f}" if seeds > 1 else ""))
    sample, values = Lessons(prepare(task.study, dataset, settings())).sample(0), models[0].values(new)
    rivals = baseline_scores(sample, values)
    cells += [f"{judge(actual, rivals[name]):.4f}" for name in ("constant", "linear", "boosting")]
    cells.append(
        f"{judge(actual, support_vectors(sample, values)):.4f}" if len(sample.values) <= _MOST_SVM_ROWS else "–"
    )
    covered = np.mean([((rows["low"] <= actual) & (actual <= rows["high"])).mean() for rows in scored])
    rows = f"{len(dataset.frame):,} / {len(later):,}"
    return [task.table, task.in_words, rows, task.measure, *cells, "–" if sample.is_yes_no else f"{covered:.0%}"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--counties", type=Path, default=COUNTIES)
    parser.add_argument("--seeds", type=int, default=3)
    parser.add_argument("--only", choices=[task.study for task in TASKS])
    args = parser.parse_args()
    heads = ["Table", "Held out", "Rows taught / held out", "Measure", "Recommended", "Published"]
    heads += ["Constant", "Linear", "Boosting", "SVM", "In the 90% interval"]
    print("|", " | ".join(heads), "|\n" + "|---" * len(heads) + "|")
    for task in (task for task in TASKS if args.only in (None, task.study)):
        if task.study == "site-selection" and not args.counties.is_file():
            print(f"| {task.table} | skipped: there is no {args.counties} |")
        else:
            print("|", " | ".join(measure(task, args.counties, args.seeds)), "|", flush=True)


if __name__ == "__main__":
    main()
