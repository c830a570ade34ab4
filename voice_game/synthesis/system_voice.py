"""The operating system's voice, through pyttsx3. A process can have only one instance."""

import contextlib
import io
import tempfile
import threading
from functools import cache
from pathlib import Path

import soundfile

from voice_game.core.errors import UserError
from voice_game.core.speech import Samples

WORDS_PER_MINUTE = 175


class SystemVoice:
    def __init__(self) -> None:
        import pyttsx3

        try:
            self._engine = pyttsx3.init()
        except (RuntimeError, OSError) as error:
            raise UserError("There is no system voice: install espeak-ng.") from error
        self._default_voice = self._voice = self._engine.getProperty("voice")
        self._finished = threading.Event()
        self._engine.connect("finished-utterance", lambda **_: self._finished.set())
        # Every run calls this, and under espeak it cancels the change of rate or cuts speech short.
        self._engine.proxy._driver.stop = lambda: None

    def render(self, text: str, voice: str, speed: float) -> tuple[Samples, int]:
        """Return the samples and their rate. An empty `voice` selects the system default."""
        with tempfile.TemporaryDirectory() as directory, contextlib.redirect_stdout(io.StringIO()):
            path = Path(directory) / "speech.wav"
            self._finished.clear()
            if (voice := voice or self._default_voice) != self._voice:
                self._engine.setProperty("voice", voice)
                self._voice = voice
            self._engine.setProperty("rate", round(WORDS_PER_MINUTE * speed))
            self._engine.save_to_file(text, str(path))
            self._engine.runAndWait()
            self._finished.wait(timeout=30)  # runAndWait can return before the file is written
            samples, rate = soundfile.read(path, dtype="float32", always_2d=True)
        return samples[:, 0], rate


get_system_voice = cache(SystemVoice)
