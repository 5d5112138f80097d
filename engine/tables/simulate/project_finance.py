"""Infrastructure loans. Risk adds up over the indicators, with a threshold, a best tenor, an interaction and noise."""

import numpy as np
import pandas as pd

from ..spec import Spec
from .draws import grouped_normals, in_units, invented_names

ROWS = 300
DRIVERS = ("debt_cover", "contracted_share", "political_stability")

# Column: (median, effect on the log-odds of one standard deviation towards more risk).
_PLAN = {
    "debt_cover": (1.46, 0.3), "gearing": (72, 0.13), "loan_tenor": (14, 0.0),
    "contracted_share": (64, 0.25), "price_volatility": (17, 0.04),
    "fixed_price": (0.56, 0.11), "contingency": (8, 0.06),
    "buyer_credit": (2.2, 0.12), "sponsor_strength": (2.3, 0.06), "operator_years": (10, 0.05),
    "political_stability": (2.1, 0.26), "environmental_impact": (1.6, 0.05),
}  # fmt: skip
_ASSETS = ("Wind Farm", "Toll Road", "Solar Park", "Port", "Hydro", "Water Works", "Pipeline", "Rail Link")


def table(spec: Spec) -> pd.DataFrame:
    rng = np.random.default_rng(12)
    strain = grouped_normals(spec, rng, ROWS, overall=0.4)
    frame = pd.DataFrame({"project": [f"{name} {rng.choice(_ASSETS)}" for name in invented_names(rng, ROWS)]})
    log_odds = rng.normal(-0.55, 0.16, ROWS)
    for indicator, normals in zip(spec.indicators, strain.T, strict=True):
        median, effect = _PLAN[indicator.column]
        values = in_units(indicator, (indicator.sign or 1) * normals, median, 1.1 if indicator.levels else 0.75)
        frame[indicator.column] = [indicator.levels[int(level)].en for level in values] if indicator.levels else values
        # Only the word is known of a rating or a yes/no, so that is what bears on the risk.
        felt = normals if indicator.kind == "number" else indicator.sign * (values - values.mean()) / values.std()
        log_odds += effect * felt
    frame["fixed_price"] = frame["fixed_price"].astype(int)
    log_odds += 0.35 * np.clip((1.25 - frame["debt_cover"].to_numpy()) / 0.2, 0, 1)  # no room for a bad year
    log_odds += 0.05 * np.maximum(np.abs(frame["loan_tenor"].to_numpy() - 14) - 2, 0)
    log_odds += 3 * (1 - frame["contracted_share"].to_numpy() / 100) * frame["price_volatility"].to_numpy() / 100
    frame["risk"] = np.round(1 / (1 + np.exp(-log_odds)), 4)
    return frame
