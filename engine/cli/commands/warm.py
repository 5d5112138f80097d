from argparse import ArgumentParser, Namespace

from ...i18n import t
from ..output import print_notes, terminal_progress


def describe() -> str:
    return t("Train and cache what the pages need, so that a workshop never waits.")


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("studies", nargs="*", metavar="STUDY", help=t("only these studies"))
    parser.add_argument("--models-only", action="store_true", help=t("leave out the experiments in the tabs"))


def run(args: Namespace) -> None:
    from ...warming import warm

    print_notes(warm(args.studies, args.models_only, terminal_progress()))
    print(t("The cache is warm."))
