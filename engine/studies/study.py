"""What a recipe is given, and what it hands back."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Generic, Literal, Self, TypeVar

import numpy as np
from pydantic import Field

from ..analysis.interval import fit_logistic
from ..analysis.profile import typical_values
from ..analysis.splits import deal
from ..features.stage import Stage
from ..i18n import Text
from ..networks.base import Box, Network
from ..optimizers.problem import Fit, Loss
from ..predictor import Link, Predictor
from ..progress import Progress
from ..records import Floats, Ints, Record
from ..tables.dataset import Dataset
from ..tables.spec import Spec


class Settings(Record):
    """What every study lets the user choose. A study adds its own fields in a subclass."""

    recipe: Literal["recommended", "published"] = "recommended"
    seed: int = Field(0, ge=0, lt=2**32)
    inputs: tuple[str, ...] | None = None  # only these indicators, such as those that a Delphi round kept
    cuts: tuple[float, float, float, float] | None = None  # in place of the spec's


@dataclass(frozen=True, eq=False)
class Sample:
    """The only rows that a recipe may look at."""

    spec: Spec
    values: Floats  # (rows, indicators), with no gaps
    targets: Floats  # on the link's scale: as given, in logs, or 0 and 1
    fills: Floats
    link: Link
    rng: np.random.Generator
    groups: Ints | None = None

    @classmethod
    def of(cls, spec: Spec, values: Floats, actual: Floats, seed: int, groups: Ints | None = None) -> Self:
        fills, link = typical_values(spec, values), Link.choose(spec.target, actual)
        filled = np.where(np.isnan(values), fills, values)
        return cls(spec, filled, link.learned(actual), fills, link, np.random.default_rng(seed), groups)

    @property
    def is_yes_no(self) -> bool:
        return self.link.kind == "logit"

    def folds(self, count: int) -> Ints:
        """A fold number for each row, for choices such as early stopping."""
        return deal(len(self.values), count, self.rng, self.groups, self.targets if self.is_yes_no else None)

    def unit_range(self) -> tuple[float, float]:
        """The offset and scale that lead from a sigmoid's output, between 0 and 1, to the targets."""
        if self.spec.target.kind != "amount":
            return 0.0, 1.0
        scale = float(np.ptp(self.targets)) / 0.8 or 1.0  # a sigmoid never reaches 0 or 1
        return float(self.targets.min()) - 0.1 * scale, scale

    def calibration(self, outputs: Floats, rows: Ints | slice = slice(None)) -> tuple[float, float]:
        """The offset and scale that turn a network's outputs for these rows into log-odds (Platt scaling)."""
        centre, spread = float(outputs.mean()), float(outputs.std()) or 1.0
        standard, counts = (outputs - centre) / spread, np.ones((1, len(outputs)))
        intercept, slope = fit_logistic(standard, self.targets[rows], counts)[0]
        slope = max(slope, 0.02)  # a falling curve would undo the direction guarantee
        return float(intercept - slope * centre / spread), float(slope / spread)


@dataclass(frozen=True, eq=False)
class Design:
    """A network with its fitted stages, ready for any optimizer. Its outputs lead back by `offset` and `scale`."""

    stages: tuple[Stage, ...]
    network: Network
    box: Box
    loss: Loss
    offset: float = 0.0
    scale: float = 1.0

    def inputs(self, values: Floats) -> Floats:
        for stage in self.stages:
            values = stage.apply(values)
        return values

    def problem(self, values: Floats, targets: Floats) -> Fit:
        """The task of fitting these rows. Two outputs are taught (1, 0) for a yes and (0, 1) for a no."""
        wanted = (targets - self.offset) / self.scale
        if self.network.outputs == 2:
            wanted = np.column_stack([wanted, 1 - wanted])
        return Fit(self.network, self.inputs(values), wanted, self.loss, self.box)

    def members(self, sample: Sample, weights: Floats, inputs: Floats, folds: Ints) -> Predictor:
        """Several networks as one. A probability is calibrated on each row's output from the member that left it out."""
        if not sample.is_yes_no:
            return self.predictor(sample, weights)
        left_out = self.network.score(weights, inputs)[folds, np.arange(len(folds))]
        return self.predictor(sample, weights, sample.calibration(left_out))

    def predictor(self, sample: Sample, weights: Floats, calibration: tuple[float, float] | None = None) -> Predictor:
        """For a yes/no outcome with no `calibration` given, the outputs are calibrated on the sample."""
        weights, offset, scale = np.atleast_2d(weights), self.offset, self.scale
        if self.network.outputs == 2:  # y - (1 - y) = 2y - 1
            offset, scale = offset + scale / 2, scale / 2
        if sample.is_yes_no:
            offset, scale = calibration or sample.calibration(
                self.network.score(weights, self.inputs(sample.values)).mean(0)
            )
        return Predictor(
            fills=sample.fills,
            stages=self.stages,
            network=self.network,
            weights=weights,
            offset=offset,
            scale=scale,
            link=sample.link,
        )


@dataclass(frozen=True, eq=False)
class Fitted:
    predictor: Predictor
    search_only: Predictor | None = None
    record: dict[str, Floats] = field(default_factory=dict)  # "curve" holds (evaluations, error) rows
    notes: tuple[Text, ...] = ()


S = TypeVar("S", bound=Settings)


def _as_it_is(dataset: Dataset, _: Settings) -> Dataset:
    return dataset


@dataclass(frozen=True)
class Study(Generic[S]):
    key: str
    title: Text
    question: Text  # what it answers
    method: Text
    settings: type[S]
    published: Callable[[Sample, S], Design]  # the paper's single network, which the optimizer lab also trains
    fit: Callable[[Sample, S, Progress], Fitted]
    prepare: Callable[[Dataset, S], Dataset] = _as_it_is  # derives columns or picks rows, before any split
    place: int = 99  # in menus
