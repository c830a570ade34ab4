"""Reads and updates settings.toml. An invalid file is never overwritten."""

import re
from pathlib import Path
from typing import Any

import msgspec

from voice_game.core.errors import UserError
from voice_game.core.files import write_atomically
from voice_game.core.settings import Settings
from voice_game.games.registry import GAMES
from voice_game.storage.store import FORMAT_VERSION, read_file

MAX_BYTES = 1_000_000
FIELD_NAMES = {field.encode_name: field.name for field in msgspec.structs.fields(Settings)}
RULE_OPTIONS = {k: v for game in GAMES.values() for k, v in game.RULES.list_options().items()}


def read_settings(path: Path) -> Settings:
    """Return the settings in `path`, or raise `UserError` to say why they cannot be used."""
    try:
        text = read_file(path, MAX_BYTES).decode("utf-8-sig") if path.exists() else ""
        return _parse_settings(text)
    except UnicodeError:
        cause = "it is not saved as UTF-8"
    except OSError as error:
        cause = f"the disk says: {error.strerror}"
    except (ValueError, RecursionError) as error:
        cause = re.sub(r"`|\$\.", "", str(error)).replace(" - at ", " for ")
    raise UserError(f"I'm not using {path}, because {cause}.")


def update_settings(path: Path, previous: Settings, current: Settings) -> None:
    """Write the values that differ from `previous`, keeping the file's comments and other keys."""
    import tomlkit  # slow to import, and rarely needed

    try:
        read_settings(path)
    except UserError as error:
        raise UserError("I can't remember that until the settings file is mended.") from error
    template = tomlkit.dumps({"version": FORMAT_VERSION} | msgspec.to_builtins(Settings()))
    document = tomlkit.parse(path.read_text(encoding="utf-8-sig") if path.exists() else template)
    _apply_changes(document, msgspec.to_builtins(previous), msgspec.to_builtins(current))
    write_atomically(path, tomlkit.dumps(document).encode())


def _parse_settings(text: str) -> Settings:
    values = _lowercase_keys(msgspec.toml.decode(text))
    if values.pop("version", FORMAT_VERSION) != FORMAT_VERSION:
        raise ValueError("it is from a later release")
    if unknown := set(values) - set(FIELD_NAMES):
        remedy = ": put it under [rules]" * (min(unknown) in RULE_OPTIONS)
        raise ValueError(f"there is no setting called {min(unknown)}{remedy}")
    if isinstance(values.get("rules"), dict):
        values["rules"] = {k: str(v).lower() for k, v in _lowercase_keys(values["rules"]).items()}
    for key in values.keys() & {"voice", "verbosity", "engine"}:
        values[key] = str(values[key]).lower()
    settings = msgspec.convert(values, Settings, strict=False)
    for key, value in settings.rules.items():
        if key not in RULE_OPTIONS:
            raise ValueError(f"there is no house rule called {key}")
        if value not in RULE_OPTIONS[key]:
            raise ValueError(f"{key} must be one of {', '.join(RULE_OPTIONS[key])}")
    return settings


def _lowercase_keys(table: dict[str, Any]) -> dict[str, Any]:
    return {key.lower(): value for key, value in table.items()}


def _apply_changes(document: Any, previous: dict[str, Any], current: dict[str, Any]) -> None:
    for name, value in current.items():
        if value != previous.get(name):
            key = next((key for key in document if key.lower() == name), name)
            if isinstance(value, dict):
                document.setdefault(key, {})
                _apply_changes(document[key], previous[name], value)
            else:
                document[key] = value
