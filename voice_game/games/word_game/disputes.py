"""Disputes: a claim stops the clock, and the team that would lose by it is asked to agree."""

from copy import deepcopy

from voice_game.core.effects import Checkpoint, Effects, StopSpeech, say
from voice_game.games.base import Component
from voice_game.games.commands import move
from voice_game.games.word_game.rounds import RoundState
from voice_game.games.word_game.state import (
    IDLE_PHASES,
    PLAY_PHASES,
    STEAL_PHASES,
    CallKind,
    Claim,
    Dispute,
    Phase,
)
from voice_game.games.word_game.steal import Steal


def _can_overrule(disputes: Disputes) -> bool:
    game = disputes.game
    if game.last_call_kind in (CallKind.GUESS, CallKind.FOUL):
        return game.phase in (*PLAY_PHASES, *IDLE_PHASES)
    return game.last_call_kind is CallKind.STEAL_WON and game.is_between_rounds


def _can_claim_word(disputes: Disputes) -> bool:
    game = disputes.game
    return not game.is_between_rounds or game.last_call_kind in (CallKind.BUZZ, CallKind.STEAL_LOST)


class Disputes[G: RoundState = RoundState](Component[G]):
    @move("we_got_it", Phase.GUESSING, *STEAL_PHASES, *IDLE_PHASES, when=_can_claim_word)
    def claim_word(self) -> Effects:
        game = self.game
        was_stealing = game.is_between_rounds and game.last_call_kind is CallKind.STEAL_LOST
        team = game.position.team if was_stealing else game.other_team
        yield from self.open_dispute(Claim.GOT_IT, team)

    @move("overrule", when=_can_overrule)
    def overrule_call(self) -> Effects:
        call = self.game.last_call
        assert call
        gaining_team = call.before.team if call.kind is CallKind.GUESS else 1 - call.before.team
        yield from self.open_dispute(Claim.OVERRULE, gaining_team)

    def open_dispute(self, claim: Claim, responding_team: int) -> Effects:
        yield Checkpoint()
        self.game.dispute = Dispute(claim, responding_team, self.game.phase)
        self.game.enter_phase(Phase.DISPUTE)
        yield StopSpeech.EARPIECE
        yield self.game.get_status()

    @move("yes", Phase.DISPUTE)
    def accept_claim(self) -> Effects:
        dispute, self.game.dispute = self.game.dispute, None
        assert dispute
        self.game.enter_phase(dispute.interrupted_phase)
        yield from self.uphold_claim(dispute)

    def uphold_claim(self, dispute: Dispute) -> Effects:
        game = self.game
        if dispute.claim is Claim.GOT_IT and game.phase is Phase.GUESSING:
            yield from game.accept_guess()
            return
        call, game.last_call, game.card = game.last_call, None, None
        assert call
        game.position = call.before
        if call.kind is CallKind.BUZZ:  # the guess was in time
            game.enter_phase(Phase.SETTLING)
            yield from game.accept_guess()
        elif call.kind in (CallKind.STEAL_WON, CallKind.STEAL_LOST):
            yield from Steal(game).settle_steal(call.kind is CallKind.STEAL_LOST, say("overruled"))
        else:
            game.enter_phase(Phase.OPENING)
            yield from (say("overruled"), game.describe_score())

    @move("no", Phase.DISPUTE)
    def replay_round(self) -> Effects:
        game = self.game
        game.position = deepcopy(game.start_position)
        game.last_call = game.dispute = game.card = None
        game.enter_phase(Phase.READY)
        yield from (say("replay"), game.describe_score(), game.get_status())
