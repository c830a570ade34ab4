"""The devices that are available, and the private channels that they provide."""

from dataclasses import dataclass, field
from enum import Enum, StrEnum, auto


class Device(StrEnum):
    MICROPHONE = "microphone"
    SPEAKER = "speaker"
    EARPIECE = "earpiece"


class MicrophoneSelection(Enum):
    BOTH = auto()
    ROOM = auto()  # the giver is not wearing the headset
    HEADSET = auto()  # a secret is being dictated, so the room microphone is excluded


@dataclass
class Equipment:
    channels: set[PrivateChannel] = field(default_factory=set)  # the channels that are usable now
    voices: tuple[str, ...] = ()
    has_microphone: bool = True  # False in typed play
    has_headset: bool = False  # the earpiece has a microphone
    has_keyboard: bool = False


class PrivateChannel(StrEnum):
    """A way to tell one player a secret."""

    EARPIECE = "earpiece"
    EARBUDS = "earbuds"  # one for each team
    PHONE = "phone"  # the player's own
    SHARED_PHONE = "shared phone"
    SCREEN = "screen"
    SHEET = "sheet"


AUDIO_CHANNELS = {PrivateChannel.EARPIECE, PrivateChannel.EARBUDS}
PHONE_CHANNELS = {PrivateChannel.PHONE, PrivateChannel.SHARED_PHONE}
