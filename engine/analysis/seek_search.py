"""The search behind goal seek.

Each round scores every single move from where it stands, and takes their effects to add up. That gives a short list
of cheap combinations, which the model itself then scores. Only a choice that the model has passed is ever returned.
"""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ..model import Model
from ..records import Flags, Floats, Ints
from .goal import Goal
from .moves import Moves, oddness_costs

_TRY_ALL_UP_TO = 2_048  # choices
_ROUNDS = 6
_WORTH_A_ROUND = 0.01  # the share of the cost that a round must save for another to follow
_PRICES = np.append(np.geomspace(1, 0.1, 18), np.geomspace(0.07, 1e-3, 6))  # against the best return on offer
_SHORT_LIST = 64
_RANDOM_CHOICES, _RESTARTS = 512, 3
_SPARE_LEVERS = 4
_RESTART_UP_TO = 48  # levers


@dataclass(frozen=True, eq=False)
class Search:
    """Progress is the networks' raw output, turned so that more is nearer the goal. Unlike a score it is never clipped."""

    model: Model
    moves: Moves
    goal: Goal
    sign: int  # 1 where the score must rise
    thorough: bool = True  # for the first plan, which has to be the cheapest and must not be missed

    def progress(self, rows: Floats) -> Floats:
        return np.asarray(self.sign * self.model.predictor.members(rows).mean(0))

    def scores(self, progress: Floats) -> Floats:
        return self.model.predictor.link.score(self.sign * progress)

    def far_enough(self, progress: Floats | float) -> Flags:
        """The goal is met, or overshot."""
        return self.goal.misses(self.model, self.scores(np.asarray(progress)))[self.sign < 0] <= 0

    def costs(self, choices: Ints) -> Floats:
        moves = self.moves
        return np.asarray(
            moves.pick(moves.costs, choices).sum(1) + oddness_costs(self.model, moves.start, moves.rows(choices))
        )

    def sweep(self, choice: Ints, wanted: Flags) -> Floats:
        """The progress after each wanted single move from a choice, as (levers, options); -inf for the others."""
        moves = self.moves
        levers, options = np.nonzero(wanted)
        rows = np.repeat(moves.rows(choice[None]).T, len(levers), axis=1)
        rows[moves.levers[levers], np.arange(len(levers))] = moves.values[levers, options]
        table = np.full(wanted.shape, -np.inf)
        table[levers, options] = self.progress(rows.T)
        return table

    @cached_property
    def every_choice(self) -> Ints | None:
        counts = self.moves.counts
        return self.moves.all_below(np.inf, _TRY_ALL_UP_TO) if np.log(counts).sum() <= np.log(_TRY_ALL_UP_TO) else None

    def furthest(self, first_look: Floats) -> tuple[Ints, float]:
        """A choice that goes far enough, or else the one that goes furthest."""
        if (choices := self.every_choice) is not None:
            return self._best_of(choices)
        best = self._climb(first_look.argmax(1))
        if self.thorough and not self.far_enough(best[1]):
            # A score that is not monotone may have several summits.
            counts = self.moves.counts
            choices = np.random.default_rng(0).integers(counts, size=(_RANDOM_CHOICES, len(counts)))
            leaders = choices[np.argsort(-self.progress(self.moves.rows(choices)))[:_RESTARTS]]
            restarts = [0 * best[0], *leaders] if len(counts) <= _RESTART_UP_TO else []
            best = max([best, *map(self._climb, restarts)], key=lambda found: found[1])
        return best

    def _best_of(self, choices: Ints) -> tuple[Ints, float]:
        progress = self.progress(self.moves.rows(choices))
        return choices[progress.argmax()], float(progress.max())

    def _climb(self, choice: Ints) -> tuple[Ints, float]:
        choice, height = self._best_of(choice[None])
        for _ in range(3 * _ROUNDS):
            if self.far_enough(height):
                break
            table = self.sweep(choice, np.isfinite(self.moves.costs))
            # Take the best move, the best two, and so on: moves that help alone may clash together.
            places = np.argsort(np.argsort(-table.max(1)))
            higher, reached = self._best_of(
                np.where(places <= np.arange(len(places))[:, None], table.argmax(1), choice)
            )
            if reached <= height + 1e-9 * abs(height - self.sign * self.model.predictor.offset):
                break
            choice, height = higher, reached
        return choice, height

    def cheapest(self, first_look: Floats, furthest: Ints, height: float) -> Ints | None:
        """The least costly choice found that meets the goal, given one that goes far enough."""
        if (choices := self.every_choice) is not None:
            return self._cheapest_of(choices)[0]
        moves, needed = self.moves, self._needed(first_look[0, 0], height)
        here, table = np.zeros_like(furthest), first_look
        best, cost = None, np.inf
        # A move that hurts on its own may help in company, unless its indicator's direction is declared.
        free = np.array([not self.model.spec.indicators[position].sign for position in moves.levers])
        useful = replace(moves, costs=np.where((first_look >= first_look[:, :1]) | free[:, None], moves.costs, np.inf))
        for _ in range(_ROUNDS):
            choices, before = self._proposals(here, table, needed, furthest), cost
            choices = choices[moves.pick(moves.costs, choices).sum(1) < cost]
            found, found_cost = self._cheapest_of(choices)
            if found_cost < cost:
                best, cost = found, found_cost
            # Where few choices are cheaper still, trying them all settles the matter.
            if (rivals := useful.all_below(cost, _TRY_ALL_UP_TO // (1 if self.thorough else 4))) is not None:
                found, found_cost = self._cheapest_of(rivals)
                return found if found_cost < cost else best
            if cost > (1 - _WORTH_A_ROUND) * before:
                break
            here = choices[0] if best is None else best
            wanted = (useful.costs < cost) & self._promising(table, here)[:, None]
            wanted[:, 0] = wanted[np.arange(len(here)), here] = True
            table = self.sweep(here, wanted)
        return best

    def nearest_miss(self, first_look: Floats, furthest: Ints) -> Ints:
        """The choice found that misses the goal by least, with no move longer than it has to be."""
        moves, choices = self.moves, self.every_choice
        if choices is None:
            choices = np.vstack([furthest, self._at_each_price(first_look - first_look[:, :1])])
        choice: Ints = choices[self._miss(self.progress(moves.rows(choices))).argmin()].copy()
        for lever in range(len(choice)):
            wanted = np.isfinite(moves.costs) & (np.arange(len(choice)) == lever)[:, None]
            misses = self._miss(self.sweep(choice, wanted)[wanted])
            choice[lever] = np.where(misses <= misses.min() * (1 + 1e-12), moves.costs[wanted], np.inf).argmin()
        return choice

    def _miss(self, progress: Floats) -> Floats:
        return np.asarray(np.maximum(np.maximum(*self.goal.misses(self.model, self.scores(progress))), 0))

    def _needed(self, low: float, high: float) -> float:
        """The least progress that goes far enough."""
        for _ in range(4):
            grid = np.linspace(low, high, 256)
            first = max(1, int(np.append(self.far_enough(grid[:-1]), True).argmax()))
            low, high = grid[first - 1], grid[first]
        return high

    def _cheapest_of(self, choices: Ints) -> tuple[Ints | None, float]:
        passed = choices[self.goal.met(self.model, self.scores(self.progress(self.moves.rows(choices))))]
        if not len(passed):
            return None, np.inf
        costs = self.costs(passed)
        return passed[costs.argmin()], float(costs.min())

    def _promising(self, table: Floats, here: Ints) -> Flags:
        """The levers in use, and the few others that give the most for their cost."""
        returns = (np.maximum(table[:, 1:] - table[:, :1], 0) / self.moves.costs[:, 1:]).max(1)
        return np.asarray((here > 0) | (np.argsort(np.argsort(np.where(here > 0, np.inf, -returns))) < _SPARE_LEVERS))

    def _proposals(self, here: Ints, table: Floats, needed: float, furthest: Ints) -> Ints:
        """Choices that should just go far enough, cheapest first, then the rough ones that they were made from."""
        moves = self.moves
        gains = table - table[:, :1]
        levers, options = np.nonzero(np.isfinite(gains) & ((gains > 0) | (np.arange(gains.shape[1]) == 0)))
        gain, cost = gains[levers, options], moves.costs[levers, options]
        rough = np.vstack([here, furthest, self._at_each_price(gains), *self._eased(here, gains)])
        rough = np.array(list({choice.tobytes(): choice for choice in rough}.values()))
        # Finish each rough choice by setting one lever anew.
        own_gains, own_costs = moves.pick(gains, rough), moves.pick(moves.costs, rough)
        lacking = needed - self.progress(moves.rows(rough))[:, None] + np.where(own_gains > -np.inf, own_gains, np.inf)
        others = own_costs.sum(1, keepdims=True) - own_costs
        totals = np.where(gain >= lacking[:, levers], others[:, levers] + cost, np.inf).ravel()
        listed = np.argpartition(totals, min(_SHORT_LIST, len(totals) - 1))[:_SHORT_LIST]
        origin, move = np.divmod(listed[np.argsort(totals[listed])], len(levers))
        finished = rough[origin]
        finished[np.arange(len(move)), levers[move]] = options[move]
        return np.vstack([finished, rough])

    def _at_each_price(self, gains: Floats) -> Ints:
        """For a range of exchange rates between progress and cost, the option of each lever that pays best."""
        costs = np.where(gains > 0, self.moves.costs, 0)
        top = (gains[gains > 0] / costs[gains > 0]).max(initial=0)
        return np.asarray((np.maximum(gains, 0) - top * _PRICES[:, None, None] * costs).argmax(2))

    def _eased(self, here: Ints, gains: Floats) -> list[Ints]:
        """Copies of a choice, each with one of its moves dropped, shortened or taken further."""
        eased = []
        for lever in np.flatnonzero(here)[np.argsort(self.moves.pick(gains, here)[here > 0])][:8]:
            useful = np.flatnonzero(gains[lever] > 0)
            near = useful[np.argsort(np.abs(useful - here[lever]))[1:5]]
            options = np.concatenate([[0], near, useful[:: len(useful) // 6 + 1]])
            copies = np.tile(here, (len(options), 1))
            copies[:, lever] = options
            eased.append(copies)
        return eased
