"""Chooses the address to serve on, without sending any packets."""

import os
import socket
from ipaddress import IPv4Address

import psutil

from voice_game.core.errors import UserError

ADDRESS_VARIABLE = "VOICE_GAME_PHONES"
ANY_ADDRESS = IPv4Address(0)
DEFAULT_PORT = 7777
PORT_RANGE_SIZE = 20
# Containers, virtual machines and VPNs have private addresses too, which no phone can reach.
VIRTUAL_INTERFACE_PREFIXES = (
    "br-",
    "bridge",
    "docker",
    "tap",
    "tun",
    "utun",
    "veth",
    "vir",
    "vbox",
    "vm",
    "wg",
    "zt",
)


def get_bind_address() -> tuple[IPv4Address, range]:
    """Return the address to listen on, and the ports to try."""
    host, _, port = os.environ.get(ADDRESS_VARIABLE, "").partition(":")
    try:
        address, first_port = IPv4Address(host or ANY_ADDRESS), int(port or DEFAULT_PORT)
    except ValueError:
        first_port = -1
    if first_port not in range(2**16):
        raise UserError(
            f"Set {ADDRESS_VARIABLE} to an address and a port, like 192.168.1.20:{DEFAULT_PORT}."
        )
    return address, range(first_port, min(first_port + PORT_RANGE_SIZE, 2**16))


def get_lan_address(bound: IPv4Address) -> IPv4Address:
    """Return the address for phones to use. DHCP may change it, so do not cache it."""
    if bound != ANY_ADDRESS:
        return bound
    up = {name for name, state in psutil.net_if_stats().items() if state.isup}
    addresses = [
        (name.lower().startswith(VIRTUAL_INTERFACE_PREFIXES), IPv4Address(entry.address))
        for name, entries in psutil.net_if_addrs().items()
        for entry in entries
        if name in up and entry.family == socket.AF_INET
    ]
    ranked = sorted(
        (virtual, not str(address).startswith("192.168."), address)
        for virtual, address in addresses
        if address.is_private and not (address.is_loopback or address.is_link_local)
    )
    if not ranked:
        raise UserError("I'm not on a home network: connect me to the Wi-Fi, then say use phones.")
    return ranked[0][-1]
