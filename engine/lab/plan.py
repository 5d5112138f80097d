"""What a comparison is to run, and the same as the query part of a link."""

from collections.abc import Mapping
from string import ascii_uppercase
from typing import Any, Literal

from pydantic import Field, FiniteFloat, ValidationError

from ..errors import InputError, first_problem
from ..optimizers.run import GRADIENT_COST, AnyMethod, Method
from ..records import Record
from .methods import TITLES, parse_method, settings_of, spell
from .trial import Call, Ground

Judge = Literal["train", "test"]


class Plan(Record):
    on: str  # a study or a test function
    rows: int | None = None
    methods: tuple[AnyMethod, ...] = Field(min_length=1, max_length=len(ascii_uppercase))
    seeds: int = Field(10, ge=1, le=10_000)
    first_seed: int = Field(0, ge=0, lt=2**32)
    evaluations: int = Field(4_000, ge=1, le=10_000_000)
    goal: FiniteFloat | None = Field(None, gt=0)  # a training error; if none is given, the median of all runs
    judge: Judge = "train"  # the error that the verdict goes by

    @property
    def seed_range(self) -> range:
        return range(self.first_seed, self.first_seed + self.seeds)

    def calls(self, ground: Ground, method: Method) -> list[Call]:
        check_budget(method, self.evaluations)
        return [(ground, method, seed, self.evaluations) for seed in self.seed_range]

    def names(self) -> list[str]:
        """Lettered, since two contenders may use one method."""
        return [
            f"{TITLES[method.kind]} ({letter})" for letter, method in zip(ascii_uppercase, self.methods, strict=False)
        ]

    def query(self) -> dict[str, str]:
        plain = self.model_dump(exclude_defaults=True, exclude={"methods"})
        return {name: str(value) for name, value in plain.items()} | {"methods": ";".join(map(spell, self.methods))}


USUAL = Plan(on="supply-chain", rows=45, methods=tuple(map(parse_method, ("pso", "ga", "random"))))


def make_plan(**fields: Any) -> Plan:
    try:
        return Plan(**fields)
    except ValidationError as error:
        raise InputError("A setting is not valid: {cause}", cause=first_problem(error)) from error


def plan_from_query(query: Mapping[str, str]) -> Plan:
    """A link with no plan of its own gives the usual one."""
    fields: dict[str, Any] = {name: value for name, value in query.items() if name in Plan.model_fields}
    if not fields:
        return USUAL
    methods = [parse_method(text) for text in fields["methods"].split(";")] if "methods" in fields else USUAL.methods
    return make_plan(**{"on": USUAL.on} | fields | {"methods": methods})


def least_budget(method: Method) -> int:
    """The evaluations that its first step takes."""
    population = 0 if method.kind == "random" else settings_of(method).get("population", 0)
    return max(1, population + GRADIENT_COST * method.kind.endswith("bp"))


def check_budget(method: Method, evaluations: int) -> None:
    if evaluations < least_budget(method):
        raise InputError(
            "The budget is too small: the first step takes {count} evaluations.", count=least_budget(method)
        )
