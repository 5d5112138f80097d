"""The simple models that a network has to beat."""

import numpy as np

from ..features.scaling import Scaling
from ..records import Floats
from ..studies.study import Sample

MOST_ROWS = 100_000  # beyond this a baseline gains little


def baseline_scores(sample: Sample, held_out: Floats) -> dict[str, Floats]:
    """Scores of `held_out` values from a constant guess, a linear model and gradient boosting fitted to `sample`."""
    from sklearn import ensemble, linear_model

    stride = -(-len(sample.values) // MOST_ROWS)
    values, y = sample.values[::stride], sample.targets[::stride]
    scaling = Scaling.fit(sample.spec.indicators, values)
    x, new = scaling.apply(values), scaling.apply(held_out)
    trees = {
        "max_depth": 3 if len(y) < 20_000 else 6,
        "learning_rate": 0.05,
        "max_iter": 150,
        "min_samples_leaf": min(20, max(2, len(y) // 10)),
        "early_stopping": False,
        "random_state": 0,
    }
    if not sample.is_yes_no:
        learned = {
            "constant": np.full(len(new), np.median(y)),
            "linear": linear_model.RidgeCV(np.logspace(-1, 4, 11)).fit(x, y).predict(new),
            "boosting": ensemble.HistGradientBoostingRegressor(**trees).fit(x, y).predict(new),
        }
        return {name: sample.link.score(found) for name, found in learned.items()}
    rate = np.full(len(new), y.mean())
    if y.min() == y.max():
        return dict.fromkeys(("constant", "linear", "boosting"), rate)
    return {
        "constant": rate,
        "linear": linear_model.LogisticRegression(C=0.1, max_iter=500).fit(x, y).predict_proba(new)[:, 1],
        "boosting": ensemble.HistGradientBoostingClassifier(**trees).fit(x, y).predict_proba(new)[:, 1],
    }
