"""What a plan must achieve, and what it may touch."""

import math
from collections.abc import Mapping
from typing import Literal, Self

import numpy as np
from pydantic import Field, FiniteFloat

from ..display import number, with_unit
from ..errors import InputError
from ..grades import LETTERS
from ..i18n import t
from ..model import Model
from ..records import Flags, Floats, Record
from ..tables.spec import Indicator, Spec


class Goal(Record):
    """The scores that will do, both ends included."""

    low: float = -math.inf
    high: float = math.inf
    grade: int | None = None  # the grade that these scores stand for
    whole_interval: bool = False  # both ends of the 90% interval must be among them

    @classmethod
    def of(
        cls,
        model: Model,
        grade: str | None = None,
        at_most: float | None = None,
        at_least: float | None = None,
        whole_interval: bool = False,
    ) -> Self:
        """A grade means that grade or a better one; where no grade is better, exactly that grade."""
        if sum(choice is not None for choice in (grade, at_most, at_least)) != 1:
            raise InputError("Give one goal: a grade, a highest score or a lowest score.")
        if whole_interval and not model.validation:
            raise InputError("This model has no interval, because there were no outcomes to test it on.")
        if grade is None:
            if not all(value is None or math.isfinite(value) for value in (at_most, at_least)):
                raise InputError("The goal must be a finite number.")
            low, high = -math.inf if at_least is None else at_least, math.inf if at_most is None else at_most
            return cls(low=low, high=high, whole_interval=whole_interval)
        if grade.upper() not in list(LETTERS):
            raise InputError("“{grade}” is not a grade. Choose from A to E.", grade=grade)
        position, better = LETTERS.index(grade.upper()), model.spec.target.better
        low, beyond = model.grades.limits(position)
        return cls(
            low=-math.inf if better == "low" else low,
            high=math.inf if better == "high" or beyond == math.inf else math.nextafter(beyond, -math.inf),
            grade=position,
            whole_interval=whole_interval,
        )

    def misses(self, model: Model, scores: Floats) -> tuple[Floats, Floats]:
        """How far each score is too low, and how far too high. Neither is positive where the goal is met."""
        lows, highs = model.interval(scores) if self.whole_interval else (scores, scores)
        return self.low - lows, highs - self.high

    def met(self, model: Model, scores: Floats) -> Flags:
        return np.maximum(*self.misses(model, scores)) <= 0

    def text(self, spec: Spec) -> str:
        """To follow “Goal:”."""
        if self.grade is not None:
            exactly = self.grade == 0 or spec.target.better == "neither"
            letter = LETTERS[self.grade]
            words = t("grade {grade}", grade=letter) if exactly else t("grade {grade} or better", grade=letter)
        else:
            value = self.high if self.low == -math.inf else self.low
            percent = spec.target.kind == "probability"
            shown = with_unit(number(value * (100 if percent else 1), 6), "%" if percent else str(spec.target.unit))
            words = t("at most {value}", value=shown) if self.low == -math.inf else t("at least {value}", value=shown)
        return t("{goal}, with the whole 90% interval", goal=words) if self.whole_interval else words


def next_goal(model: Model, score: float) -> Goal | None:
    """The next better grade, if there is one."""
    grade = int(model.grades.of(score))
    return Goal.of(model, LETTERS[grade - 1]) if grade and model.spec.target.better != "neither" else None


class Limit(Record):
    """What a plan may do to one indicator. It may always leave it as it is. None means as the spec says."""

    locked: bool | None = None
    low: FiniteFloat | None = None
    high: FiniteFloat | None = None
    way: Literal["both", "up", "down"] = "both"
    effort: FiniteFloat | None = Field(None, gt=0)

    def allows(self, indicator: Indicator, now: float, values: Floats) -> Flags:
        if indicator.kind == "category" and (self.way != "both" or (self.low, self.high) != (None, None)):
            raise InputError("{name} is a category, so it has no range and no up or down.", name=indicator.name)
        low, high = -math.inf if self.low is None else self.low, math.inf if self.high is None else self.high
        if low > high:
            raise InputError("The lowest value allowed for {name} is above the highest.", name=indicator.name)
        free = indicator.changeable if self.locked is None else not self.locked
        ways = {"both": values != now, "up": values > now, "down": values < now}
        return np.asarray(ways[self.way] & (low <= values) & (values <= high) & free)


Limits = Mapping[str, Limit]  # by column
