"""The spec: what a table's columns mean. It drives validation, dials, links and templates."""

import tomllib
from itertools import pairwise
from typing import Any, Literal, Self

import tomli_w
from pydantic import Field, FiniteFloat, model_validator

from ..errors import InputError, first_problem
from ..i18n import Text
from ..records import Record

Kind = Literal["number", "yes_no", "rating", "category"]
Direction = Literal["rises", "falls", "free"]


class Column(Record):
    column: str
    label: Text = Text()
    unit: Text = Text()
    help: Text = Text()
    low: FiniteFloat | None = None
    high: FiniteFloat | None = None

    @model_validator(mode="after")
    def _range_is_ordered(self) -> Self:
        if self.low is not None and self.high is not None and self.low >= self.high:
            raise InputError("The range of “{column}” must run from a lower to a higher value.", column=self.column)
        return self

    @property
    def name(self) -> Text:
        """What people see: the label, or else the column's name made readable."""
        words = self.column.replace("_", " ").strip()
        return self.label or Text(en=words[:1].upper() + words[1:])


class Membership(Record):
    """How far a value belongs to “best”: two break points for a slope, four for a plateau in the middle."""

    shape: Literal["larger", "smaller", "middle"]
    points: tuple[FiniteFloat, ...]

    @model_validator(mode="after")
    def _points_fit_the_shape(self) -> Self:
        wanted = 4 if self.shape == "middle" else 2
        points = self.points
        if len(points) != wanted or sorted(points) != list(points) or points[0] == points[-1]:
            raise InputError("This membership shape needs {count} break points in rising order.", count=wanted)
        return self


class Indicator(Column):
    """One input. As a number, a yes/no is 0 or 1, and a rating or category is its position in `levels`."""

    kind: Kind = "number"
    levels: tuple[Text, ...] = ()  # a cell may hold either language
    group: str = ""
    step: FiniteFloat | None = Field(None, gt=0)
    log_dial: bool = False  # the dial moves by ratios, for values that span several powers of ten
    direction: Direction = "free"  # whether the outcome rises or falls with this indicator
    changeable: bool = True
    effort: FiniteFloat = Field(1.0, gt=0)  # of a change, against the other indicators
    host: bool = False  # describes the host country (OFDI)
    membership: Membership | None = None
    weight: FiniteFloat | None = Field(None, ge=0)  # prior weight

    @model_validator(mode="after")
    def _fits_its_kind(self) -> Self:
        if self.kind == "number" and self.levels:
            raise InputError(
                "“{column}” is a number, so it has no levels. Make its kind rating or category.", column=self.column
            )
        if self.kind == "category" and self.direction != "free":
            raise InputError("“{column}” is a category, so it has no order and no direction.", column=self.column)
        return self

    @property
    def sign(self) -> int:
        return {"rises": 1, "falls": -1, "free": 0}[self.direction]


class Target(Column):
    """The outcome. With no `column` there is nothing to learn from, and the model is a weighted score."""

    column: str = ""
    kind: Literal["risk", "probability", "amount"] | None = None  # 0-1, yes/no, or any other number
    better: Literal["low", "high", "neither"] = "low"
    event: str = ""  # in an outcome of two words, the one whose chance is scored


class Group(Record):
    key: str
    label: Text = Text()
    parent: str = ""


class Grade(Record):
    name: Text
    action: Text = Text()


class Source(Record):
    title: Text = Text()
    simulated: bool = False
    credit: Text = Text()
    limits: Text = Text()


class Shock(Record):
    """A named event, or one step of a guided story: what it does to the dials."""

    label: Text
    help: Text = Text()
    to: dict[str, FiniteFloat] = {}
    add: dict[str, FiniteFloat] = {}
    times: dict[str, FiniteFloat] = {}


class Spec(Record):
    format: Literal[1] = 1
    source: Source = Source()
    target: Target
    indicators: tuple[Indicator, ...]
    groups: tuple[Group, ...] = ()
    grades: tuple[Grade, Grade, Grade, Grade, Grade] | None = None  # A to E
    cuts: tuple[FiniteFloat, FiniteFloat, FiniteFloat, FiniteFloat] | None = None  # rising, in the target's unit
    name_columns: tuple[str, ...] = ()  # together they name a case
    time_column: str = ""  # validation then trains on the past and tests on what came later
    group_column: str = ""  # validation then holds out whole groups
    histories: tuple[tuple[str, ...], ...] = ()  # keys whose past outcomes are counted (inspection)
    goods_column: str = ""  # the class of goods (inspection)
    coordinates: tuple[str, str] | None = None  # latitude and longitude columns
    shocks: tuple[Shock, ...] = ()
    story: tuple[Shock, ...] = ()

    @model_validator(mode="after")
    def _is_consistent(self) -> Self:
        columns = self.columns
        if not columns and not self.histories:
            raise InputError("Choose at least one indicator.")
        if repeated := [column for column in dict.fromkeys(columns) if columns.count(column) > 1]:
            raise InputError("These indicators are listed twice: {columns}.", columns=repeated)
        if self.target.column in columns:
            raise InputError("“{column}” cannot be both the outcome and an indicator.", column=self.target.column)
        if self.cuts and any(low >= high for low, high in pairwise(self.cuts)):
            raise InputError("The four grade cuts must rise.")
        return self

    @property
    def columns(self) -> list[str]:
        return [indicator.column for indicator in self.indicators]

    def position(self, column: str) -> int:
        if column not in self.columns:
            raise InputError(
                "“{column}” is not an indicator here. Choose from: {known}.", column=column, known=self.columns
            )
        return self.columns.index(column)

    def group_name(self, key: str) -> Text:
        return next((group.label for group in self.groups if group.key == key and group.label), Text(en=key))

    def top_group(self, indicator: Indicator) -> str:
        """The first-level group of an indicator, or "" if it has none."""
        parents = {group.key: group.parent for group in self.groups}
        return parents.get(indicator.group) or indicator.group

    def to_toml(self) -> str:
        fields: dict[str, Any] = self.model_dump(mode="json", exclude_defaults=True)
        return tomli_w.dumps({"format": self.format} | fields)


def parse_spec(content: bytes, name: str) -> Spec:
    try:
        return Spec.model_validate(tomllib.loads(content.decode("utf-8-sig")))
    except ValueError as error:
        raise InputError("{name} is not a usable spec: {cause}", name=name, cause=first_problem(error)) from error
