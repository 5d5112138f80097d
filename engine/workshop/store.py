"""The room's file. Each topic has a stamp that changes with it, so that asking “anything new?” costs one tiny query."""

import secrets
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Literal

from ..workspace_db import Database

Topic = Literal["door", "guests", "stage", "scene", "wall", "rounds", "votes"]

DATABASE = Database(
    "workshop.sqlite3",
    [
        """
        CREATE TABLE stamps (topic TEXT PRIMARY KEY, stamp TEXT NOT NULL);
        CREATE TABLE facts (name TEXT PRIMARY KEY, value TEXT NOT NULL);
        CREATE TABLE guests (
            number INTEGER PRIMARY KEY, owner TEXT UNIQUE NOT NULL, name TEXT NOT NULL, device TEXT NOT NULL);
        CREATE TABLE wall (
            id INTEGER PRIMARY KEY AUTOINCREMENT, owner TEXT NOT NULL, model TEXT NOT NULL, title TEXT NOT NULL,
            author TEXT NOT NULL, scenario TEXT NOT NULL, UNIQUE (owner, model, title));
        CREATE TABLE rounds (
            id TEXT PRIMARY KEY, number INTEGER UNIQUE NOT NULL, open INTEGER NOT NULL, ballot TEXT NOT NULL);
        CREATE TABLE votes (
            round TEXT REFERENCES rounds ON DELETE CASCADE, voter TEXT, ratings TEXT NOT NULL,
            PRIMARY KEY (round, voter)) WITHOUT ROWID
        """
    ],
)


@contextmanager
def changing(*topics: Topic) -> Iterator[sqlite3.Connection]:
    with DATABASE.transaction(write=True) as db:
        yield db
        db.executemany("REPLACE INTO stamps VALUES (?, ?)", [(topic, secrets.token_hex(6)) for topic in topics])


def stamps() -> dict[str, str]:
    with DATABASE.transaction() as db:
        return dict(map(tuple, db.execute("SELECT topic, stamp FROM stamps")))


def facts(*names: str) -> list[str]:
    """Read together, so that they agree. One that was never set is empty."""
    with DATABASE.transaction() as db:
        return [fact(db, name) for name in names]


def fact(db: sqlite3.Connection, name: str) -> str:
    row = db.execute("SELECT value FROM facts WHERE name = ?", (name,)).fetchone()
    return "" if row is None else str(row["value"])


def set_facts(db: sqlite3.Connection, **values: str) -> None:
    db.executemany("REPLACE INTO facts VALUES (?, ?)", values.items())
