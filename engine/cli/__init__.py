"""The command line. A command is a module in `commands/` with `describe()`, `configure(parser)` and `run(args)`."""

import argparse
import importlib
import io
import os
import pkgutil
import re
import sys
from collections.abc import Sequence
from pathlib import Path

from ..errors import InputError
from ..i18n import LANGUAGES, speaking, t
from .output import check_out


def main(argv: Sequence[str] | None = None) -> int:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8")
    common = argparse.ArgumentParser(add_help=False, allow_abbrev=False)
    common.add_argument("--language", choices=LANGUAGES, default="en")
    chosen, words = common.parse_known_args(argv)
    if not words or (words[0].startswith("-") and words[0] not in ("-h", "--help")):
        words.insert(0, "app")
    with speaking(chosen.language):
        args = _parser(common, words[0]).parse_args(words)
        try:
            check_out(args)
            args.run(args)
            sys.stdout.flush()
        except InputError as error:
            print(f"riskdial: {error}", file=sys.stderr)
            return 2
        except BrokenPipeError:  # the reader, such as `head`, has seen enough
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        except KeyboardInterrupt:
            return 130
    return 0


def _parser(common: argparse.ArgumentParser, asked: str) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        "riskdial", description=t("A what-if risk explorer. With no command it opens the app."), parents=[common]
    )
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    names = [module.name for module in pkgutil.iter_modules([str(Path(__file__).with_name("commands"))])]
    for name in [asked] if asked in names else names:  # loading one command starts faster than loading all
        command = importlib.import_module(f"{__name__}.commands.{name}")
        options = commands.add_parser(name, help=command.describe(), description=command.describe(), parents=[common])
        options._negative_number_matcher = re.compile(r"-\.?\d")  # or argparse takes -2e6 for an option
        command.configure(options)
        options.set_defaults(run=command.run)
    return parser
