import sys
from argparse import ArgumentParser, Namespace

from ...i18n import t
from ..output import print_notes
from ..table_options import add_table_options, dataset_from


def describe() -> str:
    return t("Print a table's spec, to edit and pass back with --spec.")


def configure(parser: ArgumentParser) -> None:
    add_table_options(parser)


def run(args: Namespace) -> None:
    dataset = dataset_from(args)
    print_notes(dataset.notes)
    sys.stdout.write(dataset.spec.to_toml())
