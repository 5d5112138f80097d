"""Who is in the room: the key in its link, and the guests who came by it."""

import os
import secrets
import time
from dataclasses import dataclass

from ..errors import InputError
from ..i18n import Text, msg
from ..scenario_file import tidy_name
from ..workspace_limits import LOCAL
from .store import DATABASE, changing, fact, facts, set_facts

MODE_VARIABLE = "RISKDIAL_WORKSHOP"  # `riskdial workshop` sets it to "network" or "rehearsal"
MOST_GUESTS = 200
_QUIET_SECONDS = 10
_DEVICES = ("iPhone", "iPad", "Android", "Windows", "Mac", "Linux")

_last_heard: dict[str, float] = {}


@dataclass(frozen=True)
class Presenter:
    """Proof of being the presenter. Whatever controls the room asks for one."""

    owner: str

    def __post_init__(self) -> None:
        if self.owner != LOCAL:
            raise InputError("Only the presenter, at the machine that runs RiskDial, controls the room.")


@dataclass(frozen=True)
class Guest:
    owner: str
    number: int
    name: str
    device: str

    @property
    def label(self) -> Text:
        return Text(en=self.name) if self.name else msg("Guest {number}", number=self.number)

    @property
    def connected(self) -> bool:
        return self.owner in connected()


def in_workshop_mode() -> bool:
    return bool(os.environ.get(MODE_VARIABLE))


def current_key() -> str:
    """Empty while the room is closed."""
    return facts("key")[0]


def admits(key: str) -> bool:
    return bool(key) and secrets.compare_digest(key.encode(), current_key().encode())


def open_room(_: Presenter) -> str:
    with changing("door") as db:
        key = fact(db, "key") or secrets.token_urlsafe(16)
        set_facts(db, key=key)
    return key


def close_room(_: Presenter) -> None:
    """The link stops working for good, and the shared model is dropped. Votes and the wall stay."""
    with changing("door", "guests", "stage") as db:
        db.execute("DELETE FROM facts WHERE name IN ('key', 'model', 'model_id')")
        db.execute("DELETE FROM guests")
    _last_heard.clear()


def enter(owner: str, key: str, browser: str = "") -> Guest:
    """This visitor as a guest, if their key is still the room's. `browser` is its User-Agent."""
    if not admits(key):
        raise InputError("This room is closed, or its link has changed. Ask the presenter for the new link.")
    query = "SELECT owner, number, name, device FROM guests WHERE owner = ?"
    with DATABASE.transaction() as db:
        row = db.execute(query, (owner,)).fetchone()
    if row is None:
        with changing("guests") as db:
            device = next((name for name in _DEVICES if name in browser), "")
            db.execute("INSERT OR IGNORE INTO guests VALUES (NULL, ?, '', ?)", (owner, device))
            row = db.execute(query, (owner,)).fetchone()
            if row["number"] > MOST_GUESTS:
                raise InputError("The room is full: it holds {count} guests.", count=MOST_GUESTS)
    _last_heard[owner] = time.monotonic()
    return Guest(*row)


def rename(guest: Guest, name: str) -> None:
    with changing("guests") as db:
        db.execute("UPDATE guests SET name = ? WHERE owner = ?", (name.strip() and tidy_name(name), guest.owner))


def guests(_: Presenter) -> list[Guest]:
    with DATABASE.transaction() as db:
        return [Guest(*row) for row in db.execute("SELECT owner, number, name, device FROM guests ORDER BY number")]


def heard_from(owner: str) -> None:
    if owner in _last_heard:
        _last_heard[owner] = time.monotonic()


def connected() -> set[str]:
    now = time.monotonic()
    return {owner for owner, heard in _last_heard.copy().items() if now - heard < _QUIET_SECONDS}
