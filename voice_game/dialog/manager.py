"""The one dispatcher: every action and tick goes in here, and comes out as a list of outputs."""

import logging
from collections.abc import Iterator
from copy import deepcopy
from itertools import chain

from voice_game.core.actions import (
    Action,
    Actor,
    ButtonPress,
    LeaveSeat,
    Move,
    Payload,
    PhoneClaim,
    Source,
    SpeechInput,
    TextInput,
    Tick,
)
from voice_game.core.effects import BEEPS, Checkpoint, Say, StopSpeech, say
from voice_game.core.hardware import Device
from voice_game.core.outputs import Output, Refusal, Request, Speech, Steps, Transcript
from voice_game.dialog import phone_claims
from voice_game.dialog.catalog import get_title
from voice_game.dialog.help import HelpCommands
from voice_game.dialog.interpreter import InputInterpreter, Interpretation
from voice_game.dialog.match_control import ControlCommands
from voice_game.dialog.match_lifecycle import LifecycleCommands
from voice_game.dialog.preferences import PreferenceCommands
from voice_game.dialog.responses import ResponseRenderer, render_response
from voice_game.dialog.router import CommandRouter
from voice_game.dialog.session import GameSession, SessionPhase
from voice_game.dialog.views import Views
from voice_game.games.commands import CommandHandler, IllegalMoveError, move

CONFIRMATION_TIMEOUT = 20.0  # idle seconds before a question is taken as answered no
SLEEP_TIMEOUT = 90.0  # idle seconds, between matches, before only the wake word is heeded

logger = logging.getLogger(__name__)


def is_only_ticking(outputs: list[Output]) -> bool:
    """Return True for the outputs of a tick that changed nothing but the timer."""
    return all(output in BEEPS for output in outputs)


class DialogManager(CommandHandler):
    def __init__(self, session: GameSession) -> None:
        self.session, self.router = session, CommandRouter(session)
        self.views = Views(self.router)
        self.state_version = 0  # incremented when the match, turn or pending question changes
        self._lifecycle, self._controls = LifecycleCommands(session), ControlCommands(session)
        self.router.global_handlers += [
            [self._lifecycle, self._controls],
            [HelpCommands(self.router)],
            [self],
            [PreferenceCommands(session.settings, session.equipment.voices)],
        ]
        self._interpreter, self._renderer = InputInterpreter(self.router), ResponseRenderer()
        self._last_speech: list[Speech] = []
        self._version_key: object = None
        self._version_age = 0.0  # seconds

    def create_action(self, payload: Payload, actor: Actor) -> Action:
        """Return an action for the state version that was current when `payload` was produced."""
        is_late = isinstance(payload, SpeechInput) and payload.age > self._version_age
        return Action(payload, actor, self.state_version - is_late)

    def dispatch(self, action: Action) -> list[Output]:
        """Execute `action`. If it is rejected, the last output is a `Refusal`."""
        is_move = isinstance(action.payload, Move | ButtonPress)
        return self._collect_outputs(self._execute_action(action), always_save=is_move)

    def greet(self, game_name: str = "") -> list[Output]:
        session = self.session
        steps = [] if game_name else [say("greeting")]
        if session.saved_matches:
            steps.append(say("unfinished", game=get_title(session.saved_matches[-1].game_name)))
        opening = session.lobby.choose_game(game_name) if game_name else [session.get_status()]
        return self._collect_outputs(chain(steps, opening))

    def update_missing_devices(self, missing: set[Device]) -> list[Output]:
        logger.info("missing devices: %s", ", ".join(sorted(missing)) or "none")
        return self._collect_outputs(self.session.update_missing_devices(missing))

    def handle_tick(self, tick: Tick) -> list[Output]:
        self._version_age += tick.seconds
        self._interpreter.handle_tick(tick)
        return self._collect_outputs(self._advance_time(tick))

    def _advance_time(self, tick: Tick) -> Steps:
        session = self.session
        session.idle_seconds += tick.seconds * tick.output_idle
        idle_seconds = session.idle_seconds if session.equipment.has_microphone else 0
        if session.confirmation:
            if idle_seconds > CONFIRMATION_TIMEOUT:
                yield from self._controls.cancel_confirmation()
        elif session.phase is SessionPhase.EXPLAINING and tick.output_idle:
            session.phase = SessionPhase.PLAYING
        elif session.game and not session.game.is_over:
            if game := session.running_game:
                game.clock += tick.seconds
                yield from game.handle_tick(tick)
            session.idle_seconds = 0
        elif idle_seconds > SLEEP_TIMEOUT and session.phase is not SessionPhase.ASLEEP:
            yield from self._lifecycle.go_to_sleep()

    def _execute_action(self, action: Action) -> Steps:
        steps: Interpretation | Steps
        match action.payload:
            case Move() as requested:
                steps = self._execute_move(requested, action)
            case TextInput(line):
                steps = self._interpreter.interpret_text(line.strip())
            case SpeechInput(event, age):
                steps = self._interpreter.interpret_speech(event, age)
            case ButtonPress(held):
                steps = self._interpreter.interpret_button(held)
            case PhoneClaim() as claim:
                steps = phone_claims.handle_claim(self.session, claim)
            case LeaveSeat():
                steps = phone_claims.leave_seat(self.session, action.actor.seat)
        for step in steps:
            yield from self._execute_move(step, action) if isinstance(step, Move) else [step]

    def _execute_move(self, requested: Move, action: Action) -> Steps:
        session, actor = self.session, action.actor
        if not (handler := self.router.get_handlers(actor.seat).get(requested.name)):
            raise IllegalMoveError("not_now")
        command = session.catalog.commands[requested.name]
        if command.expires and action.state_version != self.state_version:
            raise IllegalMoveError("not_now")
        # Even the name of a move can be a secret, such as "sabotage" or "pass".
        is_secret = command.private or session.is_dictating or actor.source is Source.PHONE
        logger.debug("move by %s: %s", actor.source, "(private)" if is_secret else requested.name)
        session.idle_seconds, self._interpreter.has_apologized = 0, False
        if session.phase is SessionPhase.ASLEEP:
            session.phase = SessionPhase.LOBBY
        elif session.phase is SessionPhase.EXPLAINING:
            session.phase = SessionPhase.PLAYING
        previous_settings = deepcopy(session.settings)
        if actor.seat is None or not command.private:
            yield StopSpeech.ROOM
        yield from handler.execute_move(requested, actor.seat)
        if session.settings != previous_settings:
            yield Request.SAVE_SETTINGS

    def _collect_outputs(self, steps: Steps, always_save: bool = False) -> list[Output]:
        outputs: list[Output] = []
        try:
            outputs.extend(self._render_steps(steps))
        except IllegalMoveError as error:
            return [*outputs, Refusal(render_response(error.response, self.session.catalog))]
        finally:
            self._update_state_version()
        if speech := [
            output for output in outputs if isinstance(output, Speech) and not output.ear
        ]:
            self._last_speech = speech
        is_unchanged = is_only_ticking(outputs) or all(isinstance(o, Transcript) for o in outputs)
        if self.session.match and (always_save or not is_unchanged):
            outputs.append(self.session.match.to_saved_match())
        return outputs

    def _render_steps(self, steps: Steps) -> Iterator[Output]:
        session = self.session
        for step in steps:
            if isinstance(step, Say):
                verbosity = session.settings.verbosity
                if text := self._renderer.render_with_hint(step, session.catalog, verbosity):
                    yield Speech(text, step.ear)
            elif not isinstance(step, Checkpoint):
                yield step
            elif session.match:
                session.match.save_checkpoint()

    def _update_state_version(self) -> None:
        match = self.session.match
        key = self.session.confirmation, match and (match.number, match.game.get_turn_key())
        if key != self._version_key:
            self._version_key, self._version_age = key, 0.0
            self.state_version += 1

    @move("repeat")
    def repeat_speech(self) -> Steps:
        yield from self._last_speech

    @move("hush")
    def stop_speech(self) -> Steps:
        """Every move interrupts the speaker, so this one has nothing more to do."""
        yield from ()
