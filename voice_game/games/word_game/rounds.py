"""The state of a word game, and the course of a round: turns, the buzz and the score.

`card` is set only while its word is still secret.
"""

from copy import deepcopy
from typing import Any, ClassVar

from voice_game.core.cards import Card
from voice_game.core.effects import Checkpoint, Effects, Sound, StopSpeech, say
from voice_game.core.serialization import stored
from voice_game.games.base import Game
from voice_game.games.commands import IllegalMoveError, move
from voice_game.games.word_game.house_rules import (
    Scoring,
    SkipLimit,
    TeamMode,
    TimerLength,
    WordGameRules,
)
from voice_game.games.word_game.state import (
    IDLE_PHASES,
    WORD_PHASES,
    Call,
    CallKind,
    Dispute,
    Phase,
    Position,
)
from voice_game.games.word_game.timer import Timer
from voice_game.lexicon.normalization import split_words

WINNING_SCORE = 7
WORDS_WITHOUT_TIMER = 6


class RoundState[R: WordGameRules = Any](Game[R], kw_only=True):
    NEEDS_CLUES: ClassVar[bool] = False

    phase: Phase = stored("phase", Phase.READY)
    position: Position = stored("at", Position)
    start_position: Position = stored("at_start", Position)  # of this round
    card: Card | None = stored("card", None)
    skip_count: int = stored("skips", 0)  # in this turn
    phase_seconds: float = stored("waited", 0.0)
    best_word_count: int = stored("best", 0)  # in a cooperative round
    last_call: Call | None = stored("call", None)
    dispute: Dispute | None = stored("dispute", None)

    def deliver_word(self) -> Effects:
        """Draw a new word for the current team, and pass it to whoever gives the clues."""
        raise NotImplementedError

    @property
    def is_over(self) -> bool:
        return self.phase is Phase.OVER

    @property
    def is_between_rounds(self) -> bool:
        return self.phase in IDLE_PHASES

    @property
    def is_cooperative(self) -> bool:
        return self.setup.rules.team_mode is TeamMode.COOPERATIVE

    @property
    def is_timed(self) -> bool:
        return self.setup.rules.timer is not TimerLength.OFF

    @property
    def has_winner(self) -> bool:
        return max(self.position.scores) >= WINNING_SCORE

    @property
    def other_team(self) -> int:
        return 1 - self.position.team

    @property
    def guessing_team(self) -> int:
        return self.position.team

    @property
    def team_name(self) -> str:
        return self.get_team_name(self.position.team)

    @property
    def other_team_name(self) -> str:
        return self.get_team_name(self.other_team)

    @property
    def last_call_kind(self) -> CallKind | None:
        return self.last_call.kind if self.last_call else None

    def get_team_name(self, team: int) -> str:
        players = self.setup.players
        return players[team].name if len(players) == 2 else self.setup.teams[team]

    def get_team(self, seat: int) -> int:
        return 0 if self.is_cooperative else seat % 2

    def enter_phase(self, phase: Phase) -> None:
        self.phase, self.phase_seconds = phase, 0.0

    def record_call(self, kind: CallKind) -> None:
        self.last_call = Call(kind, deepcopy(self.position))

    def draw_card(self) -> None:
        setup = self.setup
        self.card = self.library.draw_card(setup.category, setup.difficulty, self.NEEDS_CLUES)

    def start_match(self) -> Effects:
        self.position.team = self.get_team(self.setup.first_seat)
        yield from self.open_round()

    @move("ready", Phase.READY)
    def open_round(self) -> Effects:
        yield Checkpoint()
        position = self.position
        position.timer = Timer.create_random(self.create_rng(), self.setup.rules.timer.multiplier)
        position.turn_count = position.word_count = self.skip_count = 0
        self.start_position, self.last_call = deepcopy(position), None
        self.enter_phase(Phase.OPENING)
        yield say("opening_together" if self.is_cooperative else "opening", team=self.team_name)

    def accept_guess(self) -> Effects:
        yield from (Sound.CHIME, StopSpeech.ROOM, StopSpeech.EARPIECE)
        self.record_call(CallKind.GUESS)
        self.card = None
        self.position.word_count += 1
        if not self.is_timed and not self.is_cooperative:
            self.position.scores[self.guessing_team] += 1
        self._pass_turn()
        if self.phase is Phase.SETTLING:
            yield say("photo_finish")
            yield from self.resolve_buzz()
        else:
            yield from self._advance_word()

    @move("skip", *WORD_PHASES)
    def skip_word(self) -> Effects:
        if self.skip_count and self.setup.rules.skip_limit is SkipLimit.ONE_PER_TURN:
            raise IllegalMoveError("no_more_skips")
        self.skip_count += 1
        yield from (Sound.SKIP, StopSpeech.EARPIECE)
        yield from self.discard_word()

    def discard_word(self) -> Effects:
        """Give the same team another word or, with no timer, end its turn."""
        self.card = None
        if not self.is_timed:
            self._pass_turn()
        yield from self._advance_word()

    def _pass_turn(self) -> None:
        self.position.turn_count += 1
        self.position.giver_rotations[self.position.team] += 1
        self.position.team, self.skip_count = 0 if self.is_cooperative else self.other_team, 0

    def _advance_word(self) -> Effects:
        is_last = self.position.turn_count >= WORDS_WITHOUT_TIMER or self.has_winner
        if is_last and not self.is_timed:
            self.position.team = 0 if self.is_cooperative else 1 - self.start_position.team
            yield from self.close_round()
        else:
            yield from self.deliver_word()

    def resolve_buzz(self) -> Effects:
        """Score the buzz against the current team, and offer the steal."""
        self.record_call(CallKind.BUZZ)
        if not self.is_cooperative and self.setup.rules.scoring is Scoring.NORMAL:
            yield from self.award_point_to_other_team()
        if self.card and not self.is_cooperative and not self.has_winner:
            self.enter_phase(Phase.STEAL)
            yield self.get_status()
        else:
            yield from self.close_round()

    def award_point_to_other_team(self) -> Effects:
        self.position.scores[self.other_team] += 1
        yield say("point", team=self.other_team_name)

    def reveal_word(self, quoted: str = "") -> Effects:
        """Announce the word, unless it equals `quoted`, which the speaker has just said."""
        card, self.card = self.card, None
        if card and split_words(card.word) != split_words(quoted):
            yield say("reveal", word=card.word)

    def close_round(self, quoted: str = "") -> Effects:
        position = self.position
        position.round_count += 1
        position.giver_rotations[position.team] += bool(self.card)  # that giver has had a turn
        yield from self.reveal_word(quoted)
        self.enter_phase(Phase.OVER if self.has_winner and not self.is_cooperative else Phase.READY)
        if self.is_cooperative and position.word_count > self.best_word_count:
            self.best_word_count = position.word_count
            yield from (Sound.WIN, say("record", words=self.best_word_count))
        else:
            yield from [Sound.WIN] * self.is_over
            yield self.describe_score()
        yield self.get_status()

    @move("reset", Phase.READY)
    def reset_scores(self) -> Effects:
        yield Checkpoint()
        self.position.scores, self.last_call = [0, 0], None
        self.position.word_count = self.best_word_count = 0
        yield say("reset")
