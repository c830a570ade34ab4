"""An open PortAudio stream, and device lookup by name."""

import contextlib
import ctypes
import time
from functools import cache
from typing import Any

from voice_game.audio.mixer import Mixer
from voice_game.audio.ring_buffer import RingBuffer
from voice_game.audio.sound_server import SoundServer
from voice_game.core.errors import UserError
from voice_game.core.speech import Samples

BLOCK_SECONDS = 0.02  # seconds
STALL_TIMEOUT = 2.0  # seconds with no callback


class DeviceNotFoundError(UserError):
    def __init__(self, role: str, name: str) -> None:
        super().__init__(
            f"I can't open any {role} called {name!r}: `voice-game doctor` lists the devices."
            if name
            else f"I can't find a {role}: plug one in, or try `voice-game play catchphrase --text` "
            "or `voice-game demo`, which need none."
        )


# ALSA prints each underrun, which would corrupt the screen and disturb a screen reader.
_NULL_ERROR_HANDLER = ctypes.CFUNCTYPE(None)(lambda: None)


@cache
def load_portaudio() -> Any:
    with contextlib.suppress(OSError):
        ctypes.CDLL("libasound.so.2").snd_lib_error_set_handler(_NULL_ERROR_HANDLER)
    try:
        import sounddevice
    except OSError as error:
        raise UserError("PortAudio is missing: install libportaudio2.") from error
    return sounddevice


def find_device(name: str, output: bool) -> dict[str, Any] | None:
    """Return the device with the shortest name that contains `name`; "" is the default."""
    sd, kind = load_portaudio(), "output" if output else "input"
    capable = [dict(device) for device in sd.query_devices() if device[f"max_{kind}_channels"]]
    if not name:
        return next((d for d in capable if d["index"] == sd.default.device[output]), None)
    matches = [device for device in capable if name.lower() in device["name"].lower()]
    return min(matches, key=lambda device: len(device["name"]), default=None)


def list_device_names(output: bool) -> list[str]:
    kind = "output" if output else "input"
    direct = [d["name"] for d in load_portaudio().query_devices() if d[f"max_{kind}_channels"]]
    served = SoundServer().list_devices(output).items()
    return direct + [description for name, description in served if not name.endswith(".monitor")]


class AudioStream:
    """A stream, with a `buffer` of the audio that passed through it and an output `mixer`."""

    def __init__(
        self, server: SoundServer, role: str, name: str, output: bool, route: str = ""
    ) -> None:
        """`route` is the sound server's device to use, where that is known from before."""
        self.is_output, self.server = output, server
        device = find_device(name, output)
        if not device and name:  # Bluetooth devices are known only to the sound server
            known = server.list_devices(output).items()
            route = route or next(
                (n for n, description in known if name.lower() in f"{n} {description}".lower()), ""
            )
            device = find_device("pulse", output) or find_device("", output) if route else None
        if not device or (route and route not in server.list_devices(output)):
            raise DeviceNotFoundError(role, name)

        # Many devices refuse any rate or channel count but their own.
        rate, max_channels = (
            int(device["default_samplerate"]),
            device[f"max_{'out' if output else 'in'}put_channels"],
        )
        self.name: str = device["name"]
        self.buffer, self.mixer = RingBuffer(rate), Mixer(rate, min(max_channels, 2))
        self.last_callback_time = time.monotonic()
        sd, previous_routes = load_portaudio(), server.get_routes(output)
        try:
            with server.redirect_default(route, output):
                self._stream = (sd.OutputStream if output else sd.InputStream)(
                    device=device["index"],
                    samplerate=rate,
                    channels=max_channels if max_channels <= 8 else 2,
                    blocksize=round(rate * BLOCK_SECONDS),
                    latency=2 * BLOCK_SECONDS,
                    dtype="float32",
                    callback=self._write_output if output else self._buffer_block,
                )
                self._stream.start()
        except sd.PortAudioError as error:
            raise DeviceNotFoundError(role, name) from error
        opened = [
            item for item in server.get_routes(output).items() if item[0] not in previous_routes
        ]
        self.client_index: int | None = opened[0][0] if opened else None
        self.route = opened[0][1] if opened else ""
        if route and self.route != route:
            self.close()
            raise DeviceNotFoundError(role, name)

    def _write_output(self, out: Samples, frames: int, *_: object) -> None:
        block = self.mixer.read_block(frames)
        out.fill(0)
        out[:, : self.mixer.channels] = block
        self._buffer_block(block)

    def _buffer_block(self, block: Samples, *_: object) -> None:
        self.last_callback_time = time.monotonic()
        self.buffer.write(block.copy())

    @property
    def is_stalled(self) -> bool:
        return time.monotonic() - self.last_callback_time > STALL_TIMEOUT

    @property
    def is_unplugged(self) -> bool:
        return bool(self.route) and self.route not in self.server.list_devices(self.is_output)

    @property
    def is_stereo(self) -> bool:
        return self.mixer.channels == 2 and not self.server.is_mono(self.route)

    @property
    def destination(self) -> str:
        """The device that the stream is routed to now, which the server may have changed."""
        if self.client_index is None:
            return self.name
        return self.server.get_routes(self.is_output).get(self.client_index, self.route)

    def close(self) -> None:
        self.mixer.close()
        with contextlib.suppress(load_portaudio().PortAudioError):
            self._stream.close()
