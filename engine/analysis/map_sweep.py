"""The paper's choice of map size: each size is run ten times, and its counts of basins are averaged."""

import numpy as np
from threadpoolctl import threadpool_limits

from ..cache import Cached
from ..errors import InputError
from ..features.som import train_maps
from ..i18n import msg, t
from ..progress import SILENT, Progress
from ..records import Record
from ..studies.ofdi import OfdiSettings
from ..studies.ofdi_zoning import FEWEST_HOSTS, scaled_hosts
from ..tables.dataset import Dataset
from ..training import Lessons, prepare

SIZES = (4, 6, 8, 10, 12, 14, 16)


class MapTrial(Record):
    size: int
    counts: tuple[int, ...]  # basins in each run
    quantisation_error: float  # means over the runs
    topographic_error: float

    @property
    def agreement(self) -> int:
        """Runs that give the most common count."""
        return int(np.bincount(self.counts).max())


class MapSweep(Record):
    trials: tuple[MapTrial, ...]

    def verdict(self) -> str:
        steadiest = max(trial.agreement for trial in self.trials)
        runs = len(self.trials[0].counts)
        if steadiest < 0.8 * runs:
            return t("No map size gives a steady count, so the number of zones is a choice rather than a finding.")
        steady = [trial for trial in self.trials if trial.agreement == steadiest]
        best = min(steady, key=lambda trial: abs(trial.size - 10))
        return t(
            "No size is steadier than {size} × {size}, where {agreeing} of {runs} runs give a count of {count}.",
            size=best.size,
            agreeing=steadiest,
            runs=runs,
            count=np.bincount(best.counts).argmax(),
        )


@Cached
def sweep_maps(dataset: Dataset, settings: OfdiSettings, progress: Progress = SILENT) -> MapSweep:
    sample = Lessons(prepare("ofdi", dataset, settings)).sample(settings.seed)
    _, hosts = scaled_hosts(sample, settings.scaling)
    if len(hosts) < FEWEST_HOSTS:
        raise InputError(
            "Zones need at least {needed} distinct hosts; this table has {count}.",
            needed=FEWEST_HOSTS,
            count=len(hosts),
        )
    trials = []
    with threadpool_limits(1):
        for number, size in enumerate(SIZES):
            share = progress.part(number / len(SIZES), (number + 1) / len(SIZES), msg("Training maps of each size"))
            maps = train_maps(hosts, size, sample.rng, share)
            trials.append(
                MapTrial(
                    size=size,
                    counts=tuple(found.count for found in maps),
                    quantisation_error=np.mean([found.quantisation_error for found in maps]),
                    topographic_error=np.mean([found.topographic_error for found in maps]),
                )
            )
    return MapSweep(trials=tuple(trials))
