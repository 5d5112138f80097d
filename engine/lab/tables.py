"""A comparison in words and rounded numbers, the same on the page and on the command line."""

import numpy as np
import pandas as pd

from ..display import number
from ..i18n import t
from ..optimizers.levenberg import step_cost
from ..optimizers.run import GRADIENT_COST
from .comparison import Comparison, p_text


def error_text(error: float) -> str:
    return f"{error:.1e}".replace("-", "−") if 0 < error < 1e-5 or error > 1e5 else number(error, 3)


def standings_table(comparison: Comparison) -> pd.DataFrame:
    """Medians over each contender's finished runs."""
    standings, held_out = comparison.standings(), comparison.setting.held_out
    columns = {
        t("Contender"): comparison.names,
        t("Training error") if held_out else t("Function value"): [error_text(one.train) for one in standings],
        t("Held-out error"): [error_text(one.test) for one in standings],
        t("Reach {goal}", goal=error_text(comparison.goal)): [
            "–" if np.isnan(one.reached) else f"{one.reached:.0%}" for one in standings
        ],
        t("Evaluations"): [number(one.evaluations, 1) for one in standings],
        t("Time (ms)"): [number(1_000 * one.seconds, 2) for one in standings],
        t("Runs"): [f"{one.runs}/{comparison.plan.seeds}" for one in standings],
    }
    return pd.DataFrame(columns).drop(columns=[] if held_out else [t("Held-out error")])


def duels_table(comparison: Comparison) -> pd.DataFrame:
    return pd.DataFrame(
        {
            t("Lower error"): comparison.names[duel.better],
            t("Higher error"): comparison.names[duel.worse],
            t("Seeds won"): f"{duel.wins}/{comparison.plan.seeds}",
            t("Effect size"): f"{duel.effect:.2f}",
            t("After Holm's correction"): p_text(duel.p),
            t("Finding"): t("a clear difference") if duel.is_clear else t("no clear difference"),
        }
        for duel in comparison.duels()
    )


def fairness(comparison: Comparison) -> str:
    """What was run on, and what each kind of step is charged."""
    setting = comparison.setting
    costs = t(
        "One evaluation scores one point. A gradient step is charged {gradient} and a Levenberg-Marquardt step {levenberg}. All contenders share seeds and starting ranges.",
        gradient=GRADIENT_COST,
        levenberg=step_cost(setting.weights),
    )
    if not setting.rows:
        return costs
    rows = t(
        "{weights} weights, {rows} training rows and {held} held out; errors are {error}.",
        weights=f"{setting.weights:,}",
        rows=f"{setting.rows:,}",
        held=f"{setting.held_out:,}",
        error=setting.error,
    )
    return " ".join([t("Simulated data.")] * setting.simulated + [rows, costs])
