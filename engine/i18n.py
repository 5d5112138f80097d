"""Translations. Code holds the English text, and `locales/zh/*.toml` maps it to Simplified Chinese."""

import tomllib
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from pathlib import Path
from typing import Any

from pydantic import model_validator

from .records import Record

LANGUAGES = {"en": "English", "zh": "简体中文"}
LOCALES = Path(__file__).parent / "locales"

_chosen: ContextVar[str | None] = ContextVar("language", default=None)
_preference: Callable[[], str] = lambda: "en"  # noqa: E731


def follow(preference: Callable[[], str]) -> None:
    """Ask `preference` for the language wherever no `speaking` block names one."""
    global _preference
    _preference = preference


def language() -> str:
    return _chosen.get() or _preference()


@contextmanager
def speaking(code: str) -> Iterator[None]:
    token = _chosen.set(code)
    try:
        yield
    finally:
        _chosen.reset(token)


@cache
def catalogue(code: str) -> dict[str, str]:
    files = sorted((LOCALES / code).glob("*.toml"))
    return {english: text for file in files for english, text in tomllib.loads(file.read_text("utf-8")).items()}


def t(english: str, /, **values: object) -> str:
    """Translate now. `english` must be a literal, so that the tests can find it."""
    return catalogue(language()).get(english, english).format(**values)


def listing(items: Iterable[object]) -> str:
    return ("、" if language() == "zh" else ", ").join(map(str, items))


class Text(Record):
    """Wording that a spec carries in both languages. A plain string stands for both."""

    en: str = ""
    zh: str = ""

    @model_validator(mode="before")
    @classmethod
    def _from_string(cls, value: Any) -> Any:
        return {"en": value} if isinstance(value, str) else value

    def __str__(self) -> str:
        return (self.zh if language() == "zh" else self.en) or self.en or self.zh

    def __bool__(self) -> bool:
        return bool(self.en or self.zh)


def msg(english: str, /, **values: object) -> Text:
    """Translate into both languages, for text that is stored or made before its reader is known."""
    versions = {}
    for code in LANGUAGES:
        with speaking(code):
            shown = {name: listing(value) if isinstance(value, list) else value for name, value in values.items()}
            versions[code] = t(english, **shown)
    return Text(**versions)
