"""The asyncio loop: it advances the clock, and brings every input to the runner on one thread."""

import asyncio
import contextlib
import math
import re
import threading
import time
from collections.abc import Awaitable, Callable
from functools import partial
from typing import TYPE_CHECKING

from voice_game.core.actions import ButtonPress, Source, TextInput
from voice_game.core.errors import UserError
from voice_game.core.hardware import PrivateChannel
from voice_game.core.outputs import Request
from voice_game.core.speech import SpeechEvent
from voice_game.runtime.effect_runner import EffectRunner
from voice_game.terminal.button import Button

if TYPE_CHECKING:
    from voice_game.audio.devices import DeviceManager
    from voice_game.runtime.pipeline import RecognitionPipeline
    from voice_game.web.server import WebServer

TICK_SECONDS = 0.03
MAX_TICK_SECONDS = 0.5  # a longer gap means that the machine was suspended
SILENCE_POLL_SECONDS = 0.1  # shorter than any word, and cheaper than waking for each block
DEVICE_POLL_SECONDS = 0.5
TYPING_HOLD_SECONDS = 0.5  # typed play stops the clock after each line, so scripts replay exactly
WAIT_COMMAND = re.compile(r"\s*wait (\d{1,3})\s*", re.IGNORECASE)


class EventLoop:
    def __init__(self, runner: EffectRunner, devices: DeviceManager | None) -> None:
        self.runner, self.session, self.devices = runner, runner.dialog.session, devices
        self._web_server: WebServer | None = None
        self._stopping = threading.Event()
        self._exit_requested, self._phones_requested = asyncio.Event(), asyncio.Event()
        self._inbox: asyncio.Queue[Callable[[], object]] = asyncio.Queue()
        self._last_line_time = time.monotonic()

    async def run(
        self, read_input: Callable[[], Awaitable[None]], greet: Callable[[], None]
    ) -> None:
        """Call `greet`, then play until an exit is requested or no source of input is left."""
        self._loop, runner = asyncio.get_running_loop(), self.runner
        runner.request_handlers[Request.EXIT] = self._exit_requested.set
        runner.request_handlers[Request.INVITE_PHONES] = self._phones_requested.set
        jobs = [self._run_clock(), self._drain_inbox(), self._serve_phones(), self._wait_for_exit()]
        jobs.append(self._run_terminal(read_input))
        if self.devices and runner.pipeline:
            runner.request_handlers[Request.USE_DEFAULT_DEVICES] = self.devices.use_defaults
            self.devices.on_change = partial(self._post_callback, self._report_missing_devices)
            jobs.append(self._poll_devices(self.devices))
            jobs.append(asyncio.to_thread(self._run_recognition, self.devices, runner.pipeline))
        greet()
        button = self._open_button()
        tasks = [asyncio.create_task(job) for job in jobs]
        try:
            finished, _ = await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
            finished.pop().result()
        finally:
            self._stopping.set()
            for task in tasks:
                task.cancel()
            await asyncio.gather(*tasks, return_exceptions=True)
            if button:
                button.close()

    async def submit_line(self, line: str) -> None:
        """Execute a typed `line`, and return once its effects are on the disk."""
        if self._exit_requested.is_set():
            return
        if not self.devices and (wait := WAIT_COMMAND.fullmatch(line)):
            for _ in range(10 * int(wait[1])):
                self.runner.advance_clock(0.1)
        else:
            self.runner.submit_input(TextInput(line), Source.KEYBOARD)
        self.runner.advance_clock(0)
        self._last_line_time = math.inf
        await self.runner.wait_until_saved()
        self._last_line_time = time.monotonic()

    def _post_callback(self, callback: Callable[[], object]) -> None:
        """Run `callback` in the loop, where an exception ends the program. This is thread-safe."""
        with contextlib.suppress(RuntimeError):  # the loop has already stopped
            self._loop.call_soon_threadsafe(self._inbox.put_nowait, callback)

    async def _drain_inbox(self) -> None:
        while True:
            (await self._inbox.get())()

    async def _run_clock(self) -> None:
        previous = time.monotonic()
        while True:
            await asyncio.sleep(TICK_SECONDS if self.session.running_game else 3 * TICK_SECONDS)
            now = time.monotonic()
            if self.devices or now - self._last_line_time > TYPING_HOLD_SECONDS:
                self.runner.advance_clock(min(now - previous, MAX_TICK_SECONDS))
            previous = now

    async def _wait_for_exit(self) -> None:
        await self._exit_requested.wait()
        await self.runner.wait_until_saved()
        while not self.runner.is_output_idle:
            await asyncio.sleep(TICK_SECONDS)

    async def _run_terminal(self, read_input: Callable[[], Awaitable[None]]) -> None:
        await read_input()
        if self.devices or self._phones_requested.is_set() or self._web_server:
            await asyncio.Future()  # speech or phones can still give input

    def _run_recognition(self, devices: DeviceManager, pipeline: RecognitionPipeline) -> None:
        while not self._stopping.is_set():
            microphone, *others = devices.get_buffers()
            if not microphone:
                self._stopping.wait(0.1)
            elif microphone.data_ready.wait(0.1):
                microphone.data_ready.clear()
                for event, spoken_time in pipeline.process_buffers(microphone, *others):
                    self._post_callback(partial(self._submit_speech, event, spoken_time))
                if not pipeline.listener.is_speech_active:
                    self._stopping.wait(SILENCE_POLL_SECONDS)

    def _submit_speech(self, event: SpeechEvent, spoken_time: float) -> None:
        # An unplugged microphone's stream may have been moved to the speaker's monitor.
        if self.devices and not self.devices.microphone.is_lost:
            self.runner.handle_speech(event, time.monotonic() - spoken_time)

    async def _poll_devices(self, devices: DeviceManager) -> None:
        while True:
            self._report_missing_devices()
            await asyncio.sleep(DEVICE_POLL_SECONDS)
            devices.use_earbuds = PrivateChannel.EARBUDS in self.session.setup.channels
            await asyncio.to_thread(devices.poll, idle=self.runner.is_output_idle)

    def _report_missing_devices(self) -> None:
        assert self.devices
        missing = self.devices.missing | self.devices.take_dropouts()
        if missing != self.session.missing_devices:
            self.runner.run_outputs(self.runner.dialog.update_missing_devices(missing))

    async def _serve_phones(self) -> None:
        try:
            while await self._phones_requested.wait():
                from voice_game.runtime.web_startup import start_web_server  # aiohttp is large

                try:
                    self._web_server = self._web_server or await start_web_server(self.runner)
                    self._web_server.announce_invitation()
                except UserError as error:
                    self.runner.announce(str(error))
                self._phones_requested.clear()
        finally:
            if self._web_server:
                await self._web_server.stop()

    def _open_button(self) -> Button | None:
        def submit_press(held: bool) -> None:
            self._post_callback(partial(self.runner.submit_input, ButtonPress(held), Source.BUTTON))

        try:
            return Button(pin, submit_press) if (pin := self.session.settings.button_pin) else None
        except UserError as error:
            self.runner.announce(str(error))
            return None
