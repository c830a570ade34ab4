"""Host: the speaker gives the clues, so no player needs a private channel."""

from voice_game.core.actions import Tick
from voice_game.core.effects import Effects, Sound, say
from voice_game.core.serialization import stored
from voice_game.decks.library import Library
from voice_game.games.commands import move
from voice_game.games.setup import Setup
from voice_game.games.word_game.game import WordGame
from voice_game.games.word_game.house_rules import TeamMode, WordGameRules
from voice_game.games.word_game.state import STEAL_PHASES, Phase

CLUE_INTERVAL = 4.0  # seconds after each clue


class Host(WordGame[WordGameRules], kw_only=True):
    NAME, RULES = "host", WordGameRules
    NEEDS_CLUES = True

    clue_count: int = stored("clues_given", 0)

    @classmethod
    def prepare_setup(cls, setup: Setup[WordGameRules], library: Library) -> None:
        super().prepare_setup(setup, library)
        if len(setup.players) == 1:
            setup.rules.team_mode = TeamMode.COOPERATIVE

    def deliver_word(self) -> Effects:
        self.draw_card()
        self.clue_count = 0
        if self.phase is not Phase.OPENING and not self.is_cooperative:
            yield say("call", team=self.team_name)
        yield from self._give_clue()

    def handle_play_tick(self, tick: Tick) -> Effects:
        # A longer timer is for players who need more time, so the interval scales with it.
        multiplier = min(self.setup.rules.timer.multiplier, 2) if self.is_timed else 2
        grace_seconds = 1 if tick.speech_active else 0
        if self.phase_seconds >= CLUE_INTERVAL * multiplier + grace_seconds:
            yield from self.advance_clue()

    @move("next_clue", Phase.GUESSING)
    def advance_clue(self) -> Effects:
        if self.card and self.clue_count < len(self.card.clues):
            yield from self._give_clue()
        else:
            yield Sound.SKIP
            yield from self.discard_word()

    def _give_clue(self) -> Effects:
        assert self.card
        self.enter_phase(Phase.GUESSING)
        self.clue_count += 1
        yield say("clue", clue=self.card.clues[self.clue_count - 1].rstrip("."))

    @move("clues_again", Phase.GUESSING, *STEAL_PHASES)
    def repeat_clues(self) -> Effects:
        assert self.card
        self.phase_seconds = 0
        for clue in self.card.clues[: self.clue_count]:
            yield say("clue", clue=clue.rstrip("."))

    def discard_word(self) -> Effects:
        yield from self.reveal_word()
        yield from super().discard_word()

    def resume_play(self) -> Effects:
        if self.phase is Phase.GUESSING and self.card:
            self.clue_count -= 1
            yield from self._give_clue()
        else:
            yield from super().resume_play()

    def is_consistent(self) -> bool:
        if self.card:
            return 0 < self.clue_count <= len(self.card.clues) and super().is_consistent()
        return self.phase not in STEAL_PHASES and super().is_consistent()

    def is_allowed_for_seat(self, seat: int, name: str) -> bool:
        return super().is_allowed_for_seat(seat, "skip" if name == "next_clue" else name)
