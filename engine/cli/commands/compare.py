from argparse import ArgumentParser, Namespace

from ...files import write_whole
from ...i18n import t
from ...lab.compare import compare
from ...lab.comparison import Comparison
from ...lab.diagnosis import diagnose
from ...lab.exchange import as_csv, as_json, as_record
from ...lab.methods import TITLES
from ...lab.tables import fairness, standings_table
from ..output import print_json, print_notes, terminal_progress
from ..table_options import add_table_options, dataset_from


def describe() -> str:
    return t("Compare optimizers on a study's published network, at equal budgets over many seeds.")


def configure(parser: ArgumentParser) -> None:
    add_table_options(parser)
    parser.add_argument(
        "--method",
        metavar="NAME[:SETTING=VALUE,...]",
        action="append",
        required=True,
        help=t("a contender, such as pso:population=40,w=0.5; one of {known}", known=", ".join(TITLES)),
    )
    parser.add_argument("--rows", type=int, metavar="N", help=t("training rows (three quarters, at most 2,000)"))
    parser.add_argument("--seeds", type=int, metavar="N", default=10, help=t("runs of each contender (10)"))
    parser.add_argument("--first-seed", type=int, metavar="N", default=0, help=t("the seed of the first run (0)"))
    parser.add_argument("--evaluations", type=int, metavar="N", default=4_000, help=t("the budget of each run (4,000)"))
    parser.add_argument("--goal", type=float, metavar="X", help=t("the training error that counts as success"))
    parser.add_argument("--judge", choices=["train", "test"], default="train", help=t("the error behind the verdict"))
    parser.add_argument("--jobs", type=int, metavar="N", help=t("cores to use (all, if the work is long)"))
    parser.add_argument("--scheduler", metavar="ADDRESS", help=t("send the runs to this Dask cluster"))
    parser.add_argument("--json", action="store_true", help=t("print the runs and the verdict as JSON"))
    parser.add_argument("--out", metavar="FILE", help=t("also save a .csv, or a .json with times for the lab"))


def run(args: Namespace) -> None:
    dataset = dataset_from(args)
    names = ("rows", "seeds", "first_seed", "evaluations", "goal", "judge", "jobs", "scheduler")
    options = {name: getattr(args, name) for name in names}
    comparison = compare(args.study, args.method, dataset, progress=terminal_progress(), **options)
    print_notes([*dataset.notes, *_troubles(comparison)])
    if args.out:
        write_whole(args.out, (as_csv if args.out.lower().endswith(".csv") else as_json)(comparison).encode())
    if args.json:
        print_json(as_record(comparison, timed=False))
    else:
        print(
            standings_table(comparison).to_string(index=False), fairness(comparison), comparison.verdict(), sep="\n\n"
        )


def _troubles(comparison: Comparison) -> list[str]:
    contenders = zip(comparison.names, comparison.plan.methods, comparison.trials, strict=True)
    return [f"{name}: {trouble}" for name, method, runs in contenders if (trouble := diagnose(method, runs))]
