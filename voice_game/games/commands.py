"""Binds the commands in the catalog to methods, and says which are legal in the current phase."""

import inspect
from collections.abc import Callable, Iterator, Mapping, Sequence
from enum import Enum
from functools import cache
from typing import Any

from voice_game.core.actions import Move
from voice_game.core.effects import say

type SlotValues = dict[str, Mapping[str, object]]  # slot name -> spoken form -> value


class IllegalMoveError(Exception):
    """A move that breaks a rule. `response` explains that to the player."""

    def __init__(self, key: str, /, **values: object) -> None:
        self.response = say(key, **values)


def move[F: Callable[..., Iterator[Any]]](
    name: str, *phases: Enum, when: Callable[[Any], object] = bool
) -> Callable[[F], F]:
    """Bind a method to the command `name`, which is legal in `phases` (or all) while `when` holds.

    The method receives the command's slots as keyword arguments, and `actor_seat` if declared.
    """

    def bind_method(method: F) -> F:
        vars(method).update(command=name, phases=phases, when=when)
        return method

    return bind_method


@cache
def _get_bound_methods(handler_class: type) -> dict[str, Any]:
    members = inspect.getmembers(handler_class, lambda member: hasattr(member, "phases"))
    return {method.command: method for _, method in members}


class CommandHandler:
    """An object with `@move` methods, and optionally components that have more."""

    @property
    def current_phase(self) -> Enum | None:
        return None

    def get_components(self) -> Sequence[CommandHandler]:
        return ()

    def get_slot_values(self) -> SlotValues:
        return {}

    def get_legal_moves(self) -> list[str]:
        """Return the legal commands. Matching, help, keys and phone controls derive from these."""
        handler_class: type = type(self)
        return [
            name
            for name, method in _get_bound_methods(handler_class).items()
            if (not method.phases or self.current_phase in method.phases) and method.when(self)
        ] + [name for component in self.get_components() for name in component.get_legal_moves()]

    def execute_move(self, move: Move, actor_seat: int | None) -> Iterator[Any]:
        for component in self.get_components():
            if move.name in component.get_legal_moves():
                yield from component.execute_move(move, actor_seat)
                return
        handler_class: type = type(self)
        method, arguments = _get_bound_methods(handler_class)[move.name], dict(move.slots)
        if "actor_seat" in inspect.signature(method).parameters:
            arguments["actor_seat"] = actor_seat
        yield from method(self, **arguments)
