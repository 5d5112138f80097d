"""Computes ahead of time what the pages would otherwise make a room wait for."""

from collections.abc import Iterator, Sequence
from contextlib import closing, suppress
from typing import Any

from .analysis import inspection_sweeps as sweeps
from .analysis.ga_bp import ga_against_bp
from .analysis.host_ranking import host_evidence
from .analysis.map_sweep import sweep_maps
from .analysis.ten_cases import ten_cases
from .cache import Cached
from .errors import InputError
from .i18n import Text, msg
from .lab.warming import warm_lab
from .progress import SILENT, Progress
from .studies import studies, study
from .studies.supply_chain_experiment import experiment
from .tables.dataset import Dataset, simulated
from .tables.public import PUBLIC_STUDIES, is_downloaded, public_dataset
from .training import fit_model
from .workers import Workers
from .workspace import Workspace
from .workspace_limits import LOCAL

Work = tuple[Cached[..., Any], tuple[Any, ...]]


def tables(key: str) -> Iterator[tuple[Text, Dataset]]:
    """Those that the person at the machine can open without the internet."""
    yield msg("Simulated data"), simulated(key)
    if key in PUBLIC_STUDIES and is_downloaded(key):
        dataset = public_dataset(key)
        yield dataset.spec.source.title, dataset
    for table in Workspace().tables(key):
        yield Text(en=table.name), Workspace().open_table(table.id)


def tab_work(key: str, dataset: Dataset) -> list[Work]:
    """What a study's own tabs ask for when they are opened with the usual settings."""
    settings = study(key).settings()
    if key == "supply-chain":
        return [(experiment, (dataset, settings.but(recipe="published"), 5))]
    if key == "inspection":
        return [
            (sweeps.size_sweep, (dataset, sweeps.size_sweep_settings(settings))),
            (sweeps.transfer_table, (dataset, sweeps.transfer_table_settings(settings))),
        ]
    tasks: dict[str, list[Cached[..., Any]]] = {
        "project-finance": [ten_cases],
        "ofdi": [sweep_maps, host_evidence, ga_against_bp],
    }
    return [(task, (dataset, settings)) for task in tasks.get(key, [])]


def warm(keys: Sequence[str] = (), models_only: bool = False, progress: Progress = SILENT) -> list[Text]:
    """These studies, or with none all of them and the optimizer lab. Gives a line for whatever a table refused."""
    chosen = [study(key) for key in keys] or studies()
    refusals = _warm_studies([one.key for one in chosen], models_only, progress.part(0, 0.9))
    if not keys and not models_only:
        warm_lab(progress.part(0.9, 1, msg("Optimizer lab")))
    return refusals


def _warm_studies(keys: list[str], models_only: bool, progress: Progress) -> list[Text]:
    """Both recipes' models of each table, and its tabs' results, on all cores."""
    wanted: list[tuple[Text, Work]] = []
    for key in keys:
        for name, dataset in tables(key):
            recipes = [study(key).settings(recipe=recipe) for recipe in ("recommended", "published")]
            work: list[Work] = [(fit_model, (key, dataset, settings)) for settings in recipes]
            work += [] if models_only or not dataset.spec.target.column else tab_work(key, dataset)
            wanted += [(msg("{study}, {table}", study=study(key).title, table=name), one) for one in work]
    refusals = []
    with closing(Workers()) as workers:
        jobs = [workers.request((LOCAL, str(place)), task, *args) for place, (_, (task, args)) in enumerate(wanted)]
        for place, ((name, _), job) in enumerate(zip(wanted, jobs, strict=True)):
            part = progress.part(place / len(jobs), (place + 1) / len(jobs), name)
            while not job.done():
                part(job.update().share)
                with suppress(TimeoutError):
                    job.outcome.exception(timeout=0.25)
            try:
                job.result()
            except InputError as error:
                refusals.append(msg("Skipped for {name}: {cause}", name=name, cause=error.text))
    return list(dict.fromkeys(refusals))
