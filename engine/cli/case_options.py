"""The arguments that name a model and one row of a file."""

from argparse import ArgumentParser, Namespace

import pandas as pd

from ..i18n import t
from ..model import Model, load_model
from ..scenario import scenario_of
from ..tables.load import open_table
from .output import print_notes
from .table_options import add_reading_options, reading_from


def add_case_options(parser: ArgumentParser, as_json: bool = True) -> None:
    parser.add_argument("model", metavar="MODEL")
    parser.add_argument("file", metavar="FILE")
    parser.add_argument("--row", type=int, required=True, metavar="N", help=t("the row, counted from 1"))
    if as_json:
        parser.add_argument("--json", action="store_true", help=t("print the result as JSON"))
    add_reading_options(parser)


def open_case(args: Namespace) -> tuple[Model, pd.DataFrame]:
    """The model and the table. What there is to know about the row goes to standard error."""
    model = load_model(args.model)
    table = open_table(args.file, model.spec, reading_from(args))
    print_notes(table.notes)
    scenario_of(model, table.frame, args.row)  # refuses a bad row or cell by its number in the whole file
    print_notes(filter(None, model.score(table.frame.iloc[[args.row - 1]])["note"]))
    return model, table.frame
