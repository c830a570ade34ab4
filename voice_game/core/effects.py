"""The effects that game rules yield."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from enum import Enum, StrEnum, auto


class Ear(Enum):
    """A side of the earpiece. The value is the gain of the left and right channels."""

    BOTH = (1.0, 1.0)
    LEFT = (1.0, 0.0)
    RIGHT = (0.0, 1.0)


@dataclass(frozen=True)
class Say:
    """A response from the catalog, for the room speaker or, if `ear` is set, the earpiece.

    Each value is a string, a number, another `Say`, or a list of those, rendered as "a, b and c".
    """

    key: str
    values: Mapping[str, object] = field(default_factory=dict)
    ear: Ear | None = None


def say(key: str, /, **values: object) -> Say:
    return Say(key, values)


def say_privately(ear: Ear, key: str, /, **values: object) -> Say:
    return Say(key, values, ear)


class Sound(StrEnum):
    BEEP = "beep"
    HURRY = "fast beep"
    CHIME = "chime"
    SKIP = "swish"
    FOUL = "whistle"
    BUZZ = "buzz"
    WIN = "fanfare"


BEEPS = (Sound.BEEP, Sound.HURRY)


class StopSpeech(Enum):
    """Stops the speech on one output device and clears its queue."""

    ROOM = auto()
    EARPIECE = auto()


class Checkpoint:
    """Marks the current game state as the target of the next undo."""


type Effect = Say | Sound | StopSpeech | Checkpoint
type Effects = Iterator[Effect]
