"""Logistics site selection: memberships, principal components and a BP network (Yang and Pan)."""

import numpy as np
from pydantic import Field

from ..features.memberships import Memberships
from ..features.pca import Components, best_threshold
from ..i18n import msg
from ..networks.mlp import Mlp
from ..optimizers.backprop import Backprop
from ..optimizers.run import GRADIENT_COST, optimize
from ..progress import Progress
from .ensemble import fit_ensemble, guarded_design
from .fuzzy import FuzzySettings, with_edits
from .study import Design, Fitted, Sample, Study

PUBLISHED_VARIANCE = 0.9


class SiteSettings(FuzzySettings):
    variance: float | None = Field(
        None, ge=0.3, le=1
    )  # that the kept components must hold; None lets the recipe choose
    hidden: int = Field(6, ge=1, le=30)
    bp: Backprop = Backprop(rate=0.1, momentum=0.9)
    steps: int = Field(1_000, ge=10, le=20_000)
    goal: float = Field(0.001, ge=0, le=0.1)  # mean squared error, on a scale from 0 to 1


def published(sample: Sample, settings: SiteSettings) -> Design:
    memberships = Memberships.fit(sample.spec, sample.values, sample.targets)
    components = Components.fit(memberships.apply(sample.values), settings.variance or PUBLISHED_VARIANCE)
    network = Mlp(inputs=len(components.parents), hidden=settings.hidden, activation="sigmoid")
    return Design((memberships, components), network, network.free_box(spread=0.5), "squared", *sample.unit_range())


def recommended(sample: Sample, settings: SiteSettings) -> Design:
    memberships = Memberships.fit(sample.spec, sample.values, sample.targets)
    scaling = memberships.scaling(sample.spec, sample.values, "robust")
    inputs = scaling.apply(memberships.apply(sample.values))
    components = Components.fit(inputs, settings.variance or best_threshold(inputs, sample.targets), scaling.rising)
    network = Mlp(inputs=len(components.parents), hidden=settings.hidden)
    return guarded_design(sample, (memberships, scaling, components), network, components.rising)


def fit(sample: Sample, settings: SiteSettings, progress: Progress) -> Fitted:
    if settings.recipe == "recommended":
        return fit_ensemble(sample, recommended(sample, settings), progress)
    design = published(sample, settings)
    run = optimize(
        settings.bp,
        design.problem(sample.values, sample.targets),
        sample.rng,
        settings.steps * GRADIENT_COST,
        progress=progress,
        watch=lambda run, *_: run.stop() if run.error <= settings.goal else None,
    )
    return Fitted(design.predictor(sample, run.best), record={"curve": np.array(run.curve)})


STUDY = Study(
    key="site-selection",
    title=msg("Site selection"),
    question=msg("Which candidate site is best, how sure is that, and what would change the order?"),
    method=msg("Principal components and a backpropagation network"),
    settings=SiteSettings,
    published=published,
    fit=fit,
    prepare=with_edits,
    place=3,
)
