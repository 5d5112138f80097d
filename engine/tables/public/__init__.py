"""Public tables, built on request from their publishers' files. The project holds the loaders, never the data."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import pandas as pd

from ...cache import Cached
from ...errors import InputError
from ...folders import DATA
from ...i18n import msg
from ...progress import SILENT, Progress
from ..dataset import Dataset
from ..spec import Spec, parse_spec
from . import recipes
from .countries import country_files, with_countries
from .sources import SourceFile, fetch, source_files, sources_folder


@dataclass(frozen=True)
class _Recipe:
    files: str  # how their names start
    rows: Callable[[Path], pd.DataFrame]
    country_lag: int | None = None  # years between a row and the country indicators added to it


_RECIPES = {
    # The survey runs in the year before its edition, so the last year known beforehand is two back.
    "supply-chain": _Recipe("lpi", recipes.logistics, 2),
    "inspection": _Recipe("customs", recipes.customs),
    "project-finance": _Recipe("adb", recipes.adb_projects, 1),
    "ofdi": _Recipe("aiddata", recipes.china_finance, 1),
}
PUBLIC_STUDIES = tuple(_RECIPES)


@cache
def public_spec(study: str) -> Spec:
    if study not in _RECIPES:
        raise InputError("This study has no public table. These have one: {known}.", known=list(_RECIPES))
    path = DATA / "public" / f"{study}.toml"
    return parse_spec(path.read_bytes(), path.name)


def public_files(study: str) -> list[SourceFile]:
    columns, recipe = public_spec(study).columns, _RECIPES[study]
    return source_files((recipe.files, *(country_files(columns) if recipe.country_lag else ())))


def is_downloaded(study: str) -> bool:
    return all(source.path.is_file() for source in public_files(study))


@Cached
def download(study: str, attempt: str, progress: Progress = SILENT) -> bool:
    """A task for a worker process. Each `attempt` runs afresh, since the files may have gone since the last."""
    fetch(public_files(study), progress.part(0, 1, msg("Downloading")))
    return True


def public_dataset(study: str, progress: Progress = SILENT) -> Dataset:
    """Downloads what is missing, and checks every file's hash each time."""
    fetch(public_files(study), progress.part(0, 0.9, msg("Downloading")))
    progress.part(0.9, 1, msg("Building the table"))(0)
    spec, recipe = public_spec(study), _RECIPES[study]
    frame = recipe.rows(sources_folder())
    if recipe.country_lag:
        frame = with_countries(frame, sources_folder(), spec.columns, recipe.country_lag)
    first = [*spec.name_columns, spec.target.column]
    return Dataset(frame[[*first, *frame.columns.drop(first)]].reset_index(drop=True), spec)
