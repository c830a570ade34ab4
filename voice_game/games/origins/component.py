"""The base class of Origins' components, each of which handles a few phases."""

from typing import ClassVar

from voice_game.core.effects import Effects, Say
from voice_game.games.base import Component
from voice_game.games.commands import IllegalMoveError
from voice_game.games.origins.house_rules import Variant
from voice_game.games.origins.state import OriginsState, Phase, Round


class OriginsComponent(Component[OriginsState]):
    PHASES: ClassVar[tuple[Phase, ...]] = ()  # in which this component is active

    @property
    def phase(self) -> Phase:
        return self.game.phase

    @property
    def round(self) -> Round:
        return self.game.round

    @property
    def is_best_story(self) -> bool:
        return self.game.variant is Variant.BEST_STORY

    @property
    def phrase(self) -> str:
        return self.round.cards[-1].phrase

    @property
    def dealer_name(self) -> str:
        return self.game.get_name(self.game.dealer)

    @property
    def teller_name(self) -> str:
        return self.game.get_name(self.round.teller)

    def deal_round(self) -> Effects:
        """Start a round. This is called only on a variant's first component."""
        raise NotImplementedError

    def get_status(self) -> Say:
        raise NotImplementedError

    def get_reminder(self) -> Say:
        return self.get_status()

    def resume_play(self) -> Effects:
        yield self.get_status()

    def is_allowed_for_seat(self, seat: int, name: str) -> bool:
        return seat == self.game.dealer

    def is_allowed_for_room(self, name: str) -> bool:
        return True

    def handle_utterance(self, text: str) -> Effects:
        """Handle speech that was not a command."""
        yield from ()

    def handle_late_utterance(self, text: str) -> Effects:
        """Handle speech that ended before a key or a phone started this phase."""
        yield from ()

    def handle_text(self, text: str) -> Effects:
        raise IllegalMoveError("not_understood")
