from argparse import ArgumentParser, Namespace
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from ...analysis.answers import row_values, seek_row
from ...analysis.goal import Goal, Limit, Limits
from ...analysis.seek import seek
from ...errors import InputError
from ...i18n import t
from ...tables.conform import indicator_named
from ...tables.spec import Spec
from ..case_options import add_case_options, open_case
from ..output import print_json
from ..table_options import names


def describe() -> str:
    return t("Find the least costly changes that take one row to a grade or a score.")


def configure(parser: ArgumentParser) -> None:
    add_case_options(parser)
    goal = parser.add_mutually_exclusive_group(required=True)
    goal.add_argument("--grade", metavar="G", help=t("this grade, A to E, or a better one"))
    goal.add_argument("--at-most", type=float, metavar="X", help=t("this score or a lower one"))
    goal.add_argument("--at-least", type=float, metavar="X", help=t("this score or a higher one"))
    parser.add_argument(
        "--whole-interval", action="store_true", help=t("the whole 90% interval must meet the goal").replace("%", "%%")
    )
    for option, words in {
        "--lock": t("never change these"),
        "--unlock": t("allow changes to these, although the spec fixes them"),
        "--only-up": t("these may only rise"),
        "--only-down": t("these may only fall"),
    }.items():
        parser.add_argument(option, type=names, action="extend", default=[], metavar="A,B", help=words)
    for option, form, words in (
        ("--range", "A=LOW:HIGH", t("the values that a plan may give; either end may be left out")),
        ("--effort", "A=X", t("how hard it is to change, against 1 for the others")),
    ):
        parser.add_argument(option, action="append", default=[], metavar=form, help=words)


def run(args: Namespace) -> None:
    model, frame = open_case(args)
    goal, limits = (
        Goal.of(model, args.grade, args.at_most, args.at_least, args.whole_interval),
        _limits(model.spec, args),
    )
    if args.json:
        print_json(seek_row(model, frame, args.row, goal, limits))
        return
    answer = seek(model, row_values(model, frame, args.row), goal, limits)
    print(answer.verdict(model))
    for number, plan in enumerate(answer.plans, 1):
        if plan.changes:
            print(f"\n{plan.title(number)} · {plan.outcome(model)}")
            for step in plan.steps(model):
                print(f"  {step.name}: {step.detail}")
            if plan.unusual:
                print("  " + t("Goes beyond the cases that the model has seen, so its score is less sure."))


def _limits(spec: Spec, args: Namespace) -> Limits:
    fields: dict[str, dict[str, Any]] = defaultdict(dict)
    lock, unlock, up, down = (
        [indicator_named(spec, name).column for name in given]
        for given in (args.lock, args.unlock, args.only_up, args.only_down)
    )
    for column in unlock:
        fields[column]["locked"] = False
    for way, columns in (("up", up), ("down", down)):
        for column in columns:
            fields[column]["way"] = way
    for column in [*lock, *(column for column in up if column in down)]:
        fields[column]["locked"] = True
    for entry in args.range:
        name, _, ends = entry.partition("=")
        indicator = indicator_named(spec, name)
        column, levels = indicator.column, indicator.levels
        places = {word: place for place, level in enumerate(levels) for word in (level.en, level.zh)}
        with _explained(entry, "--range", f"{column}={levels[0]}:{levels[-1]}" if levels else f"{column}=2:8"):
            low, high = (None if not end else places[end] if levels else end for end in ends.split(":"))
            fields[column] |= Limit.model_validate({"low": low, "high": high}).model_dump(include={"low", "high"})
    for entry in args.effort:
        name, _, effort = entry.partition("=")
        column = indicator_named(spec, name).column
        with _explained(entry, "--effort", f"{column}=2.5"):
            fields[column]["effort"] = Limit(effort=float(effort)).effort
    return {column: Limit(**given) for column, given in fields.items()}


@contextmanager
def _explained(entry: str, option: str, example: str) -> Iterator[None]:
    try:
        yield
    except (ValueError, KeyError) as error:
        raise InputError(
            "“{entry}” does not fit {option}. Write it like {example}.", entry=entry, option=option, example=example
        ) from error
