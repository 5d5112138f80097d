"""From each publisher's file to its rows. Every input was known before its row's outcome."""

from pathlib import Path

import pandas as pd

from .countries import RETIRED_CODES

# The index's editions word their headers differently.
_LPI_HEADERS = {
    "lpi": "LPI Score",
    "customs": "Customs score",
    "infrastructure": "Infrastructure score",
    "shipments": "International shipments score|Ease of shipment score",
    "competence": "Logistics quality and competence score",
    "tracking": "Tracking and tracing score|Ease of tracking score",
    "timeliness": "Timeliness score",
}
# The 2023 edition has no codes, and these of its names appear in no earlier one.
_NAMES_IN_2023 = {"Antigua and Barbuda": "ATG", "Grenada": "GRD", "North Macedonia": "MKD", "TC<rkiye": "TUR"}

_ADB_CODES = {
    **{"BAN": "BGD", "BHU": "BTN", "CAM": "KHM", "COO": "COK", "FIJ": "FJI", "INO": "IDN", "MAL": "MYS", "MLD": "MDV"},
    **{"MON": "MNG", "MYA": "MMR", "NAU": "NRU", "NEP": "NPL", "PAL": "PLW", "PHI": "PHL", "PRC": "CHN", "RMI": "MHL"},
    **{"SAM": "WSM", "SOL": "SLB", "SRI": "LKA", "TAJ": "TJK", "TIM": "TLS", "VAN": "VUT", "VIE": "VNM"},
}
_ADB_FAILED = {"highly successful": 0, "successful": 0, "less than successful": 1, "unsuccessful": 1}

# The first class whose words are in the title wins. Titles also state the amount, so nothing else is taken from them.
_FUNDERS = {
    "Eximbank": "exim|export-import",
    "CDB": r"china development bank|\bcdb\b",
    "Commercial bank": r"icbc|\b(?:boc|ccb)\b|bank of (?:china|communications)|(?:agricultural|citic|construction) bank",
    "Embassy": "ambassador|consul|embassy",
    "Government": "chinese government|government of china|mofcom",
}
_INSTRUMENTS = {"Loan": "credit|facility|loan|syndicat|tranche", "Grant": "donat|grant"}


def logistics(folder: Path) -> pd.DataFrame:
    """A country's risk in one edition of the Logistics Performance Index, and its scores in the editions before."""
    names = {header: name for name, headers in _LPI_HEADERS.items() for header in headers.split("|")}
    sheets = pd.read_excel(folder / "lpi.xlsx", sheet_name=None, engine="calamine")
    scores = pd.concat(
        [
            sheet.rename(columns=lambda header: names.get(header.strip(), header.strip())).assign(year=int(year))
            for year, sheet in sheets.items()
        ],
        ignore_index=True,
    )
    coded = scores[scores["Code"].notna()]
    codes = dict(zip(coded["country"], coded["Code"], strict=True)) | _NAMES_IN_2023
    scores = scores.assign(iso3=scores["country"].map(codes).replace(RETIRED_CODES)).sort_values(["iso3", "year"])
    earlier = scores.groupby("iso3")[list(_LPI_HEADERS)].shift()
    last_score = earlier.pop("lpi").groupby(scores["iso3"])
    # One name for each country, from the latest edition that gives codes.
    country = scores[scores["Code"].notna()].groupby("iso3")["country"].last()
    rows = earlier.assign(
        country=scores["iso3"].map(country),
        iso3=scores["iso3"],
        year=scores["year"],
        track_record=last_score.expanding().mean().droplevel(0),
        risk=(5 - scores["lpi"]) / 4,
    )
    return rows[rows["track_record"].notna()]


def adb_projects(folder: Path) -> pd.DataFrame:
    """Single-country projects that were rated by the bank's independent evaluators, as they stood at approval."""
    book = pd.read_excel(folder / "adb.xlsx", engine="calamine")
    failed = book["IED overall rating"].map(_ADB_FAILED)
    counted = book["AER Ratings Tag"].astype(str).isin(["1", "11", "1,9"]) & (book["Modality"] == "Project")
    national = book["Country Code"].str.fullmatch("[A-Z]{3}", na=False) & (book["Country Code"] != "REG")
    book = book[failed.notna() & counted & national]
    money = book[["Approved amount (USD mil)", "Proj Cost, app(USD mil)", "Cofin, app(USD mil)"]]
    amount, cost, cofinancing = (pd.to_numeric(column, errors="coerce") for _, column in money.items())
    dates = book[["Approval date", "Closing date (estimate) CTL"]].apply(pd.to_datetime, errors="coerce")
    planned = dates.iloc[:, 1] - dates.iloc[:, 0]
    return pd.DataFrame(
        {
            "project": book["Project Name"].str.replace(r"[\s\xa0]+", " ", regex=True).str.strip(),
            "iso3": book["Country Code"].replace(_ADB_CODES),
            "year": book["Approval Year"].astype(int),
            "failed": failed[book.index].astype(int),
            "amount_musd": amount,
            "planned_years": planned[planned > pd.Timedelta(0)].dt.days / 365.25,
            "lender_share": (amount / cost[cost > 0]).clip(upper=1),
            "cofinanced": (cofinancing > 0).astype(int),
            "concessional": 1 - book["Source of funds"].str.contains("OCR").astype(int),
            "energy_or_transport": book["Primary Sector (PCS 2014)"].isin(["ENE", "TRA"]).astype(int),
        }
    )


def china_finance(folder: Path) -> pd.DataFrame:
    """Official Chinese commitments to one country, with a stated amount."""
    deals = pd.read_csv(folder / "aiddata.csv").dropna(subset="Recipient.ISO-3")
    deals = deals[deals["Amount.(Constant.USD.2021)"] > 0]
    titles = deals["Title"].str.lower()

    def first_class(classes: dict[str, str]) -> pd.Series:
        other = pd.Series("Other", deals.index)
        return other.case_when([(titles.str.contains(words), name) for name, words in classes.items()])

    return pd.DataFrame(
        {
            "country": deals["Recipient"],
            "iso3": deals["Recipient.ISO-3"],
            "year": deals["Commitment.Year"],
            "amount_musd": deals["Amount.(Constant.USD.2021)"] / 1e6,
            "sector": deals["Sector.Name"].str.title(),
            "funder": first_class(_FUNDERS),
            "instrument": first_class(_INSTRUMENTS),
            "infrastructure": (deals["Infrastructure"] == "Yes").astype(int),
        }
    )


def customs(folder: Path) -> pd.DataFrame:
    """The publisher's three periods as one log, without the column that gives the outcome away."""
    kinds = {"Fraud": int, "Net Mass": float, "Item Price": float}
    parts = (folder / f"customs_{part}.csv" for part in ("train", "valid", "test"))
    log = pd.concat(pd.read_csv(part, dtype=str, keep_default_na=False, na_values=[""]) for part in parts)
    return log.drop(columns="Critical Fraud").astype(kinds).assign(Date=lambda rows: pd.to_datetime(rows["Date"]))
