"""The state that outlives a match: the lobby, the current match, and whether it is running.

Game time passes only for `running_game`. An irreversible move first waits as a `Confirmation`.
"""

from collections.abc import Callable
from dataclasses import dataclass, field
from enum import Enum, auto
from random import Random

from voice_game.core.effects import Say, StopSpeech, say
from voice_game.core.hardware import (
    AUDIO_CHANNELS,
    PHONE_CHANNELS,
    Device,
    Equipment,
    PrivateChannel,
)
from voice_game.core.outputs import SavedMatch, Steps
from voice_game.core.settings import Settings
from voice_game.decks.library import Library
from voice_game.dialog.catalog import Catalog, load_catalog
from voice_game.dialog.lobby import Lobby, LobbyPhase
from voice_game.dialog.match import Match
from voice_game.games.base import Game
from voice_game.games.commands import CommandHandler
from voice_game.games.setup import Setup


class SessionPhase(Enum):
    ASLEEP = auto()  # only the wake word is heeded
    LOBBY = auto()
    PLAYING = auto()
    EXPLAINING = auto()  # the clock is stopped while help is spoken
    PAUSED = auto()
    UNPLUGGED = auto()  # paused until a device is back


LOBBY_PHASES = (SessionPhase.ASLEEP, SessionPhase.LOBBY)
ACTIVE_PHASES = (SessionPhase.PLAYING, SessionPhase.EXPLAINING)
PAUSED_PHASES = (SessionPhase.PAUSED, SessionPhase.UNPLUGGED)
MATCH_PHASES = (*ACTIVE_PHASES, *PAUSED_PHASES)


@dataclass(frozen=True, eq=False)
class Confirmation:
    question: Say
    on_confirm: Callable[[], Steps]


@dataclass
class GameSession:
    library: Library
    settings: Settings
    equipment: Equipment
    rng: Random
    saved_matches: list[SavedMatch] = field(default_factory=list)  # oldest first
    last_match_number: int = 0
    phase: SessionPhase = SessionPhase.LOBBY
    match: Match | None = None
    confirmation: Confirmation | None = None
    missing_devices: set[Device] = field(default_factory=set)
    idle_seconds: float = 0.0  # with no speech output, since the last command

    def __post_init__(self) -> None:
        self.lobby = Lobby(self.settings, self.equipment)
        self.adapt_to_equipment(self.lobby.setup)

    @property
    def game(self) -> Game | None:
        return self.match.game if self.match else None

    @property
    def running_game(self) -> Game | None:
        return self.game if self.phase is SessionPhase.PLAYING and not self.confirmation else None

    @property
    def game_name(self) -> str:
        return self.game.NAME if self.game else self.lobby.game_name

    @property
    def is_game_chosen(self) -> bool:
        return bool(self.match) or self.lobby.phase is not LobbyPhase.CHOOSING

    @property
    def setup(self) -> Setup:
        return self.game.setup if self.game else self.lobby.setup

    @property
    def catalog(self) -> Catalog:
        return load_catalog(self.game_name)

    @property
    def is_dictating(self) -> bool:
        """Whether a player is entering a secret, so that typed input must not be echoed."""
        return bool((game := self.running_game) and game.dictating_seat is not None)

    @property
    def uses_earpiece(self) -> bool:
        has_secrets = self.game and self.game.HAS_SECRET_WORDS
        return bool(has_secrets and AUDIO_CHANNELS.intersection(self.setup.channels))

    @property
    def is_blocked_by_devices(self) -> bool:
        return bool(self.missing_devices - (set() if self.uses_earpiece else {Device.EARPIECE}))

    def get_status(self) -> Say:
        if self.confirmation:
            return self.confirmation.question
        if self.phase is SessionPhase.UNPLUGGED:
            return say("unplugged", devices=sorted(self.missing_devices))
        if self.phase in (SessionPhase.ASLEEP, SessionPhase.PAUSED):
            return say("asleep" if self.phase is SessionPhase.ASLEEP else "paused")
        return (self.game or self.lobby).get_status()

    def request_confirmation(self, question: Say, on_confirm: Callable[[], Steps]) -> Say:
        self.confirmation, self.idle_seconds = Confirmation(question, on_confirm), 0
        return question

    def stop_clock_while_speaking(self) -> None:
        if self.phase is SessionPhase.PLAYING:
            self.phase = SessionPhase.EXPLAINING

    def resume_match(self) -> Steps:
        self.phase = SessionPhase.UNPLUGGED if self.is_blocked_by_devices else SessionPhase.PLAYING
        yield from game.resume_play() if (game := self.running_game) else [self.get_status()]

    def leave_match(self, phase: SessionPhase) -> None:
        lobby_setup = self.lobby.setup
        if lobby_setup.players and lobby_setup.names != self.setup.names:  # players joined or left
            lobby_setup.players, lobby_setup.first_seat = self.setup.players, 0
        self.match, self.phase, self.lobby.phase = None, phase, LobbyPhase.CHOOSING

    def adapt_to_equipment(self, setup: Setup) -> None:
        """Replace the parts of `setup` that need equipment or sheets that are not here."""
        channels = self.equipment.channels
        if setup.default_channel not in channels | PHONE_CHANNELS:
            setup.default_channel = next((c for c in PrivateChannel if c in channels), None)
        for player in setup.players:
            player.channel = player.channel if player.channel in channels | PHONE_CHANNELS else None
        if setup.sheet_set not in (sheet_sets := self.library.list_sheet_sets()):
            setup.sheet_set = sheet_sets[0] if sheet_sets else 0
        setup.has_keyboard = self.equipment.has_keyboard
        setup.has_headset = self.equipment.has_headset

    def update_missing_devices(self, missing: set[Device]) -> Steps:
        """Pause the match while a device that it needs is in `missing`, and resume it after."""
        lost, restored = missing - self.missing_devices, self.missing_devices - missing
        self.missing_devices = missing
        if self.game and Device.EARPIECE in lost and self.uses_earpiece:
            yield StopSpeech.EARPIECE
            self.game.discard_secret()
        if self.phase in ACTIVE_PHASES and self.is_blocked_by_devices:
            self.phase = SessionPhase.UNPLUGGED
            yield StopSpeech.ROOM
        is_paused = self.phase is SessionPhase.UNPLUGGED
        if lost:
            yield say("unplugged" if is_paused else "gone", devices=sorted(lost))
        if restored:
            yield say("back", devices=sorted(restored))
        if is_paused and not self.is_blocked_by_devices:
            yield from self.resume_match()
        elif Device.SPEAKER in restored:  # nothing that was said meanwhile was audible
            yield self.get_status()


@dataclass
class SessionHandler(CommandHandler):
    """The base class for commands whose legality depends on the `SessionPhase`."""

    session: GameSession

    @property
    def current_phase(self) -> SessionPhase:
        return self.session.phase
