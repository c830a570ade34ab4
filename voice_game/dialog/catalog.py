"""The commands, house-rule wording and responses in content/dialog and content/games."""

from functools import cache
from typing import Literal

import msgspec
from msgspec import Struct

from voice_game.core.paths import CONTENT_DIRECTORY
from voice_game.core.serialization import stored
from voice_game.games.registry import GAMES

Topic = Literal["players", "cards", "rules", "secrets", "rulings", "settings", "extras"]


class Command(Struct, frozen=True, forbid_unknown_fields=True):
    key: str = stored("key")
    # A slot is {text} for free speech, {name} for one slot value, or {name+} for several. Keys and
    # phones use the first phrasing.
    phrasings: tuple[str, ...] = stored("say")
    # These match transcripts only. They are not scored against the audio, because each phrase
    # that is raises the false-accept rate.
    extra_phrasings: tuple[str, ...] = stored("also", ())
    topic: Topic | None = stored("topic", None)  # listed under "help with", instead of "help"
    help: str = stored("help", "")  # its name in help, if the first phrasing is unsuitable
    # When it needs the wake word: while players talk freely, throughout a match, or never.
    wake: Literal["guarded", "match", "never"] = stored("wake", "guarded")
    spoken: bool = stored("spoken", True)  # False: keys, buttons and phones only
    private: bool = stored("private", False)  # its slots are secret
    expires: bool = stored("expires", False)  # refused if meant for an earlier state version
    secondary: bool = stored("secondary", False)  # on a phone, it goes under "More"
    phone_labels: dict[str, str] = stored("phone_labels", dict)  # on a player's phone, by phase

    @property
    def display_name(self) -> str:
        return self.help or self.phrasings[0]


class RuleOption(Struct, frozen=True):
    phrasings: tuple[str, ...] = stored("say")
    announcement: str = stored("line")


class RuleWording(Struct, frozen=True):
    options: dict[str, RuleOption] = stored("options")  # by stored value
    fixed: bool = stored("fixed", False)  # set before one match; other rules persist in settings


class Catalog(Struct, frozen=True, forbid_unknown_fields=True):
    names: tuple[str, ...] = stored("names", ())  # of the game, its title first
    commands: dict[str, Command] = stored("commands", dict)
    rules: dict[str, RuleWording] = stored("rules", dict)
    responses: dict[str, str | list[str]] = stored("lines", dict)  # a list is used in rotation
    hints: dict[str, str] = stored("hints", dict)  # appended to a response, as verbosity allows


@cache
def load_catalog(game_name: str = "") -> Catalog:
    """Return the common catalog, extended and overridden by that of `game_name`, if given."""
    shared = ("common", "phones", *(GAMES[game_name].SHARED_CATALOGS if game_name else ()))
    paths = [f"dialog/{name}.toml" for name in shared]
    catalog = Catalog()
    for part in map(_read_catalog, paths + [f"games/{game_name}.toml"] * bool(game_name)):
        catalog = Catalog(
            part.names,
            catalog.commands | part.commands,
            catalog.rules | part.rules,
            catalog.responses | part.responses,
            catalog.hints | part.hints,
        )
    return catalog


@cache
def _read_catalog(path: str) -> Catalog:
    return msgspec.toml.decode((CONTENT_DIRECTORY / path).read_bytes(), type=Catalog)


def get_title(game_name: str) -> str:
    return load_catalog(game_name).names[0]
