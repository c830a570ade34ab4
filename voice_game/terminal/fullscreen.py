"""The full-screen terminal: the secret in large type, with the status, the score and captions."""

import textwrap
import unicodedata
from collections import deque
from collections.abc import Callable
from functools import lru_cache

from prompt_toolkit import Application
from prompt_toolkit.filters import Condition
from prompt_toolkit.formatted_text import StyleAndTextTuples
from prompt_toolkit.key_binding import KeyBindings, KeyPressEvent
from prompt_toolkit.layout import (
    ConditionalContainer,
    FormattedTextControl,
    HSplit,
    Layout,
    Window,
    WindowAlign,
)
from prompt_toolkit.widgets import TextArea
from pyfiglet import Figlet

from voice_game.core.actions import ButtonPress, Source, TextInput
from voice_game.core.effects import BEEPS
from voice_game.core.hardware import PrivateChannel
from voice_game.core.outputs import Caption
from voice_game.dialog.runner import DialogRunner
from voice_game.dialog.views import format_caption

CAPTION_ROWS = 6
FIXED_ROWS = CAPTION_ROWS + 5
SECRET_STYLE = "bold #ffffff bg:#000000"
QR_STYLE = "#000000 bg:#ffffff"  # cameras read dark on light best


@lru_cache(maxsize=4)
def render_banner(text: str, columns: int, rows: int) -> str:
    """Return `text` in the largest block letters that fit, followed by `text` itself."""
    letters = unicodedata.normalize("NFKD", text.upper()).encode("ascii", "ignore").decode()
    font = Figlet("ansi_regular", width=10_000)
    for x_scale, y_scale in (3, 2), (2, 1), (1, 1):
        lines: list[str] = []
        for word in letters.split():
            joined = f"{lines[-1]} {word}" if lines else word
            fits = max(map(len, font.renderText(joined).splitlines())) * x_scale <= columns
            lines[-1:] = [joined] if fits else [*lines[-1:], word]
        glyph_rows = [row for line in lines for row in font.renderText(line).splitlines()[:6]]
        scaled = ["".join(c * x_scale for c in row) for row in glyph_rows for _ in range(y_scale)]
        if scaled and len(scaled) < rows and max(map(len, scaled)) <= columns:
            return "\n".join([*scaled, text])
    return text


def _create_label(get_text: Callable[[], str], height: int | None, style: str) -> Window:
    control = FormattedTextControl(get_text, show_cursor=False)
    return Window(control, height=height, style=style, align=WindowAlign.CENTER, wrap_lines=True)


class FullScreenTerminal:
    def __init__(self, runner: DialogRunner) -> None:
        self.runner, self.dialog, session = runner, runner.dialog, runner.dialog.session
        self._captions: deque[str] = deque(maxlen=CAPTION_ROWS)
        self._is_prompt_open = self._is_odd_beep = False
        is_dictating = Condition(lambda: session.is_dictating)
        is_inviting = Condition(lambda: bool(runner.invitation_text) and not session.game)
        self._is_typing = Condition(lambda: self._is_prompt_open) | is_dictating
        self._prompt = TextArea(prompt="> ", multiline=False, password=is_dictating, height=1)
        invitation = _create_label(lambda: f"\n{runner.invitation_text}", None, QR_STYLE)
        rows = [
            _create_label(self._format_heading, 1, "reverse bold"),
            _create_label(lambda: self.dialog.views.get_public_view().status, 2, "bold"),
            ConditionalContainer(
                _create_label(self._format_secret, None, SECRET_STYLE), ~is_inviting
            ),
            ConditionalContainer(invitation, is_inviting),
            Window(
                FormattedTextControl(self._format_captions), height=CAPTION_ROWS, wrap_lines=True
            ),
            _create_label(self._format_keys, 1, "reverse"),
            ConditionalContainer(self._prompt, self._is_typing),
        ]
        keys = KeyBindings()
        keys.add("<any>", filter=~self._is_typing)(self._handle_key)
        keys.add("enter")(self._handle_enter)
        keys.add("escape", eager=True)(self._handle_escape)
        keys.add("c-c")(lambda event: event.app.exit(exception=KeyboardInterrupt))
        layout = Layout(HSplit(rows), self._prompt)
        self._app: Application[None] = Application(layout, key_bindings=keys, full_screen=True)
        runner.observers.append(self._show_captions)

    async def read_input(self) -> None:
        """Draw the screen and handle keys, until Ctrl-C."""
        await self._app.run_async(set_exception_handler=False)

    def _handle_key(self, event: KeyPressEvent) -> None:
        if event.data == " ":
            self.runner.submit_input(ButtonPress(), Source.KEYBOARD)
        elif (prefix := self.dialog.router.get_key_prefix(event.data)) is not None:
            self._is_prompt_open = True
            self._prompt.buffer.insert_text(prefix)
        elif self.dialog.router.find_by_key(event.data):
            self.runner.submit_input(TextInput(event.data), Source.KEYBOARD)

    def _handle_enter(self, _: KeyPressEvent) -> None:
        line, self._prompt.text = self._prompt.text, ""
        self._is_prompt_open = not self._is_typing()
        self.runner.submit_input(TextInput(line), Source.KEYBOARD)

    def _handle_escape(self, _: KeyPressEvent) -> None:
        self._prompt.text, self._is_prompt_open = "", False

    def _show_captions(self, captions: list[Caption]) -> None:
        for caption in captions:
            if caption in BEEPS:
                self._is_odd_beep = not self._is_odd_beep
            else:
                self._captions.append(format_caption(caption))
        self._app.invalidate()

    def _format_heading(self) -> str:
        view = self.dialog.views.get_public_view()
        scores = [f"{name} {points}" for name, points in view.standings]
        line = "   ".join([view.title, *scores])
        # A dot changes sides with each beep, for players who cannot hear the beeps.
        return (f"● {line}  " if self._is_odd_beep else f"  {line} ●") if scores else line

    def _format_secret(self) -> str:
        size = self._app.output.get_size()
        for secret in self.dialog.views.get_secrets(PrivateChannel.SCREEN):
            return "\n" + render_banner(secret.text, size.columns, size.rows - FIXED_ROWS)
        return ""

    def _format_captions(self) -> StyleAndTextTuples:
        # The window follows the cursor, so the newest caption stays in view.
        width = max(1, self._app.output.get_size().columns - 1)
        rows = [row for caption in self._captions for row in textwrap.wrap(caption, width)]
        return [("", "\n".join(rows)), ("[SetCursorPosition]", "")]

    def _format_keys(self) -> str:
        commands = self.dialog.router.get_commands().values()
        labels = [f"{c.key} {c.display_name}" for c in commands if c.key.islower() and not c.help]
        return "   ".join([*labels[:5], "k keys", "Enter: type"])
