from argparse import ArgumentParser, Namespace

from ...i18n import t
from ...launch import launch


def describe() -> str:
    return t("Open the app, for this machine only.")


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("--port", type=int)
    parser.add_argument("--no-browser", action="store_true", help=t("do not open a browser"))


def run(args: Namespace) -> None:
    launch({"server.port": args.port, "server.headless": args.no_browser or None})
