"""Queries how PulseAudio or PipeWire routes each stream.

When a device disappears, these servers silently move its streams to another, so a secret for the
earpiece would play in the room. Only the server can report that.
"""

import contextlib
import os
import threading
from collections.abc import Callable, Iterator
from typing import Any


class SoundServer:
    """A connection to the sound server. If none is running, every list is empty."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._pulse = _connect_to_server()

    def _list_objects(self, kind: str) -> list[Any]:
        with self._lock:
            if self._pulse and not self._pulse.connected:
                self._pulse = _connect_to_server() or self._pulse
            try:
                return list(getattr(self._pulse, f"{kind}_list")()) if self._pulse else []
            except Exception:  # the server is restarting; pulsectl's errors share no base
                return []

    def list_devices(self, output: bool) -> dict[str, str]:
        """Return each device's description by name."""
        return {d.name: d.description for d in self._list_objects("sink" if output else "source")}

    def is_mono(self, device: str) -> bool:
        return any(d.name == device and d.channel_count < 2 for d in self._list_objects("sink"))

    def get_routes(self, output: bool) -> dict[int, str]:
        """Return the device name for each of this process's client indexes.

        Clients are tracked instead of streams, because a stream is recreated after an underrun.
        """
        kind, streams = ("sink", "sink_input") if output else ("source", "source_output")
        names = {device.index: device.name for device in self._list_objects(kind)}
        process_id = str(os.getpid())
        return {
            stream.client: names.get(getattr(stream, kind), "")
            for stream in self._list_objects(streams)
            if stream.proplist.get("application.process.id", process_id) == process_id
        }

    @contextlib.contextmanager
    def redirect_default(self, device: str, output: bool) -> Iterator[None]:
        """Route the streams opened on the default device in this context to `device`."""
        names = ["PULSE_SINK" if output else "PULSE_SOURCE", "PIPEWIRE_NODE"] if device else []
        saved = {name: os.environ[name] for name in names if name in os.environ}
        os.environ.update(dict.fromkeys(names, device))
        try:
            yield
        finally:
            for name in names:
                del os.environ[name]
            os.environ.update(saved)

    def watch_changes(self, on_change: Callable[[], None]) -> None:
        """Call `on_change`, on a background thread, whenever a device or stream changes."""
        if self._pulse:
            threading.Thread(target=_watch_events, args=[on_change], daemon=True).start()


def _connect_to_server() -> Any:
    try:
        import pulsectl

        pulse = pulsectl.Pulse("voice-game", connect=False)
        pulse.connect()  # given a timeout, it waits for all of it
    except Exception:  # no library, or no server
        return None
    return pulse


def _watch_events(on_change: Callable[[], None]) -> None:
    import pulsectl

    def stop_listening(_: object) -> None:
        raise pulsectl.PulseLoopStop

    while True:
        if pulse := _connect_to_server():
            with contextlib.suppress(Exception), pulse:  # until the server goes away
                pulse.event_mask_set("sink", "source", "sink_input")
                pulse.event_callback_set(stop_listening)
                while True:
                    on_change()
                    pulse.event_listen()
        on_change()
        threading.Event().wait(1)
