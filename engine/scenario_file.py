"""Named scenarios together with their models, as one JSON file that scores alike on any installation."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated, Any, Literal

from pydantic import Field, StringConstraints, ValidationError

from .errors import InputError, first_problem
from .model import Model, parse_model
from .records import Record
from .scenario import Scenario

VERSION = 1
LONGEST_NAME = 80
MOST_SCENARIOS = 1_000


@dataclass(frozen=True, eq=False)
class Named:
    name: str
    scenario: Scenario
    model: Model

    @property
    def score(self) -> float:
        return float(self.model.predict(self.scenario.values(self.model.spec))[0])


class _Entry(Record):
    name: Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=LONGEST_NAME)]
    score: float  # for whoever reads the file; the model is what counts
    scenario: Scenario


class _File(Record):
    format: Literal["riskdial-scenarios"] = "riskdial-scenarios"
    version: int = VERSION
    scenarios: Annotated[list[_Entry], Field(min_length=1, max_length=MOST_SCENARIOS)]
    models: dict[str, dict[str, Any]]


def tidy_name(name: str) -> str:
    name = " ".join(name.split())
    if not 1 <= len(name) <= LONGEST_NAME:
        raise InputError("Give it a name of 1 to {count} characters.", count=LONGEST_NAME)
    return name


def export_scenarios(scenarios: Sequence[Named]) -> bytes:
    """A model that several scenarios share is written once."""
    if not 1 <= len(scenarios) <= MOST_SCENARIOS:
        raise InputError("A file holds 1 to {count} scenarios.", count=MOST_SCENARIOS)
    models = {named.model.id: named.model for named in scenarios}
    entries = [
        _Entry(name=named.name, score=named.score, scenario=named.scenario.but(model=named.model.id))
        for named in scenarios
    ]
    written = {key: json.loads(model.model_dump_json()) for key, model in models.items()}
    return _File(scenarios=entries, models=written).model_dump_json(indent=1).encode()


def parse_scenarios(content: bytes, name: str) -> list[Named]:
    try:
        fields = json.loads(content)
    except (ValueError, RecursionError):
        fields = None
    if not isinstance(fields, dict) or fields.get("format") != "riskdial-scenarios":
        raise InputError("{name} is not a RiskDial scenario file, or it is damaged.", name=name)
    if fields.get("version") != VERSION:
        raise InputError("{name} was saved by a newer RiskDial. Upgrade to open it.", name=name)
    try:
        file = _File.model_validate(fields)
    except ValidationError as error:
        raise InputError("{name} holds a damaged scenario: {cause}", name=name, cause=first_problem(error)) from error
    models = {key: parse_model(stored, name) for key, stored in file.models.items()}
    found = []
    for entry in file.scenarios:
        if (model := models.get(entry.scenario.model)) is None:
            raise InputError("{name} lacks the model of “{scenario}”.", name=name, scenario=entry.name)
        found.append(Named(entry.name, checked(entry.scenario, model), model))
    return found


def checked(scenario: Scenario, model: Model) -> Scenario:
    """The scenario, if this model has each indicator and level that it names."""
    spec = model.spec
    if len(scenario.base) != len(spec.indicators):
        raise InputError("The case “{case}” does not have this model's indicators.", case=scenario.case)
    scenario.moved(spec, dict(zip(spec.columns, scenario.base, strict=True)))
    return scenario.moved(spec, scenario.changes).but(model=model.id)
