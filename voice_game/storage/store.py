"""Versioned JSON files: saved matches, the deal history, sheet sets and session tokens."""

import itertools
from dataclasses import dataclass
from pathlib import Path

import msgspec

from voice_game.core.errors import UserError
from voice_game.core.files import write_atomically
from voice_game.decks.text import sanitize_text

FORMAT_VERSION = 1


class NewerVersionError(ValueError):
    """The file was written by a later release."""


@dataclass(frozen=True)
class VersionedFile[T]:
    """A JSON object with a "version" key, and the value either under `payload_key` or inline."""

    path: Path
    value_type: type[T]
    payload_key: str = ""
    max_bytes: int = 1_000_000

    def load(self) -> T:
        """Return the value. Raise `OSError`, or `ValueError` if the contents are invalid."""
        data = read_file(self.path, self.max_bytes)
        try:
            fields = msgspec.json.decode(data, type=dict[str, msgspec.Raw])
            version = msgspec.json.decode(fields["version"], type=int)
            if version != FORMAT_VERSION:
                error_class = NewerVersionError if version > FORMAT_VERSION else ValueError
                raise error_class(f"unsupported version {version}")
            payload = fields[self.payload_key] if self.payload_key else data
            return msgspec.json.decode(payload, type=self.value_type)
        except (KeyError, RecursionError) as error:
            raise ValueError(f"invalid structure: {error!r}") from error

    def encode(self, value: T) -> bytes:
        fields = {self.payload_key: value} if self.payload_key else msgspec.to_builtins(value)
        return msgspec.json.encode({"version": FORMAT_VERSION} | fields)

    def save(self, value: T) -> None:
        """Write `value` now. The event loop uses `BackgroundWriter.save_file` instead."""
        write_file(self.path, self.encode(value))

    def set_aside(self, name_template: str) -> str | None:
        """Rename the file to `name_template` with a free number, and return that name or None."""
        paths = (self.path.with_name(name_template.format(n)) for n in itertools.count(1))
        try:
            return self.path.rename(next(path for path in paths if not path.exists())).name
        except OSError:  # then the directory is read-only, so the file cannot be overwritten
            return None


def read_file(path: Path, max_bytes: int) -> bytes:
    if path.stat().st_size > max_bytes:
        raise ValueError(f"it is over {max_bytes // 10**6} MB")
    return path.read_bytes()


def write_file(path: Path, data: bytes) -> None:
    try:
        write_atomically(path, data)
    except OSError as error:
        raise UserError(
            f"{sanitize_text(path)} cannot be written ({error.strerror}); "
            "check that its folder is yours and that the disk has room."
        ) from error
