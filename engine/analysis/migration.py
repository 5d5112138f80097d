"""One change applied to every row of a table, and who changes grade."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from ..cases import Cases
from ..grades import LETTERS
from ..i18n import Text, t
from ..records import Floats, Ints
from ..scenario import shocked
from ..tables.spec import Shock, Spec
from .stress import is_switch

_CHUNK = 16_384  # rows shocked at a time


def as_shock(spec: Spec, base: Floats, values: Floats, same_value: bool = False) -> Shock:
    """A scenario's changes in a form that fits any row.

    Numbers and ratings move by the same amount (by the same ratio, if the dial does), or all go to the `same_value`.
    """
    to, add, times = {}, {}, {}
    for position in np.flatnonzero(values != base):
        indicator, before, after = spec.indicators[position], base[position], values[position]
        if same_value or is_switch(indicator):
            to[indicator.column] = after
        elif indicator.log_dial and before > 0:
            times[indicator.column] = after / before
        else:
            add[indicator.column] = after - before
    return Shock(label=Text(), to=to, add=add, times=times)


@dataclass(frozen=True, eq=False)
class Migration:
    cases: Cases
    scores: Floats  # after the change

    @cached_property
    def grades(self) -> tuple[Ints, Ints]:
        """Before and after."""
        return self.cases.model.grades.of(self.cases.scores), self.cases.model.grades.of(self.scores)

    @cached_property
    def counts(self) -> Ints:
        """As (grade before, grade after)."""
        return np.bincount(5 * self.grades[0] + self.grades[1], minlength=25).reshape(5, 5)

    @cached_property
    def movers(self) -> Ints:
        """The rows that change grade, largest change of score first."""
        rows = np.flatnonzero(self.grades[0] != self.grades[1])
        return rows[np.argsort(-np.abs(self.scores - self.cases.scores)[rows], kind="stable")]

    def summary(self) -> str:
        earlier, later = f"{np.tril(self.counts, -1).sum():,}", f"{np.triu(self.counts, 1).sum():,}"
        words = {"count": f"{len(self.cases):,}", "earlier": earlier, "later": later}
        if self.cases.model.spec.target.better == "neither":
            return t("Of {count} cases, {later} move to a higher grade and {earlier} to a lower one.", **words)
        return t("Of {count} cases, {later} get a worse grade and {earlier} a better one.", **words)

    def table(self, rows: Ints) -> pd.DataFrame:
        letters = np.array(list(LETTERS))
        return pd.DataFrame(
            {
                "row": rows + 1,
                "case": [self.cases.names[row] for row in rows],
                "score_before": self.cases.scores[rows],
                "grade_before": letters[self.grades[0][rows]],
                "score_after": self.scores[rows],
                "grade_after": letters[self.grades[1][rows]],
            }
        )


def migration(cases: Cases, shock: Shock) -> Migration:
    model, chunks = cases.model, np.array_split(cases.values, len(cases) // _CHUNK + 1)
    return Migration(cases, np.concatenate([model.predict(shocked(model.spec, chunk, shock)) for chunk in chunks]))
