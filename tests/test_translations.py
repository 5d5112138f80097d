import ast
import string
import tomllib
from collections import defaultdict

import pytest

from engine.errors import InputError
from engine.folders import DATA, ROOT
from engine.i18n import LOCALES, Text, catalogue, msg, speaking
from engine.tables.spec import parse_spec


def wording_in_source():
    """Each literal given to t, msg or InputError, with the file that holds it."""
    found = {}
    for file in [ROOT / "app.py", *sorted((ROOT / "engine").rglob("*.py")), *sorted((ROOT / "pages").rglob("*.py"))]:
        for node in ast.walk(ast.parse(file.read_text("utf-8"))):
            if isinstance(node, ast.Call) and getattr(node.func, "id", "") in ("t", "msg", "InputError") and node.args:
                assert not isinstance(node.args[0], ast.JoinedStr), f"{file}:{node.lineno} formats before it translates"
                if isinstance(node.args[0], ast.Constant):
                    found.setdefault(node.args[0].value, str(file.relative_to(ROOT)))
    return found


def fields(text):
    return {name for _, name, _, _ in string.Formatter().parse(text) if name is not None}


def test_every_string_has_a_translation():
    missing = [f"{file}: {english}" for english, file in wording_in_source().items() if english not in catalogue("zh")]
    assert not missing, "\n".join(missing)


def test_no_translation_is_left_over():
    assert not catalogue("zh").keys() - wording_in_source().keys()


def test_translations_keep_their_placeholders():
    assert not [english for english, chinese in catalogue("zh").items() if fields(english) != fields(chinese)]


def test_no_string_is_translated_twice():
    files = defaultdict(list)
    for file in (LOCALES / "zh").glob("*.toml"):
        for english in tomllib.loads(file.read_text("utf-8")):
            files[english].append(file.name)
    assert not {english: names for english, names in files.items() if len(names) > 1}


def texts_in(value):
    if isinstance(value, Text):
        yield value
    elif isinstance(value, tuple):
        for part in value:
            yield from texts_in(part)
    elif hasattr(type(value), "model_fields"):
        yield from texts_in(tuple(part for _, part in value))


@pytest.mark.parametrize("file", sorted(DATA.rglob("*.toml")), ids=lambda file: str(file.relative_to(DATA)))
def test_shipped_specs_are_bilingual(file):
    spec = parse_spec(file.read_bytes(), file.name)
    assert all(column.label for column in (spec.target, *spec.indicators))
    assert not [text.en for text in texts_in(spec) if text and not (text.en and text.zh)]


def test_an_error_reads_in_the_readers_language():
    error = InputError("The table has no column {columns}.", columns=["a{b}", msg("Low")])
    assert str(error) == "The table has no column a{b}, Low."
    with speaking("zh"):
        assert str(error) == "数据表中没有列 a{b}、低。"
