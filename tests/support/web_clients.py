"""A game that serves phones on loopback, and clients that use the page's protocol."""

import asyncio
import contextlib
import json
import threading
from functools import partial
from random import Random

import aiohttp
from support.scripted_session import create_library
from support.waiting import TIMEOUT, wait_until

from voice_game.core.actions import Source, TextInput
from voice_game.core.cards import Saying
from voice_game.core.effects import Sound
from voice_game.core.hardware import Equipment
from voice_game.core.outputs import Speech
from voice_game.core.settings import Settings
from voice_game.decks.deck import Deck, DeckKind
from voice_game.decks.library import Library
from voice_game.dialog.manager import DialogManager
from voice_game.dialog.session import GameSession
from voice_game.runtime.effect_runner import EffectRunner
from voice_game.runtime.web_startup import start_web_server
from voice_game.storage.data_directory import DataDirectory

PLAYER_NAMES = ("Ann", "Ben", "Cat", "Dan")
SAYINGS = tuple(
    Saying(phrase=phrase, origin=f"The true origin is number {number}.")
    for number, phrase in enumerate(("Red herring", "Cold feet", "Spill the beans", "Break a leg"))
)


class ClientPool:
    """Clients of the game at `url`, on an event loop with its own thread."""

    def __init__(self, url="", code=""):
        self.url, self.code, self.clients = url, code, []
        self.loop = asyncio.new_event_loop()
        self.thread = threading.Thread(target=self.loop.run_forever, daemon=True)
        self.thread.start()

    def run(self, coroutine):
        return asyncio.run_coroutine_threadsafe(coroutine, self.loop).result(TIMEOUT)

    def connect_phone(self, request=None, **slots):
        """Return a client that has sent the room code and, if given, `request`."""
        phone = PhoneClient(self, code=self.code)
        assert not request or phone.send_request(request, **slots) == ""
        return phone

    def seat_phones(self, *names):
        return [self.connect_phone("sit", name=name) for name in names]

    def stop(self):
        for client in self.clients:
            self.run(client.close())
        self.loop.call_soon_threadsafe(self.loop.stop)
        self.thread.join()
        self.loop.close()


class GameServer(ClientPool):
    """Runs the game on the clients' loop. Its clock advances only when a test advances it."""

    def __init__(self, *lines, channels=(), library=None):
        super().__init__()
        sayings = Deck("sayings", DeckKind.ORIGINS, sayings=SAYINGS)
        library = library or Library([*create_library().decks, sayings], seed=1)
        storage = DataDirectory()
        equipment = Equipment(set(channels), has_microphone=False)
        saved = storage.load_matches(library)
        self.session = GameSession(
            library, Settings(), equipment, Random(1), saved, storage.last_match_number
        )
        self.runner = EffectRunner(DialogManager(self.session), storage)
        self.captions = []
        self.runner.observers.append(self.captions.extend)
        self.web_server = self.run(start_web_server(self.runner))
        self.port, self.code = self.web_server.invitation.port, self.web_server.invitation.code
        self.url = f"http://127.0.0.1:{self.port}"
        self.clock = asyncio.run_coroutine_threadsafe(self._tick_without_time(), self.loop)
        self.type(*lines)

    async def _tick_without_time(self):
        while True:
            self.runner.advance_clock(0)
            await asyncio.sleep(0.01)

    def call_on_loop(self, action):
        async def call_action():
            return action()

        return self.run(call_action())

    def type(self, *lines):
        for line in lines:
            self.call_on_loop(partial(self.runner.submit_input, TextInput(line), Source.KEYBOARD))
            self.call_on_loop(lambda: self.runner.advance_clock(0))

    def run_until_buzz(self):
        def advance_to_buzz():
            before = self.captions.count(Sound.BUZZ)
            while self.captions.count(Sound.BUZZ) == before:
                self.runner.advance_clock(0.5)
            self.runner.advance_clock(1)

        self.call_on_loop(advance_to_buzz)

    @property
    def spoken_text(self):
        return " ".join(caption.text for caption in self.captions if isinstance(caption, Speech))

    @property
    def word(self):
        return wait_until(lambda: self.call_on_loop(lambda: self.session.game.card)).word

    @property
    def names(self):
        return [player.name for player in self.session.setup.players]

    def stop(self):
        if not self.loop.is_closed():
            self.clock.cancel()
            self.run(self.web_server.stop())
            super().stop()
            self.runner.storage.writer.close()


class PhoneClient:
    """Sends the hello message, and records everything that it receives."""

    def __init__(self, server, source="127.0.0.1", **hello):
        self.server, self.frames, self.received, self.replies = server, [], {}, []
        server.run(self._open(source, hello))
        wait_until(lambda: "view" in self.received or self.reader.done())

    async def _open(self, source, hello):
        client = aiohttp.ClientSession(connector=aiohttp.TCPConnector(local_addr=(source, 0)))
        self.server.clients.append(client)
        self.socket = await client.ws_connect(f"{self.server.url}/socket", origin=self.server.url)
        await self.socket.send_json({"type": "hello", **hello})
        self.reader = asyncio.create_task(self._read())

    async def _read(self):
        async for frame in self.socket:
            if frame.type is aiohttp.WSMsgType.TEXT:
                update = frame.json()
                self.frames.append(frame.data)
                if "view" in update:
                    update["view"] = self.received.get("view", {}) | update["view"]
                self.received |= update
                self.replies += [update["reply"]] if "reply" in update else []

    def send(self, *texts):
        async def send_until_closed():
            with contextlib.suppress(ConnectionError):
                for text in texts:
                    await self.socket.send_str(text)

        self.server.run(send_until_closed())

    def send_request(self, request, **details):
        """Return the error message, or "" if the request succeeded."""
        before = len(self.replies)
        self.send(json.dumps({"type": request, **details}))
        wait_until(lambda: len(self.replies) > before)
        return self.replies[-1]

    def play(self, move, **slots):
        return self.send_request("play", move=move, slots=slots)

    def wait_for_view(self, **expected):
        return wait_until(lambda: expected.items() <= self.received["view"].items())

    def has_received(self, text):
        return any(text.casefold() in frame.casefold() for frame in self.frames)

    def disconnect(self):
        connected = self._count_connections()
        self.server.run(self.socket.close())
        wait_until(lambda: self._count_connections() < connected)

    def _count_connections(self):
        return len(self.server.web_server._connections)

    def reconnect(self, server=None):
        return PhoneClient(server or self.server, ticket=self.received["ticket"])


def server_factory():
    """A fixture that starts servers, and stops them afterwards."""
    with contextlib.ExitStack() as stack:

        def start_server(*lines, **options):
            server = GameServer(*lines, **options)
            stack.callback(server.stop)
            return server

        yield start_server
