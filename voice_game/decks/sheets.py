"""Sets of numbered word sheets. The cards are stored in full, so that printouts stay valid."""

from datetime import datetime
from typing import Annotated

import msgspec

from voice_game.core.cards import Card
from voice_game.core.serialization import stored
from voice_game.decks.text import is_printable

MAX_SHEET_WORDS = 999  # on one team's sheet

_Sheet = Annotated[tuple[Card, ...], msgspec.Meta(min_length=1, max_length=MAX_SHEET_WORDS)]


class SheetSet(msgspec.Struct, frozen=True):
    number: int = stored("number")
    created_at: Annotated[datetime, msgspec.Meta(tz=True)] = stored("made")
    teams: tuple[_Sheet, _Sheet] = stored("teams")  # a card's number is its index + 1

    def __post_init__(self) -> None:
        # The file travels between machines, and its words go to screens and voices.
        for card in (*self.teams[0], *self.teams[1]):
            if not is_printable(
                " ".join([card.word, card.category, card.spoken, *card.answers, *card.clues])
            ):
                raise ValueError("control characters")
