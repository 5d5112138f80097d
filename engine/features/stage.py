"""The two kinds of preparation that a model can carry.

Every module in this package is imported when a model loads, so keep heavy imports inside the functions that fit.
"""

import pandas as pd

from ..records import Flags, Floats, Variant


class Stage(Variant):
    """A fitted step from one matrix to the next, a case to a row. A row's result depends on that row alone."""

    def apply(self, values: Floats) -> Floats:
        raise NotImplementedError


class Lookup(Variant):
    """Adds indicator columns that a user's file does not hold, such as a declarant's history."""

    def extend(self, frame: pd.DataFrame) -> pd.DataFrame:
        raise NotImplementedError

    def remarks(self, frame: pd.DataFrame) -> list[tuple[Flags, str]]:
        """Sentences for the scored output, each with the rows that it is about."""
        return []
