"""The interface that every game implements.

Invariants:
- A game is a `Struct` of plain data in one named phase. Only that data is saved or undone.
- Moves and event handlers are generators of effects, which the caller always exhausts.
- A move that raises `IllegalMoveError` has changed nothing.
- Time arrives as `Tick`s and randomness derives from `seed`, so equal inputs give equal matches.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import Enum
from random import Random
from typing import Any, ClassVar, Self

import msgspec

from voice_game.core.actions import Tick
from voice_game.core.effects import Effects, Say, say
from voice_game.core.hardware import PrivateChannel
from voice_game.core.serialization import stored
from voice_game.core.speech import Focus, SpeechEvent
from voice_game.decks.library import Library
from voice_game.games.commands import CommandHandler, IllegalMoveError
from voice_game.games.setup import HouseRules, Player, Setup


@dataclass(frozen=True)
class Secret:
    """Text that may appear only on the private `channel` of `seat`."""

    text: str
    seat: int
    channel: PrivateChannel


class _Unsaved(CommandHandler):
    library: Library  # not a `Struct` field, so it is never saved or undone


class Game[R: HouseRules = Any](_Unsaved, msgspec.Struct, dict=True, kw_only=True):
    NAME: ClassVar[str]  # of its module, of its file in content/games, and in saved matches
    RULES: ClassVar[type[HouseRules]] = HouseRules
    SHARED_CATALOGS: ClassVar[tuple[str, ...]] = ()  # files in content/dialog
    HAS_TEAMS: ClassVar[bool] = False
    HAS_DIFFICULTY: ClassVar[bool] = False
    HAS_SECRET_WORDS: ClassVar[bool] = False  # every player needs a private channel

    setup: Setup[R] = stored("setup")
    seed: int = stored("seed")
    phase: Enum = stored("phase")  # each game narrows the type, and gives a default
    rng_count: int = stored("rolls", 0)
    clock: float = stored("now", 0.0)  # seconds of play, excluding pauses

    @classmethod
    def prepare_setup(cls, setup: Setup[R], library: Library) -> None:
        """Fill in the defaults of `setup`, or raise `IllegalMoveError` if it is unplayable."""

    @classmethod
    def list_categories(cls, library: Library) -> list[str]:
        return []

    @classmethod
    def has_teams(cls, setup: Setup[R]) -> bool:
        """Return whether `setup` divides named players into two teams."""
        return False

    @classmethod
    def from_snapshot(cls, state: Mapping[str, Any], library: Library) -> Self:
        game: Self = msgspec.json.decode(msgspec.json.encode(state), type=cls)
        game.library = library
        return game

    # Queries

    @property
    def current_phase(self) -> Enum:
        return self.phase

    @property
    def is_over(self) -> bool:
        raise NotImplementedError

    @property
    def is_between_rounds(self) -> bool:
        """Whether the category, house rules and players may be changed now."""
        raise NotImplementedError

    @property
    def needs_wake_word(self) -> bool:
        """Whether players are talking freely, so that spoken commands need the wake word."""
        return False

    @property
    def dictating_seat(self) -> int | None:
        """The seat that is entering a secret by headset or keyboard, which must not be echoed."""
        return None

    def get_status(self) -> Say:
        """Return whose turn it is and what is awaited. It is shown on every screen."""
        raise NotImplementedError

    def get_standings(self) -> list[tuple[str, int]]:
        raise NotImplementedError

    def describe_score(self) -> Say:
        standings = [
            say("numbered_standing" if name[-1].isdigit() else "standing", name=name, points=points)
            for name, points in self.get_standings()
        ]
        return say("score", standings=standings)

    def get_turn_key(self) -> object:
        """Return a value that changes whenever a command with `expires` would change meaning."""
        return self.phase

    def get_focus(self) -> Focus:
        """Return what to listen for, apart from commands."""
        return Focus()

    def get_secrets(self) -> list[Secret]:
        return []

    def may_reveal_secret(self, text: str) -> bool:
        """Return whether displaying the transcript `text` could reveal a secret."""
        return self.dictating_seat is not None

    def is_allowed_for_seat(self, seat: int, name: str) -> bool:
        """Return whether the phone of `seat` may make the legal move `name`."""
        return True

    def is_allowed_for_room(self, name: str) -> bool:
        """Return whether speech, keys or a shared phone may make the legal move `name`."""
        return True

    def is_consistent(self) -> bool:
        """Return whether play can reach this state. It is checked when a match is loaded."""
        return self.setup.is_consistent()

    def take_snapshot(self) -> dict[str, Any]:
        """Return the state as JSON-compatible data, without any secret in play."""
        copy = self.from_snapshot(msgspec.to_builtins(self), self.library)
        copy.discard_secret()
        return dict(msgspec.to_builtins(copy))

    # Events

    def start_match(self) -> Effects:
        raise NotImplementedError

    def handle_tick(self, tick: Tick) -> Effects:
        """Handle elapsed time, which `clock` already includes."""
        yield from ()

    def handle_speech(self, event: SpeechEvent) -> Effects:
        """Handle speech that was not a command. `event.timestamp` is a `clock` value."""
        yield from ()

    def handle_text(self, text: str) -> Effects:
        """Handle a typed line that was not a command."""
        raise IllegalMoveError("not_understood")

    def resume_play(self) -> Effects:
        """Continue after a pause, an undo or a restart."""
        yield self.get_status()

    def discard_secret(self) -> None:
        """Drop a secret that may have leaked, or must not be saved. `resume_play` replaces it."""

    def replace_players(self, players: list[Player]) -> None:
        """Continue with `players`, after someone joins or leaves between rounds."""
        self.setup.players = players
        self.setup.first_seat %= len(players)

    def create_rng(self) -> Random:
        self.rng_count += 1
        return Random(f"{self.seed} {self.rng_count}")


class Component[G: Game](CommandHandler):
    """A stateless part of a game's rules, with the moves of a few phases."""

    def __init__(self, game: G) -> None:
        self.game = game

    @property
    def current_phase(self) -> Enum:
        return self.game.phase
