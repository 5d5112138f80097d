"""What one column of text cells holds: numbers, yes/no, dates or words."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from ..i18n import Text, msg
from ..records import Floats
from .dates import dates_in_numbers, looks_like_date, parse_dates
from .hints import DATE, suggests
from .limits import LARGEST_NUMBER
from .numerals import Decimal, Numbers, flags, is_among, looks_numeric, parse_numbers
from .words import ALWAYS_MISSING, MISSING, YES_NO, spelling

Holds = Literal["number", "yes_no", "date", "text", "empty"]
_NEARLY_ALL = 0.7


@dataclass(frozen=True, eq=False)
class Column:
    """A column with a stray cell keeps its text in `values`, while `holds` says what the other cells are."""

    values: pd.Series
    holds: Holds
    unit: str = ""
    stray: int | None = None  # the first row that does not fit
    ambiguous: bool = False  # dates that read both ways
    reworded: bool = False
    blanked: int = 0  # cells such as n/a, read as empty


def stray_cell(place: Text, cell: object, holds: str) -> Text:
    wanted = {"date": msg("a date"), "yes_no": msg("yes or no")}.get(holds, msg("a number like the others"))
    return msg(
        "{place}: “{cell}” is not {wanted}. Correct it, or leave the cell empty.",
        place=place,
        cell=str(cell)[:60],
        wanted=wanted,
    )


def as_text(cells: pd.Series) -> pa.ChunkedArray:
    """Trimmed text, with "" for an empty cell."""
    if cells.dtype == pd.ArrowDtype(pa.string()):  # as the reader left it
        text = pa.array(cells)
    else:
        words = cells.astype("str")
        words = words.str.removesuffix(".0") if pd.api.types.is_float_dtype(cells) else words
        text = pc.utf8_trim_whitespace(pc.fill_null(pa.array(words, pa.string()), ""))
    return text if isinstance(text, pa.ChunkedArray) else pa.chunked_array([text])


def as_words(text: pa.ChunkedArray) -> pd.Series:
    return pd.Series(pc.if_else(is_among(text, ALWAYS_MISSING), None, text), dtype="str")


def numbers_in(cells: pd.Series, decimal: Decimal = "point") -> Numbers:
    if not pd.api.types.is_numeric_dtype(cells):
        return parse_numbers(as_text(cells), decimal)
    values = cells.to_numpy(float, na_value=np.nan)
    return Numbers(values, np.abs(values) > LARGEST_NUMBER)


def look_up(text: pa.ChunkedArray, meanings: dict[str, float]) -> Numbers:
    """Each cell's meaning, found by its exact text or else by its spelling."""
    coded = pc.dictionary_encode(text.combine_chunks())
    loosely = {spelling(word): meaning for word, meaning in meanings.items()}
    words = coded.dictionary.to_pylist()
    found = np.array([meanings.get(word, loosely.get(spelling(word), np.nan)) for word in words], float)
    strays = np.isnan(found) & ~is_among(coded.dictionary, MISSING)
    rows = coded.indices.to_numpy()
    return Numbers(found[rows], strays[rows])


def read_column(cells: pd.Series, decimal: Decimal, date_order: str | None) -> Column:
    column = _by_content(cells, decimal, date_order)
    return as_dates(column) if suggests(DATE, str(cells.name)) else column


def as_dates(column: Column) -> Column:
    """For a column that is known to tell the time, where 20240131 and 45322 are dates."""
    dates = dates_in_numbers(column.values) if column.holds == "number" and column.stray is None else None
    return column if dates is None else Column(dates, "date")


def _by_content(cells: pd.Series, decimal: Decimal, date_order: str | None) -> Column:
    if pd.api.types.is_datetime64_any_dtype(cells):
        return Column(cells.dt.tz_localize(None), "date")
    if pd.api.types.is_numeric_dtype(cells):
        return Column(tidy(cells.to_numpy(float, na_value=np.nan)), "number" if cells.count() else "empty")
    text = as_text(cells)
    typed = text.filter(pc.not_equal(text, ""))
    sample = typed.take(np.linspace(0, len(typed) - 1, min(len(typed), 300)).astype(int))
    sample = sample.filter(~is_among(sample, MISSING))
    if not len(sample) and not (sample := typed.filter(~is_among(typed, MISSING))[:300]):
        words = as_words(text)
        return Column(words, "text") if words.count() else Column(tidy(np.full(len(text), np.nan)), "empty")
    if np.mean([looks_like_date(cell) for cell in sample[:40].to_pylist()]) >= _NEARLY_ALL:
        return _date_column(cells, date_order)
    if looks_numeric(sample).mean() >= _NEARLY_ALL:
        if not _are_codes(text) and (column := _settled(text, parse_numbers(text, decimal), "number", len(typed))):
            return column
    elif np.mean([spelling(cell) in YES_NO for cell in sample.to_pylist()]) >= _NEARLY_ALL:
        answers = look_up(text, YES_NO)
        both = np.isin((0, 1), answers.values).all()  # a column of nothing but N may be a code
        if both and not answers.strays.any():
            return _settled(text, answers, "yes_no", len(typed)) or Column(as_words(text), "text")
    return Column(as_words(text), "text")


def _date_column(cells: pd.Series, order: str | None) -> Column:
    text = as_text(cells)
    dates = parse_dates(pd.Series(text, dtype="str"), order)
    if dates.strays.any():
        return Column(as_words(text), "date", stray=int(dates.strays.argmax()))
    return Column(as_words(text), "date", ambiguous=True) if dates.ambiguous else Column(dates.values, "date")


def _are_codes(text: pa.ChunkedArray) -> bool:
    """A leading zero, or more digits than a number can keep, marks a code."""
    suspects = pc.or_(pc.starts_with(text, "0"), pc.greater(pc.binary_length(text), 15))
    whole = text.filter(pc.and_(suspects, pc.ascii_is_decimal(text)))
    return bool(flags(pc.greater(pc.binary_length(whole), 1)).any()) and not flags(pc.match_substring(text, ".")).any()


def _settled(text: pa.ChunkedArray, numbers: Numbers, holds: Holds, typed: int) -> Column | None:
    strays, known = int(numbers.strays.sum()), int((~np.isnan(numbers.values)).sum())
    if not strays:
        return Column(tidy(numbers.values), holds, numbers.unit, reworded=numbers.reworded, blanked=typed - known)
    if known >= _NEARLY_ALL * (known + strays):
        return Column(as_words(text), holds, stray=int(numbers.strays.argmax()))
    return None


def tidy(values: Floats) -> pd.Series:
    whole = bool((np.abs(values) < 2**53).all() and (values == np.trunc(values)).all())
    return pd.Series(values.astype(np.int64) if whole else values, copy=False)
