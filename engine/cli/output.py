"""Results go to standard output, and everything else to standard error."""

import json
import sys
from argparse import Namespace
from collections.abc import Iterable
from pathlib import Path

from ..errors import InputError
from ..i18n import Text
from ..progress import Curve, Progress


def print_json(result: object) -> None:
    print(json.dumps(result, ensure_ascii=False, allow_nan=False, indent=2))


def print_notes(notes: Iterable[object]) -> None:
    for note in notes:
        print(note, file=sys.stderr)


def check_out(args: Namespace) -> None:
    """Before any work: `--out` must lie in a folder, and must not replace a file that the command reads."""
    if not getattr(args, "out", None):
        return
    out = Path(args.out)
    if not out.parent.is_dir():
        raise InputError("There is no folder {path}.", path=out.parent)
    for given in (getattr(args, name, None) for name in ("model", "file", "data", "spec", "delphi")):
        if given and Path(given).is_file() and out.is_file() and out.samefile(given):
            raise InputError("The result would overwrite {path}. Choose another name for it.", path=args.out)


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
