"""Spend an inspection budget: most of it on the riskiest declarations, the rest at random among the others."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from ..errors import InputError
from ..i18n import t
from ..model import Model
from ..records import Floats, Ints, Record
from ..studies.inspection_log import failures

_CURVE_BUDGETS = np.linspace(0, 1, 101)


class Policy(Record):
    budget: float = 0.1  # the share of declarations that can be inspected
    random_share: float = 0.2  # the share of those inspections that ignore the score

    def counts(self, rows: int) -> tuple[int, int]:
        """How many of `rows` declarations are picked by risk, and how many at random."""
        if not (0 <= self.budget <= 1 and 0 <= self.random_share <= 1):
            raise InputError("The budget and the share of random checks must lie between 0 and 1.")
        picks = max(round(self.budget * rows), int(self.budget > 0 and rows > 0))
        at_random = round(self.random_share * picks)
        return picks - at_random, at_random

    def chances(self, risks: Floats) -> Floats:
        """Each declaration's chance of inspection. Those tied at the cut share what is left, whatever their order."""
        by_risk, at_random = self.counts(len(risks))
        targeted = np.zeros(len(risks))
        if by_risk:
            cut = np.partition(risks, -by_risk)[-by_risk]
            above, tied = risks > cut, risks == cut
            targeted = above + tied * (by_risk - above.sum()) / tied.sum()
        return targeted + (1 - targeted) * at_random / max(len(risks) - by_risk, 1)


@dataclass(frozen=True, eq=False)
class Trial:
    """What a policy would have done on the held-out rows, on average over its random picks."""

    policy: Policy
    failures: int
    inspections: int
    caught: float
    declarations: Ints  # per grade
    rates: Floats  # the share of each grade that is inspected, NaN for an empty grade
    curve: Floats  # rows of (budget, share of failures caught), at this share of random checks

    @property
    def rows(self) -> int:
        return int(self.declarations.sum())

    @property
    def caught_flat(self) -> float:
        """By the same number of inspections, all at random."""
        return self.failures * self.inspections / self.rows

    def verdict(self) -> str:
        if not self.failures:
            return t("No held-out declaration failed, so there is nothing to compare.")
        return t(
            "On {rows} held-out declarations, inspecting {inspections} would catch about {caught} of the {failures} failures. Flat random inspection would catch about {flat}.",
            rows=f"{self.rows:,}",
            inspections=f"{self.inspections:,}",
            caught=f"{self.caught:,.0f}",
            failures=f"{self.failures:,}",
            flat=f"{self.caught_flat:,.0f}",
        )


def try_policy(model: Model, policy: Policy) -> Trial:
    """Scores of rows that the model learned from would flatter it, so this uses the held-out ones."""
    if model.validation is None:
        raise InputError("A plan can only be tried out on a table with outcomes.")
    scores = model.validation.predicted["network"]
    risks, failed = _risks(model, scores), failures(model.spec.target, model.validation.actual)
    chances, grades = policy.chances(risks), model.grades.of(scores)
    declarations = np.bincount(grades, minlength=5)
    caught = [policy.but(budget=budget).chances(risks)[failed].sum() for budget in _CURVE_BUDGETS]
    return Trial(
        policy=policy,
        failures=int(failed.sum()),
        inspections=sum(policy.counts(len(risks))),
        caught=float(chances[failed].sum()),
        declarations=declarations,
        rates=np.bincount(grades, chances, 5) / np.where(declarations > 0, declarations, np.nan),
        curve=np.column_stack([_CURVE_BUDGETS, np.array(caught) / max(failed.sum(), 1)]),
    )


def pick_list(model: Model, frame: pd.DataFrame, policy: Policy, seed: int = 0) -> pd.DataFrame:
    """The rows to inspect, scored and riskiest first. `picked_by` says “risk” or “random”."""
    by_risk, at_random = policy.counts(len(frame))
    rng, risks = np.random.default_rng(abs(seed)), _risks(model, model.predict(model.values(frame)))
    order = np.lexsort((rng.random(len(frame)), -risks))
    drawn = by_risk + np.sort(rng.choice(len(frame) - by_risk, at_random, replace=False))
    picked = model.score(frame.iloc[order[np.r_[np.arange(by_risk), drawn]]])
    return picked.assign(picked_by=["risk"] * by_risk + ["random"] * at_random)


def _risks(model: Model, scores: Floats) -> Floats:
    return -scores if model.grades.high_is_best else scores
