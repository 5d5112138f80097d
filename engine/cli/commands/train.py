import contextlib
import json
from argparse import ArgumentParser, Namespace
from typing import Any

from ...analysis.summary import flat_notice
from ...errors import InputError
from ...i18n import t
from ...studies import study
from ...training import changed_settings, train
from ..output import print_notes, terminal_progress
from ..table_options import add_table_options, dataset_from


def describe() -> str:
    return t("Train a study's model and save it.")


def configure(parser: ArgumentParser) -> None:
    add_table_options(parser)
    parser.add_argument("--recipe", choices=["recommended", "published"], default="recommended")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument(
        "--set", metavar="NAME=VALUE", action="append", default=[], help=t("another setting, such as pso.w=0.7")
    )
    parser.add_argument("--out", metavar="MODEL", required=True)


def run(args: Namespace) -> None:
    changes = {"recipe": args.recipe, "seed": args.seed} | dict(map(_assigned, args.set))
    settings = changed_settings(args.study, study(args.study).settings(), changes)
    model = train(args.study, dataset_from(args), settings, terminal_progress())
    model.save(args.out)
    print_notes(model.notes)
    if notice := flat_notice(model):
        print(notice)
    if model.spec.source.simulated:
        print(t("Trained on simulated data."))
    print(model.validation.verdict() if model.validation else t("Unvalidated: no outcomes were available."))


def _assigned(assignment: str) -> tuple[str, Any]:
    name, equals, value = assignment.partition("=")
    if not equals:
        raise InputError("Write the setting “{text}” as NAME=VALUE.", text=assignment)
    with contextlib.suppress(ValueError):  # anything but JSON is a word
        return name, json.loads(value)
    return name, value
