"""Why a score is what it is: Shapley values of the indicators that differ between two cases."""

from dataclasses import dataclass

import numpy as np

from ..display import number, value_digits, value_text
from ..i18n import t
from ..model import Model
from ..records import Floats
from ..tables.spec import Indicator
from .shapley import mixtures


@dataclass(frozen=True)
class Reason:
    name: str
    detail: str  # such as “5 → 12 days”
    amount: float  # in the target's unit


def contributions(model: Model, start: Floats, end: Floats) -> Floats:
    """Each indicator's share of the change in score from `start` to `end`. The shares add up to that change."""
    changed = np.flatnonzero(start != end)
    shares = np.zeros(len(start))
    if changed.size:
        design = mixtures(changed.size)
        columns = np.repeat(start[:, None].astype(float), design.taken.shape[1], axis=1)
        columns[changed] = np.where(design.taken, end[changed, None], start[changed, None])
        shares[changed] = design.shares(model.predict(columns.T))
    return shares


def reasons(model: Model, start: Floats, end: Floats, by_group: bool = False) -> list[Reason]:
    """The contributions of what changed, largest first. A group's is the sum of its indicators'."""
    spec, shares = model.spec, contributions(model, start, end)
    found, groups = [], dict[str, list[float]]()
    for position in np.flatnonzero(start != end):
        indicator, share = spec.indicators[position], float(shares[position])
        if by_group and (group := spec.top_group(indicator)):
            groups.setdefault(group, []).append(share)
        else:
            found.append(Reason(str(indicator.name), change_text(indicator, start[position], end[position]), share))
    for group, members in groups.items():
        found.append(Reason(str(spec.group_name(group)), t("indicators: {count}", count=len(members)), sum(members)))
    return sorted(found, key=lambda reason: -abs(reason.amount))


def bare_value(indicator: Indicator, value: float) -> str:
    """Without its unit."""
    return number(value, value_digits(indicator)) if indicator.kind == "number" else value_text(indicator, value)


def change_text(indicator: Indicator, before: float, after: float) -> str:
    return f"{bare_value(indicator, before)} → {value_text(indicator, after)}"
