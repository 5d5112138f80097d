"""The seeded generators of the tables in `data/`. `python -m engine.tables.simulate` writes them again.

A study's module defines `table(spec)`, and `DRIVERS`: the columns that it gave the strongest effect.
"""

import importlib
from types import ModuleType

import pandas as pd

from ...folders import DATA
from ..spec import parse_spec


def generator(study: str) -> ModuleType:
    return importlib.import_module(f"{__name__}.{study.replace('-', '_')}")


def generate(study: str) -> pd.DataFrame:
    path = DATA / f"{study}.toml"
    frame: pd.DataFrame = generator(study).table(parse_spec(path.read_bytes(), path.name))
    return frame
