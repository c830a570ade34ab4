"""The one path from microphone samples to speech events: echo cancelling, then the listener.

Play, `judge`, the demo and the benchmarks all use it.
"""

import math
import time
from collections import deque
from collections.abc import Callable

from voice_game.audio.echo_canceller import EchoCanceller
from voice_game.audio.ring_buffer import RingBuffer
from voice_game.core.hardware import MicrophoneSelection
from voice_game.core.memory import trim_heap
from voice_game.core.outputs import Enrollment
from voice_game.core.speech import Focus, Samples, SpeechEvent
from voice_game.recognition.listener import Listener

TRIM_DELAY = 5.0  # seconds without speech, after which freed memory is returned to the system


class RecognitionPipeline:
    """The `process_` methods run on the recognition thread. The rest is for the event loop."""

    def __init__(self, listener: Listener, clock: Callable[[], float] = time.monotonic) -> None:
        self.listener, self.clock = listener, clock
        self.focus = Focus()
        self.players = self._applied_players = tuple[str, ...]()
        self.microphones = MicrophoneSelection.BOTH
        self.enrollments: deque[Enrollment] = deque()
        self._room_canceller, self._headset_canceller = EchoCanceller(), EchoCanceller()
        self._start_time: float | None = None
        self._trim_time = math.inf

    @property
    def lag(self) -> float:
        """Seconds of audio that the listener has yet to process."""
        start_time = self._start_time
        return 0.0 if start_time is None else self.clock() - start_time

    def process_buffers(
        self,
        microphone: RingBuffer,
        speaker: RingBuffer | None,
        headset: RingBuffer | None,
        earpiece: RingBuffer | None,
    ) -> list[tuple[SpeechEvent, float]]:
        """Process all that has arrived. Each event comes with the clock's time when it was said."""
        self._start_time = start_time = self.clock()
        try:
            if not len(room := microphone.read()):
                return []
            others = (
                b.read_exactly(len(room)) if b else None for b in (speaker, headset, earpiece)
            )
            events = self.process_samples(room, *others)
            if events or self.listener.is_speech_active:
                self._trim_time = start_time + TRIM_DELAY
            elif start_time > self._trim_time:
                self._trim_time = math.inf
                trim_heap()
            return [(event, start_time - self.listener.now + event.timestamp) for event in events]
        finally:
            self._start_time = None

    def process_samples(
        self,
        room: Samples,
        speaker: Samples | None = None,
        headset: Samples | None = None,
        earpiece: Samples | None = None,
    ) -> list[SpeechEvent]:
        """Take the same span, in whole 10 ms frames, from each microphone and each output."""
        if speaker is not None:
            room = self._room_canceller.cancel(room, speaker)
        if headset is not None and earpiece is not None:
            headset = self._headset_canceller.cancel(headset, earpiece)
            speaker = earpiece if speaker is None else speaker + earpiece
        while self.enrollments:
            enrollment = self.enrollments.popleft()
            self.listener.enroll_voice(enrollment.name, enrollment.samples)
        if self.players != self._applied_players:
            self._applied_players = self.players
            self.listener.set_players(self._applied_players)
        self.listener.set_focus(self.focus)
        if headset is not None and self.microphones is not MicrophoneSelection.BOTH:
            room, headset = room if self.microphones is MicrophoneSelection.ROOM else headset, None
        return self.listener.process_audio(room, headset, speaker)
