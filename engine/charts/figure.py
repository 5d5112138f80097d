"""A chart as a layout that is built once, plus the rows that change."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache, wraps
from typing import Any, ParamSpec

import altair as alt
import pandas as pd

from ..i18n import language

P = ParamSpec("P")
Layout = dict[str, Any]


@dataclass(frozen=True, eq=False)
class Figure:
    layout: Layout
    data: dict[str, pd.DataFrame]  # under the names that the layout gave to `rows`
    description: str  # for screen readers

    def standalone(self) -> Layout:
        """A complete Vega-Lite spec."""
        return self.layout | {"datasets": {name: frame.to_dict("records") for name, frame in self.data.items()}}


def rows(name: str) -> alt.Chart:
    """A chart of the named rows. Give fields fixed names and types, and keep users' words in values and titles."""
    return alt.Chart(alt.NamedData(name))


def layout(build: Callable[P, alt.TopLevelMixin]) -> Callable[P, Layout]:
    """Build a chart once per language and (hashable) arguments: Altair takes longer than the rest of a page."""

    @lru_cache(maxsize=128)
    def built(_language: str, *args: Any, **kwargs: Any) -> Layout:
        spec = build(*args, **kwargs).to_dict(validate=False)
        spec.get("config", {}).pop("view", None)  # Altair's default size
        return spec

    @wraps(build)
    def lookup(*args: Any, **kwargs: Any) -> Layout:
        return built(language(), *args, **kwargs)

    return lookup
