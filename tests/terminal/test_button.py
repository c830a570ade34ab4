"""The GPIO button, with a pipe in place of the kernel's line request."""

import asyncio
import os
from unittest.mock import Mock

import pytest

from voice_game.core.errors import UserError
from voice_game.terminal import button

gpiod = pytest.importorskip("gpiod", reason="gpiod is built only for Linux")
PRESS, RELEASE = gpiod.EdgeEvent.Type.RISING_EDGE, gpiod.EdgeEvent.Type.FALLING_EDGE


def test_button_distinguishes_a_press_from_a_hold(monkeypatch):
    read_end, write_end = os.pipe()
    request = Mock(fd=read_end)
    request.read_edge_events = lambda: [
        gpiod.EdgeEvent(edge, 0, 17, 0, 0) for edge in os.read(read_end, 16)
    ]
    monkeypatch.setattr(gpiod, "request_lines", Mock(return_value=request))

    async def collect_presses():
        presses = asyncio.Queue()
        device = button.Button(17, presses.put_nowait)
        os.write(write_end, bytes([PRESS.value, RELEASE.value, PRESS.value]))
        held = [await presses.get(), await presses.get()]
        os.write(write_end, bytes([RELEASE.value, PRESS.value, RELEASE.value]))
        held.append(await presses.get())
        device.close()
        return held, presses.qsize()

    assert asyncio.run(asyncio.wait_for(collect_presses(), 10)) == ([False, True, False], 0)
    assert gpiod.request_lines.call_args.args[1][17].active_low
    request.release.assert_called_once()


def test_missing_gpio_chip_raises_a_user_error(monkeypatch, tmp_path):
    monkeypatch.setattr(button, "GPIO_CHIP", str(tmp_path / "gpiochip0"))
    with pytest.raises(UserError, match="pin 17"):
        button.Button(17, print)
