"""Opens the audio devices, detects when they are unplugged, and reopens them.

The earpiece is muted as soon as its audio could be routed to any other device.
"""

import contextlib
import threading
from collections.abc import Callable
from dataclasses import dataclass

from voice_game.audio.mixer import Mixer
from voice_game.audio.ring_buffer import RingBuffer
from voice_game.audio.sound_server import SoundServer
from voice_game.audio.stream import AudioStream, DeviceNotFoundError, find_device, load_portaudio
from voice_game.core.errors import UserError
from voice_game.core.hardware import Device
from voice_game.core.settings import Settings

NO_HEADSET = "none"
RESCAN_INTERVAL = 8  # failed polls between restarts of PortAudio, which refresh its device list


@dataclass
class DeviceSlot:
    role: str
    name: str
    is_output: bool
    stream: AudioStream | None = None
    route: str = ""  # the sound server's device that it was last on
    is_lost: bool = True

    def close(self) -> None:
        stream, self.stream = self.stream, None
        if stream:
            stream.close()


class DeviceManager:
    def __init__(self, settings: Settings) -> None:
        self.microphone = DeviceSlot(Device.MICROPHONE, settings.microphone, is_output=False)
        self.speaker = DeviceSlot(Device.SPEAKER, settings.speaker, is_output=True)
        self.earpiece = DeviceSlot(Device.EARPIECE, settings.earpiece, is_output=True)
        self.headset = DeviceSlot(
            "headset microphone", settings.headset or settings.earpiece, False
        )
        self.use_earbuds = False  # Bluetooth turns mono while its microphone is open
        self.on_change: Callable[[], object] = lambda: None  # called on any thread
        self._server, self._lock, self._failed_polls = SoundServer(), threading.RLock(), 0
        self._dropouts: set[Device] = set()
        self._slots = [self.speaker, self.microphone, *[self.earpiece] * bool(settings.earpiece)]

        named = settings.headset not in ("", NO_HEADSET)
        own = not settings.headset and settings.earpiece and find_device(settings.earpiece, False)
        self.has_headset = bool(named or own)

    def open_all(self) -> dict[str, UserError]:
        """Open every device, and return the errors by role. `poll` retries those devices."""
        errors = {}
        for slot in *self._slots, *[self.headset] * self.has_headset:
            try:
                self._open_slot(slot)
            except UserError as error:
                errors[slot.role] = error
        self._server.watch_changes(self._detect_losses)
        return errors

    def get_mixer(self, private: bool) -> Mixer | None:
        stream = (self.earpiece if private else self.speaker).stream
        return stream.mixer if stream else None

    def get_buffers(self) -> list[RingBuffer | None]:
        slots = self.microphone, self.speaker, self.headset, self.earpiece
        return [stream.buffer if (stream := slot.stream) else None for slot in slots]

    @property
    def missing(self) -> set[Device]:
        return {Device(slot.role) for slot in self._slots if slot.is_lost}

    def take_dropouts(self) -> set[Device]:
        """Return the devices lost since the last call, including any that are back."""
        dropouts, self._dropouts = self._dropouts, set()
        return dropouts

    def poll(self, idle: bool) -> None:
        """Reopen missing devices. Call about once a second. `idle` permits a gap in the audio."""
        with self._lock:
            self._detect_losses()
            if self.use_earbuds or (self.earpiece.is_lost and self.earpiece.name):
                self.headset.close()
            lost = [slot for slot in self._slots if slot.is_lost]
            self._failed_polls = self._failed_polls + 1 if lost else 0
            if (
                self._failed_polls >= RESCAN_INTERVAL
                and idle
                and not all(slot.route for slot in lost)
            ):
                self._failed_polls, lost = 0, self._slots
                self.close()
                load_portaudio()._terminate()
                load_portaudio()._initialize()
            needs_headset = (
                self.has_headset and not self.use_earbuds and Device.EARPIECE not in self.missing
            )
            if needs_headset and (not self.headset.stream or self.headset.is_lost):
                lost = [*lost, self.headset]
            for slot in lost:
                with contextlib.suppress(UserError):
                    self._open_slot(slot)

    def use_defaults(self) -> None:
        """Stop waiting for the previous speaker and microphone, and accept the defaults."""
        for slot in self.speaker, self.microphone:
            slot.route = ""

    def close(self) -> None:
        with self._lock:
            for slot in *self._slots, self.headset:
                slot.close()

    def _open_slot(self, slot: DeviceSlot) -> None:
        slot.is_lost = True
        # Keep a stream that the server has rerouted: it can still announce the fault.
        if slot.route and slot.route not in self._server.list_devices(slot.is_output):
            raise DeviceNotFoundError(slot.role, slot.name)
        slot.close()
        stream = AudioStream(self._server, slot.role, slot.name, slot.is_output, slot.route)
        if slot is self.earpiece and self.use_earbuds and not stream.is_stereo:
            stream.close()
            raise DeviceNotFoundError("stereo earpiece", slot.name)
        room_stream = (self.speaker if slot.is_output else self.microphone).stream
        if room_stream and room_stream.destination == stream.destination:
            stream.close()
            other = "speaker" if slot.is_output else "microphone"
            raise UserError(
                f"The {slot.role} and the room's {other} are the same device: "
                f"name the room's with --{other}."
            )
        slot.stream, slot.route, slot.is_lost = stream, stream.route, False

    def _detect_losses(self) -> None:
        # No lock: this must silence the earpiece even while another device is being opened.
        for slot in self.earpiece, self.speaker, self.microphone, self.headset:
            stream = slot.stream
            if (
                stream
                and not slot.is_lost
                and (self._is_misrouted(stream) or stream.is_stalled or stream.is_unplugged)
            ):
                if slot is self.earpiece or stream.is_stalled:
                    stream.mixer.close()
                if slot.stream is stream:
                    slot.is_lost = True
                    self._dropouts |= self.missing
                    self.on_change()

    def _is_misrouted(self, stream: AudioStream) -> bool:
        """Return whether `stream` is the earpiece and could be audible to anyone but the giver."""
        if stream is not self.earpiece.stream:
            return False
        moved = bool(stream.route) and stream.destination != stream.route
        return moved or (self.use_earbuds and not stream.is_stereo)
