import os
from argparse import ArgumentParser, Namespace

from ...i18n import t
from ...launch import launch
from ...workshop.door import MODE_VARIABLE, Presenter
from ...workshop.link import choose_address
from ...workspace_limits import LOCAL
from ..output import print_notes
from . import app


def describe() -> str:
    return t("Open the app to the local network, for a room of guests.")


def configure(parser: ArgumentParser) -> None:
    app.configure(parser)
    parser.add_argument("--address", help=t("the address for the room's link, if not this machine's likeliest"))
    parser.add_argument("--rehearse", action="store_true", help=t("stay off the network, and play the guests yourself"))


def run(args: Namespace) -> None:
    os.environ[MODE_VARIABLE] = "rehearsal" if args.rehearse else "network"
    if args.address is not None:
        choose_address(Presenter(LOCAL), args.address)
    if args.rehearse:
        reach = t("Rehearsal: only this machine can reach RiskDial.")
    else:
        reach = t(
            "RiskDial is serving the local network, without encryption. Only this machine and people with the room's link get in."
        )
    print_notes([reach, t("Open the room on the Workshop page, in a browser on this machine.")])
    launch(
        {
            "server.address": "127.0.0.1" if args.rehearse else "0.0.0.0",
            "server.port": args.port,
            "server.headless": args.no_browser or None,
            "browser.serverAddress": "localhost",  # or Streamlit would look up the machine's address on the internet
        }
    )
