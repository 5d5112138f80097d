"""Importers and exporters. Risk adds up over the indicators, with two thresholds, one interaction and noise."""

import numpy as np
import pandas as pd

from ..spec import Spec
from .draws import grouped_normals, in_units, invented_names

ROWS = 400
DRIVERS = ("top_supplier_share", "customs_days", "political_risk")

# Column: (median, effect on the log-odds of one standard deviation towards more risk).
_PLAN = {
    "political_risk": (4.2, 0.24), "tariff_rate": (8, 0.07), "trade_disputes": (2.5, 0.04),
    "exchange_volatility": (8, 0.09), "partner_inflation": (4, 0.03), "disaster_days": (5, 0.05),
    "demand_volatility": (18, 0.07), "input_price_volatility": (14, 0.05),
    "top_supplier_share": (38, 0.28), "qualified_suppliers": (6, 0.06), "defect_rate": (1.8, 0.04),
    "transit_days": (24, 0.05), "on_time_delivery": (88, 0.1), "cargo_loss": (0.6, 0.02),
    "customs_days": (5, 0.24), "document_errors": (3, 0.04),
    "information_sharing": (6, 0.06), "tracked_shipments": (68, 0.03),
    "current_ratio": (1.5, 0.06), "overdue_receivables": (9, 0.05), "inventory_cover": (35, 0.08),
    "contingency_planning": (5.5, 0.07), "hedged_share": (40, 0.03),
}  # fmt: skip
_TRADES = ("Electronics", "Textiles", "Foods", "Machinery", "Chemicals", "Auto Parts", "Furniture", "Medical")


def table(spec: Spec) -> pd.DataFrame:
    rng = np.random.default_rng(23)
    strain = grouped_normals(spec, rng, ROWS)
    frame = pd.DataFrame({"firm": [f"{name} {rng.choice(_TRADES)}" for name in invented_names(rng, ROWS)]})
    for indicator, normals in zip(spec.indicators, strain.T, strict=True):
        frame[indicator.column] = in_units(indicator, indicator.sign * normals, _PLAN[indicator.column][0])
    log_odds = strain @ np.array([_PLAN[column][1] for column in spec.columns]) * 0.75 - 0.35
    log_odds += 0.3 * np.clip((frame["customs_days"].to_numpy() - 8) / 4, 0, 1)  # delays start to miss sailings
    log_odds += 0.25 * np.clip((20 - frame["inventory_cover"].to_numpy()) / 10, 0, 1)  # stock runs out
    log_odds += 0.6 * frame["top_supplier_share"].to_numpy() / 100 * frame["political_risk"].to_numpy() / 10
    frame["risk"] = np.round(1 / (1 + np.exp(-log_odds - rng.normal(0, 0.16, ROWS))), 4)
    return frame
