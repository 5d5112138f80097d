import sys
from argparse import ArgumentParser, Namespace

from ...analysis.inspection_plan import Policy, pick_list, try_policy
from ...i18n import t
from ...model import load_model
from ...tables.load import open_table
from ...tables.write import to_csv
from ..output import print_notes
from ..table_options import add_reading_options, reading_from


def describe() -> str:
    return t("Print the declarations to inspect, as CSV.")


def configure(parser: ArgumentParser) -> None:
    usual = Policy()
    parser.add_argument("model", metavar="MODEL")
    parser.add_argument("file", metavar="FILE")
    parser.add_argument(
        "--budget", type=float, default=usual.budget, metavar="SHARE", help=t("the share to inspect, from 0 to 1")
    )
    parser.add_argument(
        "--random-share",
        type=float,
        default=usual.random_share,
        metavar="SHARE",
        help=t("the share of those inspections to draw at random"),
    )
    parser.add_argument("--seed", type=int, default=0)
    add_reading_options(parser)


def run(args: Namespace) -> None:
    model, policy = load_model(args.model), Policy(budget=args.budget, random_share=args.random_share)
    table = open_table(args.file, model.spec, reading_from(args))
    picked = pick_list(model, table.frame, policy, args.seed)
    print_notes([*table.notes, *([try_policy(model, policy).verdict()] if model.validation else [])])
    sys.stdout.write(to_csv(picked))
