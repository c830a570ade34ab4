"""A room with no sound card: the real session, listener and voices, on a simulated clock."""

from collections import deque
from collections.abc import Callable
from functools import partial
from random import Random

import numpy as np

from voice_game.audio.mixer import Mixer
from voice_game.audio.ring_buffer import RingBuffer
from voice_game.core.errors import UserError
from voice_game.core.hardware import Equipment, PrivateChannel
from voice_game.core.settings import Settings
from voice_game.core.speech import SAMPLE_RATE, Samples
from voice_game.decks.library import Library
from voice_game.dialog.manager import DialogManager
from voice_game.dialog.session import GameSession
from voice_game.recognition.listener import Listener
from voice_game.runtime.audio_output import AudioOutput
from voice_game.runtime.effect_runner import EffectRunner
from voice_game.runtime.pipeline import RecognitionPipeline
from voice_game.synthesis.synthesizer import Synthesizer

BLOCK_SIZE = SAMPLE_RATE // 25
PITCHES = (1.0, 1.18, 0.92, 1.09)  # one voice, played faster or slower, makes several players
ECHO_GAIN, LEAKAGE_GAIN = 0.3, 0.15  # from speaker to microphone, and from room to headset
NOISE_LEVEL = 0.001
MAX_ATTEMPTS = 6


class SimulatedRoom:
    def __init__(self, library: Library, listener: Listener, seed: int | None) -> None:
        self.now = 0.0
        self.rng = Random(seed)
        self.on_line: Callable[[str], object] = lambda _: None  # receives what players say
        self.on_audio: Callable[[Samples], object] = lambda _: None  # receives the room's audio
        self.speaker, self.earpiece = Mixer(SAMPLE_RATE, 1), Mixer(SAMPLE_RATE, 1)
        settings = Settings()
        self.audio_output = AudioOutput(
            settings, lambda ear: self.earpiece if ear else self.speaker
        )
        self.pipeline = RecognitionPipeline(listener, lambda: self.now)
        equipment = Equipment({PrivateChannel.EARPIECE}, self.audio_output.voices, has_headset=True)
        self.session = GameSession(library, settings, equipment, Random(seed))
        self.runner = EffectRunner(
            DialogManager(self.session), audio_output=self.audio_output, pipeline=self.pipeline
        )
        self._buffers = [RingBuffer(SAMPLE_RATE) for _ in range(4)]
        self._echo = deque([np.zeros(BLOCK_SIZE, "float32")] * 3)
        self._noise_rng = np.random.default_rng(self.rng.getrandbits(32))
        self._synthesizer = Synthesizer()

    def synthesize_line(self, seat: int, text: str) -> Samples:
        voices, pitch = self.audio_output.voices, PITCHES[seat % len(PITCHES)]
        voice, speed = voices[min(1, len(voices) - 1)], self.rng.uniform(0.85, 1) / pitch
        job = partial(self._synthesizer.render, text, voice, speed, round(SAMPLE_RATE / pitch))
        return self.audio_output.worker.submit(job).result()

    def say_line(self, seat: int, text: str, headset: bool = False) -> None:
        """A player speaks, after the speaker has finished."""
        self.wait_until(60, until=lambda: self.audio_output.is_idle)
        self.wait_until(0.3)
        self.on_line(f"  Player {seat + 1}: {text}")
        self.play_samples(self.synthesize_line(seat, text), headset)

    def repeat_until(
        self, seat: int, text: str, done: Callable[[], object], headset: bool = False
    ) -> None:
        """Say something until it has worked, as a person would."""
        for _ in range(MAX_ATTEMPTS):
            self.say_line(seat, text, headset)
            if self.wait_until(2, until=done):
                return
        raise UserError(f"The synthetic players could not get {text!r} across: try another --seed.")

    def wait_until(self, seconds: float, until: Callable[[], object] = bool) -> bool:
        """Let time pass in silence, and return whether `until` became true."""
        for _ in range(round(seconds * SAMPLE_RATE / BLOCK_SIZE)):
            if until():
                return True
            self.play_samples(np.zeros(BLOCK_SIZE, "float32"))
        return bool(until())

    def play_samples(self, sound: Samples, headset: bool = False) -> None:
        """Make a sound in the room. With `headset`, it comes from whoever is wearing that."""
        sound = np.pad(sound, (0, -len(sound) % BLOCK_SIZE))
        for voice in sound.reshape(-1, BLOCK_SIZE):
            if not self.audio_output.is_idle:  # this clock waits for speech to be rendered
                self.audio_output.worker.submit(bool).result()
            played, private = (
                self.speaker.read_block(BLOCK_SIZE)[:, 0],
                self.earpiece.read_block(BLOCK_SIZE)[:, 0],
            )
            self._echo.append(played)
            noise = NOISE_LEVEL * self._noise_rng.standard_normal((2, BLOCK_SIZE), "float32")
            room = 0.5 * voice + ECHO_GAIN * self._echo.popleft() + noise[0]
            close = (voice if headset else LEAKAGE_GAIN * voice) + noise[1]
            for buffer, block in zip(self._buffers, (room, played, close, private), strict=True):
                buffer.write(block[:, None])
            self.on_audio(np.clip(0.7 * (voice + played) + 0.25 * private, -1, 1))
            self.now += BLOCK_SIZE / SAMPLE_RATE
            for event, timestamp in self.pipeline.process_buffers(*self._buffers):
                self.runner.handle_speech(event, self.now - timestamp)
            self.runner.advance_clock(BLOCK_SIZE / SAMPLE_RATE)

    def close(self) -> None:
        self.audio_output.close()
