"""The SQLite files in the workspace folder. Each use is one transaction, and each file knows its schema's version."""

import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path

from .errors import InputError
from .folders import workspace_folder

_PATIENCE_SECONDS = 60  # another writer may be storing a very large table


@dataclass(frozen=True)
class Database:
    name: str
    versions: Sequence[str]  # the statements that lead from each version of the schema to the next

    @property
    def path(self) -> Path:
        return workspace_folder() / self.name

    @contextmanager
    def transaction(self, write: bool = False) -> Iterator[sqlite3.Connection]:
        """Everything in the block is kept, or nothing is."""
        try:
            with closing(sqlite3.connect(self.path, timeout=_PATIENCE_SECONDS, isolation_level=None)) as db:
                db.row_factory = sqlite3.Row
                db.executescript("PRAGMA foreign_keys = ON; PRAGMA secure_delete = ON")
                if self._version(db) < len(self.versions):
                    self._upgrade(db)
                with db:
                    db.execute("BEGIN IMMEDIATE" if write else "BEGIN")
                    yield db
        except sqlite3.Error as error:
            raise InputError(
                "The workspace file {path} cannot be used: {cause}", path=self.path, cause=error
            ) from error

    def _version(self, db: sqlite3.Connection) -> int:
        version: int = db.execute("PRAGMA user_version").fetchone()[0]
        if version > len(self.versions):
            raise InputError("{name} was saved by a newer RiskDial. Upgrade to open it.", name=self.path)
        return version

    def _upgrade(self, db: sqlite3.Connection) -> None:
        self.path.chmod(0o600)
        with db:
            db.execute("BEGIN IMMEDIATE")
            for script in self.versions[self._version(db) :]:  # asked again, now that nobody else can upgrade
                for statement in script.split(";"):
                    db.execute(statement)
            db.execute(f"PRAGMA user_version = {len(self.versions)}")
