"""The messages that a client may send. The sender is identified only by its session token."""

from typing import Annotated

from msgspec import Meta, Struct

from voice_game.core.serialization import stored

MAX_MESSAGE_BYTES = 8192  # bytes

type ShortString = Annotated[str, Meta(max_length=200)]


class _Message(Struct, forbid_unknown_fields=True):
    pass


class Hello(_Message, tag="hello"):
    """The first message on each connection."""

    token: ShortString = stored("ticket", "")
    code: ShortString = stored("code", "")


class Sit(_Message, tag="sit"):
    """Become the phone of the player called `name`."""

    name: ShortString = stored("name")


class Share(_Message, tag="share"):
    """Become the phone that is passed around."""


class Watch(_Message, tag="watch"):
    """Become a scoreboard."""


class Leave(_Message, tag="leave"):
    pass


class Play(_Message, tag="play"):
    move: ShortString = stored("move")
    slots: dict[str, str | list[str]] = stored("slots", {})
    state_version: int | None = stored("version", None)  # of the view shown; None: the latest


type ClientRequest = Sit | Share | Watch | Leave | Play


class RequestError(Exception):
    """A rejected request. The message is shown only on the client that sent it."""
