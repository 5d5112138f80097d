"""Logistics centres. Three hidden traits move the factors together, so good access comes with dear land and rivals."""

import numpy as np
import pandas as pd

from ..spec import Spec
from .draws import in_units, invented_names

OPERATING, CANDIDATES = 160, 8
DRIVERS = ("hub_distance", "road_density", "land_price")

# Column: (median, loadings on development, firm ground and local support, effect of one standard deviation).
_PLAN = {
    "hub_distance": (24, (-0.7, 0.1, -0.35), -0.42), "road_density": (120, (0.75, 0.0, 0.3), 0.34),
    "network_coverage": (84, (0.85, 0.0, 0.15), 0.08), "land_price": (950, (0.8, 0.1, -0.3), -0.32),
    "labour_cost": (40, (0.8, 0.0, -0.3), -0.12), "tax_rate": (24, (0.15, 0.0, -0.85), -0.14),
    "business_environment": (2, (0.65, 0.0, 0.55), 0.16), "competitors": (5, (0.85, -0.1, -0.1), -0.1),
    "site_area": (18, (-0.45, 0.2, 0.65), 0.12), "bearing_capacity": (170, (-0.15, 0.88, 0.0), 0.1),
    "flood_days": (3.5, (0.1, -0.88, 0.0), -0.14),
}  # fmt: skip
_KINDS = ("Park", "Junction", "Yard", "Fields", "Crossing", "Depot")
# Latitudes, and the longitude west of which there is only land.
_SHORE = ((23.5, 25, 27, 30, 32, 34, 35, 37, 39.5), (116, 118, 119.5, 120, 120.7, 119.8, 118.8, 118, 116.8))


def table(spec: Spec) -> pd.DataFrame:
    rng, rows = np.random.default_rng(11), CANDIDATES + OPERATING
    traits = rng.normal(size=(rows, 3))
    traits[:CANDIDATES] = 0.6 * traits[:CANDIDATES] + (0.3, 0.2, 0.3)  # only promising sites get on a shortlist
    latitude = rng.uniform(_SHORE[0][0], _SHORE[0][-1], rows)
    inland = 11 / (1 + np.exp(0.9 * traits[:, 0] + rng.normal(0.6, 0.8, rows)))  # the coast is more developed
    frame = pd.DataFrame(
        {
            "site": [f"{name} {rng.choice(_KINDS)}" for name in invented_names(rng, rows)],
            "latitude": latitude.round(2),
            "longitude": (np.interp(latitude, *_SHORE) - inland).round(2),
        }
    )
    log_odds = rng.normal(0.1, 0.15, rows)
    for indicator in spec.indicators:
        median, loadings, effect = _PLAN[indicator.column]
        normals = traits @ loadings + np.sqrt(1 - np.sum(np.square(loadings))) * rng.normal(size=rows)
        values = in_units(indicator, normals, median, 1.1 if indicator.levels else 0.75)
        frame[indicator.column] = [indicator.levels[int(level)].en for level in values] if indicator.levels else values
        log_odds += effect * normals
    log_odds -= 0.3 * np.clip((frame["flood_days"].to_numpy() - 6) / 4, 0, 1)  # customers stop relying on the site
    frame["suitability"] = np.round(1 / (1 + np.exp(-log_odds)), 3)
    frame.loc[: CANDIDATES - 1, "suitability"] = np.nan
    return frame
