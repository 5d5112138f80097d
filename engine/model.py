"""A trained model: the one interface that every analysis, page and command knows."""

import hashlib
import json
from functools import cached_property
from pathlib import Path
from typing import Annotated, Any, Literal

import numpy as np
import pandas as pd

from .analysis.interval import Band
from .analysis.profile import Profile
from .analysis.validation import Validation
from .errors import InputError, first_problem
from .features.stage import Lookup
from .files import read_whole, write_whole
from .grades import LETTERS, Grades
from .i18n import Text, listing, t
from .predictor import Predictor
from .records import AnyKind, Array, Flags, Floats, Record
from .tables.encode import Encoded, encode
from .tables.spec import Spec

VERSION = 1


class Model(Record):
    """It keeps summaries of its training table, never the rows."""

    format: Literal["riskdial-model"] = "riskdial-model"
    version: int = VERSION
    study: str
    settings: dict[str, Any]
    spec: Spec
    predictor: Predictor
    search_only: Predictor | None = None  # where the swarm or the GA stood before any gradient step
    lookup: Annotated[Lookup, AnyKind] | None = None
    profile: Profile
    validation: Validation | None = None  # None where there was no outcome to test against
    band: Band = Band()
    flat: bool = False  # it gives every case one score, so its differences are rounding error
    record: dict[str, Array] = {}  # what the recipe noted for its page, such as the convergence curve
    notes: tuple[Text, ...] = ()

    @cached_property
    def id(self) -> str:
        return hashlib.sha256(self.model_dump_json().encode()).hexdigest()[:12]

    def __hash__(self) -> int:
        return hash(self.id)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Model) and self.id == other.id

    @cached_property
    def grades(self) -> Grades:
        return Grades.from_spec(self.spec)

    def encode(self, frame: pd.DataFrame) -> Encoded:
        return encode(self.spec, self.lookup.extend(frame) if self.lookup else frame)

    def values(self, frame: pd.DataFrame) -> Floats:
        """A table's rows as (rows, indicators) in real units, with typical values in the gaps."""
        return self.predictor.fill(self.encode(frame).values)

    def predict(self, values: Floats) -> Floats:
        """Scores in the target's unit, for (rows, indicators) or for one row."""
        return self.predictor.predict(np.atleast_2d(values))

    def interval(self, scores: Floats) -> tuple[Floats, Floats]:
        """The 90% interval around each score. Both ends rise with the score."""
        return self.band.around(scores, self.predictor.link)

    def score(self, frame: pd.DataFrame) -> pd.DataFrame:
        """The rows with score, low, high, grade and note added. A column that had one of these names is renamed."""
        encoded = self.encode(frame)
        scores = self.predict(encoded.values)
        low, high = self.interval(scores) if self.validation else (np.nan, np.nan)
        grades = np.array(list(LETTERS))[self.grades.of(scores)]
        added = {"score": scores, "low": low, "high": high, "grade": grades, "note": self._row_notes(frame, encoded)}
        for name in added:
            spare = f"{name}_input"
            while spare in frame:
                spare += "_"
            frame = frame.rename(columns={name: spare})
        return pd.concat([frame, pd.DataFrame(added, frame.index)], axis=1)

    def _row_notes(self, frame: pd.DataFrame, encoded: Encoded) -> list[str]:
        values = self.predictor.fill(encoded.values)
        outside = self.profile.outside(values)
        by_cell = [
            (np.isnan(encoded.values) & ~encoded.unseen, t("Empty, filled with a typical value: {names}.", names="{}")),
            (encoded.unseen, t("Not seen in training, replaced by the most common: {names}.", names="{}")),
            (outside, t("Outside the training range: {names}.", names="{}")),
        ]
        everywhere = np.ones(len(values), bool)
        by_row: list[tuple[Flags, str]] = [
            (self.profile.odd_combination(values) & ~outside.any(1), t("An unusual combination of values.")),
            *(self.lookup.remarks(frame) if self.lookup else ()),
            (everywhere & self.flat, t("The model found no pattern, so every row gets this score.")),
            (everywhere & self.spec.source.simulated, t("Trained on simulated data.")),
            (everywhere & (self.validation is None), t("Unvalidated: no outcomes were available.")),
        ]
        names = np.array([str(indicator.name) for indicator in self.spec.indicators], object)

        def note(row: int) -> str:
            found = [words.format(listing(names[flags[row]])) for flags, words in by_cell if flags[row].any()]
            return " ".join(found + [words for flags, words in by_row if flags[row]])

        # Most rows share their remarks with many others, so each pattern is worded once.
        patterns = np.packbits(np.column_stack([flags for flags, _ in (*by_cell, *by_row)]), axis=1)
        worded: dict[bytes, str] = {}
        for row, pattern in enumerate(keys := list(map(bytes, patterns))):
            if pattern not in worded:
                worded[pattern] = note(row)
        return [worded[pattern] for pattern in keys]

    def save(self, path: str | Path) -> None:
        write_whole(path, self.model_dump_json().encode())


def parse_model(content: bytes | dict[str, Any], name: str) -> Model:
    """Read a model from a file's bytes, or from their parsed JSON."""
    try:
        fields = json.loads(content) if isinstance(content, bytes) else content
    except (ValueError, RecursionError):
        fields = None
    if not isinstance(fields, dict) or fields.get("format") != "riskdial-model":
        raise InputError("{name} is not a RiskDial model, or it is damaged.", name=name)
    if fields.get("version", VERSION) != VERSION:
        raise InputError("{name} was saved by a newer RiskDial. Upgrade to open it.", name=name)
    try:
        model = Model.model_validate(fields)
        if len(model.spec.indicators) != len(model.predictor.fills):
            raise ValueError("the spec does not fit the network")
        model.grades.of(model.interval(model.predict(model.profile.typical)))
        model.profile.odd_combination(model.profile.typical[None])
        model.profile.outside(model.profile.typical[None])
        if model.validation and not model.validation.is_whole:
            raise ValueError("its held-out results are incomplete")
    except (ValueError, IndexError, TypeError, AssertionError, NotImplementedError) as error:
        cause = first_problem(error) if isinstance(error, ValueError) else repr(error)
        raise InputError("{name} is a damaged model: {cause}", name=name, cause=cause) from error
    return model


def load_model(path: str | Path) -> Model:
    return parse_model(read_whole(path), Path(path).name)
