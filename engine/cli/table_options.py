"""The options that name a study and its table, and those that say how to read a file."""

import csv
from argparse import ArgumentParser, Namespace
from pathlib import Path

from ..errors import InputError
from ..files import read_whole
from ..i18n import t
from ..studies import study_keys
from ..tables.dataset import Dataset
from ..tables.load import load_dataset
from ..tables.read import Reading
from ..tables.weights import delphi_weights
from .output import terminal_progress


def names(text: str) -> list[str]:
    """A name that holds a comma goes in double quotes."""
    return [name.strip() for name in next(csv.reader([text], skipinitialspace=True)) if name.strip()]


def add_reading_options(parser: ArgumentParser) -> None:
    reading = parser.add_argument_group(t("reading a file (worked out from the file, if not given)"))
    reading.add_argument("--sheet", metavar="S", help=t("a workbook's sheet, by name or number"))
    reading.add_argument("--encoding", help=t("such as gb18030 or big5"))
    reading.add_argument("--header-line", metavar="N", type=int, help=t("the line that holds the column names"))
    reading.add_argument("--decimal", choices=["point", "comma"], help=t("the decimal mark"))
    reading.add_argument("--dates", choices=["day-first", "month-first"], help=t("how to read 01/02/2024"))


def reading_from(args: Namespace) -> Reading:
    return Reading(**{name: getattr(args, name) for name in Reading.model_fields})


def add_table_options(parser: ArgumentParser) -> None:
    parser.add_argument("study", choices=study_keys())
    table = parser.add_argument_group(t("table (the simulated one, if none is given)"))
    table.add_argument("--public", action="store_true", help=t("the study's public table, downloaded once"))
    table.add_argument("--data", metavar="FILE", help=t("your own table"))
    table.add_argument("--spec", metavar="FILE.toml", help=t("what its columns mean"))
    table.add_argument("--target", metavar="COLUMN", help=t("the outcome to learn"))
    table.add_argument("--inputs", metavar="A,B", type=names, help=t("the indicators"))
    for option, meaning in (
        ("--increases", t("the outcome rises with these")),
        ("--decreases", t("the outcome falls with these")),
        ("--host", t("ofdi: the columns that describe the host")),
    ):
        table.add_argument(option, metavar="A,B", type=names, action="extend", default=[], help=meaning)
    table.add_argument("--better", choices=["low", "high", "neither"], help=t("which end of the outcome earns grade A"))
    table.add_argument("--date", metavar="COLUMN", help=t("when each row happened"))
    table.add_argument("--group", metavar="COLUMN", help=t("rows that are held out together"))
    table.add_argument(
        "--history", metavar="A+B", nargs="+", action="extend", default=[], help=t("inspection: history keys")
    )
    weights = table.add_mutually_exclusive_group()
    weights.add_argument(
        "--weights", metavar="A=2,B=1", nargs="?", const="", help=t("with no outcome: weights, equal if none are given")
    )
    weights.add_argument("--delphi", metavar="FILE", help=t("with no outcome: weights from a Delphi round"))
    add_reading_options(parser)


def dataset_from(args: Namespace) -> Dataset:
    options = (
        "public",
        "spec",
        "target",
        "inputs",
        "increases",
        "decreases",
        "date",
        "group",
        "history",
        "host",
        "better",
    )
    return load_dataset(
        args.study,
        args.data,
        weights=_weights(args),
        reading=reading_from(args),
        progress=terminal_progress(),
        **{name: getattr(args, name) for name in options},
    )


def _weights(args: Namespace) -> dict[str, float] | None:
    if args.delphi:
        return delphi_weights(read_whole(args.delphi), Path(args.delphi).name)
    if args.weights is None:
        return None
    try:
        return {name.strip(): float(weight) for name, weight in (pair.rsplit("=", 1) for pair in names(args.weights))}
    except ValueError as error:
        raise InputError("Write the weights as NAME=NUMBER, with commas between them.") from error
