"""The recognizer's input (`Focus`) and output (`SpeechEvent`).

Timestamps are seconds of audio since the recognizer's first sample.
"""

from dataclasses import dataclass, field
from enum import StrEnum
from typing import TYPE_CHECKING

from voice_game.core.cards import Card
from voice_game.core.rulings import Ruling

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

SAMPLE_RATE = 16000
type Samples = NDArray[np.float32]  # mono, at SAMPLE_RATE, from -1 to 1
WAKE_WORD = "referee"


class Role(StrEnum):
    """Who may be talking about the card."""

    GUESS = "guess"  # only guessers
    ROOM = "room"  # both, told apart by the headset microphone if there is one, else by voice
    STEAL = "steal"  # a team confers: nothing is called, and utterances spell the card as printed


@dataclass(frozen=True, slots=True)
class Focus:
    card: Card | None = None
    role: Role = Role.GUESS
    giver: str = ""  # the name under which the giver's voice is, or will be, known
    fouls: bool = True  # False when the referee is off
    syllables: bool = False  # the house rule
    # The commands that may be said now. While a card is in play, each starts with WAKE_WORD.
    phrases: tuple[str, ...] = ()
    dictation: bool = False  # transcribe all speech: a story, names


@dataclass(frozen=True, slots=True)
class Guessed:
    card: Card
    timestamp: float  # when the word ended
    doubt: Ruling | None = None  # set when it may have been the giver who said it


@dataclass(frozen=True, slots=True)
class Fouled:
    card: Card
    ruling: Ruling
    timestamp: float


@dataclass(frozen=True, slots=True)
class Utterance:
    """A segment of speech. If it matches one of `Focus.phrases`, `text` is that phrase."""

    text: str
    timestamp: float  # when it ended
    samples: Samples | None = field(default=None, compare=False, repr=False)  # for enrollment


type SpeechEvent = Guessed | Fouled | Utterance
