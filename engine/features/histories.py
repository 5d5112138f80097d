"""Track records from a log of declarations: per key, the batches inspected on earlier days and the share that failed."""

from collections.abc import Sequence
from typing import Literal, Self

import numpy as np
import pandas as pd
from pydantic import model_validator

from ..errors import InputError
from ..i18n import Text, t
from ..records import Array, Flags, Floats, Ints, Record
from ..tables.spec import Spec
from .histories_cells import NO_KEY, days_of, goods_classes, key_hashes, needs_its_zeros
from .stage import Lookup

Key = tuple[str, ...]


def history_columns(key: Key) -> tuple[str, str]:
    name = "+".join(key)
    return f"{name} batches", f"{name} failure share"


def history_name(spec: Spec, key: Key) -> Text:
    """The label of the group that is named after the key, or else the key's columns."""
    labels = {group.key: group.label for group in spec.groups}
    words = " + ".join(key).replace("_", " ")
    return labels.get("+".join(key)) or Text(en=words[:1].upper() + words[1:])


def history_pairs(spec: Spec) -> dict[Key, tuple[int, int]]:
    """The positions of the batches and the failure share, for each history that has both among the indicators."""
    columns = {key: history_columns(key) for key in spec.histories}
    return {
        key: (spec.position(batches), spec.position(share))
        for key, (batches, share) in columns.items()
        if batches in spec.columns and share in spec.columns
    }


class Ledger(Record):
    """Counts for each key and day on which it was inspected, ordered by key and then by day."""

    keys: Array  # sorted hashes, so that a saved model names nobody
    entries: Array  # how many days each key has
    day: Array  # a position in the log's calendar
    batches: Array
    failures: Array

    @model_validator(mode="after")
    def _adds_up(self) -> Self:
        lengths = {len(self.day), len(self.batches), len(self.failures), int(self.entries.sum())}
        if len(self.keys) != len(self.entries) or len(lengths) > 1:
            raise ValueError("a history's counts do not fit its keys")
        return self

    @classmethod
    def of(cls, hashes: Ints, day: Ints, failed: Flags) -> Self:
        named = hashes != NO_KEY
        keys, key = np.unique(hashes[named], return_inverse=True)
        stamps, entry = np.unique(key << 32 | day[named], return_inverse=True)
        counts = {
            "entries": np.bincount(stamps >> 32),
            "day": stamps & 0xFFFFFFFF,
            "batches": np.bincount(entry),
            "failures": np.bincount(entry[failed[named]], minlength=len(stamps)),
        }
        small = {name: count.astype(np.min_scalar_type(count.max(initial=0))) for name, count in counts.items()}
        return cls(keys=keys, **small)

    def before(self, hashes: Ints, day: Ints) -> tuple[Ints, Ints]:
        """The batches and failures of each key on the days before `day`."""
        key = pd.Index(self.keys).get_indexer(pd.Index(hashes)).astype(np.int64)  # -1 sorts before every entry
        stamps = np.repeat(np.arange(len(self.keys), dtype=np.int64), self.entries) << 32 | self.day
        first, last = np.searchsorted(stamps, key << 32), np.searchsorted(stamps, key << 32 | day)
        batches, failures = (np.r_[0, np.cumsum(count, dtype=np.int64)] for count in (self.batches, self.failures))
        return batches[last] - batches[first], failures[last] - failures[first]


class History(Record):
    key: Key
    name: Text
    ledger: Ledger


class Histories(Lookup):
    """A row sees the log's days before its own, or all of them if it has no date. Its own table's outcomes are never read."""

    kind: Literal["histories"] = "histories"
    histories: tuple[History, ...] = ()
    time_column: str = ""
    calendar: Array = np.empty(0)  # the log's days, in order
    overall_share: Array = np.zeros(1)  # before each of those days, and after the last: the prior of an unseen key
    padded_columns: tuple[str, ...] = ()  # where “07” and “7” are different codes
    goods_column: str = ""
    goods: str = ""  # the one class that the model was trained on, if any

    @model_validator(mode="after")
    def _has_a_prior_for_each_day(self) -> Self:
        if self.overall_share.shape != (len(self.calendar) + 1,):
            raise ValueError("the histories do not fit their calendar")
        return self

    @classmethod
    def of(cls, spec: Spec, keys: Sequence[Key], log: pd.DataFrame, failed: Flags) -> Self:
        """`log` holds the inspected rows, each with its date."""
        calendar, day = np.unique(days_of(log[spec.time_column]), return_inverse=True)
        columns = dict.fromkeys(column for key in keys for column in key)
        padded = tuple(column for column in columns if needs_its_zeros(log[column]))
        histories = tuple(
            History(key=key, name=history_name(spec, key), ledger=Ledger.of(hashes, day, failed))
            for key, hashes in zip(keys, key_hashes(log, keys, padded), strict=True)
        )
        overall = np.r_[0, 100 * np.bincount(day, failed).cumsum() / np.bincount(day).cumsum()]
        return cls(
            histories=histories,
            time_column=spec.time_column,
            calendar=calendar,
            overall_share=overall,
            padded_columns=padded,
        )

    def extend(self, frame: pd.DataFrame) -> pd.DataFrame:
        """A history that the table states itself is kept, so that a changed case can be scored again."""
        added = {}
        for history, found in self._looked_up(frame):
            for column, values in zip(history_columns(history.key), found, strict=True):
                derived = pd.Series(values, frame.index)
                added[column] = frame[column].where(frame[column].notna(), derived) if column in frame else derived
        return frame.assign(**added)

    def remarks(self, frame: pd.DataFrame) -> list[tuple[Flags, str]]:
        remarks = []
        for history, (batches, _) in self._looked_up(frame):
            share = history_columns(history.key)[1]
            assumed = (batches == 0) & (frame[share].isna().to_numpy() if share in frame else True)
            remarks.append((assumed, t("{name}: no history, so the overall failure share is used.", name=history.name)))
        if self.goods and self.goods_column in frame:
            others = (goods_classes(frame[self.goods_column]) != self.goods).to_numpy()
            remarks.append((others, t("Not in this model's class of goods.")))
        return remarks

    def _looked_up(self, frame: pd.DataFrame) -> list[tuple[History, tuple[Floats, Floats]]]:
        keyed = []
        for history in self.histories:
            if not (missing := [column for column in history.key if column not in frame]):
                keyed.append(history)
            elif any(column not in frame for column in history_columns(history.key)):
                raise InputError("The table has no column {columns}.", columns=missing)
        if not keyed:
            return []
        dates = days_of(frame[self.time_column]) if self.time_column in frame else np.full(len(frame), np.nan)
        day = np.searchsorted(self.calendar, dates)  # NaN sorts last
        found: list[tuple[History, tuple[Floats, Floats]]] = []
        hashes = key_hashes(frame, [history.key for history in keyed], self.padded_columns)
        for history, keys in zip(keyed, hashes, strict=True):
            batches, failures = history.ledger.before(keys, day)
            share = np.where(batches > 0, 100 * failures / np.maximum(batches, 1), self.overall_share[day])
            found.append((history, (batches.astype(float), share.round(2))))
        return found
