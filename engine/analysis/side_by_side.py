"""Scenarios next to one another, each scored by the model that it was saved with."""

from collections.abc import Mapping, Sequence

import numpy as np

from ..display import score_text, value_text, with_unit
from ..i18n import listing, t
from ..scenario_file import Named
from ..tables.spec import Spec
from .moves import effort

_ABSENT = "–"


def changes_text(spec: Spec, changes: Mapping[str, float], most: int = 2) -> str:
    if not changes:
        return t("No changes")
    changed = [indicator for indicator in spec.indicators if indicator.column in changes]
    text = listing(f"{one.name} {value_text(one, changes[one.column])}" for one in changed[:most])
    return text if len(changed) <= most else t("{name} and {count} more", name=text, count=len(changed) - most)


def side_by_side(scenarios: Sequence[Named]) -> list[tuple[str, list[str]]]:
    """Rows of a heading and a cell for each scenario: the results, then each indicator on which they differ."""
    results = [_results(named) for named in scenarios]
    rows = [(heading, [result[heading] for result in results]) for heading in results[0]]
    if len({named.model.id for named in scenarios}) > 1:
        rows.append((t("Model"), [named.model.id[:6] for named in scenarios]))
    values = [_values(named) for named in scenarios]
    names = {indicator.column: str(indicator.name) for named in scenarios for indicator in named.model.spec.indicators}
    for column, name in names.items():
        cells = [own.get(column, _ABSENT) for own in values]
        if len(set(cells)) > 1 or any(column in named.scenario.changes for named in scenarios):
            rows.append((name, cells))
    return rows


def _results(named: Named) -> dict[str, str]:
    model, scenario, score = named.model, named.scenario, named.score
    spec = model.spec
    low, high = (score_text(spec, end[0]) for end in model.interval(np.array([score])))
    return {
        t("Grade"): f"{model.grades.letter(score)} {model.grades.names[int(model.grades.of(score))].name}",
        t("Score"): with_unit(score_text(spec, score), str(spec.target.unit)),
        t("90% interval"): f"{low} – {high}" if model.validation else _ABSENT,
        t("Effort"): f"{effort(model, np.array(scenario.base), scenario.values(spec)):.1f}",
        t("Base case"): scenario.case,
    }


def _values(named: Named) -> dict[str, str]:
    spec, scenario = named.model.spec, named.scenario
    return {
        indicator.column: value_text(indicator, value)
        for indicator, value in zip(spec.indicators, scenario.values(spec), strict=True)
    }
