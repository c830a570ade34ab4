"""The data directory of a running game: its lock, its settings and its unfinished matches."""

from collections.abc import Mapping
from copy import deepcopy, replace
from functools import partial
from pathlib import Path
from typing import Any

import msgspec
from filelock import FileLock, Timeout

from voice_game.core.errors import UserError
from voice_game.core.outputs import SavedMatch
from voice_game.core.paths import get_data_directory
from voice_game.core.serialization import stored
from voice_game.core.settings import Settings
from voice_game.decks.library import Library
from voice_game.games.registry import GAMES
from voice_game.storage.background_writer import BackgroundWriter
from voice_game.storage.deck_repository import get_history_file
from voice_game.storage.settings_file import FIELD_NAMES, read_settings, update_settings
from voice_game.storage.store import NewerVersionError, VersionedFile


class _MatchRecord(msgspec.Struct):
    game_name: str = stored("game")
    state: dict[str, Any] = stored("state")


class DataDirectory:
    def __init__(self) -> None:
        self.path = get_data_directory()
        self.warnings: list[str] = []  # sentences about files that could not be loaded
        self.writer = BackgroundWriter()
        self._lock = FileLock(self.path / "playing.lock", blocking=False)
        self._saved_settings = Settings()  # as of the last load or successful save

    def acquire_lock(self) -> None:
        """Exclude a second copy of the game, which would overwrite this one's files."""
        try:
            self._lock.acquire()
        except Timeout as error:
            raise UserError("The game is already running here: stop that copy first.") from error
        except OSError:
            pass  # then saving fails too, and that is reported

    def load_settings(self, options: Mapping[str, Any]) -> Settings:
        """Return the stored settings, overridden for this run by the command-line `options`."""
        try:
            settings = read_settings(self.path / "settings.toml")
        except UserError as error:
            self.warnings.append(str(error))
            settings = Settings()
        overrides = {name: options[key] for key, name in FIELD_NAMES.items() if options.get(key)}
        if overrides.get("engine") not in (None, settings.engine or "whisper"):
            settings.model = ""  # it belongs to the other engine
        self._saved_settings = replace(settings, **overrides)
        return deepcopy(self._saved_settings)

    def save_settings(self, settings: Settings) -> None:
        """Queue a write of the values that have changed since `load_settings`."""
        self.writer.submit_job(partial(self._write_settings, deepcopy(settings)))

    def _write_settings(self, settings: Settings) -> None:
        update_settings(self.path / "settings.toml", self._saved_settings, settings)
        self._saved_settings = settings

    def load_matches(self, library: Library) -> list[SavedMatch]:
        """Return the valid saved matches, oldest first, and set the damaged ones aside."""
        matches = []
        for number, path in self._list_match_paths():
            file = VersionedFile(path, _MatchRecord)
            try:
                record = file.load()
                if not GAMES[record.game_name].from_snapshot(record.state, library).is_consistent():
                    raise ValueError("inconsistent state")
                matches.append(SavedMatch(number, record.game_name, record.state))
            except NewerVersionError:
                self.warnings.append("One saved match is from a later release, so I've left it.")
            except OSError, ValueError, KeyError, RecursionError:
                name = file.set_aside(f"{path.stem}.damaged-{{}}") or path.name
                self.warnings.append(f"A saved match is damaged. I've set it aside as {name}.")
        return matches

    @property
    def last_match_number(self) -> int:
        return max((number for number, _ in self._list_match_paths()), default=0)

    def save_match(self, match: SavedMatch, library: Library) -> None:
        """Queue a write of `match` and, unless play is seeded, of the deal history."""
        file = VersionedFile(self.path / "matches" / f"{match.number}.json", _MatchRecord)
        record = None if match.state is None else _MatchRecord(match.game_name, match.state)
        self.writer.save_file(file, record)
        if library.seed is None:
            self.writer.save_file(get_history_file(), library.history)

    def _list_match_paths(self) -> list[tuple[int, Path]]:
        paths = (self.path / "matches").glob("*.json")
        return sorted((int(path.stem), path) for path in paths if path.stem.isdecimal())
