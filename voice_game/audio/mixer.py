"""Mixes one output device's audio: a queue of speech, with sound effects over it."""

import threading
from collections import deque
from concurrent.futures import Future
from dataclasses import dataclass

import numpy as np

from voice_game.core.effects import Ear
from voice_game.core.speech import Samples


@dataclass
class _Clip:
    future: Future[Samples]
    ear: Ear = Ear.BOTH
    text: str = ""
    offset: int = 0
    start_frame: int = 0  # on the mixer's count of frames

    def add_to(self, block: Samples) -> int:
        """Add the next samples to `block`, and return the number of frames added."""
        piece = self.future.result()[self.offset : self.offset + len(block)]
        gains = self.ear.value[: block.shape[1]]
        block[: len(piece)] += piece[:, None] * np.array(gains, "float32")
        self.offset += len(piece)
        return len(piece)


class Mixer:
    """`read_block` runs in the device callback, so it never waits for synthesis."""

    def __init__(self, rate: int, channels: int) -> None:
        self.rate, self.channels = rate, channels
        self._speech: deque[_Clip] = deque()
        self._sounds: list[_Clip] = []
        self._lock = threading.Lock()
        self._closed = False
        self._frame_count = 0
        self._history: deque[_Clip] = deque(maxlen=16)

    @property
    def is_idle(self) -> bool:
        return not self._speech

    def queue_speech(self, sound: Future[Samples], ear: Ear = Ear.BOTH, text: str = "") -> None:
        with self._lock:
            # One side of a mono device is both ears.
            if not self._closed and (ear is Ear.BOTH or self.channels == 2):
                self._speech.append(_Clip(sound, ear, text))

    def get_spoken_text(self, earliest: float, latest: float) -> str:
        """Return the text that played between `earliest` and `latest` seconds ago."""
        with self._lock:
            first, last = (self._frame_count - ago * self.rate for ago in (earliest, latest))
            clips = [
                c
                for c in self._history
                if c.start_frame <= last and c.start_frame + c.offset >= first
            ]
        return " ".join(clip.text for clip in clips)

    def play_sound(self, samples: Samples) -> None:
        future: Future[Samples] = Future()
        future.set_result(samples)
        with self._lock:
            if not self._closed:
                self._sounds.append(_Clip(future))

    def stop_speech(self) -> None:
        with self._lock:
            while self._speech:
                self._speech.pop().future.cancel()

    def close(self) -> None:
        """Stop the speech, and ignore all later requests."""
        self._closed = True
        self.stop_speech()

    def read_block(self, frames: int) -> Samples:
        block = np.zeros((frames, self.channels), "float32")
        with self._lock:
            self._sounds = [clip for clip in self._sounds if clip.add_to(block) == frames]
            # Speech waits for a long effect, such as the buzz, which would mask it.
            is_masked = any(
                len(c.future.result()) - c.offset > self.rate // 4 for c in self._sounds
            )
            filled = frames if is_masked else 0
            while filled < frames and self._speech and self._speech[0].future.done():
                clip = self._speech[0]
                if not clip.offset:
                    clip.start_frame = self._frame_count + filled
                    self._history.append(clip)
                if not clip.future.exception():
                    filled += clip.add_to(block[filled:])
                if filled < frames:
                    self._speech.popleft()
            self._frame_count += frames
        return np.clip(block, -1, 1, out=block)
