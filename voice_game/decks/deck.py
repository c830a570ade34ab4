"""The cards of one deck file, and the key by which duplicates are detected."""

import itertools
import re
import unicodedata
from dataclasses import dataclass
from enum import StrEnum

from voice_game.core.cards import Card, ChaosCard, Saying

_IGNORED_CHARACTERS = re.compile("[\\s'\".,!?:;_\u0300-\u036f\u2010-\u2015-]+")


class DeckKind(StrEnum):
    WORDS = "words"
    ORIGINS = "origins"
    CHAOS = "chaos"


@dataclass(frozen=True, slots=True)
class Deck:
    """Only the field for the deck's `kind` holds cards."""

    name: str
    kind: DeckKind
    cards: tuple[Card, ...] = ()
    sayings: tuple[Saying, ...] = ()
    chaos: tuple[ChaosCard, ...] = ()
    warnings: tuple[str, ...] = ()  # about skipped lines, for `decks check`
    is_custom: bool = True  # a player's, not built in

    @property
    def card_texts(self) -> list[str]:
        """The word, phrase or title of each card."""
        return [
            get_card_text(card)
            for cards in (self.cards, self.sayings, self.chaos)
            for card in cards
        ]


def get_card_text(card: Card | Saying | ChaosCard) -> str:
    if isinstance(card, Card):
        return card.word
    return card.phrase if isinstance(card, Saying) else card.title


def normalize_key(text: str) -> str:
    """Return a key that ignores case, accents, spacing and punctuation."""
    return _IGNORED_CHARACTERS.sub("", unicodedata.normalize("NFKD", text).casefold())


def reserve_name(name: str, owner: str, taken: set[str]) -> str:
    """Add `name` to `taken` or, if it is in use, "`owner` `name`". Return the name added."""
    numbered = (f"{owner} {name} {number}" for number in itertools.count(2))
    choices = itertools.chain([name, f"{owner} {name}"], numbered)
    chosen = next(choice for choice in choices if normalize_key(choice) not in taken)
    taken.add(normalize_key(chosen))
    return chosen
