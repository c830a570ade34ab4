"""The `LexiconSource` that the application uses: a read-only SQLite file, and espeak-ng.

The file is in the cache, is named by a checksum of its inputs, and is built on first use or if it
is damaged.
"""

import json
import sqlite3
import subprocess
import sys
import threading
import zlib
from collections.abc import Collection
from contextlib import closing, suppress
from functools import cached_property
from pathlib import Path
from typing import Any

from voice_game.core.errors import UserError
from voice_game.core.paths import CONTENT_DIRECTORY, get_cache_directory
from voice_game.lexicon.dictionary import Entry
from voice_game.lexicon.letter_to_sound import convert_ipa

_LIST_DIRECTORY = CONTENT_DIRECTORY / "referee"
RELATIVES = (_LIST_DIRECTORY / "relatives.txt", _LIST_DIRECTORY / "more-relatives.txt")
FALSE_FRIENDS = _LIST_DIRECTORY / "false-friends.txt"
_FORMAT_VERSION = 3  # increment it with any change to the schema or to the phoneme notation


class LexiconDatabase:
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._connection: sqlite3.Connection | None = None

    @cached_property
    def path(self) -> Path:
        checksum = zlib.crc32(b"".join(path.read_bytes() for path in (*RELATIVES, FALSE_FRIENDS)))
        return get_cache_directory().absolute() / f"lexicon-{_FORMAT_VERSION}-{checksum:08x}.sqlite"

    def find_entry(self, word: str) -> Entry | None:
        columns = "sounds, frequency, kinds, lemmas, forms, bases, false_friends"
        if not (rows := self._query(f"SELECT {columns} FROM word WHERE spelling = ?", word)):
            return None
        pronunciations, frequency, parts_of_speech, lemmas, forms, bases, false_friends = rows[0]
        return Entry(
            tuple(pronunciations.split()),
            not pronunciations,
            frequency,
            parts_of_speech,
            tuple((pair[0], pair[2:]) for pair in lemmas.split()),
            tuple((pair[0], pair[2:]) for pair in forms.split()),
            tuple(bases.split()),
            tuple(false_friends.split()),
        )

    def find_by_pronunciation(self, pronunciations: Collection[str]) -> list[str]:
        condition = "sound IN (SELECT value FROM json_each(?))"
        return self._find_words(condition, json.dumps(list(pronunciations)))

    def find_by_prefix(self, phonemes: str) -> list[str]:
        return self._find_words("sound > ?1 AND sound < ?1 || char(0xffff)", phonemes)

    def find_by_rhyme(self, rhyme: str) -> list[str]:
        return self._find_words("rhyme = ?", rhyme)

    def list_pronunciations(
        self, min_frequency: float, max_length: int
    ) -> list[tuple[str, str, float]]:
        """Return each distinct pronunciation, with its commonest word and that word's frequency."""
        return self._query(
            "SELECT sound, spelling, max(frequency) AS top FROM sound"
            " WHERE frequency >= ? AND length(sound) <= ? GROUP BY sound ORDER BY top DESC",
            min_frequency,
            max_length,
        )

    def is_listed_noun(self, word: str) -> bool:
        return word in self._nouns

    def estimate_pronunciation(self, word: str) -> str:
        """Return espeak-ng's pronunciation of `word` (about 20 ms), or "" if that fails."""
        # Use a subprocess: the library has global state, which the system voice is using.
        command = ["espeak-ng", "-q", "--ipa", "-v", "en-us"]
        try:
            result = subprocess.run(
                command, input=word, capture_output=True, encoding="utf-8", timeout=2, check=True
            )
        except OSError, subprocess.SubprocessError:
            return ""
        return convert_ipa(result.stdout)

    @cached_property
    def _nouns(self) -> frozenset[str]:
        return frozenset((_LIST_DIRECTORY / "nouns.txt").read_text("utf-8").splitlines()[1:])

    def _find_words(self, condition: str, value: str) -> list[str]:
        query = f"SELECT spelling FROM sound WHERE {condition} ORDER BY frequency DESC LIMIT 200"
        return list(dict.fromkeys(spelling for (spelling,) in self._query(query, value)))

    def _query(self, query: str, *values: str | float) -> list[Any]:
        with self._lock:
            with suppress(sqlite3.DatabaseError):
                self._connection = self._connection or _open_database(self.path)
                return self._connection.execute(query, values).fetchall()
            if self._connection:
                self._connection.close()
                self._connection = None
            _build_database(self.path)
            self._connection = _open_database(self.path)
            return self._connection.execute(query, values).fetchall()


def _open_database(path: Path) -> sqlite3.Connection:
    uri = f"{path.as_uri()}?mode=ro&immutable=1"
    return sqlite3.connect(uri, uri=True, check_same_thread=False)


def _is_valid(path: Path) -> bool:
    with suppress(sqlite3.DatabaseError), closing(_open_database(path)) as connection:
        connection.execute("SELECT 1 FROM word, sound LIMIT 1")
        return bool(connection.execute("PRAGMA quick_check").fetchall() == [("ok",)])
    return False


def _build_database(path: Path) -> None:
    from filelock import FileLock  # slow to import, and needed only once

    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(path.with_name("lexicon.lock")):
            if not _is_valid(path):  # another process may just have built it
                command = [
                    sys.executable,
                    "-P",
                    "-m",
                    "voice_game.lexicon.index_builder",
                    str(path),
                ]
                subprocess.run(command, check=True, capture_output=True)
    except (OSError, subprocess.CalledProcessError) as error:
        raise UserError(
            f"The referee's dictionary could not be written to {path.parent}: "
            "make room there, or set VOICE_GAME_CACHE to another folder."
        ) from error
