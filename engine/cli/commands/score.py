import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from ...errors import InputError
from ...files import write_whole
from ...i18n import t
from ...model import load_model
from ...tables.load import open_table
from ...tables.scored import scored
from ...tables.write import csv_chunks, to_excel_csv, to_xlsx
from ..output import print_notes
from ..table_options import add_reading_options, reading_from


def describe() -> str:
    return t("Print a file's rows as CSV, with score, low, high, grade and note.")


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("model", metavar="MODEL")
    parser.add_argument("file", metavar="FILE")
    parser.add_argument("--out", metavar="FILE", help=t("save for Excel instead, as .xlsx or .csv"))
    add_reading_options(parser)


def run(args: Namespace) -> None:
    suffix = Path(args.out or "").suffix.lower()
    if suffix in (".xls", ".ods"):
        raise InputError("Scores are saved as .xlsx or .csv, not as {suffix}.", suffix=suffix)
    model = load_model(args.model)
    table = open_table(args.file, model.spec, reading_from(args))
    as_workbook = suffix == ".xlsx"
    result = scored(model, table, as_typed=not as_workbook)
    print_notes(table.notes)
    if args.out:
        write_whole(args.out, to_xlsx(result) if as_workbook else to_excel_csv(result))
    else:
        sys.stdout.writelines(csv_chunks(result))
