"""A log's codes and dates, read so that two files agree however each was typed or saved."""

import re
from collections.abc import Collection, Sequence

import numpy as np
import pandas as pd

from ..errors import InputError
from ..records import Floats, Ints

NO_KEY = 0  # the hash of a key whose cells are all empty
_DECIMAL_ZEROS = re.compile(r"^(-?\d+)\.0*$|^(-?\d+\.\d*?[1-9])0+$")
_LEADING_ZEROS = re.compile(r"^0+(?=\d+(\.\d+)?$)")
_TARIFF_CODE = re.compile(r"\d{5,10}|\d{4}(\.\d\d){1,3}")


def _codes(cells: pd.Series, padded: bool) -> tuple[Ints, list[str]]:
    """Each cell's position among the distinct codes, which end with "" for an empty cell. 8, 8.0 and “08” are alike."""
    position, distinct = pd.factorize(cells)
    codes = [str(cell).strip() for cell in distinct.tolist()]
    codes = [_DECIMAL_ZEROS.sub(r"\1\2", code) if "." in code else code for code in codes]
    if not padded:
        codes = [_LEADING_ZEROS.sub("", code) if code.startswith("0") else code for code in codes]
    return position, [*codes, ""]


def needs_its_zeros(cells: pd.Series) -> bool:
    """Spreadsheets drop leading zeros, so they count only where the log holds a code both with and without them."""
    return len(set(_codes(cells, padded=True)[1])) > len(set(_codes(cells, padded=False)[1]))


def key_hashes(frame: pd.DataFrame, keys: Sequence[tuple[str, ...]], padded: Collection[str]) -> list[Ints]:
    """For each key, a 64-bit number per row."""
    by_column = {}
    for column in {column for key in keys for column in key}:
        position, codes = _codes(frame[column], column in padded)
        words = np.array(codes, object)
        by_column[column] = np.where(words == "", np.uint64(NO_KEY), pd.util.hash_array(words))[position]
    found: list[Ints] = []
    for key in keys:
        hashes = np.zeros(len(frame), np.uint64)
        for column in key:
            hashes = hashes * np.uint64(1_000_003) + by_column[column]
        found.append(hashes)
    return found


def days_of(cells: pd.Series) -> Floats:
    """A number per day that rises with time, and NaN for an empty cell. A date reads as in 20240131."""
    position, distinct = pd.factorize(cells)
    if not pd.api.types.is_datetime64_any_dtype(distinct):
        text = pd.Series(distinct.astype(str)).str.strip()
        numbers = pd.to_numeric(text, errors="coerce")
        if numbers.notna().all():
            return np.asarray(np.r_[np.floor(numbers.to_numpy(float)), np.nan][position])
        # Only the day as written counts. Year first is the one order that cannot be misread.
        parts = text.str.extract(r"^(\d{4})[-/.年](\d{1,2})(?:[-/.月](\d{1,2}))?(?![\d/.-])").fillna({2: "1"})
        distinct = pd.Index(
            pd.to_datetime(parts[0] + "-" + parts[1] + "-" + parts[2], format="%Y-%m-%d", errors="coerce")
        )
        if distinct.hasnans:
            raise InputError(
                "“{cell}” in “{column}” is not a date. Write dates like 2024-01-31.",
                cell=text[distinct.isna()].iloc[0],
                column=cells.name,
            )
    dates = pd.DatetimeIndex(distinct)
    return np.asarray(np.r_[dates.year * 10_000 + dates.month * 100 + dates.day, np.nan][position])


def goods_classes(cells: pd.Series) -> pd.Series:
    """Each row's class of goods: the cell itself, or for a tariff code its chapter, such as “HS 85”."""
    position, codes = _codes(cells, padded=True)
    for place, code in enumerate(codes):
        if _TARIFF_CODE.fullmatch(code):
            digits = code.replace(".", "")
            codes[place] = f"HS {digits.zfill(len(digits) + len(digits) % 2)[:2]}"
    return pd.Series(np.array(codes, object)[position], cells.index)
