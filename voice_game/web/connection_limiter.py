"""Limits the connections that have not yet authenticated.

Invariants:
- Only private addresses are served, and only under this machine's own address.
- An unauthenticated connection makes one request, and lasts at most `HANDSHAKE_TIMEOUT`.
- Above the limits the oldest one is dropped, so idle connections cannot exclude new ones.
"""

import asyncio
from collections.abc import Callable
from ipaddress import ip_address
from typing import cast

from aiohttp import web

from voice_game.web.rate_limits import TokenBucket, create_per_address

HANDSHAKE_TIMEOUT = 10.0  # seconds
MAX_PENDING, MAX_PENDING_PER_ADDRESS = 128, 24


class ConnectionLimiter:
    def __init__(self, create_handler: Callable[[], asyncio.Protocol]) -> None:
        self._create_handler = create_handler
        self._get_rate_limit = create_per_address(lambda: TokenBucket(burst=300, interval=0.02))
        self._pending: dict[asyncio.Transport, tuple[str, asyncio.TimerHandle]] = {}

    def create_protocol(self) -> asyncio.Protocol:
        return _AcceptProtocol(self._accept_connection)

    def mark_authenticated(self, transport: asyncio.Transport | None) -> None:
        """Cancel the handshake timeout of `transport`."""
        if transport in self._pending:
            self._pending.pop(transport)[1].cancel()

    def drop_pending(self) -> None:
        for transport in list(self._pending):
            self._drop_connection(transport)

    def _accept_connection(self, transport: asyncio.Transport) -> None:
        peer = transport.get_extra_info("peername")  # None if it has already gone
        if not (
            peer and ip_address(peer[0]).is_private and self._get_rate_limit(peer[0]).try_acquire()
        ):
            transport.abort()
            return
        pending = [other for other in self._pending if not other.is_closing()]
        from_peer = [other for other in pending if self._pending[other][0] == peer[0]]
        if len(from_peer) >= MAX_PENDING_PER_ADDRESS:
            self._drop_connection(from_peer[0])
        elif len(pending) >= MAX_PENDING:
            self._drop_connection(pending[0])
        timer = asyncio.get_running_loop().call_later(
            HANDSHAKE_TIMEOUT, self._drop_connection, transport
        )
        self._pending[transport] = peer[0], timer
        handler = self._create_handler()
        transport.set_protocol(handler)
        handler.connection_made(transport)

    def _drop_connection(self, transport: asyncio.Transport) -> None:
        self.mark_authenticated(transport)
        transport.abort()


class _AcceptProtocol(asyncio.Protocol):
    def __init__(self, on_connect: Callable[[asyncio.Transport], None]) -> None:
        self._on_connect = on_connect

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._on_connect(cast(asyncio.Transport, transport))


def is_same_origin(request: web.BaseRequest, needs_origin: bool) -> bool:
    """Return whether `request` has this machine's Host and no foreign Origin.

    No host name but localhost is accepted, which prevents DNS rebinding.
    """
    address, port = request.get_extra_info("sockname", ("", 0))
    names = [address, *["localhost"] * address.startswith("127.")]
    host = request.headers.get("Host")
    origin = request.headers.get("Origin", None if needs_origin else f"http://{host}")
    allowed_hosts = [name if port == 80 else f"{name}:{port}" for name in names]
    return host in allowed_hosts and origin == f"http://{host}"
