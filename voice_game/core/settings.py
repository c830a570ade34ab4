"""The settings that persist between runs."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

from voice_game.core.serialization import stored

SPEEDS = (0.6, 0.8, 1.0, 1.2, 1.5, 1.8, 2.2, 2.6, 3.0)
MAX_VOLUME = 10

Volume = Annotated[int, Meta(ge=1, le=MAX_VOLUME)]  # not 0: a muted speaker gives no feedback
type Verbosity = Literal["brief", "normal", "full"]


class Settings(Struct):
    voice: str = stored("voice", "")  # empty: the best that is installed
    speed: Annotated[float, Meta(ge=SPEEDS[0], le=SPEEDS[-1])] = stored("speed", 1.0)
    verbosity: Verbosity = stored("verbosity", "normal")
    speech_volume: Volume = stored("speech_volume", 8)
    effects_volume: Volume = stored("effects_volume", 8)
    microphone: str = stored("microphone", "")
    speaker: str = stored("speaker", "")
    earpiece: str = stored("earpiece", "")
    headset: str = stored("headset", "")  # its microphone; empty: the earpiece's own, if it has one
    engine: Literal["", "whisper", "vosk"] = stored("engine", "")
    model: str = stored("model", "")
    plain: bool = stored("plain", False)
    button_pin: Annotated[int, Meta(ge=0, le=27)] = stored("button", 0)  # its GPIO pin; 0: none
    rules: dict[str, str] = stored("rules", dict)  # stored house-rule options of every game
