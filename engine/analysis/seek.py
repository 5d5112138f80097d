"""Goal seek: the least costly changes that take a case to a grade or a score."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from ..display import score_text, with_unit
from ..i18n import t
from ..model import Model
from ..records import Floats, Ints, Record
from .attribution import Reason, contributions, reasons
from .goal import Goal, Limits
from .moves import Moves
from .seek_search import Search

MOST_PLANS = 3


class Plan(Record):
    goal: Goal
    start: tuple[float, ...]  # the values that it sets out from
    changes: dict[str, float]  # by column; each is a value at which the dial rests
    score: float
    cost: float  # in standard deviations of the training rows, weighted by effort
    reaches: bool  # False for the best attempt at a goal that is out of reach
    unusual: bool  # it leads outside the training rows, where the score is less sure

    def values(self, model: Model) -> Floats:
        return np.array([self.changes.get(*pair) for pair in zip(model.spec.columns, self.start, strict=True)])

    def steps(self, model: Model) -> list[Reason]:
        """Each change in words, with its share of the plan's effect, largest first."""
        return reasons(model, np.array(self.start), self.values(model))

    def title(self, number: int) -> str:
        return t("Plan {number}", number=number) if self.reaches else t("Best attempt")

    def interval_text(self, model: Model) -> str:
        low, high = (score_text(model.spec, end[0]) for end in model.interval(np.array([self.score])))
        return t("90% interval {low} to {high}", low=low, high=high)

    def outcome(self, model: Model) -> str:
        return t("{score}, effort {cost}", score=graded(model, self.score), cost=f"{self.cost:.1f}")


def graded(model: Model, score: float) -> str:
    shown = with_unit(score_text(model.spec, score), str(model.spec.target.unit))
    return t("grade {grade} at {score}", grade=model.grades.letter(score), score=shown)


@dataclass(frozen=True)
class Answer:
    plans: tuple[Plan, ...]  # cheapest first; for a goal out of reach, only the best attempt

    @property
    def best(self) -> Plan:
        return self.plans[0]

    @property
    def reachable(self) -> bool:
        return self.best.reaches

    def verdict(self, model: Model) -> str:
        goal, best = self.best.goal.text(model.spec), graded(model, self.best.score)
        if self.best.goal.whole_interval:
            best = t("{score} ({interval})", score=best, interval=self.best.interval_text(model))
        if not self.reachable:
            return t(
                "No change within the limits reaches the goal ({goal}). The nearest is {best}.", goal=goal, best=best
            )
        if not self.best.changes:
            return t("The goal ({goal}) is already met: {best}.", goal=goal, best=best)
        return t("The goal ({goal}) is within reach.", goal=goal)


def seek(model: Model, start: Floats, goal: Goal, limits: Limits | None = None, count: int = MOST_PLANS) -> Answer:
    """Up to `count` plans.

    Each next one does without the indicators that did half the work in the last, or failing that, without the main one.
    """
    moves, score = Moves.allowed(model, start, limits or {}), model.predict(start)
    too_low, too_high = goal.misses(model, score)
    search = Search(model, moves, goal, 1 if too_low[0] > too_high[0] else -1)
    stay = np.zeros(len(moves.levers), int)
    if goal.met(model, score)[0] or not len(stay):
        return Answer((_plan(search, stay),))
    first_look = search.sweep(stay, np.isfinite(moves.costs))
    furthest = search.furthest(first_look)
    plans = list(_different_plans(search, first_look, furthest, count))
    plans = plans or [_plan(search, search.nearest_miss(first_look, furthest[0]))]
    return Answer(tuple(sorted(plans, key=lambda plan: plan.cost)))


def _different_plans(search: Search, first_look: Floats, furthest: tuple[Ints, float], count: int) -> Iterator[Plan]:
    for number in range(1, count + 1):
        choice = search.cheapest(first_look, *furthest) if search.far_enough(furthest[1]) else None
        if choice is None or not (plan := _plan(search, choice)).reaches:
            return
        yield plan
        if number == count:
            return
        moves = search.moves
        shares = search.sign * contributions(search.model, moves.start, plan.values(search.model))[moves.levers]
        order = np.argsort(-shares, kind="stable")
        half = 1 + int(np.argmax(np.cumsum(shares[order]) >= shares.sum() / 2))
        for dropped in dict.fromkeys([half, 1]):
            if dropped == len(order):
                return
            kept = np.sort(order[dropped:])
            narrower = replace(search, moves=moves.only(kept), thorough=False)
            furthest = narrower.furthest(first_look[kept])
            if narrower.far_enough(furthest[1]):
                break
        search, first_look = narrower, first_look[kept]


def _plan(search: Search, choice: Ints) -> Plan:
    model, start = search.model, search.moves.start
    values = search.moves.rows(choice[None])[0]
    score, changed = model.predict(values), values != start
    was_odd, is_odd = model.profile.odd_combination(np.stack([start, values]))
    return Plan(
        goal=search.goal,
        start=tuple(start),
        changes={model.spec.indicators[position].column: values[position] for position in np.flatnonzero(changed)},
        score=score[0],
        cost=search.costs(choice[None])[0],
        reaches=bool(search.goal.met(model, score)[0]),
        unusual=bool((model.profile.outside(values) & changed).any() or is_odd > was_odd),
    )
