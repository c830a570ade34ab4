"""The full-screen terminal, as drawn by a terminal emulator."""

import asyncio
import io

import pyte
import pytest
from prompt_toolkit.application import create_app_session
from prompt_toolkit.data_structures import Size
from prompt_toolkit.input import create_pipe_input
from prompt_toolkit.output.vt100 import Vt100_Output
from support.scripted_session import ScriptedSession

from voice_game.core.hardware import PrivateChannel
from voice_game.runtime.effect_runner import EffectRunner
from voice_game.terminal.fullscreen import FullScreenTerminal, render_banner


def capture_screens(script, *presses):
    """What is on an 80 by 24 terminal after each run of keys, and all that was sent to it."""
    sent, shown = io.StringIO(), []

    async def send_keys(keys):
        runner = EffectRunner(script.dialog)
        reading = asyncio.create_task(FullScreenTerminal(runner).read_input())
        for press in presses:
            keys.send_text(press)
            for _ in range(6):
                await asyncio.sleep(0.05)
                runner.advance_clock(0.05)
            await asyncio.sleep(0.1)
            terminal = pyte.Screen(80, 24)
            pyte.Stream(terminal).feed(sent.getvalue())
            shown.append("\n".join(terminal.display))
        reading.cancel()

    output = Vt100_Output(sent, lambda: Size(24, 80), term="xterm", enable_cpr=False)
    with create_pipe_input() as keys, create_app_session(keys, output):
        asyncio.run(send_keys(keys))
    return shown, sent.getvalue()


def test_the_word_is_large_and_goes_when_the_turn_passes():
    script = ScriptedSession("catch phrase", has_keyboard=True)
    (_, _, waiting, giving, paused), _ = capture_screens(script, "PAnn, Bob\r", " ", "", " ", "p")
    word = script.game.card.word
    assert "Ann 0   Bob 0" in waiting
    assert "Ann: say ready" in waiting
    assert word in giving
    assert giving.count("█") > 100
    assert word not in paused
    assert "█" not in waiting + paused


def test_with_an_earpiece_the_word_is_never_sent_to_the_terminal():
    script = ScriptedSession(
        "catch phrase", "start", channels=(PrivateChannel.EARPIECE, PrivateChannel.SCREEN)
    )
    shown, sent = capture_screens(script, "", "r", "l", "\rteapot\r")
    assert "Red to give clues" in shown[-1]
    assert script.game.card.word not in sent
    assert "█" not in sent


@pytest.mark.parametrize("word", ["cat", "piñata", "pin the tail on the donkey", "猫", "x" * 60])
@pytest.mark.parametrize(("columns", "rows"), [(80, 13), (200, 40), (30, 5)])
def test_banner_fits_or_falls_back_to_plain_text(word, columns, rows):
    *blocks, written = render_banner(word, columns, rows).split("\n")
    assert written == word
    assert len(blocks) < rows
    assert all(len(row) <= columns for row in blocks)
