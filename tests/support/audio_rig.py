"""Runs the real command on virtual PulseAudio devices, speaks to it, and records what it plays."""

import contextlib
import os
import re
import signal
import subprocess
import sys
import tempfile
import threading
import time
from functools import cache
from pathlib import Path

import numpy as np
import onnxruntime
from scipy.signal import fftconvolve
from support.waiting import TIMEOUT, poll_until, wait_until

from voice_game.core.paths import get_cache_directory
from voice_game.core.speech import SAMPLE_RATE
from voice_game.synthesis import sound_effects
from voice_game.synthesis.synthesizer import Synthesizer, list_voices

SINKS = {"speaker": 2, "room": 1, "headset_ear": 2, "headset_mouth": 1}  # with their channels
ALSA = """
pcm.!default { type pulse }
ctl.!default { type pulse }
pcm.headset {
  type asym
  playback.pcm { type pulse device headset_ear }
  capture.pcm { type pulse device headset_mouth.monitor }
  hint { show on description "Test headset" }
}
"""
RAW = ["--raw", "--format=float32le", f"--rate={SAMPLE_RATE}", "--latency-msec=20"]


@cache
def synthesize_player(text):
    """Return `text` in a player's voice. The samples are the same on every run."""
    onnxruntime.set_seed(0)  # Piper's noise is seeded when its model is loaded
    return Synthesizer().render(text, list_voices()[-2:][0], 0.9, SAMPLE_RATE)


class AudioRig:
    """A private sound server with a speaker, a room microphone and a headset."""

    def __enter__(self):
        self.stack = contextlib.ExitStack()
        self.directory = Path(self.stack.enter_context(tempfile.TemporaryDirectory()))
        socket = self.directory / "pulse.sock"
        self.env = os.environ | {
            "HOME": str(self.directory),
            "XDG_RUNTIME_DIR": str(self.directory),
            "XDG_CONFIG_HOME": str(self.directory / "config"),
            "PULSE_SERVER": f"unix:{socket}",
            "DBUS_SESSION_BUS_ADDRESS": "disabled:",
            "VOICE_GAME_CACHE": str(get_cache_directory()),
            "VOICE_GAME_HOME": str(self.directory / "game"),
        }
        self.home = self.directory / "game"
        (self.directory / ".asoundrc").write_text(ALSA)
        listen = f"module-native-protocol-unix socket={socket} auth-anonymous=1"
        options = "-n --daemonize=no --exit-idle-time=-1 --use-pid-file=no --disable-shm=yes"
        self._spawn(["pulseaudio", *options.split(), "-L", listen], stderr=subprocess.DEVNULL)
        wait_until(socket.exists, 10, "the sound server")
        self.modules = {}
        for sink in SINKS:
            self.plug(sink)
        self.pactl("set-default-sink", "speaker")
        self.pactl("set-default-source", "room.monitor")
        return self

    def __exit__(self, *_):
        self.stack.close()

    def _spawn(self, command, **pipes):
        process = subprocess.Popen(command, env=self.env, **pipes)
        self.stack.enter_context(process)
        self.stack.callback(process.kill)
        return process

    def pactl(self, *args):
        return subprocess.check_output(["pactl", *args], env=self.env, text=True).strip()

    def plug(self, sink):
        # Without norewinds, streams stall.
        shape = f"sink_name={sink} rate=48000 channels={SINKS[sink]} norewinds=1"
        self.modules[sink] = self.pactl("load-module", "module-null-sink", *shape.split())

    def unplug(self, sink):
        self.pactl("unload-module", self.modules.pop(sink))

    def add_echo(self):
        route = "source=speaker.monitor sink=room latency_msec=30 adjust_time=0"
        self.pactl("load-module", "module-loopback", *route.split())

    def play(self, samples, sink="room"):
        padded = np.pad(samples, SAMPLE_RATE // 10).astype("float32")
        command = ["pacat", *RAW, "--channels=1", "-d", sink]
        subprocess.run(command, input=padded.tobytes(), env=self.env, check=True)

    def record(self, sink, channels=1):
        command = ["parec", *RAW, f"--channels={channels}", "-d", f"{sink}.monitor"]
        return Recording(self._spawn(command, stdout=subprocess.PIPE), channels)

    def start(self, *args):
        command = [sys.executable, "-m", "voice_game", *map(str, args)]
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
        return GameProcess(self, self._spawn(command, text=True, **pipes))


class Recording:
    def __init__(self, process, channels):
        self.channels, self.data = channels, bytearray()
        self.start_time = float("inf")  # when its first sample was played, by time.monotonic
        threading.Thread(target=self._read_samples, args=[process.stdout], daemon=True).start()
        wait_until(lambda: self.data, 10, "the recorder")

    def _read_samples(self, pipe):
        with contextlib.suppress(ValueError):
            while chunk := pipe.read1():
                self.data += chunk
                self.start_time = min(self.start_time, time.monotonic() - self.seconds)

    @property
    def seconds(self):
        return len(self.data) / (4 * self.channels * SAMPLE_RATE)

    def samples(self, start=0.0, end=None):
        size = 4 * self.channels
        frames = self.data[
            round(start * SAMPLE_RATE) * size : round((end or self.seconds) * SAMPLE_RATE) * size
        ]
        found = np.frombuffer(frames, "float32", len(frames) // size * self.channels)
        return found if self.channels == 1 else found.reshape(-1, self.channels)


class GameProcess:
    """The game's process, with what it has printed."""

    def __init__(self, rig, process):
        self.rig, self.process, self.lines, self.read_index = rig, process, [], 0
        threading.Thread(target=self._read_lines, daemon=True).start()

    def _read_lines(self):
        with contextlib.suppress(ValueError):
            for line in self.process.stdout:
                self.lines.append(line.rstrip("\n"))

    @property
    def transcript(self):
        return "\n".join(self.lines)

    def find_line(self, pattern, timeout):
        """The next unread line that matches, of those that the game itself says; or None."""
        deadline, index = time.monotonic() + timeout, self.read_index
        while time.monotonic() < deadline:
            if index == len(self.lines):
                time.sleep(0.01)
                continue
            line, index = self.lines[index], index + 1
            if not line.startswith("Heard:") and (found := re.search(pattern, line)):
                self.read_index = index
                return found
        return None

    def expect(self, pattern, timeout=60):
        found = self.find_line(pattern, timeout)
        assert found, f"never saw {pattern!r} in:\n{self.transcript}"
        return found

    def say(self, text, reply, sink="room"):
        """Speak `text` once, then wait for a line to match `reply`, or for `reply()` to be true."""
        self.rig.play(synthesize_player(text), sink)
        if not callable(reply):
            self.expect(reply, TIMEOUT)
        else:
            assert poll_until(reply, TIMEOUT), f"no reply to {text!r} in:\n{self.transcript}"

    def type(self, line):
        print(line, file=self.process.stdin, flush=True)

    def interrupt(self):
        self.process.send_signal(signal.SIGINT)
        return self.process.wait(15)


def wait_for_silence(recording, seconds=0.5, timeout=60):
    """Wait until speech has stopped. Beeps are too short to count."""
    start = recording.seconds

    def is_silent():
        latest = recording.samples(max(start, recording.seconds - seconds))
        return recording.seconds - start > seconds and np.mean(np.abs(latest) > 0.004) < 0.15

    wait_until(is_silent, timeout, "silence")


@cache
def _get_template(sound):
    return sound_effects.render_sound(sound, SAMPLE_RATE)[: SAMPLE_RATE // 5]


def find_sound_times(sound, samples):
    """When that sound starts in a recording, in seconds."""
    template = _get_template(sound)
    match = fftconvolve(samples, template[::-1], "valid")
    energy = fftconvolve(samples**2, np.ones(len(template)), "valid")
    correlation = np.abs(match) / np.sqrt(np.maximum(energy, 1e-3) * (template**2).sum())
    starts = []
    for index in np.flatnonzero(correlation > 0.75):
        if not starts or index - starts[-1] > len(sound_effects.render_sound(sound, SAMPLE_RATE)):
            starts.append(index + correlation[index : index + SAMPLE_RATE // 20].argmax())
    return [start / SAMPLE_RATE for start in starts]
