"""Results go to standard output, and everything else to standard error."""

import json
import sys
from collections.abc import Iterable

from ..i18n import Text
from ..progress import Curve, Progress


def print_json(result: object) -> None:
    print(json.dumps(result, ensure_ascii=False, allow_nan=False, indent=2))


def print_notes(notes: Iterable[object]) -> None:
    for note in notes:
        print(note, file=sys.stderr)


def terminal_progress() -> Progress:
    """A line for each stage, and on a terminal a running percentage."""
    shown = ("", -1)

    def report(share: float, stage: Text, _: Curve | None) -> None:
        nonlocal shown
        now = (str(stage), int(100 * share))
        if sys.stderr.isatty() and now != shown:
            print(f"\x1b[K{now[0]} {now[1]}%", end="\r", file=sys.stderr, flush=True)
        elif now[0] != shown[0]:
            print(f"{now[0]}…", file=sys.stderr)
        shown = now

    return Progress(report)
