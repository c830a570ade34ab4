"""Connects a word game's rounds, steal and disputes to the `Game` interface.

Catch Phrase and Host differ in who gives the clues: see `deliver_word` and `handle_play_tick`.
"""

from collections.abc import Sequence
from typing import Any

from voice_game.core.actions import Tick
from voice_game.core.cards import Card
from voice_game.core.effects import Effects, Say, Sound, StopSpeech, say
from voice_game.core.speech import Focus, Guessed, Role, SpeechEvent, Utterance
from voice_game.decks.library import Library
from voice_game.games.commands import CommandHandler, IllegalMoveError, SlotValues
from voice_game.games.setup import Setup
from voice_game.games.word_game.disputes import Disputes
from voice_game.games.word_game.house_rules import TeamMode, WordGameRules
from voice_game.games.word_game.rounds import RoundState
from voice_game.games.word_game.state import (
    IDLE_PHASES,
    PLAY_PHASES,
    STEAL_PHASES,
    TIMED_PHASES,
    Claim,
    Phase,
)
from voice_game.games.word_game.steal import Steal
from voice_game.referee.guesses import contains_card

SETTLE_SECONDS = 0.7  # after the buzz, while a guess made before it may still be recognized
STEAL_PROMPT_SECONDS = 15.0
REMINDER_SECONDS = 45.0  # between rounds, or in a dispute


class WordGame[R: WordGameRules = Any](RoundState[R], kw_only=True):
    SHARED_CATALOGS = ("word_game",)
    HAS_TEAMS = HAS_DIFFICULTY = True

    @classmethod
    def list_categories(cls, library: Library) -> list[str]:
        names = library.list_categories()
        return [name for name in names if library.count_cards(name, None, cls.NEEDS_CLUES)]

    @classmethod
    def prepare_setup(cls, setup: Setup[R], library: Library) -> None:
        if not library.count_cards(setup.category, setup.difficulty, cls.NEEDS_CLUES):
            raise IllegalMoveError("no_cards")

    @classmethod
    def has_teams(cls, setup: Setup[R]) -> bool:
        return len(setup.players) > 2 and setup.rules.team_mode is TeamMode.TWO_TEAMS

    @property
    def needs_wake_word(self) -> bool:
        return self.phase not in (*IDLE_PHASES, Phase.DISPUTE)

    def get_components(self) -> Sequence[CommandHandler]:
        return Steal(self), Disputes(self)

    def get_slot_values(self) -> SlotValues:
        teams = () if self.is_cooperative else (0, 1)
        return {"team": {self.get_team_name(team): team for team in teams}}

    def get_standings(self) -> list[tuple[str, int]]:
        if self.is_cooperative:
            return [("Words", self.position.word_count), ("Best", self.best_word_count)]
        return [(self.get_team_name(team), n) for team, n in enumerate(self.position.scores)]

    def describe_score(self) -> Say:
        if not self.is_cooperative:
            return super().describe_score()
        words, best = self.position.word_count, self.best_word_count
        return say("tally" if words or best else "no_tally", words=words, best=best)

    def get_status(self) -> Say:
        if self.is_over:
            scores = self.position.scores
            return say("over", team=self.get_team_name(scores.index(max(scores))))
        if self.dispute:
            team = self.get_team_name(self.dispute.responding_team)
            key = f"agree_{self.dispute.claim}"
            return say(key, team=say("everyone") if self.is_cooperative else team)
        if self.phase in STEAL_PHASES:
            return say("steal", team=self.other_team_name)
        key = "ready" if self.is_between_rounds else "turn"
        return say(f"{key}_together" if self.is_cooperative else key, team=self.team_name)

    def get_turn_key(self) -> object:
        return self.card, self.position.turn_count, self.dispute

    def get_focus(self) -> Focus:
        if self.phase in STEAL_PHASES:
            return Focus(self.card, Role.STEAL)
        return Focus(self.card if self.phase in (Phase.GUESSING, Phase.SETTLING) else None)

    def may_reveal_secret(self, text: str) -> bool:
        # In other phases, `text` may be leakage from the earpiece, or a conferring team's guess
        # spelt as on the card.
        card = self.card
        return bool(card and (self.phase is not Phase.GUESSING or contains_card(card, text)))

    def is_allowed_for_seat(self, seat: int, name: str) -> bool:
        if self.dispute:
            return self.is_cooperative or self.get_team(seat) == self.dispute.responding_team
        if name in Steal(self).get_legal_moves():
            return self.get_team(seat) == self.other_team
        return name not in ("ready", "skip") or self.get_team(seat) == self.position.team

    def is_consistent(self) -> bool:
        if (self.phase is Phase.DISPUTE) != bool(self.dispute):
            return False
        phase = self.dispute.interrupted_phase if self.dispute else self.phase
        if self.dispute and self.dispute.claim is not Claim.FOUL and not self.last_call:
            is_word_claim = self.dispute.claim is Claim.GOT_IT and phase is Phase.GUESSING
            if not is_word_claim:  # any other claim reverses the last call
                return False
        has_timer = phase in IDLE_PHASES or self.position.timer.peak_time > 0
        return has_timer and super().is_consistent()

    def discard_secret(self) -> None:
        if self.phase not in (*STEAL_PHASES, Phase.SETTLING):  # a steal needs its word
            self.card = None

    def resume_play(self) -> Effects:
        if self.phase in PLAY_PHASES and not self.card:
            yield say("new_word")
            yield from self.deliver_word()
        elif self.phase is not Phase.SETTLING:
            yield self.get_status()

    def handle_play_tick(self, tick: Tick) -> Effects:
        """Handle a tick in `PLAY_PHASES` on which the timer makes no sound."""
        raise NotImplementedError

    def handle_tick(self, tick: Tick) -> Effects:
        phase, timer = self.phase, self.position.timer
        self.phase_seconds += tick.seconds * (tick.output_idle or phase is Phase.SETTLING)
        elapsed = self.phase_seconds
        if self.is_timed and phase in TIMED_PHASES and (sound := timer.advance(tick.seconds)):
            yield sound
            if sound is Sound.BUZZ:
                yield from (StopSpeech.ROOM, StopSpeech.EARPIECE)
                self.card = self.card if phase is not Phase.HANDING_OVER else None
                self.enter_phase(Phase.SETTLING)
        elif phase in PLAY_PHASES:
            yield from self.handle_play_tick(tick)
        elif phase is Phase.OPENING and tick.output_idle:
            yield from self.deliver_word()
        elif phase is Phase.SETTLING and elapsed - tick.recognition_lag >= SETTLE_SECONDS:
            yield from self.resolve_buzz()
        elif phase in STEAL_PHASES and elapsed > STEAL_PROMPT_SECONDS and not tick.speech_active:
            self.enter_phase(Phase.STEAL)
            yield say("steal_prompt", team=self.other_team_name)
        elif phase in (Phase.READY, Phase.DISPUTE) and elapsed > REMINDER_SECONDS:
            self.phase_seconds = -3 * REMINDER_SECONDS  # later reminders are less frequent
            yield self.get_status()

    def is_timely(self, card: Card, timestamp: float) -> bool:
        """Return whether `card` is in play and `timestamp` is before any buzz."""
        before_buzz = self.phase is Phase.SETTLING and timestamp <= self.clock - self.phase_seconds
        return card == self.card and (self.phase is Phase.GUESSING or before_buzz)

    def handle_speech(self, event: SpeechEvent) -> Effects:
        if isinstance(event, Guessed) and self.is_timely(event.card, event.timestamp):
            yield from self.accept_guess()
        elif isinstance(event, Utterance) and self.phase is Phase.ANSWERING:
            yield from Steal(self).judge_answer(event.text)

    def handle_text(self, text: str) -> Effects:
        if self.phase is Phase.ANSWERING:
            yield from Steal(self).judge_answer(text)
        elif self.phase is Phase.STEAL:
            raise IllegalMoveError("steal_prompt", team=self.other_team_name)
        elif self.phase not in PLAY_PHASES:
            raise IllegalMoveError("not_understood")
        elif self.phase is not Phase.GUESSING or not self.card:
            raise IllegalMoveError("not_guessing")
        elif contains_card(self.card, text):
            yield from self.accept_guess()
        else:
            yield say("wrong_guess")
