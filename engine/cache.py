"""Results on disk, in joblib's store: never stale, computed once, bounded, and made again when damaged."""

import hashlib
import inspect
import json
import shutil
import time
import typing
from collections.abc import Callable
from functools import cache, cached_property, update_wrapper
from importlib.metadata import version
from pathlib import Path
from typing import Any, Generic, ParamSpec, Protocol, TypeVar, runtime_checkable

import filelock
import joblib
import numpy as np
import pandas as pd
from pydantic import BaseModel, ConfigDict, TypeAdapter

from .folders import cache_folder
from .progress import SILENT
from .tables.dataset import frame_digest

SIZE_LIMIT = 500 * 2**20
TRIM_SECONDS = 30
_LIBRARIES = ("numpy", "pandas", "scipy", "torch", "pyswarms", "pygad", "minisom", "scikit-fuzzy", "scikit-learn")

P = ParamSpec("P")
R = TypeVar("R")


@cache
def code_digest() -> str:
    """joblib notices changes to one function only; a result here depends on the whole engine."""
    engine = Path(__file__).parent
    digest = hashlib.sha256(repr([version(library) for library in _LIBRARIES]).encode())
    for file in sorted([*engine.rglob("*.py"), *engine.rglob("*.toml")]):
        digest.update(file.read_bytes())
    return digest.hexdigest()


def _memory() -> Any:
    folder = cache_folder() / "models"
    folder.mkdir(mode=0o700, exist_ok=True)  # entries are pickles, so nobody else may write here
    return joblib.Memory(folder, compress=3, verbose=0)  # compression adds the checksum that reveals damage


@runtime_checkable
class FromTable(Protocol):
    """An argument that knows its own digest, and that of the table it came from."""

    @property
    def digest(self) -> str: ...

    @property
    def table_digest(self) -> str: ...


def _describe(argument: object) -> object:
    if isinstance(argument, FromTable):
        return argument.digest
    if isinstance(argument, pd.DataFrame):
        return frame_digest(argument)
    if isinstance(argument, BaseModel):
        return [type(argument).__name__, argument.model_dump(mode="json")]
    if isinstance(argument, np.ndarray):
        return [argument.dtype.str, argument.shape, hashlib.sha256(argument.tobytes()).hexdigest()]
    raise TypeError(f"cannot key the cache on a {type(argument).__name__}")


class Cached(Generic[P, R]):
    """Decorates a module-level function whose result pydantic can store as JSON. `progress` is not part of the key.

    Neither keys nor entries name the package, which is `engine` to the pages and `riskdial.engine` to the command.
    """

    def __init__(self, function: Callable[P, R]) -> None:
        self._function = function
        self._signature = inspect.signature(function)
        update_wrapper(self, function)

    def __reduce__(self) -> str:
        return self._function.__qualname__

    def __call__(self, *args: P.args, **kwargs: P.kwargs) -> R:
        entry, memory = self.entry(*args, **kwargs), _memory()
        if (found := self.load(entry)) is not None:
            return found
        progress = self._signature.bind(*args, **kwargs).arguments.get("progress", SILENT)
        folder = Path(memory.store_backend.location, *entry)
        lock = filelock.FileLock(folder / "lock")
        while not _acquired(lock):
            progress(0)  # lets a caller who is only waiting be cancelled
        try:
            if (found := self.load(entry)) is not None:
                return found
            stored = self._adapter.dump_json(self._function(*args, **kwargs))
            if folder.exists():  # otherwise its table was deleted meanwhile
                memory.store_backend.dump_item(entry, stored, verbose=0)
        finally:
            lock.release()
        _trim(memory)
        return self._adapter.validate_json(stored)

    def entry(self, *args: P.args, **kwargs: P.kwargs) -> tuple[str, str]:
        """Where this call's result is kept: a folder per table, and a key."""
        bound = self._signature.bind(*args, **kwargs)
        bound.apply_defaults()
        arguments = {name: value for name, value in bound.arguments.items() if name != "progress"}
        name = self._function.__module__.rpartition("engine.")[2] + "." + self._function.__qualname__
        described = json.dumps([code_digest(), name, arguments], default=_describe)
        tables = (value.table_digest for value in arguments.values() if isinstance(value, FromTable))
        return f"table-{next(tables, 'none')}", hashlib.sha256(described.encode()).hexdigest()[:32]

    def store(self, entry: tuple[str, str], result: R) -> None:
        """Keep a result that was computed elsewhere, such as on a cluster."""
        memory = _memory()
        memory.store_backend.dump_item(entry, self._adapter.dump_json(result), verbose=0)
        _trim(memory)

    def load(self, entry: tuple[str, str]) -> R | None:
        """The stored result, or None if there is no sound one."""
        try:
            return self._adapter.validate_json(_memory().store_backend.load_item(entry, verbose=0))
        except Exception:  # damaged bytes can make the unpickler raise nearly anything
            return None

    @cached_property
    def _adapter(self) -> TypeAdapter[R]:
        returned = typing.get_type_hints(self._function, include_extras=True)["return"]
        is_record = inspect.isclass(returned) and issubclass(returned, BaseModel)
        return TypeAdapter(returned, config=None if is_record else ConfigDict(ser_json_inf_nan="strings"))


def _acquired(lock: filelock.BaseFileLock) -> bool:
    try:
        lock.acquire(timeout=0.1)
    except filelock.Timeout:
        return False
    return True


def _trim(memory: Any) -> None:
    # Trimming walks the whole store, so a sweep of thousands of small results does it only now and then.
    marker = Path(memory.store_backend.location, "trimmed")
    if not marker.exists() or time.time() - marker.stat().st_mtime > TRIM_SECONDS:
        marker.touch()
        memory.reduce_size(bytes_limit=SIZE_LIMIT)


def forget_table(table_digest: str) -> None:
    """Remove everything that was computed from a table."""
    shutil.rmtree(Path(_memory().store_backend.location, f"table-{table_digest}"), ignore_errors=True)
