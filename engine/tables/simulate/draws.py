"""What the generators share: correlated draws, real units and invented names."""

import itertools

import numpy as np

from ...records import Floats
from ..spec import Indicator, Spec
from ..stops import span

_OPENINGS = (
    "Al",
    "Bel",
    "Cor",
    "Dra",
    "El",
    "Fen",
    "Gal",
    "Har",
    "Is",
    "Jor",
    "Kel",
    "Lum",
    "Mar",
    "Nor",
    "Or",
    "Pel",
    "Quin",
    "Ros",
    "Sel",
    "Tor",
    "Ul",
    "Ven",
    "Wyn",
    "Zan",
)
_MIDDLES = ("a", "e", "i", "o", "u")
_ENDINGS = ("brin", "dale", "feld", "mark", "lith", "quay", "rune", "stead", "vane", "wick")


def invented_names(rng: np.random.Generator, count: int) -> list[str]:
    """Up to 1,200 distinct made-up words."""
    words = ["".join(parts) for parts in itertools.product(_OPENINGS, _MIDDLES, _ENDINGS)]
    return [words[pick] for pick in rng.choice(len(words), count, replace=False)]


def grouped_normals(
    spec: Spec, rng: np.random.Generator, rows: int, overall: float = 0.45, within: float = 0.4
) -> Floats:
    """Standard normal draws as (rows, indicators) that move together overall, and more so within a group."""
    shared = rng.normal(size=rows)
    by_group = {key: rng.normal(size=rows) for key in dict.fromkeys(indicator.group for indicator in spec.indicators)}
    own = np.sqrt(1 - overall**2 - within**2)
    return np.column_stack(
        [
            overall * shared + within * by_group[indicator.group] + own * rng.normal(size=rows)
            for indicator in spec.indicators
        ]
    )


def in_units(indicator: Indicator, normals: Floats, median: float, spread: float = 0.75) -> Floats:
    """Values inside the indicator's range and on its step, which rise with `normals` and are skewed as the median asks."""
    low, high = span(indicator)
    centre = np.log((median - low) / (high - median))
    values = low + (high - low) / (1 + np.exp(-centre - spread * normals))
    step = indicator.step or 1.0
    return np.asarray(np.round(np.round(values / step) * step, 6))
