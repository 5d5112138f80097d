import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

import pandas as pd

from ...analysis.delphi import CV_LIMIT, read_ratings, summarise
from ...files import read_whole
from ...i18n import t
from ...tables.write import to_csv
from ..output import print_json, print_notes
from ..table_options import add_reading_options, reading_from


def describe() -> str:
    return t("Summarise a Delphi round: mean, SD and CV per indicator, and Kendall's W.")


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", help=t("one indicator a row, named in the first column"))
    parser.add_argument("--experts-in-rows", action="store_true", help=t("one expert a row instead"))
    parser.add_argument(
        "--threshold", type=float, default=CV_LIMIT, metavar="CV", help=t("drop indicators whose CV reaches this")
    )
    parser.add_argument("--json", action="store_true")
    add_reading_options(parser)


def run(args: Namespace) -> None:
    ratings = read_ratings(read_whole(args.file), Path(args.file).name, args.experts_in_rows, reading_from(args))
    found = summarise(ratings.names, ratings.values, args.threshold)
    print_notes([*ratings.notes, found.verdict()])
    if args.json:
        print_json(found.as_json())
    else:
        columns = {"name": found.names, "mean": found.mean, "sd": found.sd, "cv": found.cv, "kept": found.kept}
        sys.stdout.write(to_csv(pd.DataFrame(columns).round(6)))
