"""Why a contender went wrong, read from what its runs did."""

import numpy as np

from ..i18n import t
from ..optimizers.pso import stable_pull
from ..optimizers.run import Method
from .methods import settings_of
from .trial import Trial

_SCATTERED = 0.9  # of the starting spread: the population never drew together
_COLLAPSED = 1e-3
_OVERSHOT = 1.25  # times the best error that the run had seen


def diagnose(method: Method, runs: list[Trial]) -> str | None:
    """A sentence if most of the runs diverged or stalled."""
    if not runs or method.kind in ("random", "lm") or len(runs[0].evaluations) < 10:
        return None
    settings, stuck = settings_of(method), float(np.median([trial.at_limits for trial in runs]))
    spreads = [[value for value in trial.diversity if value is not None] for trial in runs]
    lost = np.median([max(trial.current[-4:]) / max(trial.train[-1], 1e-12) for trial in runs]) > _OVERSHOT
    scattered = all(spreads) and np.median([spread[-1] for spread in spreads]) > _SCATTERED
    if scattered and (lost or "rate" in settings) and (cause := _scattering(method)):
        return cause
    if "rate" in settings:
        if lost or stuck > 0.25:
            return t(
                "The gradient steps diverge: at a learning rate of {rate} they overshoot, and the error climbs again. Lower the rate.",
                rate=f"{settings['rate']:g}",
            )
    elif (
        np.median([spread[3 * len(spread) // 4] for spread in spreads]) < _COLLAPSED
        and np.median([trial.train[-1] for trial in runs]) > 1e-4
    ):
        return t("The population collapsed onto one point early, so the rest of the budget bought nothing.")
    return None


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
