"""Distinguishes the dealer's ruling from conversation.

A full command ("points to Ann") always counts. A bare name counts only as the first utterance after
the question. After that it needs confirmation, and while the speaker is talking it is ignored.
"""

from collections.abc import Sequence

from voice_game.core.effects import Effects, Say, say
from voice_game.games.commands import move
from voice_game.games.origins.component import OriginsComponent
from voice_game.games.origins.state import Phase, ReplyState

NOBODY, EVERYBODY = -1, -2
_ALL = ("everyone", "everybody", "all of them", "both", "both of them")
_NONE = ("nobody", "no one", "none", "none of them", "neither", "neither of them")
ALL_NAMES, NO_NAMES = dict.fromkeys(_ALL, EVERYBODY), dict.fromkeys(_NONE, NOBODY)
RULING_PHASES = (Phase.TRUTH, Phase.BEST)


def has_finished_asking(component: OriginsComponent) -> bool:
    return component.game.reply_state is not ReplyState.ASKING


def run_if_reply(component: OriginsComponent, question: Say, effects: Effects) -> Effects:
    """Yield `effects` for a bare yes or no, or repeat `question` if other speech came first."""
    if component.game.reply_state is ReplyState.OPEN:
        yield from effects
    else:
        component.game.enter_phase(component.phase)
        yield question


def _awaits_confirmation(component: OriginsComponent) -> bool:
    return component.round.pending_ruling is not None


class DealerRuling(OriginsComponent):
    def apply_ruling(self, picks: Sequence[int]) -> Effects:
        """Decide the current question in favour of `picks`, which may be empty."""
        raise NotImplementedError

    def create_confirmation(self, picks: Sequence[int]) -> Say:
        raise NotImplementedError

    def is_allowed_for_seat(self, seat: int, name: str) -> bool:
        return name not in ("reply", "yes", "no") and super().is_allowed_for_seat(seat, name)

    @move("reply", *RULING_PHASES, when=has_finished_asking)
    def handle_reply(self, reply: Sequence[int]) -> Effects:
        picks = sorted(
            set(range(len(self.round.answer_order)) if EVERYBODY in reply else reply) - {NOBODY}
        )
        if self.game.reply_state is ReplyState.OPEN:
            yield from self.apply_ruling(picks)
        else:
            question = self.create_confirmation(picks)
            self.round.pending_ruling = picks
            self.game.reply_state, self.game.silence_seconds = ReplyState.OPEN, 0
            yield question

    @move("yes", *RULING_PHASES, when=_awaits_confirmation)
    def confirm_ruling(self) -> Effects:
        yield from self.apply_ruling(self.round.pending_ruling or [])

    @move("no", *RULING_PHASES, when=_awaits_confirmation)
    def cancel_ruling(self) -> Effects:
        self.round.pending_ruling = None
        yield say("never_mind")
        yield self.get_reminder()
