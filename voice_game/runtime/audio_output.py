"""Plays speech and sound effects, synthesizing the speech on a worker thread."""

from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from functools import lru_cache

import numpy as np

from voice_game.audio.mixer import Mixer
from voice_game.core.effects import Ear, Sound, StopSpeech
from voice_game.core.outputs import Output, Speech
from voice_game.core.settings import MAX_VOLUME, Settings
from voice_game.core.speech import Samples
from voice_game.lexicon.normalization import split_words
from voice_game.synthesis import sound_effects
from voice_game.synthesis.synthesizer import Synthesizer, list_voices, split_clauses

PAUSE_SECONDS = {".": 0.16, "!": 0.16, "?": 0.2, ";": 0.2}  # seconds after a clause
ECHO_DELAY = 0.2  # seconds, beyond the pause that ends each clause
CLAUSE_CACHE_SIZE = 48  # clauses


def get_gain(volume: int) -> float:
    """Return the linear gain for `volume`, at 3 dB per step."""
    return float(10 ** ((volume - MAX_VOLUME) * 3 / 20))


class AudioOutput:
    def __init__(self, settings: Settings, mixer: Callable[[bool], Mixer | None]) -> None:
        """`get_mixer(private)` returns the earpiece's or the room's, or None if unplugged."""
        self.settings, self.get_mixer = settings, mixer
        self.voices = list_voices()
        self.worker = ThreadPoolExecutor(1, "speech")
        self.synthesizer = Synthesizer()
        self._render = lru_cache(CLAUSE_CACHE_SIZE)(self.synthesizer.render)

    @property
    def is_idle(self) -> bool:
        return all(mixer.is_idle for private in (False, True) if (mixer := self.get_mixer(private)))

    def is_own_speech(self, text: str, age: float) -> bool:
        """Return whether `text`, which ended `age` seconds ago, could be an echo of the speaker.

        The echo canceller takes time to converge after a device's delay changes, and prompts often
        contain the command that they ask for.
        """
        mixer = self.get_mixer(False)
        spoken_words = split_words(mixer.get_spoken_text(age + ECHO_DELAY, age) if mixer else "")
        return f" {' '.join(split_words(text))} " in f" {' '.join(spoken_words)} "

    def warm_up(self) -> Future[Samples]:
        """Load the voice. The future raises `UserError` if that fails."""
        return self.render_clause("Hi.", 16000)

    def play_output(self, output: Output) -> None:
        private = output is StopSpeech.EARPIECE or (isinstance(output, Speech) and bool(output.ear))
        if not (mixer := self.get_mixer(private)):
            return
        if isinstance(output, Speech):
            for clause in split_clauses(output.text):
                mixer.queue_speech(
                    self.render_clause(clause, mixer.rate), output.ear or Ear.BOTH, clause
                )
        elif isinstance(output, Sound):
            mixer.play_sound(
                sound_effects.render_sound(output, mixer.rate)
                * get_gain(self.settings.effects_volume)
            )
        elif isinstance(output, StopSpeech):
            mixer.stop_speech()

    def render_clause(self, clause: str, rate: int) -> Future[Samples]:
        voice = self.settings.voice if self.settings.voice in self.voices else self.voices[0]
        speed, level = self.settings.speed, 1.5 * get_gain(self.settings.speech_volume)
        pause = round(rate * PAUSE_SECONDS.get(clause[-1], 0.05) / speed)
        return self.worker.submit(
            lambda: np.pad(self._render(clause, voice, speed, rate) * level, (0, pause))
        )

    def close(self) -> None:
        self.worker.shutdown(cancel_futures=True)
