"""Files that are made only when someone clicks to download them."""

from collections.abc import Callable
from typing import TypeVar

from engine.i18n import language, speaking

R = TypeVar("R")


def in_this_language(make: Callable[[], R]) -> Callable[[], R]:
    """Streamlit calls `make` outside the visitor's session, where their language is not known."""
    return speaking(language())(make)
