"""The locations of bundled data, the cache and the data directory."""

import os
from pathlib import Path

import platformdirs

_APP_NAME = "voice-game"
_PACKAGE_DIRECTORY = Path(__file__).parents[1]
# A wheel carries the data inside the package, and a checkout beside it.
BUNDLE_DIRECTORY = (
    _PACKAGE_DIRECTORY if (_PACKAGE_DIRECTORY / "content").is_dir() else _PACKAGE_DIRECTORY.parent
)
CONTENT_DIRECTORY = BUNDLE_DIRECTORY / "content"


def get_cache_directory() -> Path:
    """Return the directory for models and indexes, all of which can be regenerated."""
    return Path(os.environ.get("VOICE_GAME_CACHE") or platformdirs.user_cache_path(_APP_NAME))


def get_data_directory() -> Path:
    """Return the directory for settings, saved matches and players' decks."""
    return Path(os.environ.get("VOICE_GAME_HOME") or platformdirs.user_data_path(_APP_NAME))


def list_game_names() -> list[str]:
    """Return the name of each game that has a content file, without importing the games."""
    return sorted(path.stem for path in (CONTENT_DIRECTORY / "games").glob("*.toml"))
