"""Run a comparison from start to end."""

from collections.abc import Sequence
from typing import Any

from ..i18n import msg
from ..optimizers.run import Method
from ..progress import SILENT, Progress
from ..tables.dataset import Dataset, simulated
from .comparison import Comparison, Setting
from .course import Course
from .landscapes import FUNCTIONS, Landscape
from .methods import parse_method, spell
from .plan import check_budget, make_plan
from .preparation import prepare_course
from .runner import run_all
from .trial import Ground

_ERRORS = {
    "absolute": msg("mean absolute error, on a 0–1 scale"),
    "squared": msg("mean squared error, on a 0–1 scale"),
    "logistic": msg("log loss"),
}


def compare(
    on: str,
    methods: Sequence[str | Method],
    dataset: Dataset | None = None,
    *,
    jobs: int | None = None,
    scheduler: str | None = None,
    progress: Progress = SILENT,
    **options: Any,
) -> Comparison:
    """`on` is a study or a test function. `options` are a plan's: rows, seeds, first_seed, evaluations, goal, judge."""
    plan = make_plan(on=on, methods=[parse_method(one) if isinstance(one, str) else one for one in methods], **options)
    for method in plan.methods:
        check_budget(method, plan.evaluations)
    ground: Ground
    if on in FUNCTIONS:
        ground = Landscape(name=on)
    else:
        dataset = dataset or simulated(on)
        ground = prepare_course(on, dataset, plan.rows)
    calls = [call for method in plan.methods for call in plan.calls(ground, method)]
    trials = run_all(calls, jobs, scheduler, progress)
    return Comparison(
        plan,
        setting_of(ground, dataset),
        [trials[start : start + plan.seeds] for start in range(0, len(trials), plan.seeds)],
        distinct([one if isinstance(one, str) else spell(one) for one in methods]),
    )


def setting_of(ground: Ground, dataset: Dataset | None) -> Setting:
    if not isinstance(ground, Course):
        return Setting(error=msg("function value"), weights=2)
    return Setting(
        error=_ERRORS[ground.loss],
        weights=ground.network.size,
        rows=len(ground.inputs),
        held_out=len(ground.held_inputs),
        simulated=bool(dataset and dataset.spec.source.simulated),
    )


def distinct(names: list[str]) -> list[str]:
    """A repeated name gets a number."""
    return [
        f"{name} ({names[: place + 1].count(name)})" if name in names[:place] else name
        for place, name in enumerate(names)
    ]
