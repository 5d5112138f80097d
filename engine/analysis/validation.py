"""How a recipe did on rows that it had not seen, beside simple baselines."""

from typing import Literal, Self

import numpy as np
import pandas as pd

from ..display import number
from ..i18n import Text, t
from ..predictor import Link
from ..records import Array, Floats, Record

BASELINES = ("constant", "linear", "boosting")
FEW_ROWS = 30
_KEPT_PAIRS = 20_000


def contender_name(key: str) -> str:
    return {
        "network": t("This model"),
        "search": t("Before gradient steps"),
        "constant": t("Constant guess"),
        "linear": t("Linear model"),
        "boosting": t("Gradient boosting"),
    }[key]


def auc(actual: Floats, scores: Floats) -> float:
    """The chance that a yes outscores a no."""
    yes = actual == 1
    if yes.all() or not yes.any():
        return np.nan
    rank_sum = pd.Series(scores).rank().to_numpy()[yes].sum()
    return float((rank_sum - yes.sum() * (yes.sum() + 1) / 2) / (yes.sum() * (~yes).sum()))


class Accuracy(Record):
    error: float
    fit: float  # R², or the AUC for a yes/no outcome
    lead: float  # how much lower the network's error is than this one
    margin: float  # half the 95% interval of that lead


class Validation(Record):
    scheme: Text
    rows: int
    measure: Literal["absolute", "log", "brier"]
    accuracy: dict[str, Accuracy]
    actual: Array  # held-out outcomes in rising order, so that they identify no row
    predicted: dict[str, Array]

    @classmethod
    def measure_all(cls, scheme: Text, link: Link, actual: Floats, predicted: dict[str, Floats]) -> Self:
        from scipy.stats import t as student

        truth = link.learned(actual)
        misses = {key: link.learned(scores) - truth for key, scores in predicted.items()}
        losses = {key: miss**2 if link.kind == "logit" else np.abs(miss) for key, miss in misses.items()}

        def accuracy(key: str) -> Accuracy:
            leads = losses[key] - losses["network"]
            r2 = 1 - np.mean(misses[key] ** 2) / truth.var() if truth.var() else np.nan
            spread = student.ppf(0.975, len(leads) - 1) * leads.std(ddof=1) if len(leads) > 1 else np.inf
            return Accuracy(
                error=losses[key].mean(),
                fit=(0.5 if key == "constant" else auc(actual, predicted[key])) if link.kind == "logit" else r2,
                lead=leads.mean(),
                margin=spread / np.sqrt(len(leads)),
            )

        kept = np.lexsort((predicted["network"], actual))[:: -(-len(actual) // _KEPT_PAIRS)]
        return cls(
            scheme=scheme,
            rows=len(actual),
            measure="brier" if link.kind == "logit" else "log" if link.kind == "log" else "absolute",
            accuracy={key: accuracy(key) for key in predicted},
            actual=actual[kept],
            predicted={key: scores[kept] for key, scores in predicted.items()},
        )

    @property
    def is_whole(self) -> bool:
        """False for one from a damaged file."""
        has_all = self.accuracy.keys() == self.predicted.keys() >= {"network", *BASELINES}
        return has_all and all(scores.shape == self.actual.shape for scores in self.predicted.values())

    @property
    def error_name(self) -> str:
        names = {
            "absolute": t("Mean absolute error"),
            "log": t("Mean absolute error of the logarithm"),
            "brier": t("Brier score"),
        }
        return names[self.measure]

    def verdict(self) -> str:
        """One sentence, from a paired comparison with the best baseline."""
        best = min(BASELINES, key=lambda key: self.accuracy[key].error)
        rival, constant = self.accuracy[best], self.accuracy["constant"]
        phrases = {"constant": t("a constant guess"), "linear": t("a linear model"), "boosting": t("gradient boosting")}
        words = {
            "rows": f"{self.rows:,}",
            "rival": phrases[best],
            "ours": number(self.accuracy["network"].error, 3),
            "theirs": number(rival.error, 3),
        }
        if self.rows < FEW_ROWS:
            return t(
                "{rows} held-out rows are too few to show whether this model works: its error is {ours}, against {theirs} for {rival}.",
                **words,
            )
        if rival.lead < -rival.margin:
            return t(
                "On {rows} held-out rows this model loses to {rival}: its error is {ours}, against {theirs}.", **words
            )
        if constant.lead <= constant.margin:
            words["theirs"] = number(constant.error, 3)
            return t(
                "On {rows} held-out rows this model is not clearly better than a constant guess: its error is {ours}, against {theirs}.",
                **words,
            )
        if rival.lead > rival.margin:
            return t(
                "On {rows} held-out rows this model beats every baseline: its error is {ours}, against {theirs} for {rival}.",
                **words,
            )
        return t(
            "On {rows} held-out rows this model beats a constant guess and is not clearly different from {rival}: its error is {ours}, against {theirs}.",
            **words,
        )
