import sys
from argparse import ArgumentParser, Namespace

from ...analysis.ranking import INPUT_ERROR, caveat, rank_sites
from ...i18n import t
from ...model import load_model
from ...tables.load import open_table
from ...tables.write import to_csv
from ..output import print_notes
from ..table_options import add_reading_options, reading_from


def describe() -> str:
    return t("Print a file's candidates as CSV, best first, with their chance of each rank.")


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("model", metavar="MODEL")
    parser.add_argument("file", metavar="FILE")
    add_reading_options(parser)
    parser.add_argument(
        "--input-error",
        type=float,
        default=INPUT_ERROR,
        metavar="SHARE",
        help=t("How far each figure may be off, as a share of the usual difference between sites."),
    )


def run(args: Namespace) -> None:
    model = load_model(args.model)
    table = open_table(args.file, model.spec, reading_from(args))
    print_notes(table.notes)
    print_notes(filter(None, [model.spec.source.simulated and t("Trained on simulated data."), caveat(model)]))
    sys.stdout.write(to_csv(rank_sites(model, table.frame, args.input_error)))
