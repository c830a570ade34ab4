"""Converts legal moves to a phone's controls, and a submitted form to a move's slots.

A game's controls derive from its commands. Of the other commands, a phone gets only those listed
here, so that it can never unseat another player, redirect their secrets, or exit the program.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum
from typing import Any

from voice_game.core.hardware import PrivateChannel
from voice_game.dialog.catalog import Command
from voice_game.dialog.intent_parser import SLOT_PATTERN
from voice_game.dialog.interpreter import HOLD_COMMANDS, MAX_LINE_LENGTH, PRESS_COMMANDS
from voice_game.dialog.router import CommandRouter
from voice_game.dialog.session import GameSession
from voice_game.games.commands import SlotValues
from voice_game.web.messages import RequestError

NOT_NOW = "You can't do that just now."
PRIMARY_COMMANDS = ("yes", "resume", "resume_saved", "again", "start", "everyone")
# Labels by command. An empty label stands for the command's first phrasing.
PLAYER_COMMANDS = dict.fromkeys((*PRIMARY_COMMANDS, "no", "pause", "repeat", "hush"), "") | {
    **dict.fromkeys(
        ("category", "difficulty", "rule", "louder", "quieter", "faster", "slower"), ""
    ),
    "resume_saved": "Resume the saved match",
    "choose": "Choose a game",
    "lesson": "Teach us to play",
    "teams": "Two team names",
    "first_team": "First team",
    "first_player": "First player",
    "phones": "Say how to join",
    "quit": "End the match",
}
# These affect other players, so they are only for a phone that every player shares.
SHARED_PHONE_COMMANDS = {
    "players": "The players, in seat order",
    "count": "Number of players",
    "undo": "",
    "redo": "",
}


class Prominence(StrEnum):
    PRIMARY = "first"  # what pressing the hardware button would do
    SECONDARY = "second"  # what holding it would do
    NORMAL = "usual"
    COLLAPSED = "tucked"  # under "More"


@dataclass(frozen=True)
class Offer:
    """A move that a phone may make now."""

    name: str
    command: Command
    label: str
    is_game_move: bool
    prominence: Prominence

    @property
    def slots(self) -> list[tuple[str, str]]:
        """Each slot's name, with "+" if it takes several values."""
        return SLOT_PATTERN.findall(self.command.phrasings[0])


def list_offers(router: CommandRouter, seat: int | None) -> list[Offer]:
    """Return the moves for the phone of `seat` or, if that is None, for the shared phone."""
    session, offers = router.session, []
    for name, handler in router.get_handlers(seat).items():
        create_offer = _create_game_offer if handler is session.game else _create_session_offer
        if offer := create_offer(session, name, seat):
            offers.append(offer)
    # A bare "final answer" button would duplicate the text box of the same name.
    form_labels = {offer.label for offer in offers if offer.slots}
    return [offer for offer in offers if offer.slots or offer.label not in form_labels]


def _create_game_offer(session: GameSession, name: str, seat: int | None) -> Offer | None:
    game, command = session.game, session.catalog.commands[name]
    assert game
    if seat is None:
        channels = enumerate(game.setup.channels)
        allowed = {channel for index, channel in channels if game.is_allowed_for_seat(index, name)}
        if allowed == {PrivateChannel.PHONE}:  # only for players who have their own
            return None
    elif label := command.phone_labels.get(game.phase.value):
        return Offer(name, command, label, True, Prominence.NORMAL)
    if command.wake == "match" or command.secondary:
        prominence = Prominence.COLLAPSED
    elif name in PRESS_COMMANDS:
        prominence = Prominence.PRIMARY
    else:
        prominence = Prominence.SECONDARY if name in HOLD_COMMANDS else Prominence.NORMAL
    return Offer(name, command, _format_label(command), True, prominence)


def _create_session_offer(session: GameSession, name: str, seat: int | None) -> Offer | None:
    command = session.catalog.commands[name]
    is_shared_by_all = seat is None and PrivateChannel.PHONE not in session.setup.channels
    labels = PLAYER_COMMANDS | (SHARED_PHONE_COMMANDS if is_shared_by_all else {})
    if name not in labels or (name == "quit" and not session.game):
        return None
    if name == "quit" and session.game and session.game.is_over:
        return Offer(name, command, "New game", False, Prominence.SECONDARY)
    if name == "no" or (name == "choose" and not session.is_game_chosen):
        prominence = Prominence.SECONDARY
    else:
        prominence = Prominence.PRIMARY if name in PRIMARY_COMMANDS else Prominence.COLLAPSED
    return Offer(name, command, labels[name] or _format_label(command), False, prominence)


def _format_label(command: Command) -> str:
    words = SLOT_PATTERN.sub("…", command.phrasings[0]).rstrip(" …:")
    return words[:1].upper() + words[1:]


def describe_offer(offer: Offer, slot_values: SlotValues) -> dict[str, Any]:
    """Return the description from which the page builds the control for `offer`."""
    fields = []
    for slot, plus in offer.slots:
        if slot == "text":
            kind, options = "line" if offer.command.spoken else "story", []
        else:
            kind, options = "several" if plus else "one", _list_options(offer, slot, slot_values)
        fields.append({"slot": slot, "kind": kind, "options": options})
    return {"move": offer.name, "label": offer.label, "rank": offer.prominence, "fields": fields}


def _list_options(offer: Offer, slot: str, slot_values: SlotValues) -> list[str]:
    """Return one name per value: the last listed for players and game slots, else the first."""
    names: dict[object, str] = {}
    for name, value in slot_values.get(slot, {}).items():
        if value not in names or offer.is_game_move or slot == "player":
            names[value] = name
    return list(names.values())


def parse_slots(
    offer: Offer, form: Mapping[str, str | list[str]], slot_values: SlotValues
) -> dict[str, object]:
    """Convert a submitted `form` to the slots of `offer`, accepting only listed values."""
    if set(form) != {slot for slot, _ in offer.slots}:
        raise RequestError(NOT_NOW)
    slots: dict[str, object] = {}
    for slot, plus in offer.slots:
        submitted, listed = form[slot], slot_values.get(slot, {})
        if isinstance(submitted, list) != bool(plus):
            raise RequestError(NOT_NOW)
        names = submitted if isinstance(submitted, list) else [submitted]
        if slot == "text":
            slots[slot] = _validate_text(names[0])
        elif not names or not all(name in listed for name in names):
            raise RequestError("Choose from what is listed.")
        else:
            values = tuple(dict.fromkeys(listed[name] for name in names))
            slots[slot] = values if plus else values[0]
    return slots


def _validate_text(typed: str) -> str:
    text = "".join(filter(str.isprintable, " ".join(typed.split()))).strip()
    if not text:
        raise RequestError("Type something first.")
    if len(text) > MAX_LINE_LENGTH:
        raise RequestError(f"That's too long. Keep it under {MAX_LINE_LENGTH} characters.")
    return text
