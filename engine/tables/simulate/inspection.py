"""A year of declarations. Declarants, products and pathways have hidden habits, which only their histories reveal."""

from statistics import NormalDist

import numpy as np
import pandas as pd

from ...records import Floats, Ints
from ..spec import Spec
from .draws import in_units, invented_names

ROWS = 4_000
AWAITING = 200  # the latest declarations have no result yet
DRIVERS = ("declarant failure share", "weight_gap", "certificate")
PANEL = 21

_PRODUCTS = {
    "Appliances": (841451, 841810, 845011, 850811, 850940, 851631, 851650, 851660, 851671, 851679),
    "Toys": (950300, 950450, 950490, 950510, 950590, 871500),
    "Lighting": (853952, 940511, 940521, 940531, 940542, 850410),
    "Auto parts": (401110, 700711, 851220, 870821, 870830, 940120),
}
_DECLARANTS, _ORIGINS = 110, 7
_FIRMS = ("Trading", "Imports", "Freight", "Agency")

# Each candidate's first column: the centre and spread of its ratings in rounds 1 and 2, or None where it was not asked.
_OPINIONS = {
    "declarant batches": ((4.5, 0.7), (4.7, 0.45)),
    "hs_code batches": ((4.3, 0.7), (4.5, 0.5)),
    "hs_code+origin batches": ((4.0, 0.7), (4.2, 0.55)),
    "certificate": ((4.2, 0.75), (4.3, 0.55)),
    "relative_price": ((3.7, 0.6), (3.7, 0.5)),
    "weight_gap": (None, (3.9, 0.6)),
    "transshipped": ((3.4, 0.6), (2.8, 1.0)),
    "value": ((2.4, 1.1), None),
    "goods": ((3.4, 0.6), (2.7, 1.0)),
}


def table(spec: Spec) -> pd.DataFrame:
    rng = np.random.default_rng(6)
    indicators = {indicator.column: indicator for indicator in spec.indicators}
    names = invented_names(rng, _DECLARANTS + _ORIGINS)
    declarants = np.array([f"{name} {rng.choice(_FIRMS)}" for name in names[:_DECLARANTS]])
    goods, codes = np.array([(name, code) for name, codes in _PRODUCTS.items() for code in codes]).T
    declarant, product, origin = (_uneven_picks(rng, count) for count in (_DECLARANTS, len(codes), _ORIGINS))
    carelessness = rng.normal(size=_DECLARANTS)[declarant]

    def trait() -> Floats:
        return 0.25 * carelessness + 0.97 * rng.normal(size=ROWS)

    certificate = np.searchsorted([0.35, 1.05, 1.7], trait())
    frame = pd.DataFrame(
        {
            "declaration": [f"D{number:04}" for number in range(1, ROWS + 1)],
            "date": (np.datetime64("2025-01-01") + np.sort(rng.integers(0, 365, ROWS))).astype(str),
            "declarant": declarants[declarant],
            "hs_code": codes[product],
            "origin": np.array(names[_DECLARANTS:])[origin],
            "goods": goods[product],
            "certificate": np.array([level.en for level in indicators["certificate"].levels])[certificate],
            "relative_price": in_units(indicators["relative_price"], -trait(), 98, 0.6).astype(int),
            "weight_gap": in_units(indicators["weight_gap"], trait(), 4, 1.0),
            "transshipped": (rng.random(ROWS) < 0.18).astype(int),
            "value": in_units(indicators["value"], rng.normal(size=ROWS), 40, 1.1).astype(int),
        }
    )
    log_odds = -3.0 + 0.95 * carelessness + 0.55 * rng.normal(size=len(codes))[product]
    log_odds += 0.6 * rng.normal(size=(len(codes), _ORIGINS))[product, origin]
    log_odds += np.array([0, 0.35, 0.8, 1.7])[certificate] + 0.15 * frame["transshipped"].to_numpy()
    cheapness = np.clip((100 - frame["relative_price"].to_numpy()) / 40, 0, None)
    off_weight = frame["weight_gap"].to_numpy() / 15
    log_odds += 0.7 * cheapness + 1.0 * off_weight + 0.6 * cheapness * off_weight  # light and cheap: parts were swapped
    failed = pd.Series(rng.random(ROWS) < 1 / (1 + np.exp(-log_odds)), dtype="Int64")
    return frame.assign(failed=failed.mask(frame.index >= ROWS - AWAITING))


def _uneven_picks(rng: np.random.Generator, count: int) -> Ints:
    shares = rng.lognormal(0, 0.9, count)
    return np.asarray(rng.choice(count, ROWS, p=shares / shares.sum()))


def delphi_rounds() -> list[dict[str, Floats]]:
    """Two invented rounds on a scale of 1 to 5: each candidate's ratings, under the name of its first column."""
    rng = np.random.default_rng(21)
    leanings = [NormalDist().inv_cdf((rater + 0.5) / PANEL) for rater in range(PANEL)]
    return [
        {
            column: np.clip(np.round(opinion[0] + opinion[1] * rng.permutation(leanings)), 1, 5)
            for column, opinions in _OPINIONS.items()
            if (opinion := opinions[number])
        }
        for number in range(2)
    ]
