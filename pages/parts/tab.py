"""A tab of a study page."""

from collections.abc import Callable
from dataclasses import dataclass

from engine.i18n import Text

from .view import View


@dataclass(frozen=True)
class Tab:
    """`render` runs only while the tab is open, as a fragment. After it changes the view, the whole page runs again."""

    key: str
    title: Text
    render: Callable[[View], None]
    live: bool = False  # it depends on the dials, so each move draws it again
    needs_outcome: bool = True  # a weighted score, which learns nothing, does not get it
