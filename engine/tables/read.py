"""A user's file as a typed table."""

import io
from dataclasses import dataclass

import pandas as pd

from ..errors import InputError
from ..i18n import Text


@dataclass(frozen=True, eq=False)
class Table:
    frame: pd.DataFrame
    notes: tuple[Text, ...] = ()  # what was done to the file


def read_table(content: bytes, name: str) -> Table:
    try:
        return Table(pd.read_csv(io.BytesIO(content), keep_default_na=False, na_values=[""]))
    except ValueError as error:
        raise InputError("{name} could not be read as a table: {cause}", name=name, cause=error) from error
