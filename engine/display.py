"""Numbers as people read them, rounded alike on pages, in charts and in reports."""

import math

import numpy as np
from numpy.typing import ArrayLike

from .i18n import language, t
from .records import Floats
from .tables.spec import Indicator, Spec
from .tables.stops import MOST_STOPS

_LARGE = {"en": ((1e12, "T"), (1e9, "B"), (1e6, "M")), "zh": ((1e12, "万亿"), (1e8, "亿"), (1e6, ""))}


def number(value: float, digits: int = 4) -> str:
    """At least `digits` significant digits, with no trailing zeros."""
    if value == 0 or not math.isfinite(value):
        return "0" if value == 0 else "–"
    for size, word in _LARGE[language()]:
        if abs(value) >= size and word:
            return number(value / size, digits) + word
    decimals = max(0, digits - 1 - math.floor(math.log10(abs(value))))
    text = f"{value:,.{decimals}f}".replace("-", "−")
    return text.rstrip("0").rstrip(".") if decimals else text


def level_names(indicator: Indicator) -> list[str]:
    return (
        [t("No"), t("Yes")] if indicator.kind == "yes_no" and not indicator.levels else list(map(str, indicator.levels))
    )


def value_text(indicator: Indicator, value: float) -> str:
    """An indicator's value with its unit, or the name of its level."""
    if indicator.kind != "number":
        return level_names(indicator)[round(value)]
    return with_unit(number(value, value_digits(indicator)), str(indicator.unit))


def value_digits(indicator: Indicator) -> int:
    """Significant digits enough to show each of a dial's stops exactly, also on a narrow one such as 116.400 to 116.410."""
    if indicator.log_dial or indicator.low is None or indicator.high is None:
        return 5
    step = indicator.step or (indicator.high - indicator.low) / MOST_STOPS
    step = max(step, 10 ** math.floor(math.log10((indicator.high - indicator.low) / MOST_STOPS)))
    return max(5, 2 + math.ceil(math.log10(max(abs(indicator.low), abs(indicator.high)) / step)))


def with_unit(text: str, unit: str) -> str:
    return f"{text}{unit}" if not unit or unit.startswith(("%", "×")) else f"{text} {unit}"


def shown_scores(spec: Spec, scores: ArrayLike) -> Floats:
    """Rounded for display, but never across a cut: 0.3999 is shown as 0.399, since 0.400 has another grade."""
    exact = np.asarray(scores, float)
    unit = np.array(0.001)
    if spec.target.kind == "amount":
        size = np.floor(np.log10(np.abs(np.where(exact == 0, 1, exact))))
        unit = 10 ** np.where(size >= 6, size + 1 - score_digits(spec), np.minimum(0, size + 1 - score_digits(spec)))
    rounded = np.round(exact / unit) / (1 / unit)
    crossed = np.searchsorted(spec.cuts or (), exact, "right") - np.searchsorted(spec.cuts or (), rounded, "right")
    return np.asarray(rounded + np.sign(crossed) * unit)


def shown_score(spec: Spec, score: float) -> float:
    return float(shown_scores(spec, score))


def score_text(spec: Spec, score: float) -> str:
    """A score without its unit."""
    return _on_score_scale(spec, shown_score(spec, score))


def _on_score_scale(spec: Spec, score: float) -> str:
    if spec.target.kind == "probability":
        return f"{score:.1%}"
    return f"{score:.3f}" if spec.target.kind == "risk" else number(score, score_digits(spec))


def score_digits(spec: Spec) -> int:
    """Significant digits enough to tell the grades apart, also for scores such as 1,003 and 1,004."""
    if not spec.cuts:
        return 3
    size = max(abs(spec.cuts[0]), abs(spec.cuts[-1])) / (spec.cuts[-1] - spec.cuts[0])
    return 3 + max(0, math.floor(math.log10(size)))


def gap_text(spec: Spec, gap: float) -> str:
    """The size of a difference between two scores, with its unit."""
    if spec.target.kind == "probability":
        return t("{size} points", size=f"{100 * abs(gap):.1f}")
    return with_unit(_on_score_scale(spec, abs(gap)), str(spec.target.unit))


def axis_title(column: Indicator | Spec) -> str:
    """An indicator's name and unit; for a spec, its target's."""
    named = column.target if isinstance(column, Spec) else column
    return t("{name} ({unit})", name=named.name, unit=named.unit) if named.unit else str(named.name)
