"""What site selection and project finance share: memberships and prior weights that the user can edit."""

from dataclasses import replace
from typing import Annotated

from pydantic import Field, FiniteFloat

from ..errors import InputError
from ..features.memberships import direction_of, stated_membership
from ..i18n import msg
from ..tables.dataset import Dataset
from ..tables.spec import Membership
from .expert import stated_weights
from .study import Settings


class FuzzySettings(Settings):
    memberships: dict[str, Membership] = {}  # by column, in place of the spec's
    weights: dict[str, Annotated[FiniteFloat, Field(ge=0)]] = {}  # prior weights, likewise


def with_edits(dataset: Dataset, settings: FuzzySettings) -> Dataset:
    """Choosing a shape says what is best, so it also sets the indicator's direction."""
    spec, notes = dataset.spec, dataset.notes
    indicators = list(spec.indicators)
    for column, membership in settings.memberships.items():
        position = spec.position(column)
        if indicators[position].kind == "category":
            raise InputError("“{column}” is a category, so it has no order and no membership shape.", column=column)
        direction = direction_of(membership.shape, spec.target)
        indicators[position] = indicators[position].but(membership=membership, direction=direction)
    if settings.weights:  # the others keep the weights that they had, also where those were only implied
        implied = stated_weights(indicators)
        indicators = [indicator.but(weight=weight) for indicator, weight in zip(indicators, implied, strict=True)]
    for column, weight in settings.weights.items():
        position = spec.position(column)
        indicators[position] = indicators[position].but(weight=weight)
    if overruled := [one.name for one in indicators if one.membership and not stated_membership(one, spec.target)]:
        notes += (msg("Memberships that go against the declared direction were not used: {names}.", names=overruled),)
    return replace(dataset, spec=spec.but(indicators=tuple(indicators)), notes=notes)
