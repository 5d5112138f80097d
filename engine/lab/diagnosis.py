"""Why a contender went wrong, read from what its runs did."""

import numpy as np

from ..i18n import t
from ..optimizers.pso import stable_pull
from ..optimizers.run import Method
from .methods import settings_of
from .trial import Trial

_SCATTERED = 0.9  # of the starting spread: the population never drew together
_COLLAPSED = 1e-3
_SOLVED = 1e-4  # an error at which a collapse is simply convergence
_OVERSHOT = 1.25  # times the best error that the run had seen


def diagnose(method: Method, runs: list[Trial]) -> str | None:
    """A sentence if most of the runs diverged or stalled."""
    if not runs or method.kind in ("random", "lm") or len(runs[0].evaluations) < 10:
        return None
    spreads = [[value for value in trial.diversity if value is not None] for trial in runs]
    scattered = all(spreads) and np.median([spread[-1] for spread in spreads]) > _SCATTERED
    if scattered and _is_lost(runs, alone=False) and (cause := _scattering(method)):
        return cause
    if rate := settings_of(method).get("rate"):
        at_limits = method.kind == "bp" and np.median([trial.at_limits for trial in runs]) > 0.25
        if at_limits or _is_lost(runs, alone=True):
            return t(
                "The gradient steps diverge: at a learning rate of {rate} they overshoot, and the error climbs again. Lower the rate.",
                rate=f"{rate:g}",
            )
        return None
    collapsed = np.median([spread[3 * len(spread) // 4] for spread in spreads]) < _COLLAPSED
    if collapsed and np.median([trial.train[-1] for trial in runs]) > _SOLVED:
        return t("The population collapsed onto one point early, so the rest of the budget bought nothing.")
    return None


def _is_lost(runs: list[Trial], alone: bool) -> bool:
    """Whether the last steps, of a single point or else of a population, stood well above the best error seen."""
    excesses = []
    for trial in runs:
        steps = zip(trial.current, trial.train, trial.diversity, strict=True)
        ratios = [current / max(best, 1e-12) for current, best, spread in steps if (spread is None) == alone]
        excesses.append(max(ratios[-4:], default=1.0))
    return bool(np.median(excesses) > _OVERSHOT)


def _scattering(method: Method) -> str | None:
    settings = settings_of(method)
    if "mutation_size" in settings:
        if settings["mutation_size"] * settings["mutation_rate"] ** 0.5 < 0.1:
            return None  # drifting along a plateau is no fault of the settings
        return t(
            "The population diverges: mutation scatters it faster than selection gathers it. Lower the mutation rate or size."
        )
    inertia = {"constant": settings["w"], "linear": settings["w_end"]}.get(
        settings["schedule"], (settings["w"] + settings["w_end"]) / 2
    )
    pull, limit = settings["c1"] + settings["c2"], stable_pull(inertia)
    if inertia >= 1:
        return t(
            "The swarm diverges: with an inertia of {w}, velocities never die down and particles fly to the limits. Keep it below 1.",
            w=f"{inertia:g}",
        )
    if pull > limit:
        return t(
            "The swarm diverges: at an inertia of {w} it settles only while c1 + c2 is below {limit}, and here it is {pull}.",
            w=f"{inertia:g}",
            limit=f"{limit:.2f}",
            pull=f"{pull:g}",
        )
    return None
