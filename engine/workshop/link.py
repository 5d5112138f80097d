"""The room's link, and the addresses under which phones may reach this machine."""

import ipaddress
import os
import re
import socket

import psutil

from ..errors import InputError
from .door import MODE_VARIABLE, Presenter
from .store import changing, facts, set_facts

JOIN_PATH = "/join/"
REHEARSAL_HOST = "guest.localhost"  # browsers take any name under localhost for this machine

_ADDRESS = re.compile(r"(?P<scheme>https?://)?(?P<host>[a-z\d][a-z\d.-]{0,252}|\[[\da-f:]+\])(?P<port>:\d{1,5})?/?")
_VIRTUAL = re.compile(r"docker|br-|veth|virbr|vmnet|vbox|vmware|virtualbox|u?tun|tap|wg|tailscale", re.IGNORECASE)


def on_the_network() -> bool:
    return os.environ.get(MODE_VARIABLE) == "network"


def addresses() -> dict[str, str]:
    """This machine's addresses, the likeliest first, each with the name of its network adapter."""
    if not on_the_network():
        return {REHEARSAL_HOST: ""}
    running = {adapter for adapter, state in psutil.net_if_stats().items() if state.isup}
    found = {
        ipaddress.IPv4Address(entry.address): adapter
        for adapter, entries in psutil.net_if_addrs().items()
        for entry in entries
        if adapter in running and entry.family == socket.AF_INET
    }
    usable = [address for address in found if not (address.is_loopback or address.is_link_local)]
    usable.sort(key=lambda address: (bool(_VIRTUAL.match(found[address])), not address.is_private))
    return {str(address): found[address] for address in usable}


def choose_address(_: Presenter, address: str) -> None:
    """An address, a host name or the start of a URL. Empty means the likeliest."""
    address = address.strip().lower()
    if address and not _ADDRESS.fullmatch(address):
        raise InputError("“{address}” is not an address. Write one like 192.168.1.20 or laptop.local.", address=address)
    with changing("door") as db:
        set_facts(db, address=address, address_was_listed="yes" * (address in addresses()))


def chosen_address() -> str:
    """Empty if the machine is on no network. A listed address that it has since lost, at another venue, gives way."""
    (address, was_listed), listed = facts("address", "address_was_listed"), addresses()
    return address if address and (address in listed or not was_listed) else next(iter(listed), "")


def room_link(address: str, port: int, key: str) -> str:
    """An address that names its scheme, as a proxy's does, is taken as it stands."""
    parts = _ADDRESS.fullmatch(address)
    assert parts is not None
    own_port = "" if parts["scheme"] else f":{port}"
    return f"{parts['scheme'] or 'http://'}{parts['host']}{parts['port'] or own_port}{JOIN_PATH}{key}"


def qr_code(link: str) -> str:
    """As a data URL. It is black on white in both themes, because some cameras cannot read a reversed code."""
    import segno

    return segno.make(link, error="m", micro=False).svg_data_uri(light="white", border=3, omitsize=True)
