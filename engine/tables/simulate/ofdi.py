"""Investments by invented firms in invented hosts, which belong to four planted zones.

The log amount adds up over the firm's figures, the host's zone, the fit of industry to zone, a little that is
peculiar to each host, and noise.
"""

import numpy as np
import pandas as pd

from ...records import Floats
from ..spec import Indicator, Spec
from ..stops import span
from .draws import in_units, invented_names

ROWS, FIRMS, HOSTS = 2_000, 1_100, 72
YEARS = np.arange(2004, 2016)
DRIVERS = ("market_value", "industry", "acquisition", "turnover")

# Column: (median, spread, loading on the firm's size, effect on the log amount of one standard deviation).
_FIRM = {
    "market_value": (1_400, 1.1, 0.85, 0.5), "turnover": (800, 1.2, 0.8, 0.25),
    "return_on_assets": (4.5, 0.5, 0.1, 0.1), "debt_ratio": (48, 0.75, 0.25, -0.14),
    "research_share": (2.4, 0.8, -0.1, 0.03), "employees": (4_000, 1.1, 0.75, 0.05),
    "graduate_share": (26, 0.7, 0.1, 0.03), "top_holder_share": (36, 0.7, 0.25, 0.0),
    "years_abroad": (6, 0.8, 0.3, 0.08),
}  # fmt: skip

# Medians in the four zones: advanced, rich in resources, industrialising, frontier.
_HOST = {
    "political_risk": (1.8, 5.8, 4.0, 7.4), "rule_of_law": (8.4, 3.8, 5.4, 2.6),
    "transport_quality": (8.0, 4.6, 5.8, 2.4), "internet_users": (78, 38, 34, 7),
    "host_research": (2.5, 0.35, 0.9, 0.2), "factory_exports": (62, 14, 80, 30),
    "income_per_head": (42_000, 11_000, 5_000, 900), "resource_rents": (1.5, 32, 3.5, 7),
    "labour_growth": (0.4, 2.4, 1.3, 3.3),
}  # fmt: skip
_INDUSTRY_SHARES = (0.4, 0.15, 0.13, 0.17, 0.15)
# What an industry (a row, in the spec's order) adds to the log amount in each zone.
FIT = np.array([
    [0.1, -0.2, 0.4, -0.5],
    [0.0, 1.1, 0.0, 0.3],
    [-0.4, 0.4, 0.1, 0.0],
    [0.6, -0.5, 0.0, -0.9],
    [0.1, -0.4, -0.2, -0.8],
])  # fmt: skip
_BORDERLINE = 6  # hosts that lie halfway between two zones
_HOST_ENDINGS = ("ia", "ora", "esia")


def planted_memberships() -> Floats:
    """How far each host belongs to each zone, in the order of `host_names`."""
    own = np.eye(4)[np.arange(HOSTS) % 4]
    own[:_BORDERLINE] = (own[:_BORDERLINE] + np.eye(4)[[2, 3, 0, 1, 1, 2]]) / 2
    return own


def host_names() -> list[str]:
    rng = np.random.default_rng(5)
    return [name.rstrip("ey") + rng.choice(_HOST_ENDINGS) for name in invented_names(rng, HOSTS)]


def table(spec: Spec) -> pd.DataFrame:
    rng = np.random.default_rng(2004)
    indicators = {indicator.column: indicator for indicator in spec.indicators}
    firm = rng.permutation(np.concatenate([np.arange(FIRMS), rng.integers(FIRMS, size=ROWS - FIRMS)]))
    host, year = rng.integers(HOSTS, size=ROWS), rng.integers(len(YEARS), size=ROWS)
    frame = pd.DataFrame({"firm": np.array(invented_names(rng, FIRMS))[firm], "host": np.array(host_names())[host]})
    frame["year"] = YEARS[year]

    size, log_amount = rng.normal(size=FIRMS), np.full(ROWS, 3.3)
    for column, (median, spread, loading, effect) in _FIRM.items():
        lasting = loading * size + np.sqrt(1 - loading**2) * rng.normal(size=FIRMS)
        normals = 0.97 * lasting[firm] + 0.24 * rng.normal(size=ROWS)
        frame[column] = in_units(indicators[column], normals, median, spread)
        log_amount += effect * normals
    industry = rng.choice(len(_INDUSTRY_SHARES), FIRMS, p=_INDUSTRY_SHARES)[firm]
    frame["industry"] = np.array([level.en for level in indicators["industry"].levels])[industry]
    frame["state_owned"] = (0.6 * size + rng.normal(size=FIRMS) > 0.4).astype(int)[firm]
    frame["acquisition"] = (rng.random(ROWS) < 0.4).astype(int)
    log_amount += 0.2 * frame["state_owned"].to_numpy() + 0.7 * frame["acquisition"].to_numpy()

    memberships = planted_memberships()
    for column, medians in _HOST.items():
        frame[column] = _host_history(indicators[column], medians, memberships, rng)[host, year]
    log_amount += (FIT[industry] * memberships[host]).sum(1) + rng.normal(0, 0.1, HOSTS)[host]
    frame["amount_musd"] = np.round(np.exp(log_amount + rng.normal(0, 0.5, ROWS)), 2)
    return frame[["firm", "host", "year", *spec.columns, "amount_musd"]].convert_dtypes()


def _host_history(
    indicator: Indicator, medians: tuple[float, ...], memberships: Floats, rng: np.random.Generator
) -> Floats:
    """(hosts, years) of one indicator: the zone's level, the host's own, and a slow drift."""
    low, high = span(indicator)
    zone_levels = np.log((np.array(medians) - low) / (high - np.array(medians)))
    levels = memberships @ zone_levels + rng.normal(0, 0.3, HOSTS)
    drift = rng.normal(0, 0.07, (HOSTS, len(YEARS))).cumsum(1)
    return in_units(indicator, levels[:, None] + drift, (low + high) / 2, spread=1)
