"""Candidate sites in order of merit, and how sure that order is."""

from dataclasses import dataclass
from functools import cached_property
from statistics import NormalDist
from typing import Self

import numpy as np
import pandas as pd

from ..cases import Cases
from ..errors import InputError
from ..grades import LETTERS
from ..i18n import t
from ..model import Model
from ..predictor import Predictor
from ..records import Floats, Ints
from ..tables.encode import outcomes
from ..tables.spec import Spec
from ..tables.stops import span
from .interval import LEVEL
from .validation import FEW_ROWS

DRAWS = 1_000
INPUT_ERROR = 0.2  # of the usual difference between sites
MOST_CONTENDERS = 3_000  # the best candidates take part in the draws
SHOWN = 10
WEIGHT_ERROR = 0.25  # of each weight, in a weighted score
_WEIGHTINGS = 40
_CELLS = 1_500_000  # perturbed figures that are scored in all
_RANK_GROUPS = (1, 2, 3, 4, 5, 6, 11, 26, 101)  # where each column starts, once there are too many ranks to list


def candidate_rows(spec: Spec, frame: pd.DataFrame) -> Ints:
    """The rows with no teacher value. If every row has one, or there is no such column, all are ranked."""
    if spec.target.column in frame and (untaught := np.isnan(outcomes(spec, frame))).any():
        return np.flatnonzero(untaught)
    return np.arange(len(frame))


def merit(spec: Spec) -> int:
    """Scores times this are higher for better sites."""
    return -1 if spec.target.better == "low" else 1


@dataclass(frozen=True, eq=False)
class Ranking:
    """The candidates as the table has them, best first."""

    cases: Cases
    rows: Ints

    @classmethod
    def of(cls, cases: Cases, frame: pd.DataFrame) -> Self:
        rows = candidate_rows(cases.model.spec, frame)
        return cls(cases, rows[np.argsort(-merit(cases.model.spec) * cases.scores[rows], kind="stable")])

    def with_case(self, row: int | None, values: Floats) -> "Standing":
        """The order once the case in `row` has these values. An operating site changes nothing."""
        model, scores = self.cases.model, self.cases.scores[self.rows]
        score, sign = float(model.predict(values)[0]), merit(model.spec)
        is_own = self.rows == row
        if is_own.any() and (values == self.cases.values[row]).all():
            score = float(scores[is_own][0])  # bit for bit, so that equal sites stay tied
        others = sign * scores[~is_own]
        ahead = int((others > sign * score).sum())
        if row is None or not is_own.any():
            return Standing(self, None, values, self.rows, scores, ahead + 1)
        rows, scores = np.insert(self.rows[~is_own], ahead, row), np.insert(scores[~is_own], ahead, score)
        if score == self.cases.scores[row]:
            rows = self.rows
        return Standing(self, row, values, rows, scores, ahead + 1)


@dataclass(frozen=True, eq=False)
class Standing:
    ranking: Ranking
    row: int | None  # the case on the dials, if it is a candidate
    values: Floats
    rows: Ints  # best first
    scores: Floats
    place: int  # that the case has, or would have as a candidate

    @cached_property
    def places(self) -> Ints:
        """Counted from 1. Equal scores share a place."""
        worse = -merit(self.ranking.cases.model.spec) * self.scores
        return np.asarray(np.searchsorted(worse, worse) + 1)

    @property
    def shown(self) -> Ints:
        """Positions of the leaders, and of the case on the dials wherever it stands."""
        return np.union1d(np.arange(min(SHOWN, len(self.rows))), np.flatnonzero(self.rows == self.row))

    def name(self, position: int) -> str:
        return self.ranking.cases.names[int(self.rows[position])]

    def values_at(self, position: int) -> Floats:
        return self.values if self.rows[position] == self.row else self.ranking.cases.values[self.rows[position]]

    def table(self, positions: Ints) -> pd.DataFrame:
        model, scores = self.ranking.cases.model, self.scores[positions]
        low, high = model.interval(scores)
        return pd.DataFrame(
            {
                "rank": self.places[positions],
                "row": self.rows[positions],
                "name": [self.name(position) for position in positions],
                "score": scores,
                "low": low,
                "high": high,
                "grade": np.array(list(LETTERS))[model.grades.of(scores)],
            }
        )


class Draws:
    """Many possible worlds, in each of which the candidates have an order.

    A world takes one member of the ensemble, adds to each site a miss the size of the held-out errors, and gets each of
    its figures a little wrong. The random numbers are fixed, so only the site on the dials has to be drawn again.
    """

    def __init__(self, ranking: Ranking, input_error: float = INPUT_ERROR, model_error: bool = True) -> None:
        if not 0 <= input_error <= 1:
            raise InputError("The error in the figures must be a share from 0 to 1.")
        self.model, self.rows = ranking.cases.model, ranking.rows[:MOST_CONTENDERS]
        self._input_error, self._model_error = input_error, model_error
        values, rng = ranking.cases.values[self.rows], np.random.default_rng(0)
        in_doubt = model_error and not self.model.validation
        self._predictor = _reweighted(self.model.predictor, rng) if in_doubt else self.model.predictor
        # Scoring is the slow part, so a long list reuses its perturbations. They come in opposite pairs, which cancel.
        pairs = int(np.clip(_CELLS // (2 * len(values) * max(values.shape[1], 10)), 10, DRAWS // 2))
        halves = rng.standard_normal((len(values) + 1, pairs, values.shape[1]), np.float32)
        self._nudges = np.concatenate([halves, -halves], axis=1)
        self._variant = rng.permutation(DRAWS) % (2 * pairs)
        self._member = rng.permutation(DRAWS) % len(self._predictor.weights)
        # The small floor settles exact ties by lot. The last row serves a site that is not among the contenders.
        self._misses = rng.standard_normal((len(values) + 1, DRAWS), np.float32) * max(self._miss(values), 1e-9)
        self._merits = self._draw(values, slice(0, -1))
        self._places = np.empty(self._merits.shape, np.int16)
        np.put_along_axis(self._places, np.argsort(-self._merits, axis=0), np.arange(1, len(values) + 1)[:, None], 0)

    def places(self, standing: Standing, positions: Ints) -> Ints:
        """The place of each of these sites in each world, as (sites, worlds)."""
        slot_of = {row: slot for slot, row in enumerate(self.rows.tolist())}
        slots = np.array([slot_of.get(row, -1) for row in standing.rows[positions].tolist()])
        places: Ints = self._places[slots].astype(int)
        merits = self._merits[slots]
        places[slots < 0] = len(self.rows) + 1
        if standing.row is None:
            return places
        own = slot_of.get(standing.row, len(self.rows))
        now = self._draw(standing.values[None], slice(own, own + 1))[0]
        before = self._merits[own] if own < len(self.rows) else np.full(DRAWS, -np.inf)
        places += ((now > merits).astype(int) - (before > merits)) * (slots >= 0)[:, None]
        places[standing.rows[positions] == standing.row] = 1 + (self._merits > now).sum(0) - (before > now)
        return places

    def chances(self, standing: Standing, positions: Ints) -> pd.DataFrame:
        """A row for each of these sites, and a column for each rank or run of ranks."""
        count = len(standing.rows)
        starts = list(range(1, count + 1)) if count <= SHOWN else [start for start in _RANK_GROUPS if start <= count]
        ends = [*(start - 1 for start in starts[1:]), count]
        groups = np.searchsorted(starts, self.places(standing, positions), side="right") - 1
        labels = [
            f"{a}" if a == b else f"{a}+" if b == count else f"{a}–{b}" for a, b in zip(starts, ends, strict=True)
        ]
        shares = [np.bincount(row, minlength=len(starts)) / DRAWS for row in groups]
        return pd.DataFrame(shares, columns=labels)

    def _miss(self, values: Floats) -> float:
        """The standard deviation of the held-out errors, less what the members' disagreement already accounts for."""
        whole = self.model.band.half_width / NormalDist().inv_cdf((1 + LEVEL) / 2) * self._model_error
        return float(np.sqrt(max(whole**2 - self._predictor.members(values).var(0).mean(), 0)))

    def _draw(self, values: Floats, slots: slice) -> Floats:
        nudges = self._nudges[slots] * self._input_error
        nudged = perturbed(self.model, values[:, None], nudges).reshape(-1, values.shape[1])
        members = self._predictor.members(nudged).reshape(-1, *nudges.shape[:2])
        answers = members[self._member, :, self._variant].T if self._model_error else members.mean(0)[:, self._variant]
        return np.asarray(merit(self.model.spec) * answers + self._misses[slots])


def _reweighted(weighted_sum: Predictor, rng: np.random.Generator) -> Predictor:
    """A weighted score has no ensemble, so other weights that its authors might have chosen stand in for one."""
    errors = rng.normal(0, WEIGHT_ERROR, (_WEIGHTINGS // 2, weighted_sum.network.size))
    weights = weighted_sum.weights * np.exp(np.vstack([errors, -errors]))
    return weighted_sum.but(weights=weights / weights.sum(1, keepdims=True))


def perturbed(model: Model, values: Floats, nudges: Floats) -> Floats:
    """Values moved by `nudges` standard deviations of the training rows. A yes/no or a category is taken as known."""
    moved = np.array(np.broadcast_to(values, nudges.shape))
    for position, indicator in enumerate(model.spec.indicators):
        sample, nudge = model.profile.quantiles[:, position], nudges[..., position]
        if indicator.kind == "rating":
            moved[..., position] = np.clip(np.round(moved[..., position] + nudge * sample.std()), *span(indicator))
        elif indicator.kind == "number" and indicator.log_dial and (sample > 0).any():
            moved[..., position] *= np.exp(nudge * np.log(sample[sample > 0]).std())
        elif indicator.kind == "number":
            moved[..., position] += nudge * sample.std()
    return moved


def headline(standing: Standing, chance_first: float) -> str:
    chance = "<1%" if chance_first < 0.01 else ">99%" if chance_first > 0.99 else f"{chance_first:.0%}"
    words = {"name": standing.name(0), "count": f"{len(standing.rows):,}", "chance": chance}
    if len(standing.rows) == 1:
        return t("{name} is the only candidate", **words)
    if standing.places[1] == 1:
        return t("{name} shares first place among {count} candidates", **words)
    if chance_first < 0.5:
        return t("{name} leads {count} candidates, but its chance of being the best is only {chance}", **words)
    return t("{name} leads {count} candidates, and its chance of being the best is {chance}", **words)


def caveat(model: Model) -> str:
    """Why the chances may be surer than they should be, or "" if the held-out rows back them."""
    if not model.validation:
        return t("With no outcomes to test against, the chances count only doubt about the figures and the weights.")
    constant = model.validation.accuracy["constant"]
    if model.validation.rows < FEW_ROWS or constant.lead <= constant.margin:
        return t("Held-out rows do not show that this model beats a constant guess, so the order may mean little.")
    if model.spec.target.kind == "probability":
        return t("For a yes/no outcome, the model's own error is only the disagreement within its ensemble.")
    return ""


def ranked_table(standing: Standing, draws: Draws) -> pd.DataFrame:
    """Every candidate with its chance of each rank. Rows count from 1, and a site outside the draws has no chances."""
    table = standing.table(np.arange(len(standing.rows)))
    drawn = np.flatnonzero(np.isin(standing.rows, draws.rows) | (standing.rows == standing.row))
    chances = draws.chances(standing, drawn).set_axis(drawn).add_prefix("chance_of_rank_")
    if not draws.model.validation:
        table[["low", "high"]] = np.nan
    return table.assign(row=table["row"] + 1).join(chances)


def rank_sites(model: Model, frame: pd.DataFrame, input_error: float = INPUT_ERROR) -> pd.DataFrame:
    """A table's candidates, best first: rank, row, name, score, low, high, grade and the chance of each rank."""
    if frame.empty:
        raise InputError("The table has no rows to rank.")
    ranking = Ranking.of(Cases.of(model, model.lookup.extend(frame) if model.lookup else frame), frame)
    return ranked_table(ranking.with_case(None, model.profile.typical), Draws(ranking, input_error))
