"""Dates as people write them."""

import re
import unicodedata
from dataclasses import dataclass

import numpy as np
import pandas as pd

from ..records import Flags
from .words import MISSING

_MONTH = "(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*"
_YEAR_FIRST = r"[12]\d{3}(?:[-/.]\d\d?[-/.]\d\d?|[-/]\d\d?|年\d\d?月(?:\d\d?日?)?)"
_YEAR_LAST = r"\d\d?[-/]\d\d?[-/](?:\d\d){1,2}|\d\d?\.\d\d?\.\d{4}"
_NAMED = rf"(?:\d\d?[-. ]+)?{_MONTH}[-. ]+(?:\d\d?,? )?(?:\d\d){{1,2}}"
_TIME = r"(?:[t ]+(?P<time>\d\d?:\d\d(?::\d\d)?(?: ?[ap]m)?)(?:\.\d+)? ?(?:z|utc|[-+]\d\d:?\d\d)?)?"
_DATE = re.compile(rf"^(?:(?P<year_first>{_YEAR_FIRST})|(?P<year_last>{_YEAR_LAST})|(?P<named>{_NAMED})){_TIME}$")


@dataclass(frozen=True, eq=False)
class Dates:
    values: pd.Series
    strays: Flags
    ambiguous: bool  # day and month could be either way round


def looks_like_date(cell: str) -> bool:
    return bool(_DATE.match(unicodedata.normalize("NFKC", cell).lower()))


def parse_dates(cells: pd.Series, order: str | None) -> Dates:
    """Times stay as the clock showed them, whatever their zone."""
    rows, distinct = pd.factorize(cells)
    words = pd.Series(np.asarray(distinct, object), dtype=object).str.normalize("NFKC").str.lower()
    parts = words.str.extract(_DATE)
    numbers = parts["year_first"].str.findall(r"\d+").map(lambda found: "-".join([*found, "1"][:3]), "ignore")
    days = _parse(numbers, "%Y-%m-%d").fillna(_parse(parts["named"], "mixed"))
    year_last = parts["year_last"].str.replace(r"\D", "-", regex=True)
    day_first, month_first = (
        _parse(year_last, f"{start}-%Y").fillna(_parse(year_last, f"{start}-%y")) for start in ("%d-%m", "%m-%d")
    )
    lead = day_first.count() - month_first.count() + parts["year_last"].str.contains(".", regex=False, na=False).sum()
    ambiguous = order is None and lead == 0 and not day_first.equals(month_first)
    days = days.fillna(day_first if (order == "day-first" if order else lead > 0) else month_first)
    clock = _parse("2000-01-01 " + parts["time"].fillna("0:00"), "mixed") - pd.Timestamp("2000-01-01")
    strays = (days + clock).isna() & ~words.isin(MISSING)
    return Dates((days + clock).take(rows).reset_index(drop=True), strays.to_numpy()[rows], bool(ambiguous))


def _parse(words: pd.Series, form: str) -> pd.Series:
    return pd.to_datetime(words, format=form, errors="coerce").astype("datetime64[us]")


def dates_in_numbers(numbers: pd.Series) -> pd.Series | None:
    """The dates behind 20240131 or a spreadsheet's 45322, for a column that is known to tell the time."""
    known = numbers.dropna()
    if known.between(20_000, 80_000).all():
        return pd.to_datetime(numbers, unit="D", origin="1899-12-30").dt.round("s").astype("datetime64[us]")
    if known.between(19_000_101, 21_991_231).all():
        dates = _parse(numbers.round().astype("Int64").astype(str), "%Y%m%d")
        return dates if dates.count() == len(known) else None
    return None
