"""Fuzzy comprehensive evaluation, for a table with no outcome: memberships times weights that people chose."""

from collections.abc import Sequence

import numpy as np

from ..analysis.profile import Profile
from ..errors import InputError
from ..features.memberships import Memberships, direction_of
from ..grades import default_cuts
from ..i18n import Text, msg
from ..model import Model
from ..networks.mlp import Mlp
from ..predictor import Link, Predictor
from ..records import Floats
from ..tables.dataset import Dataset
from ..tables.encode import encode
from ..tables.spec import Indicator, Spec, Target
from .study import Settings


def stated_weights(indicators: Sequence[Indicator]) -> Floats:
    """An indicator with no weight gets the mean of the others'."""
    stated = [indicator.weight for indicator in indicators if indicator.weight is not None]
    usual = float(np.mean(stated)) if any(stated) else 1.0
    return np.array([usual if indicator.weight is None else indicator.weight for indicator in indicators])


def prior_weights(indicators: Sequence[Indicator]) -> Floats:
    """Shares that add up to 1."""
    weights = stated_weights(indicators)
    if not weights.any():
        raise InputError("Give at least one indicator a weight above zero.")
    return np.asarray(weights / weights.sum())


def expert_model(key: str, prepared: Dataset, settings: Settings) -> Model:
    """A score from 0 to 1: the weighted membership of “best”, or what is left of 1 where a low score is better."""
    spec, notes = _without_categories(prepared.spec)
    values = encode(spec, prepared.frame).values
    memberships, weights, profile = (
        Memberships.fit(spec, values),
        prior_weights(spec.indicators),
        Profile.fit(spec, values),
    )
    is_risk = spec.target.better == "low"
    predictor = Predictor(
        fills=profile.typical,
        stages=(memberships,),
        network=Mlp(inputs=len(weights), hidden=0),
        weights=np.append(weights, 0.0)[None],
        offset=float(is_risk),
        scale=-1.0 if is_risk else 1.0,
        link=Link(low=0, high=1),
    )
    return Model(
        study=key,
        settings=settings.model_dump(mode="json"),
        spec=_as_scored(spec, memberships),
        predictor=predictor,
        lookup=prepared.lookup,
        profile=profile,
        notes=(*prepared.notes, *notes, *_assumptions(spec, memberships), *gap_notes(spec, values)),
    )


def _without_categories(spec: Spec) -> tuple[Spec, list[Text]]:
    ordered = tuple(indicator for indicator in spec.indicators if indicator.kind != "category")
    if not ordered:
        raise InputError("A weighted score needs a number, a yes/no or a rating. A category has no best value.")
    if names := [indicator.name for indicator in spec.indicators if indicator.kind == "category"]:
        note = msg("Set aside, since a category has no best value: {names}. Make it a rating to count it.", names=names)
        return spec.but(indicators=ordered), [note]
    return spec, []


def _as_scored(spec: Spec, memberships: Memberships) -> Spec:
    """The spec with the memberships, directions and weights in use, and a target that runs from 0 to 1."""
    indicators = tuple(
        indicator.but(membership=term.membership, direction=direction_of(term.membership.shape, spec.target), weight=w)
        for indicator, term, w in zip(spec.indicators, memberships.terms, stated_weights(spec.indicators), strict=True)
        if term.membership
    )
    label = spec.target.label or (msg("Weighted risk") if spec.target.better == "low" else msg("Weighted score"))
    target = Target(kind="risk", better=spec.target.better, label=label)
    own_cuts = spec.cuts if spec.cuts and spec.cuts[0] > 0 and spec.cuts[-1] < 1 else None
    return spec.but(indicators=indicators, target=target, cuts=own_cuts or default_cuts(target, np.empty(0)))


def _assumptions(spec: Spec, memberships: Memberships) -> list[Text]:
    notes = [msg("This score is a weighted sum of memberships. No outcomes were available to test it against.")]
    if guessed := [spec.indicators[term.source].name for term in memberships.terms if not term.trusted]:
        notes.append(msg("No direction was given, so the score is taken to rise with: {names}.", names=guessed))
    unweighted = [indicator.name for indicator in spec.indicators if indicator.weight is None]
    if len(unweighted) == len(spec.indicators):
        notes.append(msg("No weights were given, so every indicator counts the same."))
    elif unweighted:
        notes.append(msg("No weight was given, so these get the average weight: {names}.", names=unweighted))
    return notes


def gap_notes(spec: Spec, values: Floats) -> list[Text]:
    gaps = np.isnan(values).sum(0)
    names = [indicator.name for indicator, count in zip(spec.indicators, gaps, strict=True) if count]
    note = msg("Empty cells filled with typical values: {count}, in {names}.", count=int(gaps.sum()), names=names)
    return [note] if names else []
