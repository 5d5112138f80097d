"""Numbers as people write them: thousands marks, decimal commas, signs, brackets, currencies and units."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ..records import Flags, Floats, Ints
from .limits import LARGEST_NUMBER
from .words import MISSING

Decimal = Literal["point", "comma"]

_CURRENCY = r"(?:US|HK|NT|A|C|S|R)?\$|[€£¥₩₹₽]|USD|EUR|GBP|CNY|RMB|JPY|CHF"
_PARTS = (
    rf"^(?P<open>\()?(?P<sign>[-+])? ?(?P<currency>{_CURRENCY})? ?(?P<inner>[-(])?"
    r"(?P<digits>[.,]?\d(?:[\d.,' ]*\d)?\.?(?:[eE][-+]?\d+)?)(?P<after>-)?"
    # A capital right after the digits makes a code, such as 12A.
    r"(?P<unit> ?[%$a-z\x{80}-\x{ffff}][^\d\s(),;]{0,11}| [A-Z][^\d\s(),;]{0,11})?(?P<close>\))?$"
)
_GROUPED = r"[1-9]\d{{0,2}}(?:[{0}' ]\d{{2,3}})*[{0}' ]\d{{3}}"
_FORMS = {
    "point": rf"^(?:{_GROUPED.format(',')}|\d*)(?:\.\d*)?(?:[eE][-+]?\d+)?$",
    "comma": rf"^(?:{_GROUPED.format('.')}|\d*)(?:,\d*)?(?:[eE][-+]?\d+)?$",
}


@dataclass(frozen=True, eq=False)
class Numbers:
    values: Floats  # NaN where a cell is empty or stray
    strays: Flags  # neither a number nor a word for "missing"
    unit: str = ""
    reworded: bool = False  # some cell was not a plain number


def flags(found: pa.ChunkedArray) -> Flags:
    return np.asarray(pc.fill_null(found, False).to_numpy(zero_copy_only=False))


def is_among(cells: pa.ChunkedArray, words: tuple[str, ...]) -> Flags:
    return flags(pc.is_in(pc.utf8_lower(cells), pa.array(words)))


def looks_numeric(cells: pa.ChunkedArray) -> Flags:
    return flags(pc.match_substring_regex(_narrow(cells), _PARTS))


def decimal_votes(cells: pa.ChunkedArray) -> tuple[int, int, Flags]:
    """How many cells make sense only with a decimal point, how many only with a comma, and which could be either."""
    digits = pc.struct_field(pc.extract_regex(_narrow(cells), _PARTS), "digits")
    point, comma = (flags(pc.match_substring_regex(digits, form)) for form in _FORMS.values())
    marked = flags(pc.match_substring_regex(digits, "[.,]"))
    return int((point & ~comma).sum()), int((comma & ~point).sum()), point & comma & marked


def parse_numbers(cells: pa.ChunkedArray, decimal: Decimal = "point") -> Numbers:
    """A column that makes sense only with the other decimal mark is read with that one."""
    if decimal == "point":
        try:
            return _checked(_floats(cells, pc.not_equal(cells, "")))
        except pa.ArrowInvalid:
            pass  # not all plain
    coded = pc.dictionary_encode(cells.combine_chunks())
    rows = coded.indices.to_numpy()
    repeats = np.bincount(rows)
    first = _dressed(coded.dictionary, repeats, decimal)
    if first.strays.any():
        second = _dressed(coded.dictionary, repeats, "comma" if decimal == "point" else "point")
        first = second if repeats @ second.strays < repeats @ first.strays else first
    return Numbers(first.values[rows], first.strays[rows], first.unit, first.reworded)


def _floats(cells: pa.ChunkedArray, usable: pa.ChunkedArray | Flags) -> Floats:
    return np.array(pc.cast(pc.if_else(usable, cells, None), pa.float64()).to_numpy(zero_copy_only=False))


def _checked(values: Floats) -> Numbers:
    strays = np.abs(values) > LARGEST_NUMBER
    values[strays] = np.nan
    return Numbers(values, strays)


def _narrow(cells: pa.ChunkedArray) -> pa.ChunkedArray:
    if flags(pc.string_is_ascii(cells)).all():
        return cells
    narrow = pc.replace_substring_regex(pc.utf8_normalize(cells, "NFKC"), "[−–]", "-")
    return pc.replace_substring(narrow, "’", "'")


def _dressed(cells: pa.Array, repeats: Ints, decimal: Decimal) -> Numbers:
    parts = pc.extract_regex(_narrow(cells), _PARTS)

    def part(name: str) -> pa.Array:
        return pc.fill_null(pc.struct_field(parts, name), "")

    def has(name: str, mark: str) -> Flags:
        return flags(pc.equal(part(name), mark))

    bracketed = has("open", "(") | has("inner", "(")
    signs = bracketed.astype(int) + has("sign", "-") + has("inner", "-") + has("after", "-")
    usable = flags(pc.match_substring_regex(part("digits"), _FORMS[decimal])) & ~has("digits", "")
    usable &= (bracketed == has("close", ")")) & (signs < 2)
    digits = pc.replace_substring_regex(part("digits"), "[,' ]" if decimal == "point" else "[.' ]", "")
    values = _floats(pc.replace_substring(digits, ",", "."), usable) * np.where(signs, -1, 1) + 0.0
    usable &= np.abs(values) <= LARGEST_NUMBER

    units = pc.utf8_trim_whitespace(pc.binary_join_element_wise(part("currency"), part("unit"), ""))
    found = pc.dictionary_encode(units.filter(usable))
    counts = dict(zip(found.dictionary.to_pylist(), np.bincount(found.indices, repeats[usable]), strict=True))
    # 12 among 12% or 12万 could mean two things, but a currency sign is often left off.
    if len(counts) == 2 and "" in counts and pc.match_substring_regex(max(counts), f"^(?:{_CURRENCY})$").as_py():
        unit = max(counts)
    else:
        unit = max(counts or [""], key=lambda each: (counts.get(each, 0), each))
        usable &= flags(pc.equal(units, unit)) | (values == 0)
    reworded = bool(
        (usable & flags(pc.not_equal(pc.utf8_ltrim(cells, "-"), pc.replace_substring(digits, ",", ".")))).any()
    )
    return Numbers(np.where(usable, values, np.nan), ~usable & ~is_among(cells, MISSING), unit, reworded)
