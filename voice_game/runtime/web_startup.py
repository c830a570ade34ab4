"""Starts the web server, with its session tokens kept in the data directory."""

from contextlib import suppress
from functools import partial

from voice_game.runtime.effect_runner import EffectRunner
from voice_game.storage.store import VersionedFile
from voice_game.web.server import WebServer
from voice_game.web.session_tokens import SavedTokens, TokenRegistry


async def start_web_server(runner: EffectRunner) -> WebServer:
    assert runner.storage
    file, saved = VersionedFile(runner.storage.path / "phones.json", SavedTokens), None
    with suppress(OSError, ValueError):  # without the file, players only have to join again
        saved = file.load()
    server = WebServer(runner, TokenRegistry(partial(runner.storage.writer.save_file, file)))
    await server.start(saved)
    return server
