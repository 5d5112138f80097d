import sys
from argparse import ArgumentParser, Namespace

from ...i18n import t
from ...tables.load import open_table
from ...tables.write import csv_chunks
from ..output import print_notes
from ..table_options import add_reading_options, reading_from


def describe() -> str:
    return t("Print a file as it was understood, as clean CSV.")


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE")
    add_reading_options(parser)


def run(args: Namespace) -> None:
    table = open_table(args.file, reading=reading_from(args))
    print_notes(table.notes)
    sys.stdout.writelines(csv_chunks(table.frame))
