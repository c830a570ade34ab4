"""Makes the calls on one card, from what was said and who said it."""

from msgspec.structs import replace

from voice_game.core.cards import Card
from voice_game.core.rulings import Foul, Ruling
from voice_game.core.speech import Focus, Fouled, Guessed, Role
from voice_game.referee.fouls import find_foul

# Log odds that a keyword was said: to count a guess, to stop play, and to keep for a challenge.
GUESS_THRESHOLD, FOUL_THRESHOLD, DOUBT_THRESHOLD = 0.4, 1.0, -1.0
# Log odds that the giver said it: to stop play, and to keep for a challenge.
GIVER_THRESHOLD, POSSIBLE_GIVER_THRESHOLD = 1.5, 0.0
# Guessers say the whole card far more often than givers, so by voice alone that counts against.
WHOLE_CARD_PRIOR = -1.0


class Adjudicator:
    def __init__(self, card: Card, focus: Focus) -> None:
        self.card, self.focus = card, focus
        self.is_decided = False  # the card has been won or fouled
        self._giver_said_card_until = -1.0
        self._doubts: set[tuple[Foul, str]] = set()

    @property
    def is_refereeing(self) -> bool:
        return self.focus.fouls and self.focus.role is not Role.GUESS

    def find_foul(self, clue: str, finished: bool = True) -> Ruling | None:
        return find_foul(self.card, clue, syllables=self.focus.syllables, finished=finished)

    def judge_card(
        self, start: float, end: float, log_odds: float, giver_odds: float
    ) -> Guessed | Fouled | None:
        """The card seems to have been said. Unless that was surely the giver, it is a guess.

        Givers avoid the card, so in a voice like theirs it needs as much evidence as a foul.
        """
        is_clear = log_odds >= FOUL_THRESHOLD
        is_suspect = giver_odds > POSSIBLE_GIVER_THRESHOLD and self.is_refereeing
        ruling = self.find_foul(self.card.word) if is_suspect else None
        if giver_odds >= GIVER_THRESHOLD:
            self._giver_said_card_until = end
            return self.judge_foul(ruling, end, is_clear, giver_odds) if ruling else None
        if self.is_decided or (giver_odds > POSSIBLE_GIVER_THRESHOLD and not is_clear):
            return None
        if start < self._giver_said_card_until - 0.2:
            return None  # another microphone's copy of the giver's word must not win the card
        self.is_decided = True
        return Guessed(self.card, end, ruling and replace(ruling, confident=False))

    def judge_foul(
        self, ruling: Ruling, end: float, is_clear: bool, giver_odds: float
    ) -> Fouled | None:
        """Something was said that is a foul from the giver. Each doubt is reported once."""
        key = ruling.foul, ruling.quote.lower()
        is_confident = is_clear and ruling.confident and giver_odds >= GIVER_THRESHOLD
        is_new_doubt = giver_odds >= POSSIBLE_GIVER_THRESHOLD and key not in self._doubts
        if self.is_decided or not (is_confident or is_new_doubt):
            return None
        self.is_decided = is_confident
        self._doubts.add(key)
        return Fouled(self.card, replace(ruling, confident=is_confident), end)
