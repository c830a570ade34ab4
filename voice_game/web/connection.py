"""One client's WebSocket. Sends never block the game, and pending updates are merged."""

import asyncio
import contextlib
from collections.abc import AsyncGenerator
from typing import Any

import msgspec
from aiohttp import WSMsgType, web

from voice_game.web import messages
from voice_game.web.messages import ClientRequest, Hello
from voice_game.web.rate_limits import TokenBucket

HEARTBEAT_INTERVAL = 8.0  # idle seconds before a ping, whose pong is due in half that time
KEEPALIVE_INTERVAL = 4.0  # seconds between empty messages, since a page cannot see pings
SEND_TIMEOUT = 5.0  # seconds


class Connection:
    def __init__(self, request: web.BaseRequest) -> None:
        self._request = request
        self.socket = web.WebSocketResponse(
            timeout=1,
            heartbeat=HEARTBEAT_INTERVAL,
            autoping=False,  # so that pings count against the rate limit
            max_msg_size=messages.MAX_MESSAGE_BYTES,
            compress=False,
        )
        self._pending: dict[str, Any] = {}
        self._last_view: dict[str, Any] = {}
        self._has_pending = asyncio.Event()

    @property
    def can_upgrade(self) -> bool:
        # The page names no subprotocol, and aiohttp would print a warning about any that is named.
        if "Sec-WebSocket-Protocol" in self._request.headers:
            return False
        try:
            return bool(self.socket.can_prepare(self._request))
        except ValueError:  # a header that is not ASCII
            return False

    async def receive_hello(self) -> Hello | None:
        await self.socket.prepare(self._request)
        frame = await self.socket.receive()
        return _decode_message(frame.data, Hello) if frame.type is WSMsgType.TEXT else None

    async def receive_requests(self, rate_limit: TokenBucket) -> AsyncGenerator[ClientRequest]:
        """Yield requests until the client leaves, exceeds `rate_limit`, or sends an invalid one."""
        writer = asyncio.create_task(self._write_updates())
        try:
            async for frame in self.socket:
                if not rate_limit.try_acquire():
                    return
                if frame.type is WSMsgType.PING:
                    await self.socket.pong(frame.data)
                elif frame.type is WSMsgType.TEXT and (
                    request := _decode_message(frame.data, ClientRequest)
                ):
                    yield request
                elif frame.type is not WSMsgType.PONG:
                    return
                await asyncio.sleep(0)  # yield to the event loop during a burst
        finally:
            writer.cancel()

    def update_view(self, view: dict[str, Any]) -> None:
        """Queue the keys of `view` that have changed since the last call."""
        previous, self._last_view = self._last_view, view
        changes = {key: value for key, value in view.items() if previous.get(key, ...) != value}
        if changes:
            self.queue_update(view=self._pending.get("view", {}) | changes)

    def queue_update(self, **update: object) -> None:
        self._pending |= update
        self._has_pending.set()

    async def reject(self, **update: object) -> None:
        await self._send_update(update)
        await self.socket.close()

    def abort(self) -> None:
        if transport := self._request.transport:
            transport.abort()

    async def _write_updates(self) -> None:
        while True:
            with contextlib.suppress(TimeoutError):
                async with asyncio.timeout(KEEPALIVE_INTERVAL):
                    await self._has_pending.wait()
            self._has_pending.clear()
            update, self._pending = self._pending, {}
            await self._send_update(update)
            if "replaced" in update:
                await self.socket.close()

    async def _send_update(self, update: dict[str, Any]) -> None:
        try:
            async with asyncio.timeout(SEND_TIMEOUT):
                await self.socket.send_frame(msgspec.json.encode(update), WSMsgType.TEXT)
        except OSError:
            self.abort()


def _decode_message(text: str, message_type: Any) -> Any:
    try:
        return msgspec.json.decode(text, type=message_type)
    except ValueError, RecursionError:
        return None
