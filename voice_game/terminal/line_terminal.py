"""The line-by-line terminal, for typed play, screen readers and logs."""

import asyncio
import contextlib
import sys
import threading
from collections.abc import Awaitable, Callable, Iterator

from voice_game.core.effects import BEEPS, Sound
from voice_game.core.hardware import PrivateChannel
from voice_game.core.outputs import Caption, Transcript
from voice_game.dialog.interpreter import MAX_LINE_LENGTH
from voice_game.dialog.runner import DialogRunner
from voice_game.dialog.views import format_caption

ERASE_LAST_LINE = "\x1b[A\x1b[2K"


class LineTerminal:
    def __init__(self, runner: DialogRunner, is_log: bool = False) -> None:
        """If `is_log`, the output may be kept, so transcripts and the room code are left out."""
        self.runner, self.is_log = runner, is_log
        self._stdout = sys.stdout  # the system voice redirects sys.stdout while it renders
        self._last_beep: Caption | None = None
        self._secrets: list[str] = []
        self._invitation_text = ""
        self._pending_lines: list[str] = []
        self._is_holding = False
        runner.observers.append(self._show_captions)

    def _show_captions(self, captions: list[Caption]) -> None:
        lines = self._pending_lines
        for caption in captions:
            if caption in BEEPS:  # one line for each change of pace
                lines += [f"[{caption}s]"] * (caption != self._last_beep)
                self._last_beep = caption
            elif not (self.is_log and isinstance(caption, Transcript)):
                lines.append(format_caption(caption))
                self._last_beep = None if caption in (Sound.BUZZ, Sound.FOUL) else self._last_beep
        secrets = [s.text for s in self.runner.dialog.views.get_secrets(PrivateChannel.SCREEN)]
        lines += [f"Secret: {text}" for text in secrets if text not in self._secrets]
        if not self.is_log and self.runner.invitation_text != self._invitation_text:
            lines.append(f"\n{self.runner.invitation_text}\n")
        self._secrets, self._invitation_text = secrets, self.runner.invitation_text
        self._flush_lines()

    def _flush_lines(self) -> None:
        if self._pending_lines and not self._is_holding:
            lines, self._pending_lines = self._pending_lines, []
            print(*lines, sep="\n", file=self._stdout, flush=True)

    async def read_input(self, submit_line: Callable[[str], Awaitable[None]]) -> None:
        """Pass each typed line to `submit_line`, until the input ends.

        Output is held until `submit_line` returns, so a score is saved before it is printed.
        """
        loop, lines = asyncio.get_running_loop(), asyncio.Queue[str | None]()
        is_ready = threading.Semaphore(0)  # backpressure: one line is read at a time

        def read_stdin() -> None:
            with contextlib.suppress(RuntimeError):  # the loop has stopped
                for line in _iterate_stdin():
                    loop.call_soon_threadsafe(lines.put_nowait, line)
                    is_ready.acquire()
                loop.call_soon_threadsafe(lines.put_nowait, None)

        threading.Thread(target=read_stdin, daemon=True).start()
        while (line := await lines.get()) is not None:
            if self.runner.dialog.session.is_dictating and sys.stdin.isatty():
                print(ERASE_LAST_LINE, end="", file=self._stdout)
            self._is_holding = True
            try:
                await submit_line(line)
            finally:
                self._is_holding = False
                self._flush_lines()
            is_ready.release()


def _iterate_stdin() -> Iterator[str]:
    # Unbuffered, so that the reading thread holds no lock when the program ends.
    with contextlib.suppress(OSError), open(0, "rb", buffering=0, closefd=False) as stdin:
        while line := (rest := stdin.readline(4 * MAX_LINE_LENGTH + 4)):
            while rest and not rest.endswith(b"\n"):  # too long: it will be refused
                rest = stdin.readline(MAX_LINE_LENGTH)
            yield line.decode("utf-8-sig", errors="replace")
