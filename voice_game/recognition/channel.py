"""One microphone's recent audio, with its voice activity and the acoustic model's frames."""

import math

import numpy as np

from voice_game.core.speech import SAMPLE_RATE, Samples
from voice_game.recognition.acoustic_model import FRAME_SECONDS, FRAME_SIZE, AcousticModel, Frames
from voice_game.recognition.transcriber import Window
from voice_game.recognition.vad import BLOCK_SECONDS, BLOCK_SIZE, VoiceActivityDetector

HISTORY_SECONDS = 20
HISTORY_SIZE = HISTORY_SECONDS * SAMPLE_RATE
MAX_FRAMES_PER_CALL = 25
# In seconds.
PRE_ROLL = 0.3  # before speech grows loud, for its soft first sounds
HANGOVER = 0.45  # after the last sound, in which its phonemes may still be emitted


def to_frame(time: float) -> int:
    return max(0, math.floor(time / FRAME_SECONDS + 1e-6))


class SampleBuffer:
    """The last HISTORY_SECONDS of a signal, addressed by time."""

    def __init__(self) -> None:
        self._samples = np.zeros(2 * HISTORY_SIZE, np.float32)
        self._length = self._offset = 0  # samples held, and discarded before those

    @property
    def now(self) -> float:
        return (self._offset + self._length) / SAMPLE_RATE

    def append(self, block: Samples) -> None:
        if self._length + len(block) > len(self._samples):
            discarded = self._length - HISTORY_SIZE
            self._samples[:HISTORY_SIZE] = self._samples[discarded : self._length]
            self._length, self._offset = HISTORY_SIZE, self._offset + discarded
        self._samples[self._length : self._length + len(block)] = block
        self._length += len(block)

    def get_samples(self, start: float, end: float = math.inf) -> Samples:
        """Return as much of that span as is still held."""
        first, last = (
            max(round(min(time, self.now) * SAMPLE_RATE) - self._offset, 0) for time in (start, end)
        )
        return self._samples[first:last].copy()


class Channel:
    def __init__(self, model: AcousticModel) -> None:
        self.audio, self.vad = SampleBuffer(), VoiceActivityDetector()
        self.frames = Frames.create_silence(0, 0)
        self.segment_start: float | None = None  # of the speech under way, if there is any
        self._model, self._caches = model, model.create_caches()
        self._ignored_until = 0.0
        self._sound_start = 0.0  # of the sound that the acoustic model has yet to process

    @property
    def now(self) -> float:
        return self.audio.now

    @property
    def pause(self) -> float:
        return self.now - self.vad.last_speech_time

    @property
    def pending_seconds(self) -> float:
        """How much sound the acoustic model has yet to process."""
        processed = self.frames.end * FRAME_SECONDS
        if self.vad.last_sound_time + HANGOVER <= processed:
            return 0.0
        return self.now - max(processed, self._sound_start)

    def append(self, block: Samples) -> None:
        was_idle = not self.pending_seconds
        self.audio.append(block)
        self.vad.process_block(block, self.now)
        onset = self.now - self.vad.speech_block_count * BLOCK_SECONDS - PRE_ROLL
        if was_idle:
            self._sound_start = onset
        if self.pause == 0 and self.segment_start is None:
            self.segment_start = max(self._ignored_until, onset)
            self._sound_start = min(self._sound_start, onset)

    def append_silence(self) -> None:
        """Keep time without listening."""
        self.audio.append(np.zeros(BLOCK_SIZE, np.float32))
        self.discard_speech(self.now)

    def discard_speech(self, until: float) -> None:
        """End the current segment. Any speech after `until` starts another."""
        self._ignored_until = max(self._ignored_until, until)
        is_speaking = self.vad.last_speech_time > self._ignored_until
        self.segment_start = self._ignored_until if is_speaking else None

    def update_frames(self) -> Frames:
        """Run the acoustic model up to now. Silence and discarded speech are skipped."""
        end = to_frame(self.now)
        start = to_frame(max(self._sound_start, self._ignored_until - PRE_ROLL))
        oldest = max(end - to_frame(HISTORY_SECONDS), 0)
        start = max(start, self.frames.end, oldest) if self.pending_seconds else end
        frames = self.frames.select(oldest)
        if frames.end < oldest:
            frames = Frames.create_silence(oldest, 0)
        if frames.end < start:
            frames = frames.concatenate(Frames.create_silence(frames.end, start - frames.end))
        for first in range(start, end, MAX_FRAMES_PER_CALL):
            frame_count = min(MAX_FRAMES_PER_CALL, end - first)
            samples = self.audio.get_samples(first * FRAME_SECONDS)[: frame_count * FRAME_SIZE]
            frames = frames.concatenate(self._model.compute_frames(samples, first, self._caches))
        self.frames = frames
        return frames

    def get_window(self, start: float, end: float = math.inf) -> Window:
        start = max(start, 0.0)
        return Window(self.audio.get_samples(start, end), start, self.now - self.vad.last_peak_time)
