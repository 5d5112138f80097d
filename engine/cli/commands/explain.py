from argparse import ArgumentParser, Namespace

import numpy as np

from ...analysis.answers import explain_row, row_values
from ...analysis.attribution import reasons
from ...charts.effects import shown_steps
from ...i18n import t
from ..case_options import add_case_options, open_case
from ..output import print_json, print_notes


def describe() -> str:
    return t("Show how much each indicator adds to one row's score, against a typical case.")


def configure(parser: ArgumentParser) -> None:
    add_case_options(parser)


def run(args: Namespace) -> None:
    model, frame = open_case(args)
    if args.json:
        print_json(explain_row(model, frame, args.row))
        return
    values, typical = row_values(model, frame, args.row), model.profile.typical
    found, (baseline, score) = reasons(model, typical, values), model.predict(np.stack([typical, values]))
    first, steps, last = shown_steps(model.spec, baseline, np.array([reason.amount for reason in found]))
    lines = [
        (first, f"{t('Typical case')} · {model.grades.letter(baseline)}"),
        *((step, f"{reason.name}: {reason.detail}") for step, reason in zip(steps, found, strict=True)),
        (last, f"{t('This case')} · {model.grades.letter(score)}"),
    ]
    width = max(len(figure) for figure, _ in lines)
    for figure, words in lines:
        print(f"{figure:>{width}}  {words}")
    print_notes([t("This shows what the model learned from its table, not what causes what.")])
