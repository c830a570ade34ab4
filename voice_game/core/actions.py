"""Inputs to the dialog manager: actions from players, and ticks from the clock."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum

from voice_game.core.speech import SpeechEvent


class Source(StrEnum):
    SPEECH = "speech"
    KEYBOARD = "keyboard"
    BUTTON = "button"
    PHONE = "phone"
    TIMEOUT = "timeout"


@dataclass(frozen=True)
class Actor:
    source: Source
    seat: int | None = None  # known only from a player's own phone


@dataclass(frozen=True)
class Move:
    """A command from the catalog, with its slot values."""

    name: str
    slots: Mapping[str, object] = field(default_factory=dict)


@dataclass(frozen=True)
class TextInput:
    line: str  # a typed line, or a single key


@dataclass(frozen=True)
class SpeechInput:
    event: SpeechEvent
    age: float = 0.0  # seconds since it was spoken


@dataclass(frozen=True)
class ButtonPress:
    held: bool = False


@dataclass(frozen=True)
class PhoneClaim:
    """Makes a phone the private channel of `player_name` or, if that is None, the shared phone."""

    player_name: str | None
    needs_confirmation: bool = False
    client: object = None  # opaque; it identifies the phone in `ClaimGranted`


@dataclass(frozen=True)
class LeaveSeat:
    """Removes the actor's seat, before a match."""


type Payload = Move | TextInput | SpeechInput | ButtonPress | PhoneClaim | LeaveSeat


@dataclass(frozen=True)
class Action:
    payload: Payload
    actor: Actor
    state_version: int  # the `DialogManager.state_version` that the actor was responding to


@dataclass(frozen=True)
class Tick:
    seconds: float
    output_idle: bool = True  # no speech is playing or queued
    speech_active: bool = False  # a player is speaking
    recognition_lag: float = 0.0  # seconds of audio that the recognizer has yet to process
