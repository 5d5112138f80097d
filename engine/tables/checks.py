"""Columns that would mislead a model: copies, give-aways and wild values."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from ..i18n import Text, msg
from ..records import Floats, Ints
from .layout import few

_SAMPLE = 5_000  # rows
_FEWEST = 20  # with fewer rows a perfect match may be chance


def spread_rows(count: int) -> Ints:
    return np.linspace(0, count - 1, min(count, _SAMPLE)).round().astype(int)


def gives_away(cells: pd.Series, actual: Floats, is_category: bool) -> bool:
    """Whether this column alone tells the outcome, as only something recorded after it could."""
    rows = np.flatnonzero(~np.isnan(actual))
    rows = rows[spread_rows(len(rows))]
    pairs = pd.DataFrame({"cell": cells.iloc[rows].to_numpy(), "outcome": actual[rows]}).dropna()
    if len(pairs) < _FEWEST or pairs.nunique().min() < 2:
        return False
    ranks, outcome = pairs.rank(), pairs["outcome"]
    if outcome.nunique() == 2:
        yes = outcome == outcome.max()
        if min(yes.sum(), (~yes).sum()) < 5:
            return False
        if is_category:
            ranks["cell"] = yes.groupby(pairs["cell"]).transform("mean").rank()
        area = (ranks["cell"][yes].mean() - (yes.sum() + 1) / 2) / (~yes).sum()  # under the ROC curve
        return bool(abs(area - 0.5) > 0.497) and (not is_category or 5 * pairs["cell"].nunique() <= len(pairs))
    if 2 < pairs["cell"].nunique() <= len(pairs) / 5:  # such as a grade cut from the outcome
        bands = outcome.groupby(pairs["cell"]).agg(["min", "max"]).sort_values("min").to_numpy()
        if (bands[1:, 0] > bands[:-1, 1]).all():
            return True
    return not is_category and bool(abs(ranks["cell"].corr(ranks["outcome"])) > 0.9995)


def copies(frame: pd.DataFrame, names: list[str]) -> dict[str, str]:
    """Each column that repeats an earlier one, with that one."""
    rows = spread_rows(len(frame))
    first: dict[bytes, str] = {}
    found = {}
    for name in names:
        earlier = first.setdefault(
            pd.util.hash_pandas_object(frame[name].iloc[rows], index=False).to_numpy().tobytes(), name
        )
        if earlier != name and frame[name].equals(frame[earlier]):
            found[name] = earlier
    return found


def wild_values(frame: pd.DataFrame, names: list[str]) -> Iterator[Text]:
    """A value that lies a hundred times further out than nearly all others is often a slip or a code for "missing"."""
    found = []
    for name in names:
        values = frame[name].to_numpy(float)
        sample = values[spread_rows(len(values))]
        if len(np.unique(sample := sample[~np.isnan(sample)])) < 6:
            continue
        middle = np.median(sample)
        usual = np.quantile(np.abs(sample - middle), 0.98, method="lower")
        row = int(np.nanargmax(np.abs(values - middle)))
        if 0 < 100 * usual < abs(values[row] - middle):
            found.append(msg("{value:,.10g} in row {row} of “{column}”", value=values[row], row=row + 1, column=name))
    if found:
        yield msg("Extreme values were kept; check them: {cells}.", cells=few(found, 4))
