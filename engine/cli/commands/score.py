import sys
from argparse import ArgumentParser, Namespace

from ...i18n import t
from ...model import load_model
from ...tables.load import open_table
from ...tables.write import to_csv
from ..output import print_notes


def describe() -> str:
    return t("Print a file's rows as CSV, with score, low, high, grade and note.")


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("model", metavar="MODEL")
    parser.add_argument("file", metavar="FILE")


def run(args: Namespace) -> None:
    model = load_model(args.model)
    table = open_table(args.file, model.spec)
    print_notes(table.notes)
    sys.stdout.write(to_csv(model.score(table.frame)))
