"""Gets runs done: from the cache, on this machine's cores through joblib, or on a Dask cluster."""

from collections.abc import Generator, Sequence
from contextlib import closing

import joblib
from threadpoolctl import threadpool_limits

from ..cache import Cached
from ..errors import InputError
from ..i18n import msg
from ..optimizers.run import Method
from ..progress import SILENT, Progress
from .cluster import on_cluster
from .trial import Call, Ground, Trial, numbered_trial, run_trial

_WORTH_SPREADING = 3.0  # seconds of work left; starting the workers takes about one


@Cached
def cached_trial(ground: Ground, method: Method, seed: int, evaluations: int, progress: Progress = SILENT) -> Trial:
    return run_trial(ground, method, seed, evaluations, progress)


def run_all(
    calls: Sequence[Call], jobs: int | None = None, scheduler: str | None = None, progress: Progress = SILENT
) -> list[Trial]:
    """Each run is stored as it ends, so an interrupted sweep resumes. With no `jobs`, long work uses every core."""
    if jobs is not None and jobs < 1 and jobs != -1:
        raise InputError("The number of jobs must be at least 1, or -1 for every core.")
    entries = [cached_trial.entry(*call) for call in calls]
    distinct = dict(zip(entries, calls, strict=True))
    found = {entry: trial for entry in distinct if (trial := cached_trial.load(entry)) is not None}
    missing = [entry for entry in distinct if entry not in found]
    if missing:
        stage = msg("Runs to do: {count}; found in the cache: {cached}", count=len(missing), cached=len(found))
        progress = progress.part(0, 1, stage)
        progress(len(found) / len(distinct))
        work = list(enumerate(distinct[entry] for entry in missing))
        with closing(on_cluster(work, scheduler) if scheduler else _on_cores(work, jobs)) as results:
            for place, trial in results:
                cached_trial.store(missing[place], trial)
                found[missing[place]] = trial
                progress(len(found) / len(distinct))
    return [found[entry] for entry in entries]


def _on_cores(work: list[tuple[int, Call]], jobs: int | None) -> Generator[tuple[int, Trial], None, None]:
    cores = min(jobs if jobs and jobs > 0 else joblib.cpu_count(), joblib.cpu_count(), len(work))
    done, seconds = 0, 0.0
    with threadpool_limits(1):  # sums split over threads round differently
        while done < len(work) and (
            cores == 1 or (not jobs and seconds * (len(work) - done) <= _WORTH_SPREADING * done)
        ):
            place, trial = numbered_trial(*work[done])
            done, seconds = done + 1, seconds + trial.seconds[-1]
            yield place, trial
    if work[done:]:
        with joblib.parallel_config("loky", inner_max_num_threads=1):
            spread = joblib.Parallel(cores, return_as="generator_unordered")
            yield from spread(joblib.delayed(numbered_trial)(*item) for item in work[done:])
