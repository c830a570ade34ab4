"""Flip it: players race to shout a saying that means the reverse of the card."""

from collections.abc import Sequence

from voice_game.core.effects import Checkpoint, Effects, Say, Sound, say
from voice_game.games.commands import IllegalMoveError, SlotValues, move
from voice_game.games.origins.dealer_rulings import NO_NAMES, DealerRuling
from voice_game.games.origins.state import Phase, Round


class FlipIt(DealerRuling):
    PHASES = (Phase.BEST,)

    def deal_round(self) -> Effects:
        self.game.round = Round(self.game.dealer, [self.game.draw_saying()])
        self.game.enter_phase(Phase.BEST)
        yield self.get_status()

    def get_status(self) -> Say:
        return say("flip", dealer=self.dealer_name, phrase=self.phrase)

    def get_reminder(self) -> Say:
        return say("remind_flip", dealer=self.dealer_name, phrase=self.phrase)

    def get_slot_values(self) -> SlotValues:
        seats = self.game.get_seats_after(self.round.dealer)
        racers = self.game.get_spoken_names(seats)
        return {"racer": racers, "reply": NO_NAMES | self.game.get_seat_numbers(seats) | racers}

    def _validate_picks(self, picks: Sequence[int]) -> None:
        if len(picks) > 1 or not set(picks) <= set(self.game.get_seats_after(self.round.dealer)):
            raise IllegalMoveError("pick_one")

    def create_confirmation(self, picks: Sequence[int]) -> Say:
        self._validate_picks(picks)
        return say("ask_back", ruling=self.game.get_names(picks) or say("nobody"))

    def apply_ruling(self, picks: Sequence[int]) -> Effects:
        self._validate_picks(picks)
        self.round.pending_ruling = None
        yield Checkpoint()
        yield from [Sound.CHIME] * len(picks)
        yield from self.game.award_points(dict.fromkeys(picks, 1))
        yield from self.game.close_round()

    @move("fastest", Phase.BEST)
    def pick_fastest(self, racer: int) -> Effects:
        yield from self.apply_ruling([racer])

    @move("no_winner", Phase.BEST)
    def pick_nobody(self) -> Effects:
        yield from self.apply_ruling([])

    @move("skip", Phase.BEST)
    def skip_phrase(self) -> Effects:
        yield Checkpoint()
        yield Sound.SKIP
        yield from self.deal_round()
