from argparse import ArgumentParser, Namespace

from ...files import write_whole
from ...i18n import t
from ...tables.template import template
from ..table_options import add_table_options, dataset_from


def describe() -> str:
    return t("Save an empty workbook with a table's columns, to fill in.")


def configure(parser: ArgumentParser) -> None:
    add_table_options(parser)
    parser.add_argument("--out", metavar="FILE.xlsx", required=True)


def run(args: Namespace) -> None:
    write_whole(args.out, template(dataset_from(args).spec))
