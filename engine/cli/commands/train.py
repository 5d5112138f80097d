import contextlib
import json
from argparse import ArgumentParser, Namespace
from typing import Any

from ...errors import InputError
from ...i18n import t
from ...training import parse_settings, train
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
    settings = parse_settings(args.study, {"recipe": args.recipe, "seed": args.seed} | _nested(args.set))
    model = train(args.study, dataset_from(args), settings, terminal_progress())
    model.save(args.out)
    print_notes(model.notes)
    if model.spec.source.simulated:
        print(t("Trained on simulated data."))
    print(model.validation.verdict() if model.validation else t("Unvalidated: no outcomes were available."))


def _nested(assignments: list[str]) -> dict[str, Any]:
    settings: dict[str, Any] = {}
    for assignment in assignments:
        name, equals, value = assignment.partition("=")
        *parents, last = name.split(".")
        place = settings
        for parent in parents:
            place = place.setdefault(parent, {})
            if not isinstance(place, dict):
                raise InputError("The setting {name} is given twice.", name=parent)
        if not equals:
            raise InputError("Write the setting “{text}” as NAME=VALUE.", text=assignment)
        place[last] = value
        if value.startswith(("[", "{")):
            with contextlib.suppress(ValueError):  # validation names the setting
                place[last] = json.loads(value)
    return settings
