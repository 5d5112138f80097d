"""Where the table is in a grid: below its titles, above its footnotes, between its empty rows."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from ..errors import InputError
from ..i18n import Text, msg
from ..records import Flags, Ints
from .dates import looks_like_date
from .grid import Grid
from .numerals import flags, is_among, looks_numeric
from .words import MISSING

_SAMPLE = 80
_FOOTNOTE = re.compile(
    r"(?i)(notes?|sources?|data from|last updated)\b|[*#`©]|备?注|说明|(数据|资料)?来源|单位[:：]|制表"
)
_TOTAL = re.compile(r"(?i)((grand )?totals?|sum|average|合\s*计|总\s*计|合\s*計|總\s*計|汇总|平均值?)[:：]?")


@dataclass(frozen=True, eq=False)
class Layout:
    cells: pd.DataFrame
    lines: Ints  # each row's line in the file
    units: dict[str, str]
    notes: list[Text]


def few(items: Sequence[object] | Ints, most: int = 6) -> list[object]:
    """The first few, for a message."""
    return [*items[:most], "…"] if len(items) > most else list(items)


def find_table(grid: Grid, name: str, header_line: int | None) -> Layout:
    filled = np.zeros(len(grid.columns[0]), np.int16)
    for cells in grid.columns:
        filled += flags(pc.not_equal(cells, ""))
    used = np.flatnonzero(filled)
    if not used.size:
        raise InputError("{name} is empty.", name=name)
    if header_line is None:
        header, last_heading = _find_header(grid, used[:_SAMPLE], filled, name)
    elif header_line - 1 in used:
        header = last_heading = header_line - 1
    else:
        raise InputError("Line {line} of {name} holds no column names.", line=header_line, name=name)
    heading = [" ".join(cell.split()) for cell in grid.rows(header, 1)[0]]
    notes = [msg("Lines above the column names were skipped: {lines}.", lines=few(used[used < header] + 1))]
    notes = notes if used[0] < header else []
    rows = _data_rows(grid, used[used > last_heading], filled, header, notes)
    if not rows.size:
        raise InputError("{name} has column names but no rows.", name=name)
    if header > used[0] and header - 1 in used:
        heading = _with_groups(heading, grid.rows(header - 1, 1)[0])
    _check_widths(grid, heading, rows, name, notes)
    unbroken = rows[-1] - rows[0] + 1 == len(rows)
    columns = [cells.slice(rows[0], len(rows)) if unbroken else cells.take(rows) for cells in grid.columns]
    places = _name_columns(heading, columns, notes)
    units = {}
    if last_heading > header:
        notes.append(msg("Line {line} was read as units, not as data.", line=last_heading + 1))
        below = grid.rows(last_heading, 1)[0]
        units = {
            label: below[place].strip("()（）[]") for label, place in places.items() if below[place] not in MISSING
        }
    cells = pd.DataFrame({label: pd.arrays.ArrowExtensionArray(columns[place]) for label, place in places.items()})
    return Layout(cells, rows + 1, units, notes)


def _find_header(grid: Grid, top: Ints, filled: Ints, name: str) -> tuple[int, int]:
    """The position of the column names, and of the last line before the data."""
    top = top[int(np.argmax(2 * filled[top] > filled[top].max())) :]
    sample = pa.chunked_array([cells.take(top).combine_chunks() for cells in grid.columns])
    shape = len(grid.columns), len(top)
    text = np.array(sample.to_pylist(), object).reshape(shape).T
    numeric: Flags = looks_numeric(sample).reshape(shape).T
    wordy = ~numeric & ~is_among(sample, MISSING).reshape(shape).T
    later = slice(max(1, min(len(top) // 2, 10)), None)
    of_numbers = numeric[later].sum(0) > 3 * wordy[later].sum(0)
    if not of_numbers.any():
        return int(top[0]), int(top[0])

    def is_heading(row: int) -> bool:
        if row == 1 and not numeric[row].any() and not text[row, 0]:  # units, perhaps only dashes, beside no name
            return True
        words = [cell for cell in text[row, of_numbers & wordy[row]] if not looks_like_date(cell)]
        # With one column of numbers, a word in it is a heading only if what stands above cannot be one.
        enough = len(words) > 1 or (words and (not wordy[0, of_numbers].all() or top[row] > top[row - 1] + 1))
        return bool(enough and not numeric[row, of_numbers].any())

    last = max((row for row in range(1, later.start) if is_heading(row)), default=0)
    enough = min(2, of_numbers.sum() + (last > 0 and top[last] > top[last - 1] + 1))
    if any(numeric[row, of_numbers].sum() >= enough for row in range(1, last)):  # the data had already begun
        last = 0
    if last == 0 and numeric[0, of_numbers].all() and any(re.fullmatch(r"-?\d+\.\d\d+", cell) for cell in text[0]):
        raise InputError("{name} starts with numbers. Add a first row of column names.", name=name)
    # Of the last two heading lines, the names are the more varied: groups repeat, and so do units.
    variety = [len(set(text[row, wordy[row]])) for row in (last - 1, last)]
    is_units = last > 0 and (variety[0] >= variety[1] or (not text[last, 0] and bool(text[last - 1].all())))
    is_units = is_units and top[last] == top[last - 1] + 1
    return int(top[last - 1 if is_units else last]), int(top[last])


def _data_rows(grid: Grid, rows: Ints, filled: Ints, header: int, notes: list[Text]) -> Ints:
    short = {line for line, width in grid.widths if width < filled[header]}
    tail = rows[-_SAMPLE:].tolist()
    end = len(tail)
    while end > 0 and filled[header] > 1 and filled[tail[end - 1]] <= max(1, min(2, filled[header] // 3)):
        end -= 1
    footnotes: list[int] = []
    for place in range(max(end, 1), len(tail)):
        line = tail[place]
        first = next(cell for cell in grid.rows(line, 1)[0] if cell)
        apart = line > tail[place - 1] + 1 or (line in short and not first[0].isdigit() and len(short) < len(rows) / 2)
        if apart or _FOOTNOTE.match(first) or len(first) > 80:
            footnotes = tail[place:]
            notes.append(
                msg("Lines below the table were skipped as footnotes: {lines}.", lines=few([n + 1 for n in footnotes]))
            )
            break
    rows = rows[: len(rows) - len(footnotes)]
    if len(rows) > 2 and _is_total(grid, int(rows[-2]), int(rows[-1])):
        notes.append(msg("Line {line} was skipped as a total.", line=rows[-1] + 1))
        rows = rows[:-1]
    if rows.size and (empty := rows[-1] - rows[0] + 1 - len(rows)):
        notes.append(msg("Empty rows were skipped: {count}.", count=empty))
    repeats = rows
    for cells in grid.columns:
        if repeats.size:
            repeats = repeats[flags(pc.equal(cells.take(repeats), cells[header]))]
    if repeats.size and filled[header] > 1 and not any(cell.isdigit() for cell in grid.rows(header, 1)[0]):
        notes.append(msg("Lines that repeat the column names were skipped: {lines}.", lines=few(repeats + 1)))
        return np.setdiff1d(rows, repeats)
    return rows


def _is_total(grid: Grid, before: int, last: int) -> bool:
    place, label = next((place, cell) for place, cell in enumerate(grid.rows(last, 1)[0]) if cell)
    return bool(_TOTAL.fullmatch(label)) and pc.index(grid.columns[place], label).as_py() > before


def _with_groups(heading: list[str], above: list[str]) -> list[str]:
    """Merged cells in a row of group names tell repeated names apart, and stand in for missing ones."""
    if sum(map(bool, above)) < 2:
        return heading
    counts, group, names = Counter(heading), "", []
    for label, over in zip(heading, above, strict=True):
        group = over or group
        names.append(over if not label else f"{group} {label}".strip() if counts[label] > 1 else label)
    return names


def _check_widths(grid: Grid, heading: list[str], rows: Ints, name: str, notes: list[Text]) -> None:
    if not grid.delimiter:
        return
    named = max(place for place, label in enumerate(heading) if label) + 1
    for cells in grid.columns[named:]:
        if (beyond := rows[flags(pc.not_equal(cells.take(rows), ""))]).size:
            raise InputError(
                "Line {line} of {name} has more cells than there are column names. Name every column, and put quotes around a cell that holds “{mark}”.",
                line=beyond[0] + 1,
                name=name,
                mark=grid.delimiter,
            )
    if (short := np.intersect1d(rows, [line for line, width in grid.widths if width < named])).size:
        notes.append(msg("Lines that end early were given empty last cells: {lines}.", lines=few(short + 1)))


def _name_columns(heading: list[str], columns: list[pa.ChunkedArray], notes: list[Text]) -> dict[str, int]:
    places: dict[str, int] = {}
    for place, (label, cells) in enumerate(zip(heading, columns, strict=True)):
        if not label and not flags(pc.not_equal(cells, "")).any():
            continue
        if label in places and cells.equals(columns[places[label]]):
            notes.append(msg("“{column}” appears twice with the same cells, and was kept once.", column=label))
            continue
        unique, copy = label or f"column {place + 1}", 1
        while unique in places or (unique != label and unique in heading):
            copy += 1
            unique = f"{label or 'column'} ({copy})"
        if unique != label:
            notes.append(
                msg(
                    "Column {number} has no name of its own, and is called “{column}” here.",
                    number=place + 1,
                    column=unique,
                )
            )
        places[unique] = place
    return places
