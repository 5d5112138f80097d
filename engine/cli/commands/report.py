from argparse import ArgumentParser, Namespace
from pathlib import Path

import numpy as np
import pandas as pd

from ...analysis.goal import Goal
from ...analysis.seek import seek
from ...errors import InputError
from ...files import write_whole
from ...i18n import t
from ...report import html_report
from ...scenario import scenario_of
from ...tables.encode import encode
from ...tables.spec import Spec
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
    if Path(args.out).exists() and any(Path(args.out).samefile(given) for given in (args.model, args.file)):
        raise InputError("The report would overwrite {path}. Choose another name for it.", path=args.out)
    scenario = scenario_of(model, frame, args.row).moved(
        model.spec, dict(_change(model.spec, entry) for entry in args.change)
    )
    plan = seek(model, scenario.values(model.spec), Goal.of(model, args.grade)).best if args.grade else None
    write_whole(args.out, html_report(model, scenario, plan).encode())


def _change(spec: Spec, entry: str) -> tuple[str, float]:
    """The value is read as a cell of the table would be, so a level goes by its name."""
    column, _, cell = entry.partition("=")
    alone = spec.model_copy(update={"indicators": (spec.indicators[spec.position(column)],)})
    value = float(encode(alone, pd.DataFrame({column: [cell]})).values[0, 0])
    if not np.isfinite(value):
        raise InputError("“{value}” is not a value of {name}.", value=cell, name=alone.indicators[0].name)
    return column, value
