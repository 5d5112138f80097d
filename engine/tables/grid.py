"""A file's bytes as a grid of text cells, before anything is known about headers or types."""

import csv
import io
import re
import unicodedata
import zipfile
from collections import Counter
from dataclasses import dataclass
from itertools import islice, zip_longest
from typing import Literal

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from ..errors import InputError
from ..i18n import Text, msg
from ..records import Record
from .limits import MOST_CELLS, MOST_MEGABYTES, check_bytes, check_shape

ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "gb18030", "big5", "cp949", "cp932", "cp1252")  # fmt: skip
_HEAD_ROWS = 60  # as far down as a header is looked for
_DELIMITERS = ",;\t|"
_ZIP, _OLD_WORKBOOK = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"


class Reading(Record):
    """What a user may settle about a file. Whatever is left out is worked out from the file."""

    sheet: str | None = None
    encoding: str | None = None
    header_line: int | None = None
    decimal: Literal["point", "comma"] | None = None
    dates: Literal["day-first", "month-first"] | None = None


@dataclass(frozen=True, eq=False)
class Grid:
    columns: list[pa.ChunkedArray]  # trimmed text, "" where empty; position 0 is the file's line 1
    delimiter: str = ""  # none in a workbook
    widths: tuple[tuple[int, int], ...] = ()  # (position, cells) of each line that is shorter or longer than most
    sheets: tuple[str, ...] = ()
    sheet: str = ""
    notes: tuple[Text, ...] = ()

    def rows(self, start: int, count: int) -> list[list[str]]:
        return [
            list(row) for row in zip(*(cells.slice(start, count).to_pylist() for cells in self.columns), strict=True)
        ]


def is_workbook(content: bytes) -> bool:
    return content.startswith((_ZIP, _OLD_WORKBOOK))


def unpacked_bytes(content: bytes) -> int:
    try:
        return sum(part.file_size for part in zipfile.ZipFile(io.BytesIO(content)).infolist())
    except zipfile.BadZipFile:
        return len(content)


def sheet_names(content: bytes) -> tuple[str, ...]:
    """For choosing another sheet, when the first could not be read."""
    from python_calamine import CalamineError, CalamineWorkbook

    if not is_workbook(content) or unpacked_bytes(content) > MOST_MEGABYTES * 2**20:
        return ()
    try:
        return tuple(CalamineWorkbook.from_filelike(io.BytesIO(content)).sheet_names)
    except CalamineError:
        return ()


def read_grid(content: bytes, name: str, reading: Reading) -> Grid:
    check_bytes(name, len(content))
    if is_workbook(content):
        return _workbook(content, name, reading.sheet)
    if reading.sheet is not None:
        raise InputError("{name} is not a workbook, so it has no sheets.", name=name)
    check_shape(name, max(content.count(b"\n"), content.count(b"\r")) - _HEAD_ROWS, 1)
    text, notes = _decode(content, name, reading.encoding)
    return _delimited(text, name, notes)


def _telling_bytes(content: bytes) -> bytes:
    """The different words beyond ASCII. Among thousands of digits and repeats, a few Chinese words would be outvoted."""
    if b"\0" in content[:1_000]:  # UTF-16, or no text at all
        return content
    words = () if content.isascii() else re.finditer(rb"(?<![A-z])[A-z]*+[\x80-\xff][0-\xff]*", content)
    return b" ".join(dict.fromkeys(word[0] for word in islice(words, 20_000)))


def _decode(content: bytes, name: str, encoding: str | None) -> tuple[str, tuple[Text, ...]]:
    import chardet

    if encoding is None:
        encoding = chardet.detect(_telling_bytes(content), include_encodings=ENCODINGS)["encoding"]
    if encoding is None:
        raise InputError("{name} is not a table. Save it as CSV, TSV, xlsx or xls.", name=name)
    try:
        text = content.decode(encoding)
    except (UnicodeError, LookupError) as error:
        raise InputError(
            "{name} cannot be read as {encoding} text. Name its encoding, or save it as UTF-8.",
            name=name,
            encoding=encoding,
        ) from error
    notes = () if encoding.lower().startswith("utf") else (msg("Text was read as {encoding}.", encoding=encoding),)
    return unicodedata.normalize("NFC", text.lstrip("\ufeff").replace("\0", "")), notes


def _delimiter(head: str) -> str:
    # Quoted text says nothing about the delimiter, and short samples keep the search quick.
    lines = [line for line in re.sub(r'"[^"]*"', "x", head).splitlines() if line.strip()][:_HEAD_ROWS]
    present = [mark for mark in _DELIMITERS if 2 * sum(mark in line for line in lines) >= len(lines)]
    # A comma between digits alone is a decimal mark: a delimiter also parts the column names.
    parting = [mark for mark in present if re.search(rf"(?<!\d)[{mark}]|[{mark}](?!\d)", "\n".join(lines))]
    choices = parting or [mark for mark in present if lines and mark in lines[0]]
    if len(choices) < 2:
        return choices[0] if choices else next((mark for mark in _DELIMITERS if lines and mark in lines[0]), "\x1f")
    import clevercsv  # slow to load, and most files leave no choice

    dialect = clevercsv.Detector().detect("\n".join(lines)[:16_000], delimiters=choices)
    return str(dialect.delimiter) if dialect and dialect.delimiter else choices[0]


def _delimited(text: str, name: str, notes: tuple[Text, ...]) -> Grid:
    if not text or text.isspace():
        raise InputError("{name} is empty.", name=name)
    delimiter = _delimiter(text[:100_000])
    if f'{delimiter} "' in text:  # a quote counts only at the very start of a cell
        text = re.sub(rf'(^|[{delimiter}]) *("[^"]*(?:""[^"]*)*")', r"\1\2", text, flags=re.MULTILINE)
    odd_lines: dict[int, list[str]] = {}

    def split(lines: str) -> list[list[str]]:
        return list(islice(csv.reader(io.StringIO(lines, newline=None), delimiter=delimiter), _HEAD_ROWS))

    def set_aside(line: pyarrow.csv.InvalidRow) -> str:
        odd_lines[line.number - 1] = split(line.text)[0]
        return "skip"

    widths = Counter(len(row) for row in split(text[:130_000]) if row)
    width = max(widths or [1], key=lambda cells: (widths[cells], cells))
    check_shape(name, text.count("\n") - _HEAD_ROWS, width)
    names = [str(position) for position in range(width)]
    try:
        body = pyarrow.csv.read_csv(
            pa.BufferReader((text + "\n").encode()),
            pyarrow.csv.ReadOptions(column_names=names, use_threads=False, block_size=2**24),
            pyarrow.csv.ParseOptions(
                delimiter=delimiter, newlines_in_values=True, ignore_empty_lines=False, invalid_row_handler=set_aside
            ),
            pyarrow.csv.ConvertOptions(column_types=dict.fromkeys(names, pa.string())),
        )
    except (pa.ArrowInvalid, csv.Error) as error:
        raise InputError(
            "{name} could not be read as a table. Look for a quote that is never closed.", name=name
        ) from error
    columns = _with_odd_lines(body.columns, odd_lines, name)
    # The line break added above ends up inside a cell only if that cell's quote was never closed.
    if any(cells[-1].as_py().endswith("\n") for cells in columns) or _open_quote(odd_lines, len(columns[0]), text):
        raise InputError("Line {line} of {name} opens a quote that is never closed.", line=len(columns[0]), name=name)
    del body
    for position, cells in enumerate(columns):
        columns[position] = pc.utf8_trim_whitespace(cells)
    return Grid(columns, delimiter, tuple((line, len(row)) for line, row in odd_lines.items()), notes=notes)


def _open_quote(odd_lines: dict[int, list[str]], lines: int, text: str) -> bool:
    return "\n" in odd_lines.get(lines - 1, [""])[-1] and text.count('"') % 2 == 1


def _with_odd_lines(
    columns: list[pa.ChunkedArray], odd_lines: dict[int, list[str]], name: str
) -> list[pa.ChunkedArray]:
    """Put the lines of another width back in their places, padded with empty cells."""
    if not odd_lines:
        return columns
    even = len(columns[0])
    width = max(len(columns), *map(len, odd_lines.values()))
    check_shape(name, even + len(odd_lines) - _HEAD_ROWS, width)
    is_odd = np.zeros(even + len(odd_lines), bool)
    is_odd[list(odd_lines)] = True
    order = np.where(is_odd, even + is_odd.cumsum(), (~is_odd).cumsum()) - 1
    merged = []
    for position in range(width):
        usual = columns[position].chunks if position < len(columns) else [pa.repeat("", even)]
        odd = pa.array([row[position] if position < len(row) else "" for row in odd_lines.values()], pa.string())
        merged.append(pa.chunked_array([*usual, odd]).take(order))
    return merged


def _workbook(content: bytes, name: str, wanted: str | None) -> Grid:
    from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

    try:
        if content.startswith(_ZIP):
            _check_unpacked(content, name)
        book = CalamineWorkbook.from_filelike(io.BytesIO(content))
        sheets = tuple(book.sheet_names)
        if wanted is None:
            shown = [sheet.name for sheet in book.sheets_metadata if sheet.visible == SheetVisibleEnum.Visible]
            candidates = (book.get_sheet_by_name(title, load_merged_cells=False) for title in shown)
            # A cover sheet of one column is passed over, if a wider sheet follows.
            sheet = next((each for each in candidates if each.width > 1), None)
            sheet = sheet or book.get_sheet_by_index(0, load_merged_cells=False)
        else:
            sheet = book.get_sheet_by_name(_sheet_name(sheets, wanted, name), load_merged_cells=False)
        check_shape(name, sheet.height - _HEAD_ROWS, sheet.width)
        rows = sheet.to_python(skip_empty_area=False)
    except (CalamineError, zipfile.BadZipFile, OSError, EOFError, RuntimeError) as error:
        raise InputError("{name} is not a workbook, or it is damaged or locked by a password.", name=name) from error
    if not rows:
        raise InputError("{name} is empty.", name=name)
    columns = [pa.chunked_array([list(map(_cell_text, cells))], pa.string()) for cells in zip_longest(*rows)]
    others = [title for title in sheets if title != sheet.name]
    notes = (msg("Read the sheet “{sheet}”. The others are: {others}.", sheet=sheet.name, others=others),)
    return Grid(columns, sheets=sheets, sheet=sheet.name, notes=notes if others and wanted is None else ())


def _sheet_name(sheets: tuple[str, ...], wanted: str, name: str) -> str:
    by_number = {str(number): title for number, title in enumerate(sheets, 1)}
    known = by_number | {title.strip().casefold(): title for title in sheets}
    if (found := known.get(wanted.strip().casefold())) is None:
        raise InputError(
            "{name} has no sheet “{sheet}”. Choose from: {known}.", name=name, sheet=wanted, known=list(sheets)
        )
    return found


def _check_unpacked(content: bytes, name: str) -> None:
    """A small workbook can unpack to gigabytes, or hold one far-off cell that makes its sheet enormous."""
    check_bytes(name, unpacked_bytes(content))
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        for part in archive.namelist():
            if part.startswith("xl/worksheets/"):
                with archive.open(part) as sheet:
                    corner = re.search(rb'<dimension ref="\w+:([A-Z]+)(\d+)"', sheet.read(4096))
                if corner:
                    columns = sum((letter - 64) * 26**power for power, letter in enumerate(corner[1][::-1]))
                    if columns * int(corner[2]) > MOST_CELLS:
                        check_shape(name, int(corner[2]), columns)


def _cell_text(cell: object) -> str:
    if isinstance(cell, float):
        return f"{cell:.15g}"  # all that a spreadsheet shows
    return unicodedata.normalize("NFC", str(cell).strip())
