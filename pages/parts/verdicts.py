"""The HTML of a card that shows a case or a plan."""

from collections.abc import Iterable
from html import escape

from engine.analysis.attribution import Reason
from engine.charts.palette import GRADE_COLOURS, GRADE_INKS
from engine.display import score_text, with_unit
from engine.grades import LETTERS
from engine.model import Model


def grade_line(model: Model, score: float) -> str:
    grade, words = int(model.grades.of(score)), with_unit(score_text(model.spec, score), str(model.spec.target.unit))
    chip = f"background:{GRADE_COLOURS[grade]};color:{GRADE_INKS[grade]};padding:.1em .45em;border-radius:4px"
    return f'<b style="{chip}">{LETTERS[grade]}</b>&ensp;<b>{escape(words)}</b>'


def card_head(model: Model, title: str, score: float) -> str:
    row = "display:flex;flex-wrap:wrap;justify-content:space-between;gap:.1em .6em;margin-bottom:.3em"
    return f'<div style="{row}"><b>{escape(title)}</b><span>{grade_line(model, score)}</span></div>'


def changes_list(changes: Iterable[Reason]) -> str:
    """In as many columns as fit."""
    item = "break-inside:avoid;padding:.2em 0;line-height:1.3"
    items = "".join(f'<div style="{item}">{escape(one.name)}<br><b>{escape(one.detail)}</b></div>' for one in changes)
    return items and f'<div style="columns:10em;font-size:.93em">{items}</div>'
