"""What the presenter shares: one model and one scenario. The table behind them stays with the presenter."""

from dataclasses import dataclass

import numpy as np

from ..model import Model, parse_model
from ..records import Record
from ..scenario import Scenario, shocked
from ..tables.spec import Shock
from .door import Presenter
from .store import DATABASE, changing, fact, facts, set_facts

_FIRST_DIALS = 6

_parsed: dict[str, Model] = {}  # the one model that all guests share


class Stage(Record):
    study: str
    scenario: Scenario
    dials: tuple[str, ...]  # the columns on show
    step: Shock | None = None  # where the guided story stands
    own_tables: bool = False  # guests may open the whole study page, with uploads and training of their own
    address: dict[str, str] = {}  # lets a new tab of the presenter's take up from here; guests never see it


@dataclass(frozen=True, eq=False)
class Shared:
    model: Model
    stage: Stage


def share(_: Presenter, model: Model, stage: Stage) -> None:
    """A moved dial stamps "stage" alone, and so leaves guests who are exploring in peace."""
    before, (key, held) = last_stage(), facts("key", "model_id")
    needs_model = bool(key) and held != stage.scenario.model  # a closed room holds no model
    if stage == before and not needs_model:
        return
    same_scene = before is not None and _scene(before) == _scene(stage) and not needs_model
    with changing("stage") if same_scene else changing("stage", "scene") as db:
        set_facts(db, stage=stage.model_dump_json())
        if needs_model:
            set_facts(db, model=model.model_dump_json(), model_id=stage.scenario.model)


def last_stage() -> Stage | None:
    """Where the presenter left off, whether or not the room is open."""
    (stored,) = facts("stage")
    return Stage.model_validate_json(stored) if stored else None


def _scene(stage: Stage) -> Stage:
    return stage.but(scenario=stage.scenario.but(changes={}), step=None, address={})


def shared() -> Shared | None:
    with DATABASE.transaction() as db:
        if not (model_id := fact(db, "model_id")):
            return None
        if (model := _parsed.get(model_id)) is None:
            model = parse_model(fact(db, "model").encode(), DATABASE.name)
            _parsed.clear()
            _parsed[model_id] = model
        return Shared(model, Stage.model_validate_json(fact(db, "stage")))


def story_dials(model: Model, base: Scenario) -> tuple[str, ...]:
    """The dials to start with: those that the story moves, then those that swing this case's score most."""
    spec = model.spec
    told = [column for step in spec.story for column in (*step.to, *step.add, *step.times) if column in spec.columns]
    ends = np.tile(np.array(base.base), (2, len(spec.columns), 1))
    for end, values in zip(ends, (model.profile.least, model.profile.most), strict=True):
        np.fill_diagonal(end, values)
    swings = np.abs(model.predict(ends[0]) - model.predict(ends[1]))
    ranked = list(dict.fromkeys([*told, *(spec.columns[position] for position in np.argsort(-swings))]))
    chosen = ranked[: max(_FIRST_DIALS, len(set(told)))]
    return tuple(column for column in spec.columns if column in chosen)


def story_changes(model: Model, base: Scenario, step: Shock) -> dict[str, float]:
    """Each step starts from the base case, so the steps can be shown in any order."""
    values = shocked(model.spec, base.but(changes={}).values(model.spec), step)
    return base.moved(model.spec, dict(zip(model.spec.columns, values, strict=True))).changes
