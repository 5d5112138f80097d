"""What one owner keeps across refreshes and restarts: uploaded tables and saved scenarios."""

import io
import itertools
import secrets
import sqlite3
import time
import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

import pandas as pd

from .cache import forget_table
from .errors import InputError
from .i18n import Text
from .model import Model, parse_model
from .records import Record
from .scenario import Scenario
from .scenario_file import LONGEST_NAME, Named, checked, tidy_name
from .tables.dataset import Dataset, frame_digest
from .tables.spec import Spec
from .workspace_db import Database
from .workspace_limits import ALL_GUESTS_BYTES, LOCAL, allowance

_UNDO_DEPTH = 10
DATABASE = Database(
    "workspace.sqlite3",
    [
        """
        CREATE TABLE tables (
            id TEXT PRIMARY KEY, owner TEXT NOT NULL, study TEXT NOT NULL, name TEXT NOT NULL, saved REAL NOT NULL,
            rows INTEGER NOT NULL, bytes INTEGER NOT NULL, digest TEXT NOT NULL, meaning TEXT NOT NULL);
        CREATE TABLE cells (id TEXT PRIMARY KEY REFERENCES tables ON DELETE CASCADE, parquet BLOB NOT NULL);
        CREATE TABLE models (owner TEXT, id TEXT, deflated BLOB NOT NULL, PRIMARY KEY (owner, id));
        CREATE TABLE scenarios (
            id TEXT PRIMARY KEY, owner TEXT NOT NULL, study TEXT NOT NULL, name TEXT NOT NULL, saved REAL NOT NULL,
            source TEXT NOT NULL, model TEXT NOT NULL, scenario TEXT NOT NULL, deleted REAL);
        CREATE INDEX tables_by_owner ON tables (owner);
        CREATE INDEX scenarios_by_owner ON scenarios (owner)
        """
    ],
)


@dataclass(frozen=True)
class StoredTable:
    id: str
    study: str
    name: str
    rows: int
    saved: float  # seconds since 1970


@dataclass(frozen=True)
class Saved:
    id: str
    study: str
    name: str
    saved: float
    source: str  # the table that it was made on, or "" for an import
    scenario: Scenario


class _Meaning(Record):
    spec: Spec
    notes: tuple[Text, ...]


@dataclass(frozen=True)
class Workspace:
    """Every query names the owner, so another owner's id reads as one that does not exist."""

    owner: str = LOCAL

    def add_table(self, study: str, name: str, dataset: Dataset) -> str:
        """Keep a table, and give its id. A name that is taken gets a number."""
        parquet, digest = self._pack(dataset.frame)
        key = secrets.token_hex(6)
        with DATABASE.transaction(write=True) as db:
            taken = db.execute("SELECT name FROM tables WHERE owner = ? AND study = ?", (self.owner, study))
            name = _unused(name[:LONGEST_NAME], {row["name"] for row in taken})
            fields = (key, self.owner, study, name, time.time(), len(dataset.frame), len(parquet), digest)
            db.execute("INSERT INTO tables VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)", (*fields, _meaning(dataset)))
            db.execute("INSERT INTO cells VALUES (?, ?)", (key, parquet))
            self._check_allowance(db)
        return key

    def tables(self, study: str | None = None) -> list[StoredTable]:
        """Newest first."""
        query = "SELECT id, study, name, rows, saved FROM tables WHERE owner = ? ORDER BY rowid DESC"
        with DATABASE.transaction() as db:
            return [StoredTable(*row) for row in db.execute(query, (self.owner,)) if study in (None, row["study"])]

    def open_table(self, key: str) -> Dataset:
        """The same object each time until the table is replaced, so pages may call this on every run."""
        with DATABASE.transaction() as db:
            row = self._table(db, key)
        return _dataset(DATABASE.path, key, row["digest"], row["meaning"])

    def replace_table(self, key: str, dataset: Dataset, name: str | None = None) -> None:
        """A new spec, new cells or a new name under the same id."""
        same_cells = dataset.table_digest == self.open_table(key).table_digest
        parquet, digest = (None, dataset.table_digest) if same_cells else self._pack(dataset.frame)
        with DATABASE.transaction(write=True) as db:
            before = self._table(db, key)
            name = before["name"] if name is None else tidy_name(name)
            db.execute("UPDATE tables SET name = ?, meaning = ? WHERE id = ?", (name, _meaning(dataset), key))
            if parquet is not None:
                sizes = (len(dataset.frame), len(parquet), digest, key)
                db.execute("UPDATE tables SET rows = ?, bytes = ?, digest = ? WHERE id = ?", sizes)
                db.execute("UPDATE cells SET parquet = ? WHERE id = ?", (parquet, key))
                self._check_allowance(db)
        if before["digest"] != digest:
            _forget(before["digest"])

    def delete_table(self, key: str) -> None:
        """Also removes what was cached from it. Saved scenarios stay, each with its own copy of its model."""
        with DATABASE.transaction(write=True) as db:
            digest = self._table(db, key)["digest"]
            db.execute("DELETE FROM tables WHERE id = ?", (key,))
        _forget(digest)

    def save_scenario(self, named: Named, source: str = "") -> Saved:
        """A name that is taken gets a number, so saving never overwrites."""
        with DATABASE.transaction(write=True) as db:
            saved = self._insert(db, named, source)
            self._check_allowance(db)
        return saved

    def import_scenarios(self, scenarios: Sequence[Named]) -> list[Saved]:
        """All or none. Those that are here already, under the same name, are left out."""
        here = {(saved.name, saved.scenario.model_dump_json()) for saved in self.scenarios()}
        new = [named for named in scenarios if (named.name, named.scenario.model_dump_json()) not in here]
        with DATABASE.transaction(write=True) as db:
            added = [self._insert(db, named, "") for named in new]
            self._check_allowance(db)
        return added

    def scenarios(self, study: str | None = None, deleted: bool = False) -> list[Saved]:
        """Newest first; or else the last few that were deleted, latest first."""
        query = (
            "SELECT * FROM scenarios WHERE owner = ? AND (deleted IS NOT NULL) = ? ORDER BY deleted DESC, rowid DESC"
        )
        with DATABASE.transaction() as db:
            return [_saved(row) for row in db.execute(query, (self.owner, deleted)) if study in (None, row["study"])]

    def saved(self, key: str) -> Saved:
        with DATABASE.transaction() as db:
            return _saved(self._scenario(db, key))

    def open_scenario(self, key: str) -> Named:
        saved = self.saved(key)
        return Named(saved.name, saved.scenario, _model(DATABASE.path, self.owner, saved.scenario.model))

    def rename_scenario(self, key: str, name: str) -> None:
        with DATABASE.transaction(write=True) as db:
            self._revive(db, self._scenario(db, key), name)

    def delete_scenario(self, key: str) -> None:
        """`restore_scenario` undoes any of the last few deletions."""
        with DATABASE.transaction(write=True) as db:
            self._scenario(db, key)
            db.execute("UPDATE scenarios SET deleted = ? WHERE id = ?", (time.time(), key))
            self._purge(db, keep=_UNDO_DEPTH)

    def restore_scenario(self, key: str) -> None:
        with DATABASE.transaction(write=True) as db:
            row = self._scenario(db, key)
            self._revive(db, row, row["name"])
            self._check_allowance(db)

    def purge_deleted(self) -> None:
        """Remove the deleted scenarios for good, with the models that only they held."""
        with DATABASE.transaction(write=True) as db:
            self._purge(db, keep=0)

    def _table(self, db: sqlite3.Connection, key: str) -> sqlite3.Row:
        query = "SELECT * FROM tables WHERE owner = ? AND id = ?"
        row: sqlite3.Row | None = db.execute(query, (self.owner, key)).fetchone()
        if row is None:
            raise InputError("That table is not in your workspace.")
        return row

    def _scenario(self, db: sqlite3.Connection, key: str) -> sqlite3.Row:
        query = "SELECT * FROM scenarios WHERE owner = ? AND id = ?"
        row: sqlite3.Row | None = db.execute(query, (self.owner, key)).fetchone()
        if row is None:
            raise InputError("That scenario is not in your workspace.")
        return row

    def _scenario_names(self, db: sqlite3.Connection, study: str, besides: str = "") -> set[str]:
        query = "SELECT name FROM scenarios WHERE owner = ? AND study = ? AND id != ? AND deleted IS NULL"
        return {row["name"] for row in db.execute(query, (self.owner, study, besides))}

    def _insert(self, db: sqlite3.Connection, named: Named, source: str) -> Saved:
        model, scenario = named.model, checked(named.scenario, named.model)
        name = _unused(named.name, self._scenario_names(db, model.study))
        if not db.execute("SELECT 1 FROM models WHERE owner = ? AND id = ?", (self.owner, model.id)).fetchone():
            deflated = zlib.compress(model.model_dump_json().encode())
            db.execute("INSERT INTO models VALUES (?, ?, ?)", (self.owner, model.id, deflated))
        saved = Saved(secrets.token_hex(6), model.study, name, time.time(), source, scenario)
        fields = (saved.id, self.owner, model.study, name, saved.saved, source, model.id)
        db.execute("INSERT INTO scenarios VALUES (?, ?, ?, ?, ?, ?, ?, ?, NULL)", (*fields, scenario.model_dump_json()))
        return saved

    def _revive(self, db: sqlite3.Connection, row: sqlite3.Row, name: str) -> None:
        name = _unused(name, self._scenario_names(db, row["study"], besides=row["id"]))
        db.execute("UPDATE scenarios SET name = ?, deleted = NULL WHERE id = ?", (name, row["id"]))

    def _purge(self, db: sqlite3.Connection, keep: int) -> None:
        old = "SELECT id FROM scenarios WHERE owner = ? AND deleted IS NOT NULL ORDER BY deleted DESC LIMIT -1 OFFSET ?"
        db.execute(f"DELETE FROM scenarios WHERE id IN ({old})", (self.owner, keep))
        used = "SELECT model FROM scenarios WHERE owner = :owner"
        db.execute(f"DELETE FROM models WHERE owner = :owner AND id NOT IN ({used})", {"owner": self.owner})

    def _pack(self, frame: pd.DataFrame) -> tuple[bytes, str]:
        """The cells as Parquet, and their digest as they will be read back."""
        if len(frame) > (most := allowance(self.owner).rows):
            raise InputError(
                "A guest's table may have {most} rows, and this one has {count}.", most=most, count=len(frame)
            )
        try:
            parquet = frame.to_parquet(index=False, compression="zstd")
        except (ValueError, TypeError) as error:
            raise InputError("This table cannot be kept: {cause}", cause=error) from error
        return parquet, frame_digest(pd.read_parquet(io.BytesIO(parquet)))

    def _check_allowance(self, db: sqlite3.Connection) -> None:
        """Called after a write and inside its transaction, so that a refusal undoes it."""
        if self.owner == LOCAL:
            return

        def total(query: str, owner: str = self.owner) -> int:
            return int(db.execute(query, {"owner": owner}).fetchone()[0])

        def stored(whose: str, owner: str) -> int:
            tables, models = "TOTAL(bytes) FROM tables", "TOTAL(LENGTH(deflated)) FROM models"
            return sum(total(f"SELECT {sizes} WHERE owner {whose} :owner", owner) for sizes in (tables, models))

        most = allowance(self.owner)
        if total("SELECT COUNT(*) FROM tables WHERE owner = :owner") > most.tables:
            raise InputError("A guest may keep {count} tables. Delete one first.", count=most.tables)
        if total("SELECT COUNT(*) FROM scenarios WHERE owner = :owner AND deleted IS NULL") > most.scenarios:
            raise InputError("A guest may keep {count} scenarios. Delete one first.", count=most.scenarios)
        if stored("=", self.owner) > most.stored_bytes or stored("!=", LOCAL) > ALL_GUESTS_BYTES:
            raise InputError("There is no more room for guests' files. Delete a table or a scenario first.")


def _meaning(dataset: Dataset) -> str:
    return _Meaning(spec=dataset.spec, notes=dataset.notes).model_dump_json()


def _saved(row: sqlite3.Row) -> Saved:
    scenario = Scenario.model_validate_json(row["scenario"])
    return Saved(row["id"], row["study"], row["name"], row["saved"], row["source"], scenario)


def _unused(name: str, taken: set[str]) -> str:
    name = tidy_name(name)
    numbered = (f"{name[: LONGEST_NAME - 7]} ({number})" for number in itertools.count(2))
    return next(free for free in itertools.chain([name], numbered) if free not in taken)


@lru_cache(maxsize=8)
def _frame(_file: Path, key: str, _digest: str) -> pd.DataFrame:
    with DATABASE.transaction() as db:
        row = db.execute("SELECT parquet FROM cells WHERE id = ?", (key,)).fetchone()
    if row is None:
        raise InputError("That table is not in your workspace.")
    return pd.read_parquet(io.BytesIO(row["parquet"]))


@lru_cache(maxsize=8)
def _dataset(file: Path, key: str, digest: str, meaning: str) -> Dataset:
    parsed = _Meaning.model_validate_json(meaning)
    return Dataset(_frame(file, key, digest), parsed.spec, parsed.notes)


@lru_cache(maxsize=32)
def _model(file: Path, owner: str, model_id: str) -> Model:
    with DATABASE.transaction() as db:
        row = db.execute("SELECT deflated FROM models WHERE owner = ? AND id = ?", (owner, model_id)).fetchone()
    if row is None:
        raise InputError("That scenario is not in your workspace.")
    return parse_model(zlib.decompress(row["deflated"]), file.name)


def _forget(digest: str) -> None:
    forget_table(digest)
    _dataset.cache_clear()
    _frame.cache_clear()
