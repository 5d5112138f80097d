"""A plan's runs, finished or not, and what they add up to."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
import pandas as pd

from ..display import number
from ..i18n import Text, listing, t
from ..records import Floats, Record
from .plan import Judge, Plan
from .statistics import Duel, duels, fewest_seeds
from .trial import Trial, marks

Measure = Literal["train", "test", "current", "diversity"]


class Setting(Record):
    """What a reader needs to know about the ground that was run on."""

    error: Text  # the name of the error
    weights: int
    rows: int = 0
    held_out: int = 0
    simulated: bool = False


@dataclass(frozen=True)
class Standing:
    """Medians over a contender's finished runs."""

    runs: int
    evaluations: float
    seconds: float  # NaN where a file holds no times
    train: float
    test: float
    reached: float  # the share of runs that end at or below the goal


@dataclass(frozen=True, eq=False)
class Comparison:
    plan: Plan
    setting: Setting
    trials: list[list[Trial]]  # for each contender, its finished runs in the order of their seeds
    names: list[str]

    @property
    def is_complete(self) -> bool:
        return all(len(runs) == self.plan.seeds for runs in self.trials)

    @property
    def judge(self) -> Judge:
        return self.plan.judge if self.setting.held_out else "train"

    @property
    def goal(self) -> float:
        ends = [trial.train[-1] for runs in self.trials for trial in runs]
        return self.plan.goal or (float(f"{np.median(ends):.3g}") if ends else np.nan)

    def ends(self, judge: Judge) -> Floats:
        """The final errors of a complete comparison, as (contenders, seeds)."""
        return np.array([[getattr(trial, judge)[-1] for trial in runs] for runs in self.trials])

    def duels(self) -> list[Duel]:
        return duels(self.ends(self.judge))

    def standings(self) -> list[Standing]:
        goal = self.goal
        return [
            Standing(
                len(runs),
                **{field: _median_end(runs, field) for field in ("evaluations", "seconds", "train", "test")},
                reached=sum(trial.train[-1] <= goal for trial in runs) / len(runs) if runs else np.nan,
            )
            for runs in self.trials
        ]

    def bands(self, contender: int, measure: Measure, by_time: bool = False) -> pd.DataFrame:
        """The median and quartiles over seeds, against evaluations or processor seconds."""
        runs = [trial for trial in self.trials[contender] if getattr(trial, measure) and (trial.seconds or not by_time)]
        if not runs:
            return pd.DataFrame({name: np.empty(0) for name in ("x", "low", "median", "high")})
        clocks = [trial.seconds if by_time else trial.evaluations for trial in runs]
        first = max(clock[0] for clock in clocks)
        last = _median_end(runs, "seconds") if by_time else self.plan.evaluations
        x = np.unique(np.maximum(marks(1) * last, first))
        curves = [
            np.interp(x, clock, np.array(getattr(trial, measure), float))
            for trial, clock in zip(runs, clocks, strict=True)
        ]
        low, median, high = np.quantile(curves, [0.25, 0.5, 0.75], axis=0)
        return pd.DataFrame({"x": x, "low": low, "median": median, "high": high}).dropna()

    def verdict(self) -> str:
        """One sentence on a complete comparison."""
        errors, seeds = self.ends(self.judge), self.plan.seeds
        medians, found = np.median(errors, axis=1), self.duels()
        what = (
            t("held-out error")
            if self.judge == "test"
            else t("training error")
            if self.setting.rows
            else t("function value")
        )
        if len(errors) == 1:
            return t(
                "{name} ends at a median {error} of {value}; add a second contender to get a verdict.",
                name=self.names[0],
                error=what,
                value=number(medians[0], 3),
            )
        if seeds < fewest_seeds(len(errors)):
            return t(
                "There is no clear difference, and there cannot be with so few seeds: use at least {count}.",
                count=fewest_seeds(len(errors)),
            )
        record = [
            sum(duel.is_clear * ((duel.worse == one) - (duel.better == one)) for duel in found)
            for one in range(len(errors))
        ]
        leader = min(range(len(errors)), key=lambda one: (record[one], medians[one]))
        beaten = [duel for duel in found if duel.better == leader and duel.is_clear]
        if len(beaten) == len(errors) - 1:
            return self._win(leader, beaten, medians, what)
        losers = [duel.worse for duel in beaten]
        tied = [one for one in range(len(errors)) if one != leader and one not in losers]
        words = {
            "seeds": seeds,
            "error": what,
            "name": self.names[leader],
            "tied": listing(self.names[one] for one in tied),
            "beaten": listing(self.names[one] for one in losers),
        }
        if not losers:
            return t("Over {seeds} seeds there is no clear difference in {error} between {name} and {tied}.", **words)
        if all(duel.is_clear for duel in found if duel.better in tied and duel.worse in losers) and not any(
            duel.better in losers and duel.worse in tied for duel in found
        ):
            return t(
                "Over {seeds} seeds there is no clear difference in {error} between {name} and {tied}; each of them beats {beaten}.",
                **words,
            )
        return t(
            "Over {seeds} seeds there is no clear difference in {error} between {name} and {tied}; {name} beats {beaten}.",
            **words,
        )

    def _win(self, leader: int, beaten: list[Duel], medians: Floats, what: str) -> str:
        closest = min(beaten, key=lambda duel: medians[duel.worse])
        words = {
            "name": self.names[leader],
            "beaten": self.names[closest.worse] if len(beaten) == 1 else t("all the others"),
            "error": what,
            "own": number(medians[leader], 3),
            "next": number(medians[closest.worse], 3),
            "p": p_text(max(duel.p for duel in beaten)),
        }
        if self.judge == "test" or not self.setting.held_out:
            return t("{name} beats {beaten} in {error} (median {own} against {next}, {p}).", **words)
        if all(
            duel.better == leader and duel.is_clear
            for duel in duels(self.ends("test"))
            if leader in (duel.better, duel.worse)
        ):
            return t(
                "{name} beats {beaten} in {error} (median {own} against {next}, {p}), and on held-out rows too.",
                **words,
            )
        return t(
            "{name} beats {beaten} in {error} (median {own} against {next}, {p}), but that lead is not confirmed on held-out rows.",
            **words,
        )


def p_text(p: float) -> str:
    return "p < 0.001" if p < 0.001 else f"p = {p:.3f}"


def _median_end(runs: list[Trial], field: str) -> float:
    ends = [values[-1] for trial in runs if (values := getattr(trial, field))]
    return float(np.median(ends)) if ends else np.nan
