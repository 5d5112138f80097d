"""What a study page shows, as the query part of its URL."""

import json
from collections.abc import Mapping
from typing import Any

from pydantic import Field, FiniteFloat, ValidationError
from streamlit.runtime.scriptrunner import get_script_run_ctx

from engine.errors import InputError, first_problem
from engine.records import Record

SIMULATED = "simulated"
_AS_JSON = ("settings", "set")


class Address(Record):
    table: str = SIMULATED
    saved: str = ""  # a saved scenario, which brings its own model
    settings: dict[str, Any] = {}  # those that differ from the study's defaults
    case: int | None = Field(None, ge=1)
    set: dict[str, FiniteFloat] = {}  # the changes to the base case
    model: str = ""  # with the score, tells whether a rebuilt model gives the same answer
    score: FiniteFloat | None = None

    def query(self) -> dict[str, str]:
        return {
            name: json.dumps(value, separators=(",", ":"), ensure_ascii=False) if name in _AS_JSON else str(value)
            for name, value in self.model_dump(mode="json", exclude_defaults=True).items()
        }


def own_part(query: Mapping[str, str]) -> dict[str, str]:
    return {name: value for name, value in query.items() if name in Address.model_fields}


def parse_address(query: Mapping[str, str]) -> Address:
    try:
        return Address.model_validate(
            {name: json.loads(value) if name in _AS_JSON else value for name, value in query.items()}
        )
    except (ValidationError, json.JSONDecodeError) as error:
        raise InputError("This link is damaged: {cause}", cause=first_problem(error)) from error


def is_followed(query: Mapping[str, str], arriving: bool) -> bool:
    """Whether a URL that differs from the page is where the visitor wants to go.

    A bare URL, on `arriving` from another page, takes up where they left. And a run can start before the browser has
    heard of the last change, so on the same page only Back and Forward count.
    """
    context = get_script_run_ctx()
    return bool(context and context.is_history_navigation) or (arriving and bool(query))
