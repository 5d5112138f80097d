"""The wall: the scenarios that guests sent, compared by grade and by the effort that they ask."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from ..analysis.moves import effort
from ..errors import InputError
from ..i18n import Text
from ..model import Model
from ..scenario import Scenario
from ..scenario_file import checked, tidy_name
from .door import Guest, Presenter
from .stage import shared
from .store import DATABASE, changing

MOST_PER_GUEST = 3


@dataclass(frozen=True)
class Post:
    id: int
    owner: str
    title: str
    author: Text
    scenario: Scenario
    moves: dict[str, float]  # where it differs from the presenter's dials
    score: float
    grade: int
    effort: float  # as goal seek counts it, so that a guest's idea compares with a computed plan
    wishful: bool  # it moves an indicator that the spec says cannot be changed


def send(guest: Guest, title: str, scenario: Scenario) -> None:
    """Sending under the same title again replaces the earlier one."""
    now = shared()
    if now is None or scenario.but(changes={}) != now.stage.scenario.but(changes={}):
        raise InputError("The presenter has moved on to another case, so this scenario was not sent.")
    scenario, title = checked(scenario, now.model), tidy_name(title)
    if scenario == now.stage.scenario:
        raise InputError("Move at least one dial first.")
    place = (guest.owner, now.stage.scenario.model)
    with changing("wall") as db:
        fields = (*place, title, guest.label.model_dump_json(), scenario.model_dump_json())
        db.execute("REPLACE INTO wall VALUES (NULL, ?, ?, ?, ?, ?)", fields)
        own = db.execute("SELECT scenario FROM wall WHERE owner = ? AND model = ?", place)
        if sum(Scenario.model_validate_json(row["scenario"]).base == scenario.base for row in own) > MOST_PER_GUEST:
            raise InputError("You have {count} scenarios on the wall. Take one down first.", count=MOST_PER_GUEST)


def take_down(who: Guest | Presenter, post: int) -> None:
    """The presenter may take down any post, and a guest their own."""
    with changing("wall") as db:
        db.execute("DELETE FROM wall WHERE id = ? AND (owner = ? OR ?)", (post, who.owner, isinstance(who, Presenter)))


def clear_wall(_: Presenter) -> None:
    with changing("wall") as db:
        db.execute("DELETE FROM wall")


def posts(model: Model, presented: Scenario) -> list[Post]:
    """Those on this model and base case, best grade first and then least effort.

    All count from the presenter's dials, so that they compare, and so that a shock in the story is nobody's effort.
    """
    with DATABASE.transaction() as db:
        rows = db.execute("SELECT * FROM wall WHERE model = ? ORDER BY id", (presented.model,)).fetchall()
    found = [_post(model, presented.model_dump_json(), *row) for row in rows]
    return sorted(filter(None, found), key=lambda post: (post.grade, post.effort))


@lru_cache(maxsize=1024)  # every phone on the wall asks for every post after each new one
def _post(
    model: Model, presented: str, key: int, owner: str, _: str, title: str, author: str, sent: str
) -> Post | None:
    start, scenario = Scenario.model_validate_json(presented), Scenario.model_validate_json(sent)
    if scenario.base != start.base:
        return None
    before, values = start.values(model.spec), scenario.values(model.spec)
    moved = {model.spec.indicators[position]: float(values[position]) for position in np.flatnonzero(values != before)}
    score = float(model.predict(values)[0])
    return Post(
        id=key,
        owner=owner,
        title=title,
        author=Text.model_validate_json(author),
        scenario=scenario,
        moves={indicator.column: value for indicator, value in moved.items()},
        score=score,
        grade=int(model.grades.of(score)),
        effort=effort(model, before, values),
        wishful=not all(indicator.changeable for indicator in moved),
    )
