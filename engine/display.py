"""Numbers as people read them, rounded alike on pages, in charts and in reports."""

import math

from .i18n import language, t
from .tables.spec import Indicator, Spec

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
    return with_unit(number(value, 5), str(indicator.unit))


def with_unit(text: str, unit: str) -> str:
    return f"{text}{unit}" if not unit or unit.startswith(("%", "×")) else f"{text} {unit}"


def score_text(spec: Spec, score: float) -> str:
    """A score without its unit."""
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
    return with_unit(score_text(spec, abs(gap)), str(spec.target.unit))


def axis_title(column: Indicator | Spec) -> str:
    """An indicator's name and unit; for a spec, its target's."""
    named = column.target if isinstance(column, Spec) else column
    return t("{name} ({unit})", name=named.name, unit=named.unit) if named.unit else str(named.name)
