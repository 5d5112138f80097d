"""How large a table may be."""

from ..errors import InputError

MOST_ROWS = 1_000_000
MOST_COLUMNS = 1_000
MOST_CELLS = 120_000_000
MOST_INDICATORS = 250
MOST_LEVELS = 200  # of one category
MOST_MEGABYTES = 2_048  # of a file, and of a workbook once unpacked
LARGEST_NUMBER = 1e30  # training runs in single precision


def check_bytes(name: str, count: int) -> None:
    if count > MOST_MEGABYTES * 2**20:
        raise InputError(
            "{name} holds {size:,} MB, and the limit is {most:,} MB.",
            name=name,
            size=count // 2**20,
            most=MOST_MEGABYTES,
        )


def check_shape(name: str, rows: int, columns: int) -> None:
    if rows > MOST_ROWS or columns > MOST_COLUMNS or rows * columns > MOST_CELLS:
        raise InputError(
            "{name} is too large. The limits are {rows:,} rows, {columns:,} columns and {cells:,} cells.",
            name=name,
            rows=MOST_ROWS,
            columns=MOST_COLUMNS,
            cells=MOST_CELLS,
        )
