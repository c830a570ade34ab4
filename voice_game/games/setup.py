"""The players and options that are chosen before a match."""

import re
from collections.abc import Mapping
from typing import Any, Self

import msgspec
from msgspec import Struct

from voice_game.core.cards import Difficulty
from voice_game.core.hardware import PrivateChannel
from voice_game.core.serialization import stored

MAX_PLAYERS = 12
MAX_NAME_LENGTH = 24


def get_default_name(number: int) -> str:
    """Return the name of player `number` (from 1) if they have given none."""
    return f"Player {number}"


class Player(Struct):
    name: str = stored("name")
    channel: PrivateChannel | None = stored("place", None)  # None: `Setup.default_channel`


class HouseRules(Struct, forbid_unknown_fields=True):
    """The base class of each game's house rules. Every field is a `StrEnum` with a default."""

    @classmethod
    def list_options(cls) -> dict[str, list[str]]:
        """Return the valid stored values of each rule, by its stored key."""
        return {field.encode_name: list(field.type) for field in msgspec.structs.fields(cls)}

    @classmethod
    def from_options(cls, options: Mapping[str, str]) -> Self:
        """Parse stored keys and values, ignoring the keys of other games."""
        return msgspec.convert({k: v for k, v in options.items() if k in cls.list_options()}, cls)

    def to_options(self) -> dict[str, str]:
        return dict(msgspec.to_builtins(self))


class Setup[R: HouseRules = Any](Struct):
    players: list[Player] = stored("players", list)  # in seat order; empty if nobody said
    teams: tuple[str, str] = stored("teams", ("Red", "Blue"))  # they sit alternately
    first_seat: int = stored("first", 0)
    default_channel: PrivateChannel | None = stored("place", None)
    has_keyboard: bool = stored("keyboard", False)  # secrets can be typed to the game
    has_headset: bool = stored("headset", False)  # or dictated
    sheet_set: int = stored("sheets", 0)  # the number printed on the word sheets
    category: str = stored("category", "")  # empty: everything
    difficulty: Difficulty | None = stored("difficulty", None)
    rules: R = stored("rules", HouseRules)

    @property
    def names(self) -> list[str]:
        return [player.name for player in self.players]

    def is_consistent(self) -> bool:
        options = self.rules.list_options()
        return (
            all(name and name.isprintable() for name in (*self.names, *self.teams))
            and self.first_seat in range(len(self.channels))
            and all(value in options[key] for key, value in self.rules.to_options().items())
        )

    def get_channel(self, seat: int) -> PrivateChannel | None:
        return (self.players[seat].channel if self.players else None) or self.default_channel

    @property
    def channels(self) -> list[PrivateChannel | None]:
        """Each seat's channel. Two unnamed teams count as two seats."""
        return [self.get_channel(seat) for seat in range(len(self.players) or 2)]

    def find_seat(self, name: str) -> int | None:
        names = [player.name.casefold() for player in self.players]
        return names.index(name.casefold()) if name.casefold() in names else None

    def get_seats_by_name(self) -> dict[str, object]:
        """Return the seats by every spoken name: a player's name, or "player" and a number."""
        by_number: dict[str, object] = {
            f"{kind} {number}": seat
            for number, seat in self.get_seats_by_number().items()
            for kind in ("player", "number")
        }
        return by_number | {name: seat for seat, name in enumerate(self.names)}

    def get_seats_by_number(self) -> dict[str, int]:
        """Return the seats by number. "Player 3" stays number 3 when others leave."""
        default_named = {
            match[1]: seat
            for seat, name in enumerate(self.names)
            if (match := re.fullmatch(r"Player (\d+)", name))
        }
        others = (seat for seat in range(len(self.players)) if seat not in default_named.values())
        return {str(seat + 1): seat for seat in others} | default_named
