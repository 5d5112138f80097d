"""A live Delphi panel: its rounds and their votes. A vote is on disk before its sender is told that it counts."""

import hashlib
import json
import re
import secrets
import sqlite3
import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from pydantic import Field

from ..analysis.delphi import CV_LIMIT, Round, summarise
from ..errors import InputError
from ..i18n import Text, t
from ..records import Floats, Record
from ..scenario_file import tidy_name
from ..tables.spec import Spec
from .door import Guest, Presenter
from .store import DATABASE, changing

SCALE = range(1, 6)
MOST_ITEMS = 200
MOST_PAPERS = 500
_PAPER = "paper:"

Marks = Mapping[str, float | None]  # by item key; None is a gap


class Item(Record):
    key: str  # an indicator's column, or a new candidate's name
    name: Text
    help: Text = Text()


class Ballot(Record):
    items: tuple[Item, ...]
    limit: float = Field(CV_LIMIT, gt=0, allow_inf_nan=False)

    @property
    def names(self) -> list[str]:
        """In the reader's language, and told apart by their keys where two read alike."""
        names = [str(item.name) for item in self.items]
        return [
            name if names.count(name) == 1 else f"{name} ({item.key})"
            for name, item in zip(names, self.items, strict=True)
        ]


@dataclass(frozen=True, eq=False)
class Sitting:
    """One round, with the votes so far."""

    id: str
    number: int
    is_open: bool
    ballot: Ballot
    votes: dict[str, dict[str, int]]  # by voter, in an order that says nothing about who came first

    @property
    def papers(self) -> list[dict[str, int]]:
        return [marks for voter, marks in self.votes.items() if voter.startswith(_PAPER)]

    @property
    def ratings(self) -> Floats:
        cells = [[marks.get(item.key, np.nan) for marks in self.votes.values()] for item in self.ballot.items]
        return np.array(cells, float)

    def summary(self) -> Round:
        return summarise(self.ballot.names, self.ratings, self.ballot.limit)

    def kept(self) -> list[Item]:
        return [item for item, kept in zip(self.ballot.items, self.summary().kept, strict=True) if kept]

    def vote_of(self, guest: Guest) -> dict[str, int]:
        return self.votes.get(_voter(self.id, guest), {})

    def table(self) -> pd.DataFrame:
        """An indicator a row and a voter a column, as `riskdial delphi` reads it."""
        phones = range(1, len(self.votes) - len(self.papers) + 1)
        voters = [t("Phone {number}", number=number) for number in phones]
        voters += [t("Paper {number}", number=number) for number in range(1, len(self.papers) + 1)]
        frame = pd.DataFrame(self.ratings, columns=voters).astype("Int64")
        frame.insert(0, t("Indicator"), self.ballot.names)
        return frame


def items_of(spec: Spec) -> list[Item]:
    return [Item(key=indicator.column, name=indicator.name, help=indicator.help) for indicator in spec.indicators]


def candidate(name: str) -> Item:
    """An indicator that the panel proposes and that the table does not have."""
    name = tidy_name(name)
    return Item(key=name, name=Text(en=name))


def sittings() -> list[Sitting]:
    with DATABASE.transaction() as db:
        return [_sitting(db, row) for row in db.execute("SELECT * FROM rounds ORDER BY number").fetchall()]


def open_round_id() -> str:
    """Empty while no round takes votes."""
    with DATABASE.transaction() as db:
        return next((row["id"] for row in db.execute("SELECT id FROM rounds WHERE open")), "")


def open_round(_: Presenter, ballot: Ballot) -> Sitting:
    """Closes the round before it."""
    keys = [item.key for item in ballot.items]
    if not 2 <= len(keys) <= MOST_ITEMS or len(set(keys)) < len(keys):
        raise InputError("A round needs 2 to {count} different indicators.", count=MOST_ITEMS)
    with changing("rounds", "votes") as db:
        db.execute("UPDATE rounds SET open = 0")
        key, (earlier,) = secrets.token_hex(8), db.execute("SELECT COUNT(*) FROM rounds").fetchone()
        db.execute("INSERT INTO rounds VALUES (?, ?, 1, ?)", (key, earlier + 1, ballot.model_dump_json()))
    return Sitting(key, earlier + 1, True, ballot, {})


def set_voting(_: Presenter, is_open: bool) -> None:
    """Close the latest round, or open it again."""
    with changing("rounds") as db:
        db.execute("UPDATE rounds SET open = ? WHERE number = (SELECT MAX(number) FROM rounds)", (is_open,))


def erase_rounds(_: Presenter) -> None:
    with changing("rounds", "votes") as db:
        db.execute("DELETE FROM rounds")


def vote(guest: Guest, round_id: str, marks: Marks) -> None:
    """A guest's second vote in a round replaces their first."""
    with changing("votes") as db:
        row = _round(db, round_id)
        if not row["open"]:
            raise InputError("Round {number} has closed, so these ratings were not counted.", number=row["number"])
        if not (given := _given(row, marks)):
            raise InputError("Rate at least one indicator.")
        db.execute("REPLACE INTO votes VALUES (?, ?, ?)", (round_id, _voter(round_id, guest), json.dumps(given)))


def enter_papers(_: Presenter, round_id: str, papers: Sequence[Marks]) -> None:
    """All of a round's paper ballots, in place of those entered before. Blank ones are left out."""
    if len(papers) > MOST_PAPERS:
        raise InputError("A round takes up to {count} paper ballots.", count=MOST_PAPERS)
    with changing("votes") as db:
        row = _round(db, round_id)
        filled = [given for marks in papers if (given := _given(row, marks))]
        db.execute("DELETE FROM votes WHERE round = ? AND voter LIKE ?", (round_id, f"{_PAPER}%"))
        rows = [(round_id, f"{_PAPER}{number:04}", json.dumps(given)) for number, given in enumerate(filled)]
        db.executemany("INSERT INTO votes VALUES (?, ?, ?)", rows)


def parse_papers(ballot: Ballot, text: str) -> list[dict[str, int]]:
    """A ballot a line and a digit an indicator, with a dash or a 0 for a gap. Spaces and commas do not matter."""
    papers = []
    for number, line in enumerate(unicodedata.normalize("NFKC", text).splitlines(), 1):
        signs = re.sub(r"[\s,;、]", "", line)
        if wrong := re.search(r"[^0-5-]", signs):
            raise InputError("Line {line} holds “{sign}”. Use 1 to 5, or a dash for a gap.", line=number, sign=wrong[0])
        if signs and len(signs) != len(ballot.items):
            counts = {"line": number, "count": len(signs), "wanted": len(ballot.items)}
            raise InputError("Line {line} has {count} ratings, and the round has {wanted} indicators.", **counts)
        if signs:
            papers.append(
                {item.key: int(sign) for item, sign in zip(ballot.items, signs, strict=True) if sign not in "0-"}
            )
    return papers


def papers_text(sitting: Sitting) -> str:
    """As `parse_papers` reads them."""
    return "".join(
        " ".join(str(paper.get(item.key, "-")) for item in sitting.ballot.items) + "\n" for paper in sitting.papers
    )


def kept_inputs(sitting: Sitting, spec: Spec) -> tuple[tuple[str, ...], list[Item]]:
    """The kept indicators as a study's `inputs`, and those of them for which its table has no column."""
    kept = sitting.kept()
    inputs = tuple(item.key for item in kept if item.key in spec.columns)
    if not inputs:
        raise InputError("None of the kept indicators is in this study's table.")
    return inputs, [item for item in kept if item.key not in inputs]


def _voter(round_id: str, guest: Guest) -> str:
    """Differs from round to round, so that nobody can follow one voter through the exports."""
    return hashlib.sha256(f"{round_id}:{guest.owner}".encode()).hexdigest()[:24]


def _round(db: sqlite3.Connection, round_id: str) -> sqlite3.Row:
    row: sqlite3.Row | None = db.execute("SELECT * FROM rounds WHERE id = ?", (round_id,)).fetchone()
    if row is None:
        raise InputError("The presenter has erased this round.")
    return row


def _given(row: sqlite3.Row, marks: Marks) -> dict[str, int]:
    given = {}
    for item in Ballot.model_validate_json(row["ballot"]).items:
        mark = marks.get(item.key)
        if mark is None or pd.isna(mark):
            continue
        if mark not in SCALE:
            raise InputError("The rating of {name} must be a whole number from 1 to 5.", name=item.name)
        given[item.key] = int(mark)
    return given


def _sitting(db: sqlite3.Connection, row: sqlite3.Row) -> Sitting:
    # Phones' hashes sort before "paper:".
    votes = db.execute("SELECT voter, ratings FROM votes WHERE round = ? ORDER BY voter", (row["id"],))
    ballot = Ballot.model_validate_json(row["ballot"])
    return Sitting(
        row["id"], row["number"], bool(row["open"]), ballot, {voter: json.loads(marks) for voter, marks in votes}
    )
