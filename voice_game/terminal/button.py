"""An arcade button between a GPIO pin and ground: a press starts or accepts, and a hold skips."""

import asyncio
from collections.abc import Callable
from datetime import timedelta

from voice_game.core.errors import UserError

GPIO_CHIP = "/dev/gpiochip0"  # the 40-pin header of a Raspberry Pi
HOLD_SECONDS = 0.7
DEBOUNCE_PERIOD = timedelta(milliseconds=30)


class Button:
    """Calls `on_press(held)` on the running event loop until it is closed."""

    def __init__(self, pin: int, on_press: Callable[[bool], object]) -> None:
        try:
            import gpiod

            settings = gpiod.LineSettings(
                direction=gpiod.line.Direction.INPUT,
                edge_detection=gpiod.line.Edge.BOTH,
                bias=gpiod.line.Bias.PULL_UP,
                active_low=True,
                debounce_period=DEBOUNCE_PERIOD,
            )
            self._request = gpiod.request_lines(GPIO_CHIP, {pin: settings}, "voice-game")
        except (ImportError, OSError, ValueError) as error:
            raise UserError(
                f"I can't use the button on pin {pin}: it needs gpiod and access to {GPIO_CHIP}."
            ) from error
        self._on_press = on_press
        self._hold_timer: asyncio.TimerHandle | None = None
        self._loop = asyncio.get_running_loop()
        self._loop.add_reader(self._request.fd, self._read_edges)

    def close(self) -> None:
        self._cancel_hold_timer()
        self._loop.remove_reader(self._request.fd)
        self._request.release()

    def _read_edges(self) -> None:
        for event in self._request.read_edge_events():
            was_pending = self._cancel_hold_timer()
            if event.event_type is event.Type.RISING_EDGE:
                self._hold_timer = self._loop.call_later(HOLD_SECONDS, self._report_hold)
            elif was_pending:
                self._on_press(False)

    def _report_hold(self) -> None:
        self._hold_timer = None
        self._on_press(True)

    def _cancel_hold_timer(self) -> bool:
        """Return whether the timer was running."""
        timer, self._hold_timer = self._hold_timer, None
        if timer:
            timer.cancel()
        return timer is not None
