"""Serves the page in the game's event loop, and keeps every connected client up to date."""

import asyncio
import contextlib
import errno
import logging
from ipaddress import IPv4Address

from aiohttp import web
from aiohttp.http import HttpProcessingError

from voice_game.core.errors import UserError
from voice_game.core.outputs import Caption
from voice_game.dialog.runner import DialogRunner
from voice_game.web import address, static_files
from voice_game.web.captions import CaptionHistory
from voice_game.web.client_view import ClientViewBuilder
from voice_game.web.connection import Connection
from voice_game.web.connection_limiter import ConnectionLimiter, is_same_origin
from voice_game.web.handlers import RequestHandler
from voice_game.web.invitation import Invitation
from voice_game.web.messages import RequestError
from voice_game.web.session_tokens import MatchKey, SavedTokens, SessionToken, TokenRegistry

# Server errors are logged, but malformed requests must not be printed over the game.
logger = logging.getLogger(__name__)
logger.addFilter(lambda r: not (r.exc_info and isinstance(r.exc_info[1], HttpProcessingError)))


class WebServer:
    invitation: Invitation
    _bound_address: IPv4Address
    _listener: asyncio.Server

    def __init__(self, runner: DialogRunner, tokens: TokenRegistry) -> None:
        self.runner, self.session, self.tokens = runner, runner.dialog.session, tokens
        self._handler, self._captions = RequestHandler(runner, tokens), CaptionHistory()
        self._connections: dict[SessionToken, Connection] = {}
        self._scheduled_update: asyncio.Handle | None = None
        self._http = web.Server(self._handle_http, logger=logger, access_log=None, lingering_time=0)
        self._limiter = ConnectionLimiter(self._http)

    async def start(self, saved_tokens: SavedTokens | None) -> None:
        """Start listening. `saved_tokens` are honoured only if their match is unfinished."""
        match_keys = [(m.number, (m.state or {}).get("seed")) for m in self.session.saved_matches]
        if saved_tokens and saved_tokens.match_key in (*match_keys, self._get_match_key()):
            self.tokens.suspended = saved_tokens
        self._bound_address, ports = address.get_bind_address()
        host = address.get_lan_address(self._bound_address)
        self._listener = await self._bind_first_free(ports)
        port = self._listener.sockets[0].getsockname()[1]
        self.invitation = Invitation(str(host), port, self.tokens.code)
        logger.info("serving phones on %s", self.invitation.address)
        self.runner.observers.append(self._schedule_update)
        self.runner.claim_observers.append(self._handler.apply_claim)
        self._update_clients()

    def announce_invitation(self) -> None:
        host = str(address.get_lan_address(self._bound_address))
        self.invitation = invitation = Invitation(host, self.invitation.port, self.tokens.code)
        # Plain output is for screen readers, which would read a QR code out block by block.
        format_text = (
            invitation.format_line if self.session.settings.plain else invitation.format_qr_text
        )
        self.runner.invitation_text = format_text()
        self.runner.announce(invitation.format_speech())

    async def stop(self) -> None:
        self.runner.observers.remove(self._schedule_update)
        self.runner.claim_observers.remove(self._handler.apply_claim)
        self.runner.invitation_text = ""
        self._listener.close()
        self._limiter.drop_pending()
        connections, self._connections = self._connections, {}
        for connection in connections.values():
            connection.abort()
        await self._http.shutdown(timeout=1)

    async def _bind_first_free(self, ports: range) -> asyncio.Server:
        loop, host = asyncio.get_running_loop(), str(self._bound_address)
        for port in ports:
            try:
                return await loop.create_server(self._limiter.create_protocol, host, port)
            except OSError as error:
                if error.errno != errno.EADDRINUSE:
                    break
        variable = address.ADDRESS_VARIABLE
        raise UserError(f"I can't open a port for phones: choose another with {variable}.")

    def _get_match_key(self) -> MatchKey | None:
        match = self.session.match
        return (match.number, match.game.seed) if match and not match.game.is_over else None

    def _schedule_update(self, captions: list[Caption]) -> None:
        """Defer the update, so that audio and input never wait for the clients."""
        self._captions.add_captions(captions)
        if not self._scheduled_update:
            self._scheduled_update = asyncio.get_running_loop().call_soon(self._update_clients)

    def _update_clients(self) -> None:
        if self._scheduled_update:
            self._scheduled_update.cancel()
        self._scheduled_update = None
        self._handler.release_unseated()
        self.tokens.sync_with_match(self._get_match_key())
        if not self.session.game or self.session.game.is_between_rounds:
            self._captions.pace = ""
        if self._connections:
            builder = ClientViewBuilder(self._handler, self._captions, self.invitation)
            for token, connection in self._connections.items():
                connection.update_view(builder.build_view(token))

    async def _handle_http(self, request: web.BaseRequest) -> web.StreamResponse:
        is_socket = request.path == "/socket"
        if request.method != "GET" or not is_same_origin(request, needs_origin=is_socket):
            response = web.Response(status=403, text="Open the address that the speaker gives.")
        elif not is_socket:
            response = static_files.serve_file(request)
        elif (connection := Connection(request)).can_upgrade:
            with contextlib.suppress(ConnectionError):
                await self._handle_socket(connection, request)
            connection.abort()
            # It is unprepared if the client left during the handshake.
            return connection.socket if connection.socket.prepared else web.Response()
        else:
            response = web.Response(status=400, text="This address is for the page's socket.")
        response.force_close()
        return response

    async def _handle_socket(self, connection: Connection, request: web.BaseRequest) -> None:
        if not (hello := await connection.receive_hello()):
            return
        try:
            secret, token = self.tokens.authenticate(hello, request.remote or "")
        except RequestError as error:
            await connection.reject(
                locked=str(error), waiting=self.tokens.is_suspended(hello.token)
            )
            return
        if not token.rate_limit.try_acquire():
            return
        logger.info("%s connected from %s", token.role, request.remote)
        self._limiter.mark_authenticated(request.transport)
        if previous := self._connections.get(token):  # another tab, or a half-open connection
            previous.queue_update(replaced=True)
        self._connections[token], token.is_connected = connection, True
        connection.queue_update(ticket=secret)
        self._update_clients()
        try:
            async with contextlib.aclosing(
                connection.receive_requests(token.rate_limit)
            ) as requests:
                async for client_request in requests:
                    try:
                        self._handler.handle_request(token, client_request)
                        connection.queue_update(reply="")
                        self._update_clients()
                    except RequestError as error:
                        connection.queue_update(reply=str(error))
        finally:
            if self._connections.get(token) is connection:
                del self._connections[token]
                token.is_connected = False
                self._schedule_update([])
