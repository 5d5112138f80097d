"""The wall: the scenarios that guests sent, compared by grade and by the effort that they ask."""

from dataclasses import dataclass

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
    if not scenario.changes:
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


def posts(model: Model, base: Scenario) -> list[Post]:
    """Those on this model and base case, since only they compare: best grade first, then least effort."""
    with DATABASE.transaction() as db:
        rows = db.execute("SELECT * FROM wall WHERE model = ? ORDER BY id", (base.model,)).fetchall()
    sent = [(row, Scenario.model_validate_json(row["scenario"])) for row in rows]
    sent = [(row, scenario) for row, scenario in sent if scenario.base == base.base]
    if not sent:
        return []
    scores = model.predict(np.array([scenario.values(model.spec) for _, scenario in sent]))
    found = [
        Post(
            id=row["id"],
            owner=row["owner"],
            title=row["title"],
            author=Text.model_validate_json(row["author"]),
            scenario=scenario,
            score=float(score),
            grade=int(model.grades.of(score)),
            effort=effort(model, np.array(base.base), scenario.values(model.spec)),
            wishful=any(one.column in scenario.changes and not one.changeable for one in model.spec.indicators),
        )
        for (row, scenario), score in zip(sent, scores, strict=True)
    ]
    return sorted(found, key=lambda post: (post.grade, post.effort))
