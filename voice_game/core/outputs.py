"""The outputs of the dialog manager, which the runtime executes."""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum, auto
from typing import Any

from voice_game.core.actions import PhoneClaim
from voice_game.core.effects import Ear, Effect, Sound, StopSpeech
from voice_game.core.speech import Samples


@dataclass(frozen=True)
class Speech:
    text: str
    ear: Ear | None = None  # set: a secret, for the earpiece alone


class Refusal(Speech):
    """The reason why an action was rejected, for the actor who submitted it."""


@dataclass(frozen=True)
class Transcript:
    """Recognized speech that contains no secret and may be displayed."""

    text: str


@dataclass(frozen=True)
class Enrollment:
    name: str
    samples: Samples


@dataclass(frozen=True)
class SavedMatch:
    """A match to save or, if `state` is None, to delete."""

    number: int  # counts up, so the highest is the newest
    game_name: str
    state: dict[str, Any] | None


@dataclass(frozen=True)
class ClaimGranted:
    claim: PhoneClaim


class Request(Enum):
    SAVE_SETTINGS = auto()
    INVITE_PHONES = auto()  # start the web server if necessary, and announce its address
    USE_DEFAULT_DEVICES = auto()  # stop waiting for the unplugged speaker or microphone
    EXIT = auto()


Caption = Speech | Sound | Transcript  # a union that `isinstance` accepts
type Output = Caption | StopSpeech | Enrollment | SavedMatch | ClaimGranted | Request
type Steps = Iterator[Effect | Output]  # yielded by the dialog's own command handlers
