"""Loads the models, and makes a listener of them."""

import tempfile
import zlib
from pathlib import Path

from voice_game.core.downloads import fetch_model, get_model_directory
from voice_game.core.errors import UserError
from voice_game.recognition.acoustic_model import AcousticModel
from voice_game.recognition.listener import Listener
from voice_game.recognition.vocabulary import get_vocabulary
from voice_game.recognition.whisper.engine import WhisperEngine
from voice_game.recognition.whisper.model import WhisperModel

WHISPER_MODELS = {"base": "whisper-base.en", "tiny": "whisper-tiny.en"}
DEFAULT_MODEL = "base"


def create_listener(engine: str | None = None, model: str | None = None) -> Listener:
    """`engine` and `model` choose the transcriber. The acoustic model is always the same."""
    get_vocabulary()
    if engine == "vosk":
        from voice_game.recognition.vosk_engine import load_vosk

        return Listener(AcousticModel(), load_vosk(model))
    return Listener(AcousticModel(), WhisperEngine(load_whisper(model or DEFAULT_MODEL)))


def load_whisper(name: str) -> WhisperModel:
    is_listed = name in WHISPER_MODELS
    directory = (
        fetch_model(WHISPER_MODELS[name], _convert) if is_listed else Path(name).expanduser()
    )
    if not directory.is_dir():
        raise UserError(f"There is no model called {name}: name base, tiny or a model's folder.")
    try:
        is_published = (directory / "model.safetensors").is_file()
        return WhisperModel(_get_converted_copy(directory) if is_published else directory)
    except Exception as error:  # four libraries read the files, and share no narrower base
        remedy = "delete that folder and start again" if is_listed else "name base or tiny"
        message = f"{directory} holds no Whisper model that the game can use: {remedy}."
        raise UserError(message) from error


def _get_converted_copy(source: Path) -> Path:
    """A player's own copy of OpenAI's weights is converted into the cache on first use."""
    weights = (source / "model.safetensors").resolve()
    checksum = zlib.crc32(f"{weights} {weights.stat().st_mtime}".encode())
    directory = get_model_directory(f"own-{checksum:08x}")
    if not directory.is_dir():
        directory.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=directory.parent) as temporary:
            _convert(source, converted := Path(temporary) / "converted")
            converted.rename(directory)
    return directory


def _convert(source: Path, directory: Path) -> None:
    from voice_game.recognition.whisper.conversion import convert_model

    convert_model(source, directory)
