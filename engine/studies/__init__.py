"""The recipes. A study is a spec in `data/KEY.toml` and a module here, named after the key, that defines `STUDY`."""

import importlib
from typing import Any

from ..errors import InputError
from ..folders import DATA
from .study import Study


def study_keys() -> list[str]:
    return sorted(path.stem for path in DATA.glob("*.toml"))


def study(key: str) -> Study[Any]:
    if key not in study_keys():
        raise InputError("There is no study “{key}”. Choose from: {known}.", key=key, known=study_keys())
    found: Study[Any] = importlib.import_module(f"{__name__}.{key.replace('-', '_')}").STUDY
    return found


def studies() -> list[Study[Any]]:
    return sorted(map(study, study_keys()), key=lambda found: found.place)
