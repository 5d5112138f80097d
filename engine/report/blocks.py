"""What a section is made of. The template escapes every string in these; only a drawing's SVG is markup."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar

from markupsafe import Markup

from ..charts.figure import Figure

WIDTH = 680  # pixels of text on an A4 page
_FONT = "Helvetica Neue, Arial, PingFang SC, Microsoft YaHei, Noto Sans CJK SC, sans-serif"
_LABELS = {
    "labelFontSize": 11,
    "titleFontSize": 11,
    "titleFontWeight": "normal",
    "labelColor": "#1c2430",
    "titleColor": "#5a6472",
}
_STYLE = {
    "font": _FONT,
    "background": "transparent",
    "view": {"stroke": None},
    "axis": _LABELS | {"gridColor": "#e8e6e1", "domainColor": "#c9c6bf", "tickColor": "#c9c6bf"},
    "legend": _LABELS,
}


@dataclass(frozen=True)
class Words:
    text: str
    tone: str = "plain"  # or "lead", or "aside"
    kind: ClassVar[str] = "words"


@dataclass(frozen=True)
class Table:
    head: Sequence[str]
    rows: Sequence[Sequence[str]]  # a row of one cell is a subheading
    kind: ClassVar[str] = "table"


@dataclass(frozen=True)
class Facts:
    pairs: dict[str, str]
    kind: ClassVar[str] = "facts"


@dataclass(frozen=True)
class Drawings:
    """Charts side by side, each under its caption."""

    figures: Sequence[tuple[str, Figure]]
    kind: ClassVar[str] = "drawings"

    def svg(self, figure: Figure, prefix: str) -> Markup:
        """`prefix` keeps the ids of this chart's clip paths apart from those of the page's other charts."""
        import vl_convert

        spec = figure.standalone() | {
            "width": WIDTH // len(self.figures),
            "autosize": {"type": "fit-x", "contains": "padding"},
        }
        drawn = vl_convert.vegalite_to_svg(spec, config=_STYLE, allowed_base_urls=[])
        # Vega escapes quotes in attributes and angle brackets everywhere, so these patterns match only its own tags.
        return Markup(re.sub(r'(<\w+ (?:[^<>]* )?(?:id="|clip-path="url\(#))', rf"\g<1>{prefix}-", drawn))


Block = Words | Table | Facts | Drawings


@dataclass(frozen=True)
class Section:
    key: str
    title: str
    blocks: Sequence[Block]
