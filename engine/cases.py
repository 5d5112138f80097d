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
        """A row to open on: of those with a middling score, the one most like the rest."""
        middling = np.argsort(np.abs(self.scores - np.quantile(self.scores, 0.6)))[: min(50, len(self) // 10 + 1)]
        return int(middling[self.model.profile.distance(self.values[middling]).argmin()])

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
