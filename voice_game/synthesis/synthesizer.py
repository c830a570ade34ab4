"""Text to speech: with Piper if it is installed, and otherwise with the system voice."""

import importlib.util
import json
import re
import textwrap
from typing import Any

import numpy as np
import soxr

from voice_game.core.downloads import fetch_model, get_model_directory, load_catalogue
from voice_game.core.errors import UserError
from voice_game.core.memory import trim_heap
from voice_game.core.speech import Samples
from voice_game.synthesis.system_voice import get_system_voice

SYSTEM_VOICE = "system"
PIPER_MODELS = {"natural": "piper-ljspeech", "john": "piper-john"}
MAX_PIPER_SPEED = 1.5  # beyond this it slurs, while the system voice is made for speed
MAX_CLAUSE_LENGTH = 70  # characters; Piper's memory and delay grow with the length
TARGET_RMS = 0.14  # root mean square


def list_voices() -> tuple[str, ...]:
    """Return the names of the installed voices, best first."""
    return (*(PIPER_MODELS if importlib.util.find_spec("piper_tts") else ()), SYSTEM_VOICE)


def fetch_voices() -> None:
    for name in list_voices():
        if name in PIPER_MODELS:
            fetch_model(PIPER_MODELS[name])


def split_clauses(text: str) -> list[str]:
    """Split `text` into pieces short enough for low latency, and remove markup characters."""
    text = re.sub(r"[\[\]<>\x00-\x1f\x7f]", " ", text)
    pieces: list[str] = []
    for sentence in re.split(r"(?<=[.!?;])(?<!\b[DMS][rt]\.)(?<!\bMrs\.)\s+", text):
        parts = re.split(r"(?<=[,:])\s+", sentence) if len(sentence) > 40 else [sentence]
        for part in parts:
            width = len(part) // (len(part) // MAX_CLAUSE_LENGTH + 1) + 10
            pieces += textwrap.wrap(part, width)
    return [piece for piece in pieces if re.search(r"\w", piece)]


class Synthesizer:
    """Use from one thread only: the system voice is bound to the thread that created it."""

    def __init__(self) -> None:
        self._piper: tuple[str, Any] = (
            "",
            None,
        )  # only one model is loaded at a time, to save memory

    def render(self, text: str, voice: str, speed: float, rate: int) -> Samples:
        """Return one clause with silence trimmed. `voice` may also be a system voice's ID."""
        if voice in PIPER_MODELS and speed <= MAX_PIPER_SPEED:
            samples, native_rate = self._render_with_piper(text, voice, speed)
        else:
            system_name = "" if voice in (*PIPER_MODELS, SYSTEM_VOICE) else voice
            samples, native_rate = get_system_voice().render(text, system_name, speed)
        audible = np.flatnonzero(np.abs(samples) > 0.02 * np.abs(samples).max(initial=0))
        if not len(audible):
            return samples[:0]
        samples = samples[max(0, audible[0] - native_rate // 100) : audible[-1] + native_rate // 25]
        gain = min(TARGET_RMS / samples.std(), 0.95 / np.abs(samples).max())
        resampled: Samples = soxr.resample(samples * gain, native_rate, rate)
        return resampled

    def _render_with_piper(self, text: str, voice: str, speed: float) -> tuple[Samples, int]:
        from piper_tts import SynthesisConfig

        if self._piper[0] != voice:
            self._piper = ("", None)
            self._piper = (voice, _load_piper(PIPER_MODELS[voice]))
        piper = self._piper[1]
        chunks = piper.synthesize(text, SynthesisConfig(length_scale=0.95 / speed**1.4))
        sound = [np.zeros(0, "float32"), *(chunk.audio_float_array for chunk in chunks)]
        trim_heap()
        return np.concatenate(sound), piper.config.sample_rate


def _load_piper(model: str) -> Any:
    import onnxruntime
    from piper_tts import PiperConfig, PiperVoice

    weights, config = (fetch_model(model) / file for file in load_catalogue()[model].files)
    # Piper's own loader spins a thread on every core and never gives memory back.
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 2
    options.enable_cpu_mem_arena = options.enable_mem_pattern = False
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_ENABLE_BASIC
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    try:
        session = onnxruntime.InferenceSession(weights, options, ["CPUExecutionProvider"])
        return PiperVoice(session, PiperConfig.from_dict(json.loads(config.read_bytes())))
    except Exception as error:  # onnxruntime's errors share no base
        directory = get_model_directory(model)
        raise UserError(
            f"A voice is damaged: delete {directory} and start again, online."
        ) from error
