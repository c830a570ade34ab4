"""The fields of each kind of card."""

from enum import StrEnum

from msgspec import Struct

from voice_game.core.serialization import stored


class Difficulty(StrEnum):
    EASY = "easy"  # for children
    MEDIUM = "medium"
    HARD = "hard"


class Card(Struct, frozen=True):
    """A word or phrase to be guessed."""

    word: str = stored("word")
    category: str = stored("category", "")
    difficulty: Difficulty = stored("difficulty", Difficulty.MEDIUM)
    answers: tuple[str, ...] = stored("answers", ())  # other guesses that win it
    spoken: str = stored("spoken", "")  # a respelling, where voices say `word` badly
    clues: tuple[str, ...] = stored("clues", ())  # for Host, hardest first


class Certainty(StrEnum):
    CERTAIN = "certain"
    LIKELY = "likely"
    DISPUTED = "disputed"
    UNKNOWN = "unknown"


class Saying(Struct, frozen=True):
    """An Origins card."""

    phrase: str = stored("phrase")
    origin: str = stored("origin")
    meaning: str = stored("meaning", "")
    fact: str = stored("fact", "")
    certainty: Certainty | None = stored("certainty", None)
    source: str = stored("source", "")


class ChaosCard(Struct, frozen=True):
    """An Origins card that changes one round."""

    title: str = stored("title")
    text: str = stored("text")
    effect: str = stored("effect", "")  # what the game applies itself; empty where the players do
