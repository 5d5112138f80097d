"""The presenter's Room tab: the code to scan, the address behind it, and who has come."""

import pandas as pd
import streamlit as st

from engine.i18n import t
from engine.workshop import door, link
from engine.workshop.door import Presenter
from engine.workspace_limits import GUEST

from ..parts.binding import bound
from ..parts.outcome import attempt, show_refusal
from ..parts.widgets import plain
from .frame import rerun_on


def show_room(presenter: Presenter) -> None:
    if not door.in_workshop_mode():
        st.info(
            t(
                "Phones cannot reach this server. To invite them, start RiskDial with `riskdial workshop`. The presenter view and Delphi rounds on paper work as it is."
            )
        )
    if not (key := door.current_key()):
        st.markdown(
            t(
                "Opening the room makes a link and its QR code. Guests who have it see the model and the case shown on this page, but not the table behind them."
            )
        )
        st.button(t("Open the room"), on_click=attempt, args=("open", door.open_room, presenter), type="primary")
        show_refusal("open")
        return
    address = link.chosen_address()
    left, right = st.columns([6, 5], gap="large")
    with left, st.container(key="qr"):
        if address:
            url = link.room_link(address, st.get_option("server.port"), key)
            st.image(link.qr_code(url), width=480, alt=t("The QR code of the room's link"))
            st.code(url, language=None, wrap_lines=True)
        else:
            st.warning(t("This machine is on no network. Join the venue's Wi-Fi or a phone's hotspot, then refresh."))
    with right:
        _address(presenter, address)
        limits = {"size": round(GUEST.upload_bytes / 2**20), "rows": f"{GUEST.rows:,}", "seconds": GUEST.job_seconds}
        st.toggle(
            t("Guests may try their own tables"),
            key="own-tables",
            persist_state="session",
            help=t(
                "Each guest gets this study's whole page, in private, with files of up to {size} MB and {rows} rows, and {seconds} seconds for a training.",
                **limits,
            ),
        )
        _guests(presenter)
        with st.popover(t("Close the room")):
            st.markdown(t("This link will stop working for good. Votes and the wall are kept."))
            st.button(t("Close it now"), on_click=door.close_room, args=(presenter,), type="primary")


def _address(presenter: Presenter, address: str) -> None:
    listed = link.addresses()
    bound(
        st.selectbox,
        "address",
        address or None,
        lambda chosen: attempt("address", link.choose_address, presenter, chosen or ""),
        t("Address in the link"),
        list(dict.fromkeys([*listed, *filter(None, [address])])),
        format_func=lambda choice: f"{choice} ({listed[choice]})" if listed.get(choice) else choice,
        accept_new_options=True,
        help=t(
            "Pick the network that the phones are on, or type a name. Choose before a vote: under another address a phone counts as a new guest."
        ),
    )
    show_refusal("address")


@st.fragment
def _guests(presenter: Presenter) -> None:
    rerun_on("guests", "guests", "connected")
    guests = door.guests(presenter)
    if not guests:
        st.markdown(t("Nobody has come in yet."))
        st.caption(
            t(
                "If phones cannot load the page, the venue's network may keep devices apart. Try another address or a phone's hotspot, or take the votes on paper."
            )
        )
        return
    rows = [
        (plain(guest.label), guest.device, t("Connected") if guest.connected else f":gray[{t('Away')}]")
        for guest in guests
    ]
    table = pd.DataFrame(rows, columns=[t("Guest"), t("Device"), t("State")])
    st.table(table, border="horizontal", hide_index=True, height=300 if len(guests) > 7 else "content")


@st.fragment
def head_count() -> None:
    rerun_on("count", "connected")
    if door.current_key():
        st.badge(t("Room open, {count} connected", count=len(door.connected())), color="green")
