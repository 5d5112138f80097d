"""World Bank indicators by country and year, which three of the public tables draw on."""

from collections.abc import Sequence
from pathlib import Path

import pandas as pd

RETIRED_CODES = {"ADO": "AND", "KSV": "XKX", "ROM": "ROU", "TMP": "TLS", "WBG": "PSE", "ZAR": "COD"}
_YEARS = range(1985, 2025)
_STALE_AFTER = 5  # years for which a value stands in for later gaps

_LEVELS = {
    "agriculture_pct_gdp": "nv.agr.totl.zs",
    "electricity_access_pct": "eg.elc.accs.zs",
    "external_debt_pct_gni": "dt.dod.dect.gn.zs",
    "gdp_growth_pct": "ny.gdp.mktp.kd.zg",
    "gdp_per_capita_usd": "ny.gdp.pcap.cd",
    "gdp_usd": "ny.gdp.mktp.cd",
    "imports_usd": "tm.val.mrch.cd.wt",
    "industry_pct_gdp": "nv.ind.totl.zs",
    "inflation_pct": "ny.gdp.defl.kd.zg",
    "life_expectancy_years": "sp.dyn.le00.in",
    "mobile_per_100": "it.cel.sets.p2",
    "population": "sp.pop.totl",
    "private_credit_pct_gdp": "fs.ast.prvt.gd.zs",
    "resource_rents_pct_gdp": "ny.gdp.totl.rt.zs",
    "trade_pct_gdp": "tg.val.totl.gd.zs",
    "unemployment_pct": "sl.uem.totl.zs",
    "urban_pct": "sp.urb.totl.in.zs",
}
_YEARLY_CHANGES = {"depreciation_pct": "pa.nus.fcrf", "export_growth_pct": "tx.val.mrch.cd.wt"}
_GOVERNANCE = {
    "control_of_corruption": "cc",
    "government_effectiveness": "ge",
    "political_stability": "pv",
    "regulatory_quality": "rq",
    "rule_of_law": "rl",
    "voice_accountability": "va",
}


def country_files(columns: Sequence[str]) -> tuple[str, ...]:
    series = _LEVELS | _YEARLY_CHANGES
    return "wgi.xlsx", *(f"wdi/{series[column]}.csv" for column in columns if column in series)


def with_countries(rows: pd.DataFrame, folder: Path, columns: Sequence[str], years_before: int) -> pd.DataFrame:
    """The rows in order of year, each with those of `columns` that describe its country some years earlier."""
    governance = pd.read_excel(folder / "wgi.xlsx", engine="calamine", na_values="..")
    governance["code"] = governance["code"].replace(RETIRED_CODES)
    codes = governance["code"].unique()
    places = pd.MultiIndex.from_arrays([rows["year"] - years_before, rows["iso3"]])
    added = {}
    for column in columns:
        if column in _GOVERNANCE:
            estimates = governance[governance["indicator"] == _GOVERNANCE[column]]
            by_year = estimates.pivot(index="year", columns="code", values="estimate")
        elif series := (_LEVELS | _YEARLY_CHANGES).get(column):
            by_year = pd.read_csv(folder / "wdi" / f"{series}.csv").pivot(
                index="Year", columns="Country Code", values="Value"
            )
        else:
            continue
        by_year = by_year.reindex(index=_YEARS, columns=codes)
        if column in _YEARLY_CHANGES:
            positive = by_year[by_year > 0]
            by_year = 100 * (positive / positive.shift() - 1)
        added[column] = by_year.ffill(limit=_STALE_AFTER).stack().reindex(places).to_numpy()
    return rows.assign(**added).sort_values("year", kind="stable")
