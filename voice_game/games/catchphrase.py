"""Catch Phrase: a player learns the word in private and gives the clues, under a referee."""

import re
from collections.abc import Sequence
from copy import replace
from enum import StrEnum

from voice_game.core.actions import Tick
from voice_game.core.effects import Ear, Effects, Say, Sound, StopSpeech, say, say_privately
from voice_game.core.hardware import AUDIO_CHANNELS, PrivateChannel
from voice_game.core.rulings import Ruling, Strictness
from voice_game.core.serialization import stored
from voice_game.core.speech import Focus, Fouled, Guessed, Role, SpeechEvent
from voice_game.decks.library import Library
from voice_game.games.base import Secret
from voice_game.games.commands import CommandHandler, IllegalMoveError, move
from voice_game.games.setup import Setup
from voice_game.games.word_game.disputes import Disputes
from voice_game.games.word_game.game import WordGame
from voice_game.games.word_game.house_rules import TeamMode, WordGameRules
from voice_game.games.word_game.state import (
    PLAY_PHASES,
    STEAL_PHASES,
    WORD_PHASES,
    CallKind,
    Claim,
    Dispute,
    PerTeam,
    Phase,
)
from voice_game.games.word_game.steal import Steal
from voice_game.referee.fouls import find_foul

PASSED_CHANNELS = (PrivateChannel.SCREEN, PrivateChannel.EARPIECE, PrivateChannel.SHARED_PHONE)
SCREEN_CHANNELS = (PrivateChannel.SCREEN, PrivateChannel.PHONE, PrivateChannel.SHARED_PHONE)
GIVER_MOVES = ("skip", "got_it", "word_again", "spell")
TYPED_SPEAKER = re.compile(r"([^:]{1,30}):(.*)")
PREVIOUS_TURN_SECONDS = 4.0  # this early in a turn, an objection refers to the turn before
HAND_OVER_REMINDER_SECONDS = 10.0


class GestureRule(StrEnum):
    ALLOWED = "allowed"
    BANNED = "banned"


class SyllableRule(StrEnum):
    ALLOWED = "allowed"
    FOUL = "foul"


class CatchPhraseRules(WordGameRules):
    strictness: Strictness = stored("referee", Strictness.NORMAL)
    gestures: GestureRule = stored("gestures", GestureRule.ALLOWED)
    syllables: SyllableRule = stored("syllables", SyllableRule.ALLOWED)


def _is_word_spoken(game: CatchPhrase) -> bool:
    return game.giver_channel in (*AUDIO_CHANNELS, PrivateChannel.SHEET)


class CatchPhrase(WordGame[CatchPhraseRules], kw_only=True):
    NAME, RULES = "catchphrase", CatchPhraseRules
    HAS_SECRET_WORDS = True

    ready_giver: int | None = stored("holder", None)  # the giver who last said ready
    sheet_number: int = stored("number", 0)  # of the word, on its sheet
    free_readings: list[str] = stored("free_readings", list)  # these will stop the clock
    doubtful_rulings: PerTeam[Ruling | None] = stored("doubts", lambda: [None, None])
    challenging_teams: list[int] = stored("challenged", list)  # in this round

    @classmethod
    def prepare_setup(cls, setup: Setup[CatchPhraseRules], library: Library) -> None:
        super().prepare_setup(setup, library)
        if None in setup.channels:
            raise IllegalMoveError("no_place")
        if len(setup.players) == 1:
            raise IllegalMoveError("needs_two")
        if len(setup.players) == 3:  # a team of one would have no guesser
            setup.rules.team_mode = TeamMode.COOPERATIVE

    @classmethod
    def has_teams(cls, setup: Setup[CatchPhraseRules]) -> bool:
        return super().has_teams(setup) and len(setup.players) > 3

    def get_components(self) -> Sequence[CommandHandler]:
        return Steal(self), FoulDisputes(self)

    # The giver, and the delivery of the word

    @property
    def giver(self) -> int:
        setup, position = self.setup, self.position
        seats = list(range(len(setup.channels)))
        clockwise = seats[setup.first_seat :] + seats[: setup.first_seat]
        team_seats = [seat for seat in clockwise if self.get_team(seat) == position.team]
        if setup.default_channel is PrivateChannel.EARBUDS:  # one giver keeps it for the round
            return team_seats[position.round_count % len(team_seats)]
        return team_seats[position.giver_rotations[position.team] % len(team_seats)]

    @property
    def giver_name(self) -> Say | str:
        if self.setup.players:
            return self.setup.players[self.giver].name
        return say("next_giver") if self.is_cooperative else self.team_name

    @property
    def giver_channel(self) -> PrivateChannel | None:
        return self.setup.get_channel(self.giver)

    @property
    def guessing_team(self) -> int:
        return self.other_team if len(self.setup.players) == 2 else self.position.team

    def open_round(self) -> Effects:
        yield from super().open_round()
        self.doubtful_rulings, self.challenging_teams = [None, None], []

    def deliver_word(self) -> Effects:
        channel = self.giver_channel
        if self.phase is Phase.OPENING or self.ready_giver != self.giver:
            self.doubtful_rulings[self.position.team], self.ready_giver = None, None
            # The opening has just named the team, and an unnamed giver has no other name.
            was_named = self.phase is Phase.OPENING and self.giver_name == self.team_name
            is_shared = self.setup.channels.count(channel) > 1
            if channel in PASSED_CHANNELS and (is_shared or channel is not PrivateChannel.EARPIECE):
                self.enter_phase(Phase.HANDING_OVER)
                yield say("take_word") if was_named else say("hand_over", giver=self.giver_name)
                return
            if not was_named and channel is not PrivateChannel.SHEET:
                yield say("call", team=self.giver_name)
        yield from self._draw_word()

    @move("ready", Phase.READY, Phase.HANDING_OVER)
    def confirm_ready(self) -> Effects:
        yield from self.open_round() if self.is_between_rounds else self._draw_word()

    def _draw_word(self) -> Effects:
        self.ready_giver, self.free_readings = self.giver, ["word", "word", "spelling"]
        if self.giver_channel is PrivateChannel.SHEET:
            drawn = self.library.draw_numbered(self.setup.sheet_set, self.giver % 2)
            self.sheet_number, self.card = drawn
        else:
            self.draw_card()
        if _is_word_spoken(self):
            yield from self.speak_word()
        else:
            self.enter_phase(Phase.GUESSING)

    @move("word_again", *WORD_PHASES, when=_is_word_spoken)
    def speak_word(self) -> Effects:
        assert self.card
        if self.giver_channel is PrivateChannel.SHEET:
            self.enter_phase(Phase.GUESSING)
            yield say("sheet_number", giver=self.giver_name, number=self.sheet_number)
        else:
            yield from self._read_to_giver("word", word=self.card.spoken or self.card.word)

    @move("spell", *WORD_PHASES, when=lambda game: game.giver_channel in AUDIO_CHANNELS)
    def spell_word(self) -> Effects:
        assert self.card
        spelt = (". ".join(filter(str.isalnum, word)) for word in self.card.word.upper().split())
        yield from self._read_to_giver("spelling", letters=". Next word: ".join(spelt))

    def _read_to_giver(self, key: str, **values: object) -> Effects:
        if is_free := key in self.free_readings:
            self.free_readings.remove(key)
        self.enter_phase(Phase.READING if is_free else Phase.CALLING)
        has_earbud = self.giver_channel is PrivateChannel.EARBUDS
        ear = (Ear.LEFT, Ear.RIGHT)[self.giver % 2] if has_earbud else Ear.BOTH
        yield from (StopSpeech.EARPIECE, say_privately(ear, key, **values))

    def handle_play_tick(self, tick: Tick) -> Effects:
        if self.phase in (Phase.READING, Phase.CALLING) and tick.output_idle:
            self.enter_phase(Phase.GUESSING)
        elif self.phase is Phase.HANDING_OVER and self.phase_seconds > HAND_OVER_REMINDER_SECONDS:
            self.phase_seconds = -HAND_OVER_REMINDER_SECONDS
            yield self.get_status()

    def resume_play(self) -> Effects:
        if self.card and self.phase in PLAY_PHASES and self.giver_channel in AUDIO_CHANNELS:
            self.free_readings.append("word")
            yield self.get_status()
            yield from self.speak_word()
        else:
            yield from super().resume_play()

    def discard_secret(self) -> None:
        super().discard_secret()
        self.ready_giver = None

    def get_secrets(self) -> list[Secret]:
        if self.card and self.phase is Phase.GUESSING and self.giver_channel in SCREEN_CHANNELS:
            return [Secret(self.card.word, self.giver, self.giver_channel)]
        return []

    def get_status(self) -> Say:
        if self.phase in PLAY_PHASES:
            key = "awaiting_giver" if self.phase is Phase.HANDING_OVER else "giving"
            return say(key, giver=self.giver_name)
        return super().get_status()

    def is_allowed_for_seat(self, seat: int, name: str) -> bool:
        if name in GIVER_MOVES or (name == "ready" and not self.is_between_rounds):
            return seat == self.giver
        return name != "team_challenge" and super().is_allowed_for_seat(seat, name)

    @move("got_it", Phase.GUESSING)
    def confirm_guess(self) -> Effects:
        yield from self.accept_guess()

    # The referee

    @property
    def strictness(self) -> Strictness:
        return self.setup.rules.strictness

    def get_focus(self) -> Focus:
        focus = super().get_focus()
        if self.phase in STEAL_PHASES or not (focus.card or self.phase is Phase.HANDING_OVER):
            return focus
        # In the hand-over there is no card, and the giver's "ready" is a sample of their voice.
        return replace(
            focus,
            role=Role.ROOM,
            giver=self.setup.players[self.giver].name if self.setup.players else "",
            fouls=self.strictness is not Strictness.OFF,
            syllables=self.setup.rules.syllables is SyllableRule.FOUL,
        )

    def handle_speech(self, event: SpeechEvent) -> Effects:
        match event:
            case Fouled() if self.is_timely(event.card, event.timestamp):
                yield from self._apply_ruling(event.ruling)
            case Guessed(doubt=Ruling() as doubt) if self.is_timely(event.card, event.timestamp):
                yield from self._apply_ruling(replace(doubt, confident=False))
        yield from super().handle_speech(event)

    def handle_text(self, text: str) -> Effects:
        """Treat `text` as a guess, unless it starts with "clue:" or the giver's name."""
        line = TYPED_SPEAKER.match(text)
        is_clue = line and (
            line[1].lower() == "clue" or self.setup.find_seat(line[1]) == self.giver
        )
        if not (line and is_clue and self.card and self.phase is Phase.GUESSING):
            yield from super().handle_text(text)
        elif ruling := find_foul(self.card, line[2], syllables=self.get_focus().syllables):
            yield from self._apply_ruling(ruling)

    def _apply_ruling(self, ruling: Ruling) -> Effects:
        if self.strictness is Strictness.OFF:
            return
        if ruling.confident or self.strictness is Strictness.STRICT:
            explanation = say("foul", reason=ruling.reason)
            yield from self.penalize_foul(self.position.team, explanation, ruling.quote)
        else:
            self.doubtful_rulings[self.position.team] = ruling

    def penalize_foul(self, team: int, explanation: Say, quoted: str = "") -> Effects:
        yield from (Sound.FOUL, StopSpeech.ROOM, StopSpeech.EARPIECE, explanation)
        costs_point = self.strictness is not Strictness.WARN and not self.is_cooperative
        if not costs_point and self.phase is Phase.SETTLING:
            yield from self.reveal_word(quoted)
            return
        if self.phase is Phase.STEAL:
            if not costs_point:
                yield self.get_status()
                return
            self.position.scores = [*self.start_position.scores]  # the foul replaces the buzz
        self.position.team = team
        self.record_call(CallKind.FOUL)
        if costs_point:
            yield from self.award_point_to_other_team()
            yield from self.close_round(quoted)
        else:
            yield from self.reveal_word(quoted)
            yield from self.discard_word()


def _can_challenge(disputes: FoulDisputes) -> bool:
    return not disputes.game.is_cooperative and disputes.game.strictness is not Strictness.OFF


class FoulDisputes(Disputes[CatchPhrase]):
    """Adds fouls that players claim, and challenges, to the disputes of every word game."""

    def _get_accused_team(self, actor_seat: int | None) -> int:
        """Return the actor's opponents or, for an unknown seat, the last team to give a clue."""
        game = self.game
        if game.is_cooperative:
            return game.position.team
        if actor_seat is not None:
            return 1 - game.get_team(actor_seat)
        is_early = game.ready_giver is None or game.phase_seconds < PREVIOUS_TURN_SECONDS
        just_passed = game.phase in PLAY_PHASES and game.last_call_kind is CallKind.GUESS
        return game.other_team if is_early and just_passed else game.position.team

    @move("call_foul", *PLAY_PHASES, Phase.STEAL)
    def claim_foul(self, actor_seat: int | None) -> Effects:
        yield from self.open_dispute(Claim.FOUL, self._get_accused_team(actor_seat))

    def uphold_claim(self, dispute: Dispute) -> Effects:
        if dispute.claim is Claim.FOUL:
            yield from self.game.penalize_foul(dispute.responding_team, say("foul_agreed"))
        else:
            yield from super().uphold_claim(dispute)

    @move("challenge", *PLAY_PHASES, Phase.STEAL, when=_can_challenge)
    def challenge_turn(self, actor_seat: int | None) -> Effects:
        yield from self.review_turn(1 - self._get_accused_team(actor_seat))

    @move("team_challenge", *PLAY_PHASES, Phase.STEAL, when=_can_challenge)
    def review_turn(self, team: int) -> Effects:
        """Review the last turn of the opponents of the challenging `team`."""
        game = self.game
        if team in game.challenging_teams:
            raise IllegalMoveError("no_more_challenges", team=game.get_team_name(team))
        game.challenging_teams.append(team)
        if doubt := game.doubtful_rulings[1 - team]:
            game.doubtful_rulings[1 - team] = None
            yield from game.penalize_foul(1 - team, say("upheld", reason=doubt.reason), doubt.quote)
        else:
            yield say("challenge_fails")
