"""A table's rows as one model sees them."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
import pandas as pd

from .model import Model
from .records import Floats
from .scenario import Scenario, case_names
from .tables.encode import encode


@dataclass(frozen=True, eq=False)
class Cases:
    model: Model
    names: list[str]
    values: Floats  # (rows, indicators), with gaps filled

    @classmethod
    def of(cls, model: Model, prepared: pd.DataFrame) -> Self:
        return cls(model, case_names(model.spec, prepared), model.predictor.fill(encode(model.spec, prepared).values))

    def __len__(self) -> int:
        return len(self.values)

    @cached_property
    def scores(self) -> Floats:
        return self.model.predict(self.values)

    @cached_property
    def representative(self) -> int:
        """A row to open on: an ordinary one just short of a better grade, so that its dials show where the grade flips."""
        cuts, worse = np.array(self.model.grades.cuts), -1 if self.model.grades.high_is_best else 1
        cut = cuts[np.abs(cuts - np.median(self.scores)).argmin()]
        aim = cut + worse * 0.12 * np.diff(cuts).min()
        off = np.abs(self.scores - aim) + np.ptp(self.scores) * (worse * (self.scores - cut) < 0)
        near = np.argsort(off)[: min(50, len(self) // 40 + 1)]
        return int(near[self.model.profile.distance(self.values[near]).argmin()])

    def scenario(self, row: int) -> Scenario:
        return Scenario(model=self.model.id, case=self.names[row], base=tuple(self.values[row]))

    def search(self, words: str, most: int) -> list[int]:
        """The first rows whose name holds all the words."""
        found = self._folded
        for word in words.lower().split():
            found = found[found.str.contains(word, regex=False)]
        return list(found.index[:most])

    @cached_property
    def _folded(self) -> "pd.Series[str]":
        return pd.Series(self.names).str.lower()
