"""Cross-border supply chain risk: a CNN trained by PSO (Yang and Xu)."""

import numpy as np
from pydantic import Field

from ..features.scaling import Scaling
from ..i18n import msg
from ..networks.cnn import Cnn
from ..networks.shortcut import ShortcutCnn
from ..optimizers.pso import Pso
from ..optimizers.run import optimize
from ..progress import Progress
from .ensemble import Search, fit_ensemble, guarded_design
from .study import Design, Fitted, Sample, Settings, Study


class SupplyChainSettings(Settings):
    pso: Pso = Pso()
    iterations: int = Field(100, ge=1, le=2_000)
    hidden: int = Field(6, ge=1, le=30)


def published(sample: Sample, settings: SupplyChainSettings) -> Design:
    scaling = Scaling.fit(sample.spec.indicators, sample.values, "min_max")
    network = Cnn(inputs=len(scaling.ramps), hidden=settings.hidden)
    return Design((scaling,), network, network.free_box(spread=3), "absolute", *sample.unit_range())


def recommended(sample: Sample, settings: SupplyChainSettings) -> Design:
    scaling = Scaling.fit(sample.spec.indicators, sample.values)
    if scaling.rising.any():  # shared kernels cannot leave some inputs free and bind the others
        scaling = scaling.mirrored()
    network = ShortcutCnn(inputs=len(scaling.ramps), hidden=settings.hidden)
    return guarded_design(sample, (scaling,), network, scaling.rising, "absolute")


def fit(sample: Sample, settings: SupplyChainSettings, progress: Progress) -> Fitted:
    evaluations = settings.pso.population * settings.iterations
    if settings.recipe == "recommended":
        return fit_ensemble(
            sample, recommended(sample, settings), progress, Search(settings.pso, evaluations), steps=200
        )
    design = published(sample, settings)
    run = optimize(
        settings.pso, design.problem(sample.values, sample.targets), sample.rng, evaluations, progress=progress
    )
    return Fitted(design.predictor(sample, run.best), record={"curve": np.array(run.curve)})


STUDY = Study(
    key="supply-chain",
    title=msg("Supply chain"),
    question=msg("How exposed is this cross-border supply chain, and what would lower its risk?"),
    method=msg("A convolutional network trained by a particle swarm"),
    settings=SupplyChainSettings,
    published=published,
    fit=fit,
    place=1,
)
