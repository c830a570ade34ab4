"""Commands that every game has: pause, undo, the score, the status and confirmations."""

from voice_game.core.effects import StopSpeech, say
from voice_game.core.outputs import Request, Steps
from voice_game.dialog.session import (
    ACTIVE_PHASES,
    MATCH_PHASES,
    PAUSED_PHASES,
    SessionHandler,
    SessionPhase,
)
from voice_game.games.commands import move


class ControlCommands(SessionHandler):
    @move("pause", *ACTIVE_PHASES)
    def pause_match(self) -> Steps:
        self.session.phase = SessionPhase.PAUSED
        yield from (StopSpeech.EARPIECE, self.session.get_status())

    @move("resume", *PAUSED_PHASES)
    def resume_match(self) -> Steps:
        if self.session.phase is SessionPhase.UNPLUGGED:
            yield Request.USE_DEFAULT_DEVICES
        yield from self.session.resume_match()

    @move("undo", *MATCH_PHASES)
    def undo_move(self) -> Steps:
        assert self.session.match
        self.session.match.undo()
        yield from self._resume_restored_state("undone")

    @move("redo", *MATCH_PHASES, when=lambda self: self.session.match.redo_stack)
    def redo_move(self) -> Steps:
        assert self.session.match
        self.session.match.redo()
        yield from self._resume_restored_state("redone")

    def _resume_restored_state(self, key: str) -> Steps:
        yield from (StopSpeech.EARPIECE, say(key))
        yield from self.announce_score()
        yield from self.session.resume_match()

    @move("score", *MATCH_PHASES)
    def announce_score(self) -> Steps:
        assert self.session.game
        yield self.session.game.describe_score()

    @move("turn")
    def announce_status(self) -> Steps:
        if self.session.game and not self.session.running_game:
            yield self.session.game.get_status()
        yield self.session.get_status()

    @move("lesson", when=lambda self: self.session.is_game_chosen)
    def explain_rules(self) -> Steps:
        yield from (say("lesson"), self.session.get_status())
        self.session.stop_clock_while_speaking()

    @move("phones")
    def invite_phones(self) -> Steps:
        yield Request.INVITE_PHONES

    @move("yes", when=lambda self: self.session.confirmation)
    def accept_confirmation(self) -> Steps:
        confirmation, self.session.confirmation = self.session.confirmation, None
        assert confirmation
        yield from confirmation.on_confirm()

    @move("no", when=lambda self: self.session.confirmation)
    def cancel_confirmation(self) -> Steps:
        session = self.session
        session.confirmation = None
        yield say("never_mind")
        yield from game.resume_play() if (game := session.running_game) else [session.get_status()]
