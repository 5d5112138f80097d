"""A user's file as a typed table, with a note for everything that was done to it."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
import pandas as pd
import pyarrow as pa

from ..errors import InputError
from ..i18n import Text, msg
from ..records import Ints
from .cells import Column, as_text, read_column, stray_cell
from .grid import Reading, read_grid
from .layout import few, find_table
from .limits import check_shape
from .numerals import Decimal, decimal_votes

__all__ = ["Reading", "Table", "read_table", "table_of"]

_VOTING_CELLS = 20_000


@dataclass(frozen=True, eq=False)
class Table:
    cells: pd.DataFrame  # as typed
    columns: dict[str, Column]  # as understood, in the same order
    lines: Ints | None = None  # each row's line in its file
    decimal: Decimal = "point"
    reading: Reading = field(default_factory=Reading)
    sheets: tuple[str, ...] = ()
    sheet: str = ""
    remarks: tuple[Text, ...] = ()  # on the file as a whole

    @cached_property
    def frame(self) -> pd.DataFrame:
        return pd.DataFrame({name: column.values for name, column in self.columns.items()}, copy=False)

    @cached_property
    def notes(self) -> tuple[Text, ...]:
        """What was done to the file."""
        return (*self.remarks, *_column_notes(self))

    def typed(self, name: str) -> pd.Series:
        return self.cells.iloc[:, list(self.columns).index(name)]

    def place(self, name: str, row: int) -> Text:
        if self.lines is None:
            return msg("Row {row}, column “{column}”", row=row + 1, column=name)
        return msg(
            "Row {row} (line {line} of the file), column “{column}”", row=row + 1, line=self.lines[row], column=name
        )

    def problem(self, name: str) -> Text | None:
        """Why a column cannot be used as what it seems to hold."""
        column = self.columns[name]
        if column.ambiguous:
            return msg(
                "The dates in “{column}”, such as {cell}, could be day first or month first. Say which (--dates), or write the year first.",
                column=name,
                cell=column.values.dropna().iloc[0],
            )
        if column.stray is None:
            return None
        return stray_cell(self.place(name, column.stray), self.typed(name).iloc[column.stray], column.holds)


def read_table(content: bytes, name: str, reading: Reading = Reading()) -> Table:  # noqa: B008
    grid = read_grid(content, name, reading)
    layout = find_table(grid, name, reading.header_line)
    check_shape(name, *layout.cells.shape)
    notes = [*grid.notes, *layout.notes]
    decimal = reading.decimal or (_decimal(layout.cells, grid.delimiter, name, notes) if grid.delimiter else "point")
    columns = {str(label): read_column(cells, decimal, reading.dates) for label, cells in layout.cells.items()}
    for label, unit in layout.units.items():
        columns[label] = replace(columns[label], unit=columns[label].unit or unit)
    return Table(layout.cells, columns, layout.lines, decimal, reading, grid.sheets, grid.sheet, tuple(notes))


def table_of(frame: pd.DataFrame) -> Table:
    """A data frame's text is understood as a file's would be."""
    check_shape("DataFrame", *frame.shape)
    cells = frame.reset_index(drop=True).rename(columns=str)
    if repeated := list(cells.columns[cells.columns.duplicated()]):
        raise InputError("More than one column is called {columns}.", columns=repeated)
    return Table(cells, {str(name): read_column(column, "point", None) for name, column in cells.items()})


def _decimal(cells: pd.DataFrame, delimiter: str, name: str, notes: list[Text]) -> Decimal:
    rows = np.unique(np.linspace(0, len(cells) - 1, _VOTING_CELLS // cells.shape[1]).astype(int))
    sample = pa.chunked_array([as_text(column).take(rows).combine_chunks() for _, column in cells.items()])
    points, commas, either = decimal_votes(sample)
    if commas > points:
        notes.append(msg("A comma was read as the decimal mark."))
        return "comma"
    if not points and either.any():
        place, row = divmod(int(either.argmax()), len(rows))
        cell, column = cells.iloc[rows[row], place], cells.columns[place]
        if delimiter == ";":  # as spreadsheets save in countries that write decimal commas
            raise InputError(
                "In {name}, “{cell}” (row {row}, column “{column}”) could be thousands or decimals. Say whether the decimal mark is a point or a comma (--decimal).",
                name=name,
                cell=cell,
                row=rows[row] + 1,
                column=column,
            )
        notes.append(msg("A point was taken as the decimal mark, which settles how “{cell}” is read.", cell=cell))
    return "point"


def _column_notes(table: Table) -> Iterator[Text]:
    columns = table.columns
    if names := [name for name, column in columns.items() if column.reworded]:
        yield msg("Numbers were read without their marks, signs or units in: {columns}.", columns=few(names))
    if names := [name for name, column in columns.items() if column.holds == "yes_no" and column.stray is None]:
        yield msg("Yes and no were read as 1 and 0 in: {columns}.", columns=few(names))
    if names := [name for name, column in columns.items() if column.blanked]:
        count = sum(column.blanked for column in columns.values())
        yield msg(
            "Cells that say a value is missing were read as empty: {count}, in {columns}.",
            count=count,
            columns=few(names),
        )
    for name, column in columns.items():
        if problem := table.problem(name):
            yield problem
        elif column.holds == "date" and column.values.count():
            row = int(column.values.notna().argmax())
            cell, day = str(table.typed(name).iloc[row]), f"{column.values.iloc[row]:%Y-%m-%d}"
            if not cell.startswith(day):
                yield msg("In “{column}”, {cell} was read as the date {day}.", column=name, cell=cell, day=day)
