"""The inspection network's inputs: the candidates that a panel rates, and what each history has to offer."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from ..features.histories import Key, history_columns, history_name, history_pairs
from ..features.mamdani import RuleBase
from ..features.mamdani_stage import FuzzyRisks
from ..features.scaling import Scaling
from ..i18n import Text, msg
from ..model import Model
from ..studies.inspection_log import failures
from ..tables.dataset import Dataset
from ..tables.encode import encode, outcomes
from ..tables.spec import Spec
from .validation import auc


@dataclass(frozen=True)
class Candidate:
    """One possible input: an indicator, or a history with its two columns."""

    name: Text
    columns: tuple[str, ...]
    also_called: tuple[str, ...] = ()


def candidates(spec: Spec) -> dict[str, Candidate]:
    """Each under the name of its first column."""
    found = []
    for key in spec.histories:
        name = history_name(spec, key)
        found.append(
            Candidate(msg("{name} history", name=name), history_columns(key), (name.en, name.zh, "+".join(key)))
        )
    derived = {column for candidate in found for column in candidate.columns}
    found += [Candidate(item.name, (item.column,)) for item in spec.indicators if item.column not in derived]
    return {candidate.columns[0]: candidate for candidate in found}


def recognise(names: Iterable[str], spec: Spec) -> list[str]:
    """The candidate that each name means, by its column or its label in either language. Other names stay as they are."""
    known = {
        _folded(word): first
        for exact in (False, True)  # a candidate's own name wins over another's short one
        for first, candidate in candidates(spec).items()
        for word in ((first, candidate.name.en, candidate.name.zh) if exact else candidate.also_called)
        if word
    }
    return [known.get(_folded(name), name) for name in names]


def _folded(name: str) -> str:
    return "".join(name.casefold().replace("_", " ").split())


def input_columns(names: Iterable[str], spec: Spec) -> tuple[str, ...]:
    """The `inputs` setting that feeds the network these candidates."""
    chosen = set(recognise(names, spec))
    return tuple(column for first, found in candidates(spec).items() if first in chosen for column in found.columns)


@dataclass(frozen=True)
class HistoryUse:
    unseen: float  # the share of rows with no earlier batch
    batches: float  # the median row's
    auc: float  # of its fuzzy risk alone


def history_uses(table: Dataset, rules: RuleBase) -> dict[Key, HistoryUse]:
    """For a prepared table. Nothing here is fitted and a history never holds its own row, so no rows are held out."""
    values, actual = encode(table.spec, table.frame).values, outcomes(table.spec, table.frame)
    known = ~np.isnan(actual)
    failed, uses = failures(table.spec.target, actual[known]).astype(float), {}
    for key, positions in history_pairs(table.spec).items():
        batches, share = (values[known, position] for position in positions)
        risks = rules.infer(batches, share)
        uses[key] = HistoryUse(float((batches == 0).mean()), float(np.median(batches)), auc(failed, risks))
    return uses


def input_names(model: Model) -> list[str]:
    """What each input of the model's network is called. A category has an input for each of its levels."""
    risks, scaling = model.predictor.stages
    assert isinstance(risks, FuzzyRisks) and isinstance(scaling, Scaling)
    indicators, known = risks.indicators(model.spec), candidates(model.spec)
    names = [known[model.spec.columns[batches]].name for batches, _ in risks.pairs]
    names += [indicator.name for indicator in indicators[len(names) :]]
    return [
        str(names[ramp.source]) + ("" if ramp.level is None else f": {indicators[ramp.source].levels[ramp.level]}")
        for ramp in scaling.ramps
    ]
