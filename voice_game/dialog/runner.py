"""The interface through which the terminal and the web server drive the dialog manager."""

from collections.abc import Callable
from typing import Protocol

from voice_game.core.actions import Action, Payload, PhoneClaim, Source
from voice_game.core.outputs import Caption
from voice_game.dialog.manager import DialogManager


class DialogRunner(Protocol):
    dialog: DialogManager
    # Called after any change, with the captions for what the whole room has just heard.
    observers: list[Callable[[list[Caption]], None]]
    claim_observers: list[Callable[[PhoneClaim], None]]  # called when a claim is granted
    invitation_text: str  # how to join by phone, for the terminal to show between matches

    def submit_input(self, payload: Payload, source: Source) -> None:
        """Dispatch input from the room. A refusal is announced."""

    def submit_private_action(self, action: Action) -> str:
        """Dispatch `action`, and return any refusal instead of announcing it."""

    def announce(self, sentence: str) -> None:
        """Speak and display a sentence that does not come from the dialog manager."""
