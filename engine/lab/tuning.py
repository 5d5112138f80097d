"""“Tune for me”: successive halving (Jamieson and Talwalkar 2016) on validation rows, then a test on fresh seeds."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from ..i18n import t
from ..optimizers.pso import stable_pull
from ..optimizers.run import Method
from .comparison import Comparison, Setting
from .knobs import KNOBS
from .methods import changed, settings_of
from .plan import Plan, least_budget
from .trial import Call, Ground, Trial

ROUNDS = ((24, 1), (8, 3), (3, 8))  # candidates, and the seeds that each has had by the round's end
CONFIRMING_SEEDS = 12

# Given a round's number and its calls, the finished trials, or None while some still run.
Fetch = Callable[[int, Sequence[Call]], list[Trial] | None]


@dataclass(frozen=True)
class Tuned:
    winner: Method
    confirmation: Comparison  # the starting settings against the winner, on the real training and held-out rows


def candidates(method: Method, evaluations: int, count: int) -> list[Method]:
    """The method itself, and others that differ from it in about half their settings."""
    rng, found = np.random.default_rng(0), [method]
    for _ in range(50 * count):  # random search has few settings to draw, and a small budget rules most out
        drawn = {
            name: KNOBS[name].values[rng.integers(len(KNOBS[name].values))]
            for name in settings_of(method)
            if rng.random() < 0.6
        }
        candidate = changed(method, **drawn)
        settings = settings_of(candidate)
        unstable = (
            "w" in settings and not settings["clamp"] and settings["c1"] + settings["c2"] > stable_pull(settings["w"])
        )
        if not unstable and least_budget(candidate) <= evaluations and candidate not in found:
            found.append(candidate)
        if len(found) == count:
            break
    return found


def tune(
    plan: Plan, method: Method, validation: Ground, ground: Ground, setting: Setting, fetch: Fetch
) -> Tuned | None:
    """None while `fetch` is waiting for runs; call it again, and finished rounds come from the cache."""
    field, fresh = candidates(method, plan.evaluations, ROUNDS[0][0]), plan.seed_range.stop
    for number, (count, seeds) in enumerate(ROUNDS):
        field = field[:count]
        trials = fetch(
            number, [(validation, one, fresh + seed, plan.evaluations) for one in field for seed in range(seeds)]
        )
        if trials is None:
            return None
        errors = np.reshape([(trial.test or trial.train)[-1] for trial in trials], (len(field), seeds))
        field = [field[place] for place in np.argsort(np.median(errors, axis=1), kind="stable")]
    check = plan.but(methods=(method, field[0]), first_seed=fresh + ROUNDS[-1][1], seeds=CONFIRMING_SEEDS, judge="test")
    trials = fetch(len(ROUNDS), [call for one in check.methods for call in check.calls(ground, one)])
    if trials is None:
        return None
    halves = [trials[:CONFIRMING_SEEDS], trials[CONFIRMING_SEEDS:]]
    return Tuned(field[0], Comparison(check, setting, halves, [t("Present settings"), t("Tuned settings")]))
