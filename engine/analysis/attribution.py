"""Why a score is what it is: Shapley values of the indicators that differ between two cases."""

from dataclasses import dataclass
from functools import lru_cache
from math import comb

import numpy as np

from ..display import number, value_text
from ..i18n import t
from ..model import Model
from ..records import Flags, Floats
from ..tables.spec import Indicator

EXACT_UP_TO = 10  # changed indicators; every mixture of the two cases is then scored
_MIXTURES = 2_048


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
        taken, weights = _design(changed.size)
        mixtures = np.repeat(start[:, None], taken.shape[1], axis=1).astype(float)
        mixtures[changed] = np.where(taken, end[changed, None], start[changed, None])
        scores = model.predict(mixtures.T)
        shares[changed] = weights @ (scores - scores[0])
    return shares


@lru_cache(maxsize=32)
def _design(count: int) -> tuple[Flags, Floats]:
    """Which indicators each mixture takes from the end case, and the weights that turn its score into shares."""
    if count <= EXACT_UP_TO:
        taken = (np.arange(2**count) >> np.arange(count)[:, None] & 1).astype(bool)
        by_others = np.array([1 / (count * comb(count - 1, others)) for others in range(count)])
        return taken, np.where(taken, 1, -1) * by_others[taken.sum(0) - taken]
    rng = np.random.default_rng(count)
    places = np.array([rng.permutation(count) for _ in range(_MIXTURES // count // 2)])
    places = np.concatenate([places, count - 1 - places]).T[..., None]
    steps = np.arange(count + 1)
    weights = ((steps == places + 1) * 1.0 - (steps == places)) / places.shape[1]
    return (places < steps).reshape(count, -1), weights.reshape(count, -1)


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
        found.append(Reason(str(spec.group_name(group)), t("{count} changed", count=len(members)), sum(members)))
    return sorted(found, key=lambda reason: -abs(reason.amount))


def change_text(indicator: Indicator, before: float, after: float) -> str:
    first = number(before, 5) if indicator.kind == "number" else value_text(indicator, before)
    return f"{first} → {value_text(indicator, after)}"
