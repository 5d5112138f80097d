"""Frozen, validated records that save as JSON, so that nothing stored needs pickle."""

import base64
import importlib
import pkgutil
from functools import cache
from typing import Annotated, Any, Self

import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel, ConfigDict, GetCoreSchemaHandler, PlainSerializer, PlainValidator
from pydantic_core import core_schema

Floats = NDArray[np.floating[Any]]
Ints = NDArray[np.integer[Any]]
Flags = NDArray[np.bool_]


def _pack(array: NDArray[Any]) -> dict[str, Any]:
    return {"type": array.dtype.str, "shape": array.shape, "bytes": base64.b64encode(array.tobytes()).decode()}


def _unpack(value: Any) -> NDArray[Any]:
    try:
        if isinstance(value, dict):
            value = np.frombuffer(base64.b64decode(value["bytes"]), value["type"]).reshape(value["shape"])
        array = np.asarray(value)
    except (KeyError, TypeError) as error:
        raise ValueError("not an array") from error
    if array.dtype.kind not in "biuf":
        raise ValueError("not an array of numbers")
    return array


# A numeric array as a record's field, stored bit for bit.
Array = Annotated[NDArray[Any], PlainValidator(_unpack), PlainSerializer(_pack, when_used="json")]


class Record(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True, ser_json_inf_nan="strings")

    def but(self, **changes: Any) -> Self:
        """A validated copy with some fields changed."""
        return type(self)(**{name: getattr(self, name) for name in type(self).model_fields} | changes)


class Variant(Record):
    """One of an open family of records, told apart by `kind`.

    A family is a direct subclass, and its members are the subclasses defined in the family's own package. A field
    typed `Annotated[Family, AnyKind]` holds any of them. Stored text only picks among those classes.
    """

    kind: str


@cache
def kinds(family: type[Variant]) -> dict[str, type[Variant]]:
    package = importlib.import_module(family.__module__.rpartition(".")[0])
    for module in pkgutil.iter_modules(package.__path__):
        importlib.import_module(f"{package.__name__}.{module.name}")
    found, unseen = {}, family.__subclasses__()
    while unseen:
        member = unseen.pop()
        unseen += member.__subclasses__()
        found[member.model_fields["kind"].default] = member
    return found


class AnyKind:
    """Marks a field that holds any member of a `Variant` family."""

    @staticmethod
    def __get_pydantic_core_schema__(family: type[Variant], _: GetCoreSchemaHandler) -> core_schema.CoreSchema:
        def build(value: Any) -> Variant:
            if isinstance(value, family):
                return value
            member = kinds(family).get(str(value.get("kind"))) if isinstance(value, dict) else None
            if member is None:
                raise ValueError(f"unknown kind of {family.__name__.lower()}")
            return member.model_validate(value)

        dump = core_schema.plain_serializer_function_ser_schema(
            lambda value, info: value.model_dump(mode=info.mode), info_arg=True
        )
        return core_schema.no_info_plain_validator_function(build, serialization=dump)
