"""Fouls, rulings and the referee's strictness levels."""

from enum import StrEnum

from msgspec import Struct

from voice_game.core.serialization import stored


class Foul(StrEnum):
    PART = "part"
    RHYME = "rhyme"
    LETTER = "letter"
    SYLLABLES = "syllables"  # a house rule


class Strictness(StrEnum):
    STRICT = "strict"  # low-confidence rulings are called too
    NORMAL = "normal"
    WARN = "warn"  # a foul only costs the word
    OFF = "off"


class Ruling(Struct, frozen=True):
    foul: Foul = stored("foul")
    quote: str = stored("heard")  # the offending words
    reason: str = stored("reason")  # a sentence for the room: what was heard, and why it is a foul
    confident: bool = stored("sure", True)  # if False, the ruling is only kept for a challenge
