"""From a table to a validated model, the same way for every study."""

from dataclasses import replace
from typing import Any

import numpy as np
from pydantic import ValidationError
from threadpoolctl import threadpool_limits

from .analysis.baselines import baseline_scores
from .analysis.interval import Band
from .analysis.profile import Profile
from .analysis.splits import held_out_splits, ranks
from .analysis.validation import Validation
from .cache import Cached
from .errors import InputError, first_problem
from .grades import default_cuts
from .i18n import Text, msg
from .model import Model
from .progress import SILENT, Progress
from .records import Floats, Ints
from .studies import study
from .studies.expert import expert_model, gap_notes
from .studies.study import Sample, Settings
from .tables.dataset import Dataset
from .tables.encode import encode, outcomes
from .tables.settle import settle


def parse_settings(key: str, chosen: dict[str, Any]) -> Settings:
    try:
        settings: Settings = study(key).settings.model_validate(chosen)
    except ValidationError as error:
        raise InputError("A setting is not valid: {cause}", cause=first_problem(error)) from error
    return settings


def changed_settings(key: str, settings: Settings, changes: dict[str, Any]) -> Settings:
    """A name may be a path, such as "pso.w"."""
    chosen = settings.model_dump()
    for path, value in changes.items():
        *parents, last = path.split(".")
        place = chosen
        for parent in parents:
            if not isinstance(place := place.get(parent), dict):  # type: ignore[assignment]
                raise InputError("There is no setting “{name}”.", name=path)
        place[last] = value
    return parse_settings(key, chosen)


def prepare(key: str, dataset: Dataset, settings: Settings) -> Dataset:
    """The table as the study sees it: derived columns added, inputs chosen and the spec settled."""
    prepared = study(key).prepare(dataset, settings)
    spec = prepared.spec
    if settings.inputs is not None:
        kept = sorted({spec.position(column) for column in settings.inputs})
        if not kept:
            raise InputError("Choose at least one indicator.")
        prepared = replace(prepared, spec=spec.but(indicators=tuple(spec.indicators[position] for position in kept)))
    return replace(settle(prepared), origin=dataset.table_digest)


class Lessons:
    """The rows of a prepared table that have an outcome."""

    def __init__(self, prepared: Dataset) -> None:
        self.spec = prepared.spec
        actual = outcomes(self.spec, prepared.frame)
        known = ~np.isnan(actual)
        self.frame = prepared.frame if known.all() else prepared.frame[known]
        self.values, self.actual = encode(self.spec, self.frame).values, actual[known]
        self._groups = ranks(self.frame, self.spec.group_column) if self.spec.group_column else None

    def sample(self, seed: int, rows: Ints | slice = slice(None)) -> Sample:
        groups = None if self._groups is None else self._groups[rows]
        return Sample.of(self.spec, self.values[rows], self.actual[rows], seed, groups)


def train(key: str, dataset: Dataset, settings: Settings, progress: Progress = SILENT) -> Model:
    return with_cuts(fit_model(key, dataset, settings.but(cuts=None), progress), settings)


def with_cuts(model: Model, settings: Settings) -> Model:
    """Cuts change nothing that was learned, so moving them needs no training."""
    if settings.cuts is None:
        return model
    try:
        return model.but(spec=model.spec.but(cuts=settings.cuts), settings=settings.model_dump(mode="json"))
    except ValidationError as error:
        raise InputError("A setting is not valid: {cause}", cause=first_problem(error)) from error


@Cached
def fit_model(key: str, dataset: Dataset, settings: Settings, progress: Progress = SILENT) -> Model:
    """The model learns from every row. Its accuracy is that of the same recipe run again without the held-out rows."""
    import sklearn.ensemble  # noqa: F401  (the thread limit reaches only libraries that are loaded)

    prepared = prepare(key, dataset, settings)
    if not prepared.spec.target.column:
        return expert_model(key, prepared, settings)
    lessons = Lessons(prepared)
    splits, scheme = held_out_splits(lessons.spec, lessons.frame, lessons.actual)
    first = 1 / (1 + len(splits))
    with threadpool_limits(1):  # sums split over threads round differently
        fitted = study(key).fit(lessons.sample(settings.seed), settings, progress.part(0, first, msg("Training")))
        checking = progress.part(first, 1, msg("Checking on held-out rows"), draws=False)
        actual, predicted = _held_out(key, lessons, settings, splits, checking)
        link, spec = fitted.predictor.link, lessons.spec
        band = Band.fit(link, actual, predicted["network"])
        return Model(
            study=key,
            settings=settings.model_dump(mode="json"),
            spec=spec.but(cuts=spec.cuts or default_cuts(spec.target, lessons.actual)),
            predictor=fitted.predictor,
            search_only=fitted.search_only,
            lookup=prepared.lookup,
            profile=Profile.fit(spec, lessons.values),
            validation=Validation.measure_all(scheme, link, actual, predicted),
            band=band,
            flat=band.dwarfs(fitted.predictor.predict(lessons.values), link),
            record=fitted.record,
            notes=(*prepared.notes, *_table_notes(prepared, lessons, link.kind == "log"), *fitted.notes),
        )


def _held_out(
    key: str, lessons: Lessons, settings: Settings, splits: list[tuple[Ints, Ints]], progress: Progress
) -> tuple[Floats, dict[str, Floats]]:
    rounds = []
    for number, (taught, held_out) in enumerate(splits):
        sample, values = lessons.sample(settings.seed, taught), lessons.values[held_out]
        fitted = study(key).fit(sample, settings, progress.part(number / len(splits), (number + 1) / len(splits)))
        scores = {"network": fitted.predictor.predict(values)}
        if fitted.search_only:
            scores["search"] = fitted.search_only.predict(values)
        rounds.append(scores | baseline_scores(sample, fitted.predictor.fill(values)))
    actual = np.concatenate([lessons.actual[held_out] for _, held_out in splits])
    return actual, {name: np.concatenate([scores[name] for scores in rounds]) for name in rounds[0]}


def _table_notes(prepared: Dataset, lessons: Lessons, in_logs: bool) -> list[Text]:
    notes = []
    if untaught := len(prepared.frame) - len(lessons.frame):
        notes.append(msg("Rows with no outcome are scored but not learned from: {count}.", count=untaught))
    notes += gap_notes(lessons.spec, lessons.values)
    if in_logs:
        notes.append(msg("The outcome is strongly skewed, so it is learned in logarithms and a score is a median."))
    return notes
