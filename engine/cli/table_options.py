"""The options that name a study and its table."""

from argparse import ArgumentParser, Namespace

from ..i18n import t
from ..studies import study_keys
from ..tables.dataset import Dataset
from ..tables.load import load_dataset


def names(text: str) -> list[str]:
    return [name.strip() for name in text.split(",") if name.strip()]


def add_table_options(parser: ArgumentParser) -> None:
    parser.add_argument("study", choices=study_keys())
    table = parser.add_argument_group(t("table (the simulated one, if none is given)"))
    table.add_argument("--data", metavar="FILE", help=t("your own table"))
    table.add_argument("--spec", metavar="FILE.toml", help=t("what its columns mean"))
    table.add_argument("--target", metavar="COLUMN", help=t("the outcome to learn"))
    table.add_argument("--inputs", metavar="A,B", type=names, help=t("the indicators"))
    table.add_argument("--increases", metavar="A,B", type=names, default=[], help=t("the outcome rises with these"))
    table.add_argument("--decreases", metavar="A,B", type=names, default=[], help=t("the outcome falls with these"))
    table.add_argument("--date", metavar="COLUMN", help=t("when each row happened"))
    table.add_argument(
        "--history", metavar="A+B", nargs="+", action="extend", default=[], help=t("inspection: history keys")
    )
    table.add_argument(
        "--host", metavar="A,B", type=names, default=[], help=t("ofdi: the columns that describe the host")
    )


def dataset_from(args: Namespace) -> Dataset:
    options = ("spec", "target", "inputs", "increases", "decreases", "date", "history", "host")
    return load_dataset(args.study, args.data, **{name: getattr(args, name) for name in options})
