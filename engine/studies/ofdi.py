"""Outward direct investment: a map and fuzzy c-means zone the hosts, and GA-BP predicts the amount (Liu, Zhang and Yin)."""

from dataclasses import replace

import numpy as np
from pydantic import Field

from ..features.scaling import Method
from ..features.stage import Stage
from ..i18n import msg
from ..networks.mlp import Mlp
from ..optimizers.backprop import Backprop
from ..optimizers.ga import Ga
from ..optimizers.run import GRADIENT_COST, optimize
from ..progress import SILENT, Progress
from ..records import Flags
from ..tables.dataset import Dataset
from .ensemble import Search, fit_ensemble, guarded_design
from .ofdi_zoning import ZoneSettings, Zoning, find_zones
from .study import Design, Fitted, Sample, Settings, Study


class OfdiSettings(Settings):
    zones: ZoneSettings = ZoneSettings()
    ga: Ga = Ga()
    generations: int = Field(30, ge=1, le=500)
    hidden: int = Field(4, ge=1, le=30)
    rate: float = Field(0.1, gt=0, le=2)  # these two are for the published backpropagation
    steps: int = Field(1_000, ge=10, le=10_000)

    @property
    def scaling(self) -> Method:
        return "min_max" if self.recipe == "published" else "robust"

    @property
    def search(self) -> Search:
        return Search(self.ga, self.ga.population * self.generations)


def prepare(dataset: Dataset, _: OfdiSettings) -> Dataset:
    """A membership rises and then falls along a host's dial, so no direction could be kept."""
    indicators = dataset.spec.indicators
    directed = [indicator.name for indicator in indicators if indicator.host and indicator.sign]
    if not directed:
        return dataset
    freed = tuple(indicator.but(direction="free") if indicator.host else indicator for indicator in indicators)
    note = msg("Host indicators act through zones, so their directions were set aside: {names}.", names=directed)
    return replace(dataset, spec=dataset.spec.but(indicators=freed), notes=(*dataset.notes, note))


def _layout(zoning: Zoning) -> tuple[tuple[Stage, ...], Flags]:
    """The stages, and for each of the network's inputs whether the outcome may only rise with it."""
    scaling, zones = zoning.scaling, zoning.zones
    if zones is None:
        return (scaling,), scaling.rising
    count, host_inputs = zones.centres.shape
    return (scaling, zones), np.concatenate([scaling.rising[:-host_inputs], np.zeros(count, bool)])


def published_design(sample: Sample, settings: OfdiSettings, zoning: Zoning) -> Design:
    stages, rising = _layout(zoning)
    network = Mlp(inputs=len(rising), hidden=settings.hidden)
    return Design(stages, network, network.free_box(), "squared", *sample.unit_range())


def published(sample: Sample, settings: OfdiSettings) -> Design:
    return published_design(sample, settings, find_zones(sample, settings.zones, "min_max"))


def fit(sample: Sample, settings: OfdiSettings, progress: Progress = SILENT) -> Fitted:
    zoning = find_zones(sample, settings.zones, settings.scaling, progress.part(0, 0.25))
    if settings.recipe == "published":
        fitted = _ga_then_bp(sample, settings, published_design(sample, settings, zoning), progress.part(0.25, 1))
    else:
        stages, rising = _layout(zoning)
        design = guarded_design(sample, stages, Mlp(inputs=len(rising), hidden=settings.hidden), rising)
        fitted = fit_ensemble(sample, design, progress.part(0.25, 1), settings.search)
    return replace(fitted, record=fitted.record | zoning.record, notes=zoning.notes)


def _ga_then_bp(sample: Sample, settings: OfdiSettings, design: Design, progress: Progress) -> Fitted:
    problem, search = design.problem(sample.values, sample.targets), settings.search
    start = optimize(search.method, problem, sample.rng, search.evaluations, progress=progress.part(0, 0.3))
    run = optimize(
        Backprop(rate=settings.rate),
        problem,
        sample.rng,
        GRADIENT_COST * settings.steps,
        start=start.best,
        progress=progress.part(0.3, 1, draws=False),
    )
    curve = np.vstack([start.curve, np.array(run.curve) + np.array([start.spent, 0])])
    return Fitted(design.predictor(sample, run.best), design.predictor(sample, start.best), {"curve": curve})


STUDY = Study(
    key="ofdi",
    title=msg("Outward investment"),
    question=msg("How much would this firm invest in this host country, and how much does the host matter?"),
    method=msg("A self-organising map, fuzzy c-means and a network started by a genetic algorithm"),
    settings=OfdiSettings,
    published=published,
    fit=fit,
    prepare=prepare,
    place=5,
)
