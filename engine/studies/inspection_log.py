"""From a log of declarations to the inspection study's table: histories added, and a class of goods picked."""

from collections.abc import Collection
from dataclasses import replace

import numpy as np
import pandas as pd

from ..errors import InputError
from ..features.histories import Histories, Key, history_columns, history_name
from ..features.histories_cells import days_of, goods_classes
from ..i18n import Text, msg
from ..records import Flags, Floats
from ..tables.dataset import Dataset
from ..tables.encode import outcomes
from ..tables.settle import FEWEST_ROWS
from ..tables.spec import Group, Indicator, Spec, Target
from ..tables.stops import round_step


def failures(target: Target, actual: Floats) -> Flags:
    """A failure is a yes, or for a number the worse side of its median."""
    badness = -actual if target.better == "high" else actual
    return np.asarray(badness > min(np.median(badness), badness[badness < badness.max()].max(initial=badness.min())))


def goods_on_offer(dataset: Dataset) -> dict[str, tuple[Text, int]]:
    """The classes with enough outcomes to learn from, largest first: each one's name and its count of them."""
    spec, frame = dataset.spec, dataset.frame
    if spec.goods_column not in frame or not spec.target.column:
        return {}
    by_class = pd.Series(outcomes(spec, frame)).groupby(goods_classes(frame[spec.goods_column]).to_numpy())
    counts = by_class.count()[by_class.nunique() > 1].drop("", errors="ignore")
    levels = {level.en: level for item in spec.indicators if item.column == spec.goods_column for level in item.levels}
    return {
        str(name): (levels.get(str(name)) or Text(en=str(name)), int(count))
        for name, count in counts[counts >= 2 * FEWEST_ROWS].sort_values(ascending=False, kind="stable").items()
    }


def prepare_log(dataset: Dataset, inputs: Collection[str] | None, goods: str) -> Dataset:
    """Histories count the whole log, since a declarant's record in one class of goods says something about another."""
    spec = dataset.spec
    keys = [key for key in dict.fromkeys(spec.histories) if inputs is None or {*history_columns(key)} & {*inputs}]
    if keys:
        dataset = _with_histories(dataset, keys)
    # A prior weight of zero marks a candidate that the panel dropped.
    kept = tuple(item for item in dataset.spec.indicators if item.weight != 0 or inputs is not None)
    if not kept and not spec.histories:
        raise InputError("Choose at least one indicator.")
    if goods:
        dataset = _of_one_class(dataset, goods)
    return replace(dataset, spec=dataset.spec.but(indicators=kept))


def _with_histories(dataset: Dataset, keys: list[Key]) -> Dataset:
    frame, spec, notes = dataset.frame, dataset.spec, list(dataset.notes)
    if not spec.time_column or not spec.target.column:
        raise InputError("A history counts the outcomes of earlier days, so it needs a date column and an outcome.")
    needed = dict.fromkeys([spec.time_column, *(column for key in keys for column in key)])
    if missing := [column for column in needed if column not in frame]:
        raise InputError("The table has no column {columns}.", columns=missing)
    if spec.target.column in needed:
        raise InputError("The outcome “{column}” cannot be part of a history key.", column=spec.target.column)
    actual, undated = outcomes(spec, frame), np.isnan(days_of(frame[spec.time_column]))
    if (unplaced := undated & ~np.isnan(actual)).any():
        notes.append(msg("Rows with an outcome but no date were left out: {count}.", count=int(unplaced.sum())))
        frame, actual = frame[~unplaced].reset_index(drop=True), actual[~unplaced]
    inspected = ~np.isnan(actual)
    if not inspected.any():
        raise InputError("A history counts the outcomes of earlier days, so it needs a date column and an outcome.")
    if not np.isin(actual[inspected], (0, 1)).all():
        notes.append(
            msg("The outcome is not a yes or no, so histories count the worse side of its median as failures.")
        )
    lookup = Histories.of(spec, keys, frame.loc[inspected, list(needed)], failures(spec.target, actual[inspected]))
    derived = [column for key in keys for column in history_columns(key)]
    frame = lookup.extend(frame.drop(columns=derived, errors="ignore"))
    for batches, share in map(history_columns, keys):
        if not frame[batches].any():  # the key never repeats, and a constant is set aside with a notice
            frame[share] = 0.0
    known = {group.key for group in spec.groups}
    groups = [Group(key="+".join(key), label=history_name(spec, key)) for key in keys if "+".join(key) not in known]
    indicators = [indicator for key in keys for indicator in _history_indicators(spec, key, frame)]
    indicators += [
        # Changing part of a key would mean another history, so no plan may count on it.
        indicator.but(changeable=indicator.changeable and indicator.column not in needed)
        for indicator in spec.indicators
        if indicator.column not in derived
    ]
    return Dataset(frame, spec.but(indicators=tuple(indicators), groups=(*spec.groups, *groups)), tuple(notes), lookup)


def _history_indicators(spec: Spec, key: Key, frame: pd.DataFrame) -> tuple[Indicator, Indicator]:
    (batches, share), name, group = history_columns(key), history_name(spec, key), "+".join(key)
    return (
        Indicator(
            column=batches,
            label=msg("{name}: past batches", name=name),
            help=msg("Batches inspected on earlier days. The more there are, the more their failure share counts."),
            group=group,
            low=0,
            high=round_step(max(frame[batches].max(), 10)),
            step=1,
            log_dial=True,
            changeable=False,
        ),
        Indicator(
            column=share,
            label=msg("{name}: failure share", name=name),
            help=msg("The share of those batches that failed. With no batches, the share over the whole log."),
            unit=Text(en="%"),
            group=group,
            low=0,
            high=100,
            step=1,
            direction="falls" if spec.target.better == "high" else "rises",
            effort=2,
        ),
    )


def _of_one_class(dataset: Dataset, goods: str) -> Dataset:
    on_offer, column = goods_on_offer(dataset), dataset.spec.goods_column
    if not on_offer:
        raise InputError("This table has no class of goods with enough outcomes. Its spec names them in goods_column.")
    if goods not in on_offer:
        raise InputError(
            "There are too few outcomes for the class of goods “{goods}”. Choose from: {known}.",
            goods=goods,
            known=list(on_offer)[:20],
        )
    frame = dataset.frame[goods_classes(dataset.frame[column]) == goods].reset_index(drop=True)
    lookup = (dataset.lookup or Histories()).but(goods_column=column, goods=goods)
    note = msg("This model is for one class of goods: {name}.", name=on_offer[goods][0])
    return Dataset(frame, dataset.spec, (*dataset.notes, note), lookup)
