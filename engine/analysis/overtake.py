"""What a candidate needs in order to come first."""

import math
from dataclasses import dataclass

import numpy as np

from ..display import gap_text, score_text
from ..i18n import t
from ..model import Model
from ..records import Floats
from ..tables.spec import Spec
from .goal import Goal
from .moves import Moves
from .ranking import Standing, merit
from .seek import Plan, seek

_LEAD = 1e-6  # of the leader's score, so that a win is not a tie


@dataclass(frozen=True, eq=False)
class Challenge:
    position: int  # of the challenger in the standing
    gap: float  # to the leader
    plan: Plan  # the least effort; if it does not reach, the best attempt
    alone: dict[str, float]  # by column, least effort first: a value that wins with no other change

    def verdict(self, spec: Spec) -> str:
        gap = gap_text(spec, self.gap)
        if not self.plan.reaches:
            return t(
                "It trails by {gap}, and nothing that can be changed puts it ahead. Its best score is {score}.",
                gap=gap,
                score=score_text(spec, self.plan.score),
            )
        if not self.gap:
            return t("It is level with the leader. The least effort that wins:")
        return t("It trails by {gap}. The least effort that wins:", gap=gap)


def challenge(standing: Standing) -> Challenge | None:
    """For the case on the dials if it trails, and otherwise for the runner-up. None if there is only one candidate."""
    if len(standing.rows) < 2:
        return None
    model = standing.ranking.cases.model
    position = int(np.argmax(standing.rows == standing.row)) or 1
    start, best = standing.values_at(position), float(standing.scores[0])
    beyond = math.nextafter(best + merit(model.spec) * _LEAD * abs(best), merit(model.spec) * math.inf)
    goal = Goal(low=beyond) if merit(model.spec) > 0 else Goal(high=beyond)
    return Challenge(
        position,
        abs(best - standing.scores[position]),
        seek(model, start, goal, count=1).best,
        _single_moves(model, start, goal),
    )


def _single_moves(model: Model, start: Floats, goal: Goal) -> dict[str, float]:
    moves = Moves.allowed(model, start, {})
    lever, option = np.nonzero(np.isfinite(moves.costs))
    rows = np.tile(start, (len(lever), 1))
    rows[np.arange(len(lever)), moves.levers[lever]] = moves.values[lever, option]
    winning = np.flatnonzero(goal.met(model, model.predict(rows)))
    found: dict[str, float] = {}
    for at in winning[np.argsort(moves.costs[lever, option][winning], kind="stable")]:
        found.setdefault(model.spec.indicators[moves.levers[lever[at]]].column, moves.values[lever[at], option[at]])
    return found
