"""Four players who show everything that can happen in Catch Phrase.

They know the word, as actors would. The game knows only what it hears.
"""

from collections.abc import Callable

from voice_game.core.cards import Card
from voice_game.core.rulings import Foul
from voice_game.games.catchphrase import CatchPhrase
from voice_game.games.word_game.state import PLAY_PHASES, STEAL_PHASES, Phase
from voice_game.referee.confusables import get_foul_words
from voice_game.referee.fouls import find_foul
from voice_game.simulation.room import SimulatedRoom

WRONG_GUESSES = ("Is it a wheelbarrow?", "Maybe a trampoline?", "Is it spaghetti?")


def play_match(room: SimulatedRoom) -> None:
    session = room.session
    room.repeat_until(
        0, "Let's play Catch Phrase.", lambda: session.lobby.game_name == "catchphrase"
    )
    room.repeat_until(0, "Start with four players.", lambda: session.game)
    assert isinstance(session.game, CatchPhrase)
    Players(room, session.game).play_match()


class Players:
    def __init__(self, room: SimulatedRoom, game: CatchPhrase) -> None:
        self.room, self.game = room, game

    def play_match(self) -> None:
        game = self.game
        # Each turn says whether it showed what it was for. One that did not is tried again.
        script: list[Callable[[Card], bool]] = [
            self.guess_card, self.skip_card, self.guess_card, self.run_out_clock,
            self.say_part, self.guess_card, self.say_rhyme, self.guess_card, self.say_letter,
        ]  # fmt: skip
        while not game.is_over:
            if game.phase is Phase.READY:
                self.room.repeat_until(
                    game.giver, "We're ready.", lambda: not game.is_between_rounds
                )
            elif game.phase is Phase.HANDING_OVER:
                self.room.say_line(game.giver, "I'm ready.", headset=True)
                self.room.wait_until(2, until=lambda: game.phase is not Phase.HANDING_OVER)
            elif game.phase is Phase.GUESSING and game.card:
                if (script[0] if script else self.run_out_clock)(game.card):
                    del script[:1]
            elif game.phase in STEAL_PHASES and game.card:
                answer = f"Our final answer is {game.card.spoken or game.card.word}."
                self.room.repeat_until(game.other_team, answer, lambda: game.is_between_rounds)
            else:
                self.room.wait_until(0.1)

    def _give_clue(self, card: Card, text: str) -> None:
        if self.game.card is card and self.game.phase in PLAY_PHASES:
            self.room.say_line(self.game.giver, text, headset=True)

    def _call_guess(self, card: Card, text: str) -> None:
        if self.game.card is card and self.game.phase in PLAY_PHASES:
            self.room.say_line((self.game.giver + 2) % 4, text)

    def _wait_for_call(self, card: Card) -> bool:
        return self.room.wait_until(1.5, until=lambda: self.game.card is not card)

    def guess_card(self, card: Card) -> bool:
        if not self.game.position.round_count and not self.game.position.turn_count:
            self._give_clue(card, f"{card.clues[0]}.")
            self._call_guess(card, WRONG_GUESSES[0])
        self._give_clue(card, f"{card.clues[-1]}.")
        self._call_guess(card, f"Is it {card.spoken or card.word}?")
        return self._wait_for_call(card)

    def skip_card(self, card: Card) -> bool:
        self._give_clue(card, "Referee, skip this one.")
        return self._wait_for_call(card)

    def run_out_clock(self, card: Card) -> bool:
        for clue, guess in zip(card.clues, WRONG_GUESSES[1:], strict=False):
            self._give_clue(card, f"{clue}.")
            self.room.wait_until(2)
            self._call_guess(card, guess)
        self.room.wait_until(60, until=lambda: self.game.phase is not Phase.GUESSING)
        return self.game.phase in (Phase.SETTLING, *STEAL_PHASES)

    def say_part(self, card: Card) -> bool:
        return self._commit_foul(
            card, f"Think of the word {_find_foul_word(card, Foul.PART, card.word)}."
        )

    def say_rhyme(self, card: Card) -> bool:
        return self._commit_foul(
            card, f"It rhymes with {_find_foul_word(card, Foul.RHYME, 'something silly')}."
        )

    def say_letter(self, card: Card) -> bool:
        return self._commit_foul(card, f"It starts with the letter {card.word[0].upper()}.")

    def _commit_foul(self, card: Card, clue: str) -> bool:
        self._give_clue(card, clue)
        if not self._wait_for_call(card):
            self.skip_card(card)
        return self.game.is_between_rounds


def _find_foul_word(card: Card, foul: Foul, default: str) -> str:
    rulings = ((word, find_foul(card, word)) for word in get_foul_words(card))
    return next((word for word, ruling in rulings if ruling and ruling.foul is foul), default)
