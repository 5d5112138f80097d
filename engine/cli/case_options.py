"""The arguments that name a model and one row of a file."""

from argparse import ArgumentParser, Namespace

import pandas as pd

from ..i18n import t
from ..model import Model, load_model
from ..tables.load import open_table
from .output import print_notes


def add_case_options(parser: ArgumentParser) -> None:
    parser.add_argument("model", metavar="MODEL")
    parser.add_argument("file", metavar="FILE")
    parser.add_argument("--row", type=int, required=True, metavar="N", help=t("Rows count from 1."))
    parser.add_argument("--json", action="store_true", help=t("Print the result as JSON."))


def open_case(args: Namespace) -> tuple[Model, pd.DataFrame]:
    """The model and the table. What there is to know about the row goes to standard error."""
    model = load_model(args.model)
    table = open_table(args.file, model.spec)
    print_notes(table.notes)
    if 1 <= args.row <= len(table.frame):
        print_notes(filter(None, model.score(table.frame.iloc[[args.row - 1]])["note"]))
    return model, table.frame
