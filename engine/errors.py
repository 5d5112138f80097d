"""The two ways in which work ends early."""

from typing import Any

from pydantic import ValidationError

from .i18n import Text, msg


class InputError(ValueError):
    """Something the user can put right. It reads in the reader's language; a list value is shown as a listing."""

    def __init__(self, english: str | Text, /, **values: object) -> None:
        self.text = english if isinstance(english, Text) else msg(english, **values)
        super().__init__(self.text)

    def __str__(self) -> str:
        return str(self.text)

    def __reduce__(self) -> tuple[Any, ...]:
        return InputError, (self.text,)


class Cancelled(Exception):
    """Nobody waits for this result any more."""


def first_problem(error: ValueError) -> str:
    """One line for a failed validation: where, and what is wrong."""
    if not isinstance(error, ValidationError):
        return str(error)
    problem = error.errors()[0]
    place = ".".join(map(str, problem["loc"]))
    cause = problem["msg"].removeprefix("Value error, ")
    return f"{place}: {cause}" if place else cause
