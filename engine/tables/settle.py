"""Check that a table can be learned from, and fill in what its spec left open."""

import math
from dataclasses import replace

import numpy as np
import pandas as pd

from ..errors import InputError
from ..i18n import Text, msg
from ..records import Floats
from .cells import as_text, as_words, numbers_in
from .dataset import Dataset
from .encode import encode, outcomes
from .layout import few
from .limits import MOST_INDICATORS, MOST_LEVELS
from .spec import Indicator, Target
from .stops import MOST_STOPS, round_step, significant
from .words import in_rating_order, spelling

FEWEST_ROWS = 8
FEWEST_OF_A_CLASS = 2


def settle(dataset: Dataset) -> Dataset:
    """The same rows, with a spec in which every dial has its range or levels and the target has its kind."""
    frame, spec, notes = dataset.frame, dataset.spec, list(dataset.notes)
    if len(spec.indicators) > MOST_INDICATORS:
        raise InputError(
            "A model may have {most} indicators, not {count}. Choose the inputs.",
            most=MOST_INDICATORS,
            count=len(spec.indicators),
        )
    spec = spec.but(indicators=tuple(_with_levels(indicator, frame) for indicator in spec.indicators))
    encoded = encode(spec, frame)
    values = encoded.values
    for indicator, unseen in zip(spec.indicators, encoded.unseen.T, strict=True):
        if unseen.any():
            words = few(levels_in(frame[indicator.column][unseen]))
            notes.append(
                msg("{name} has no level {words}, so those cells count as empty.", name=indicator.name, words=words)
            )
    known = np.ones(len(frame), bool)
    if spec.target.column:
        actual = outcomes(spec, frame)
        known = ~np.isnan(actual)
        spec = spec.but(target=_with_kind(spec.target, actual[known]))
    kept = []
    for indicator, column in zip(spec.indicators, values.T, strict=True):
        taught = column[known & ~np.isnan(column)]
        if taught.size and taught.min() < taught.max():
            kept.append(_with_range(indicator, column[~np.isnan(column)]))
        elif not taught.size:
            notes.append(msg("{name} is empty, so it was set aside.", name=indicator.name))
        else:
            notes.append(msg("{name} never varies, so it was set aside.", name=indicator.name))
    if not kept:
        raise InputError("No indicator varies from row to row, so there is nothing to learn from.")
    return replace(dataset, spec=spec.but(indicators=tuple(kept)), notes=tuple(notes))


def _with_levels(indicator: Indicator, frame: pd.DataFrame) -> Indicator:
    if indicator.kind not in ("category", "rating") or indicator.levels or indicator.column not in frame:
        return indicator
    words = levels_in(frame[indicator.column])
    if len(words) > MOST_LEVELS:
        raise InputError(
            "“{column}” has {count:,} different values, and a category may have {most}. Leave it out, or group its values.",
            column=indicator.column,
            count=len(words),
            most=MOST_LEVELS,
        )
    if indicator.kind == "rating":
        numbers = numbers_in(pd.Series(words, dtype="str"))
        ordered = in_rating_order(words) if numbers.strays.any() else [words[n] for n in np.argsort(numbers.values)]
        if ordered is None:
            raise InputError("List the levels of the rating “{column}” from least to most.", column=indicator.column)
        words = ordered
    return indicator.but(levels=tuple(Text(en=word) for word in words))


def levels_in(cells: pd.Series) -> list[str]:
    """A column's different words, sorted, each in its most common spelling."""
    counts = as_words(as_text(cells)).value_counts().sort_index().sort_values(kind="stable")
    return sorted({spelling(word): str(word) for word in counts.index}.values())


def _with_kind(target: Target, actual: Floats) -> Target:
    if len(actual) < FEWEST_ROWS:
        raise InputError(
            "Training needs at least {needed} rows with an outcome; this table has {count}.",
            needed=FEWEST_ROWS,
            count=len(actual),
        )
    if actual.min() == actual.max():
        raise InputError("“{column}” is the same in every row, so there is nothing to learn.", column=target.column)
    # Shares that all fall in one of a risk's five bands, such as default rates, are better cut at their quintiles.
    is_share = actual.min() >= 0 and actual.max() <= 1
    is_risk = is_share and int(5 * actual.min()) < min(4, int(5 * actual.max()))
    kind = target.kind or ("probability" if np.isin(actual, (0, 1)).all() else "risk" if is_risk else "amount")
    if kind == "risk" and not is_share:
        raise InputError("“{column}” is declared a risk, but has values outside 0 to 1.", column=target.column)
    if kind == "probability" and min(actual.sum(), (1 - actual).sum()) < FEWEST_OF_A_CLASS:
        raise InputError(
            "“{column}” needs at least {needed} rows of each of its two outcomes.",
            column=target.column,
            needed=FEWEST_OF_A_CLASS,
        )
    return target.but(kind=kind)


def _with_range(indicator: Indicator, column: Floats) -> Indicator:
    if indicator.kind != "number" or (indicator.low is not None and indicator.high is not None):
        return indicator
    least, first, median, last, most = np.quantile(column, [0, 0.02, 0.5, 0.98, 1])
    whole = bool((column == np.round(column)).all())
    by_ratio = indicator.log_dial or bool(least >= 0 and median > 0 and last > 12 * median)
    if by_ratio:
        low, high = significant(least * 0.95, 2), significant(most * 1.05, 2)
        low, high, step = (math.floor(low), math.ceil(high), 1.0) if whole else (low, high, None)
    else:
        if first < last:  # a few wild values must not squeeze the rest of the dial
            least, most = max(least, first - (last - first) / 2), min(most, last + (last - first) / 2)
        step = max(round_step((most - least) / MOST_STOPS), float(whole))
        low, high = significant(math.floor(least / step) * step, 12), significant(math.ceil(most / step) * step, 12)
    low, high = low if indicator.low is None else indicator.low, high if indicator.high is None else indicator.high
    if low >= high:
        raise InputError(
            "The spec's range leaves out every value of “{column}”. Correct it, or give both low and high.",
            column=indicator.column,
        )
    return indicator.but(low=low, high=high, step=indicator.step or step, log_dial=by_ratio)
