"""Submits input to the dialog manager, and executes its outputs. It runs on one thread."""

import logging
from collections.abc import Callable
from typing import TYPE_CHECKING

from voice_game.core.actions import Action, Actor, Payload, PhoneClaim, Source, SpeechInput, Tick
from voice_game.core.outputs import (
    Caption,
    ClaimGranted,
    Enrollment,
    Output,
    Refusal,
    Request,
    SavedMatch,
    Speech,
)
from voice_game.core.speech import SpeechEvent, Utterance
from voice_game.dialog.manager import DialogManager, is_only_ticking
from voice_game.storage.data_directory import DataDirectory

if TYPE_CHECKING:
    from voice_game.runtime.audio_output import AudioOutput
    from voice_game.runtime.pipeline import RecognitionPipeline

logger = logging.getLogger(__name__)


class EffectRunner:
    """The implementation of `dialog.runner.DialogRunner`."""

    def __init__(
        self,
        dialog: DialogManager,
        storage: DataDirectory | None = None,
        audio_output: AudioOutput | None = None,
        pipeline: RecognitionPipeline | None = None,
    ) -> None:
        self.dialog, self.storage = dialog, storage
        self.audio_output, self.pipeline = audio_output, pipeline
        self.observers: list[Callable[[list[Caption]], None]] = []
        self.claim_observers: list[Callable[[PhoneClaim], None]] = []
        self.request_handlers: dict[Request, Callable[[], object]] = {}
        self.invitation_text = ""
        self._announced_errors: set[str] = set()
        self._last_phases: object = None

    @property
    def is_output_idle(self) -> bool:
        return not self.audio_output or self.audio_output.is_idle

    def submit_input(self, payload: Payload, source: Source) -> None:
        self.run_outputs(self.dialog.dispatch(self.dialog.create_action(payload, Actor(source))))

    def submit_private_action(self, action: Action) -> str:
        outputs = self.dialog.dispatch(action)
        if outputs and isinstance(refusal := outputs[-1], Refusal):
            return refusal.text
        self.run_outputs(outputs)
        return ""

    def handle_speech(self, event: SpeechEvent, age: float) -> None:
        """Submit `event`, which was spoken `age` seconds ago, unless it is the speaker's echo."""
        output = self.audio_output
        if not (isinstance(event, Utterance) and output and output.is_own_speech(event.text, age)):
            self.submit_input(SpeechInput(event, age), Source.SPEECH)

    def advance_clock(self, seconds: float) -> None:
        tick = Tick(seconds, self.is_output_idle)
        if pipeline := self.pipeline:
            tick = Tick(
                seconds, self.is_output_idle, pipeline.listener.is_speech_active, pipeline.lag
            )
        self.run_outputs(self.dialog.handle_tick(tick))
        self._announce_storage_errors()

    def announce(self, sentence: str) -> None:
        self.run_outputs([Speech(sentence)])

    async def wait_until_saved(self) -> None:
        if self.storage:
            await self.storage.writer.wait_until_idle()
            self._announce_storage_errors()

    def run_outputs(self, outputs: list[Output]) -> None:
        if self.audio_output:  # first, so that nothing delays the chime
            for output in outputs:
                self.audio_output.play_output(output)
        if self._detect_phase_change() or not is_only_ticking(outputs):
            self._update_pipeline(outputs)
        elif not outputs:
            return
        for output in outputs:
            self._apply_output(output)
        captions = [o for o in outputs if isinstance(o, Caption) and not getattr(o, "ear", None)]
        for observer in self.observers:
            observer(captions)

    def _detect_phase_change(self) -> bool:
        session = self.dialog.session
        phases = session.phase.name, session.game.phase.name if session.game else "no match"
        has_changed, self._last_phases = phases != self._last_phases, phases
        if has_changed:
            logger.debug("phase: %s, %s", *phases)
        return has_changed

    def _update_pipeline(self, outputs: list[Output]) -> None:
        if pipeline := self.pipeline:
            pipeline.enrollments.extend(o for o in outputs if isinstance(o, Enrollment))
            pipeline.players = tuple(self.dialog.session.setup.names)
            pipeline.focus = self.dialog.views.get_focus()
            pipeline.microphones = self.dialog.views.get_microphones()

    def _apply_output(self, output: Output) -> None:
        match output:
            case SavedMatch() if self.storage:
                self.storage.save_match(output, self.dialog.session.library)
            case Request.SAVE_SETTINGS if self.storage:
                self.storage.save_settings(self.dialog.session.settings)
            case Request() if output in self.request_handlers:
                self.request_handlers[output]()
            case ClaimGranted(claim):
                for observer in self.claim_observers:
                    observer(claim)

    def _announce_storage_errors(self) -> None:
        for message in self.storage.writer.take_errors() if self.storage else ():
            if message not in self._announced_errors:
                self._announced_errors.add(message)
                self.announce(message)
