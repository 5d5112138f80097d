"""The score at every position of every dial, so that a browser only has to look it up."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from ..i18n import Text, msg
from ..model import Model
from ..records import Floats, Ints
from ..tables.spec import Indicator
from ..tables.stops import stops

GROUP_SHARES = np.linspace(-1, 1, 41)  # of the way from the base case to the end of each member's dial
_CELLS = 2_000_000  # scored at a time


@dataclass(frozen=True, eq=False)
class Sweep:
    """One dial's positions, with everything else left as it is."""

    members: Ints  # the indicators that it moves
    settings: Floats  # their values, as (positions, members)
    scores: Floats


@dataclass(frozen=True, eq=False)
class GroupDial:
    key: str
    name: Text
    members: Ints
    settings: Floats  # a row for each of GROUP_SHARES: from a lower score to a higher one


_stops = lru_cache(maxsize=2_048)(stops)


def sweep_indicators(model: Model, base: Floats, values: Floats, only: Sequence[int] | None = None) -> list[Sweep]:
    """Each indicator's own dial. It can also rest on the base value and on the present one."""
    indicators = model.spec.indicators
    moves: list[tuple[Ints, Floats]] = [
        (np.array([position]), np.union1d(_stops(indicators[position]), (base[position], values[position]))[:, None])
        for position in (range(len(indicators)) if only is None else only)
    ]
    return sweep(model, values, moves)


def sweep(model: Model, values: Floats, moves: list[tuple[Ints, Floats]]) -> list[Sweep]:
    sweeps = []
    at_once = max(1, _CELLS // (128 * len(values)))
    for start in range(0, len(moves), at_once):
        batch = moves[start : start + at_once]
        ends = np.cumsum([len(settings) for _, settings in batch])
        rows = np.empty((ends[-1], len(values)), order="F")
        rows[:] = values
        for (members, settings), end in zip(batch, ends, strict=True):
            rows[end - len(settings) : end, members] = settings
        scores = np.split(model.predict(rows), ends[:-1])
        sweeps += [Sweep(*move, part) for move, part in zip(batch, scores, strict=True)]
    return sweeps


def group_dials(model: Model, base: Floats) -> list[GroupDial]:
    """A dial for each first-level group. A member with no declared direction goes the way it works for the base case."""
    spec, dials = model.spec, []
    own = sweep_indicators(model, base, base)
    for key in dict.fromkeys(map(spec.top_group, spec.indicators)):
        members = [
            position
            for position, indicator in enumerate(spec.indicators)
            if spec.top_group(indicator) == key and indicator.kind != "category"
        ]
        if len(members) > 1:
            paths = [_path(spec.indicators[member], base[member], own[member]) for member in members]
            name = spec.group_name(key) if key else msg("Other indicators") if spec.groups else msg("All indicators")
            dials.append(GroupDial(key, name, np.array(members), np.column_stack(paths)))
    return dials


def _path(indicator: Indicator, base: float, own: Sweep) -> Floats:
    positions = own.settings[:, 0]
    here = np.searchsorted(positions, base)
    shares = GROUP_SHARES * (indicator.sign or (1 if own.scores[-1] >= own.scores[0] else -1))
    room = np.where(shares > 0, len(positions) - 1 - here, here)
    return np.asarray(positions[here + np.round(shares * room).astype(int)])
