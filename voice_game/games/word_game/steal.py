"""The steal: after the buzz, the other team has one final answer."""

from voice_game.core.effects import Effects, Say, Sound, say
from voice_game.games.base import Component
from voice_game.games.commands import move
from voice_game.games.word_game.rounds import RoundState
from voice_game.games.word_game.state import STEAL_PHASES, CallKind, Phase
from voice_game.lexicon.normalization import split_words
from voice_game.referee.guesses import is_answer, is_filler

QUESTION_WORDS = ("what", "what's", "which", "should", "shall")
DETERMINERS = ("our", "your", "the", "a", "my")


def _is_conferring(text: str) -> bool:
    """Match "what's our" or "should we make cat our", said before "final answer"."""
    words = split_words(text) or [""]
    return words[0] in QUESTION_WORDS or words[-1] in DETERMINERS


class Steal(Component[RoundState]):
    @move("answer_next", Phase.STEAL)
    def await_answer(self) -> Effects:
        self.game.enter_phase(Phase.ANSWERING)
        yield say("go_ahead")

    @move("final_answer", *STEAL_PHASES)
    def judge_answer(self, text: str) -> Effects:
        if self.game.card and is_answer(self.game.card, text):
            yield from self.settle_steal(True, say("stolen"))
        elif _is_conferring(text):
            self.game.enter_phase(Phase.STEAL)
        elif is_filler(text):
            yield from self.await_answer()
        else:
            yield from self.settle_steal(False, say("not_stolen"))

    @move("no_answer", *STEAL_PHASES)
    def decline_steal(self) -> Effects:
        yield from self.game.close_round()

    def settle_steal(self, won: bool, verdict: Say) -> Effects:
        game = self.game
        game.record_call(CallKind.STEAL_WON if won else CallKind.STEAL_LOST)
        game.position.scores[game.other_team] += won
        yield from [Sound.CHIME] * won
        yield verdict
        yield from game.close_round()
