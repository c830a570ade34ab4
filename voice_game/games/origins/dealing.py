"""Starts a round of Know it, Best story or Place your bets: maybe a chaos card, then a phrase."""

from voice_game.core.cards import ChaosCard
from voice_game.core.effects import Checkpoint, Effects, Sound, say
from voice_game.games.commands import move
from voice_game.games.origins import chaos
from voice_game.games.origins.component import OriginsComponent
from voice_game.games.origins.house_rules import ChaosFrequency
from voice_game.games.origins.state import Phase, Round
from voice_game.games.origins.writing import Writing

CHAOS_PROBABILITIES = {
    ChaosFrequency.SOMETIMES: 1 / 6,
    ChaosFrequency.NEVER: 0,
    ChaosFrequency.ALWAYS: 1,
}


class Dealing(OriginsComponent):
    def deal_round(self) -> Effects:
        game = self.game
        game.round = Round(cards=[game.draw_saying()], chaos=self._draw_chaos())
        self.round.dealer = chaos.choose_dealer(self.round.effect, game.dealer, game.scores)
        yield from [Sound.FOUL] * bool(self.round.chaos)
        yield from game.announce_chaos()
        yield say("deal", dealer=game.get_name(self.round.dealer), phrase=self.phrase)
        yield from Writing(game).start_writing()

    def _draw_chaos(self) -> ChaosCard | None:
        game, deck, rng = self.game, self.game.library.chaos_cards, self.game.create_rng()
        probability = CHAOS_PROBABILITIES[game.setup.rules.chaos]
        # The first round is left plain, so that newcomers learn the game before it is bent.
        if not deck or rng.random() >= probability or (probability < 1 and not game.round_count):
            return None
        if all(card.title in game.drawn_chaos_titles for card in deck):
            game.drawn_chaos_titles.clear()
        card = rng.choice([card for card in deck if card.title not in game.drawn_chaos_titles])
        game.drawn_chaos_titles.append(card.title)
        return card

    @move(
        "skip",
        Phase.WRITING,
        Phase.STANCE,
        Phase.TELLING,
        Phase.BEST,
        when=lambda component: not component.round.is_revealed,
    )
    def skip_phrase(self) -> Effects:
        """Start the round again with another phrase. Any sabotage is handed back."""
        yield Checkpoint()
        self.game.round = Round(self.round.dealer, [self.game.draw_saying()], self.round.chaos)
        yield Sound.SKIP
        yield say("new_phrase", phrase=self.phrase)
        yield from Writing(self.game).start_writing()
