"""A table together with its spec: everything that training needs."""

import hashlib
from dataclasses import dataclass
from functools import cached_property

import pandas as pd

from ..errors import InputError
from ..features.stage import Lookup
from ..folders import DATA
from ..i18n import Text
from .spec import Spec, parse_spec


def frame_digest(frame: pd.DataFrame) -> str:
    """Changes with any cell, name or type, and with nothing else."""
    digest = hashlib.sha256(repr([(name, str(kind)) for name, kind in frame.dtypes.items()]).encode())
    digest.update(pd.util.hash_pandas_object(frame, index=False).to_numpy().tobytes())
    return digest.hexdigest()[:24]


@dataclass(frozen=True, eq=False)
class Dataset:
    frame: pd.DataFrame
    spec: Spec
    notes: tuple[Text, ...] = ()  # what was done to the table on its way here
    lookup: Lookup | None = None  # adds the same derived columns to new rows
    origin: str = ""  # the digest of the table that this one was prepared from

    @cached_property
    def table_digest(self) -> str:
        """Of the table as the user gave it. What is cached from it is kept, and forgotten, under this."""
        return self.origin or frame_digest(self.frame)

    @cached_property
    def digest(self) -> str:
        cells = frame_digest(self.frame) if self.origin else self.table_digest
        described = cells + self.spec.model_dump_json() + repr(self.notes)
        return hashlib.sha256(described.encode()).hexdigest()[:24]


def simulated(study: str) -> Dataset:
    """The table that ships with a study."""
    path = DATA / f"{study}.toml"
    if not path.exists():
        raise InputError("There is no simulated table for “{study}”.", study=study)
    spec = parse_spec(path.read_bytes(), path.name)
    codes = [indicator.column for indicator in spec.indicators if indicator.levels]
    codes += [column for key in spec.histories for column in key if column not in spec.columns]
    frame = pd.read_csv(
        path.with_suffix(".csv"), dtype=dict.fromkeys(codes, str), keep_default_na=False, na_values=[""]
    )
    return Dataset(frame, spec)
