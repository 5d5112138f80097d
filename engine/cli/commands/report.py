from argparse import ArgumentParser, Namespace

from ...files import write_whole
from ...i18n import t
from ...report import report_row
from ..case_options import add_case_options, open_case


def describe() -> str:
    return t("Write a self-contained HTML report on one row.")


def configure(parser: ArgumentParser) -> None:
    add_case_options(parser, as_json=False)
    parser.add_argument("--out", metavar="FILE.html", required=True)
    parser.add_argument(
        "--change",
        metavar="A=VALUE",
        action="append",
        default=[],
        help=t("Report on the row with this indicator changed."),
    )
    parser.add_argument(
        "--grade", metavar="G", help=t("The grade that the plan aims for. By default, the next better one.")
    )


def run(args: Namespace) -> None:
    model, frame = open_case(args)
    changes = {name: cell for name, _, cell in (entry.partition("=") for entry in args.change)}
    write_whole(args.out, report_row(model, frame, args.row, changes, args.grade).encode())
