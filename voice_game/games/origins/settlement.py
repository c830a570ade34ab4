"""Settles a round: its points, then any chaos card, then sabotage clockwise from the dealer."""

from collections.abc import Mapping, Sequence

from voice_game.core.effects import Checkpoint, Effects, Say, say
from voice_game.games.commands import IllegalMoveError, SlotValues, move
from voice_game.games.origins import chaos, scoring
from voice_game.games.origins.component import OriginsComponent
from voice_game.games.origins.dealer_rulings import has_finished_asking, run_if_reply
from voice_game.games.origins.house_rules import InputMethod, SabotageMethod, SwapScope, Variant
from voice_game.games.origins.state import MAX_LISTED_PLAYERS, Phase, Sabotage

METHOD_PHRASES = {  # the last of each is the one that phones show
    SabotageMethod.TAG_ALONG: ("tags along with", "tag along", "tag along on", "tag along with"),
    SabotageMethod.DRAG_ALONG: ("drags along", "drags", "drag along on", "drag along"),
    SabotageMethod.SWAP: ("swaps with", "swap", "swap on", "swap with"),
}
SABOTAGE_VARIANTS = (Variant.KNOW_IT, Variant.PLACE_YOUR_BETS)
ROUND_PHASES = (Phase.WRITING, Phase.STANCE, Phase.TELLING, Phase.TRUTH, Phase.BEST, Phase.SABOTAGE)


def apply_sabotages(
    totals: Sequence[int],
    points: Sequence[int],
    sabotages: Mapping[int, Sabotage],
    dealer: int,
    swap_totals: bool,
) -> list[int]:
    """Return the new totals. Each sabotage applies to the result of the previous ones."""
    previous, earned = list(totals), list(points)
    for seat in sorted(sabotages, key=lambda seat: (seat - dealer) % len(earned)):
        method, target = sabotages[seat].method, sabotages[seat].target
        if method is SabotageMethod.TAG_ALONG:
            earned[seat] = earned[target]
        elif method is SabotageMethod.DRAG_ALONG:
            earned[target] = earned[seat]
        elif method is SabotageMethod.SWAP and swap_totals:
            difference = previous[target] + earned[target] - previous[seat] - earned[seat]
            previous[seat] += difference
            previous[target] -= difference
        elif method is SabotageMethod.SWAP:
            earned[seat], earned[target] = earned[target], earned[seat]
    return [before + gained for before, gained in zip(previous, earned, strict=True)]


class Settlement(OriginsComponent):
    PHASES = (Phase.SABOTAGE,)

    @property
    def allowed_methods(self) -> list[SabotageMethod]:
        has_sabotage = self.game.variant in SABOTAGE_VARIANTS
        return self.game.setup.rules.sabotage.methods if has_sabotage else []

    def can_sabotage(self, seat: int) -> bool:
        """Return whether `seat` has a sabotage to use. The dealer, who judges, has none."""
        return bool(self.allowed_methods) and seat not in (*self.game.saboteurs, self.round.dealer)

    def _may_have_undeclared(self, seat: int) -> bool:
        """Return whether `seat` may have a sabotage that the game has not been told of."""
        is_offline = self.game.get_input_method(seat) in (InputMethod.PAPER, InputMethod.ALOUD)
        return is_offline and self.can_sabotage(seat)

    def get_slot_values(self) -> SlotValues:
        everyone = self.game.setup.get_seats_by_name()
        methods = {
            name: method for method in self.allowed_methods for name in METHOD_PHRASES[method]
        }
        return {"method": methods, "target": everyone, "saboteur": everyone}

    def get_status(self) -> Say:
        return say("any_sabotage")

    def get_reminder(self) -> Say:
        return say("remind_sabotage")

    def is_allowed_for_seat(self, seat: int, name: str) -> bool:
        return name == "no_sabotage" and super().is_allowed_for_seat(seat, name)

    def record_sabotage(self, seat: int, method: SabotageMethod | None, target: int) -> Effects:
        if not self.can_sabotage(seat):
            raise IllegalMoveError("has_no_sabotage", player=self.game.get_name(seat))
        if method and (
            method not in self.allowed_methods or target not in self.game.get_seats_after(seat)
        ):
            raise IllegalMoveError("not_allowed")  # the room hears this, so it does not say what
        yield Checkpoint()
        self.round.sabotages[seat] = (
            Sabotage(SabotageMethod(method), target) if method else Sabotage()
        )

    @move("announce", *ROUND_PHASES, when=lambda component: component.allowed_methods)
    def announce_sabotage(self, saboteur: int, method: SabotageMethod, target: int) -> Effects:
        round_, name = self.round, self.game.get_name(saboteur)
        if self.game.get_input_method(saboteur) is InputMethod.PHONE:
            raise IllegalMoveError("on_their_phone", player=name)
        nothing_heard = not (round_.answer_order or round_.is_revealed or round_.story)
        from_paper = self.phase is Phase.SABOTAGE and self._may_have_undeclared(saboteur)
        if saboteur in round_.sabotages and not nothing_heard:
            raise IllegalMoveError("has_no_sabotage", player=name)
        yield from self._declare_sabotage(
            saboteur, method if nothing_heard or from_paper else None, target
        )

    @move("too_late", Phase.SABOTAGE)
    def void_sabotage(self, saboteur: int) -> Effects:
        """Use up a sabotage that the players saw written after an answer was heard."""
        if not self._may_have_undeclared(saboteur):
            raise IllegalMoveError("has_no_sabotage", player=self.game.get_name(saboteur))
        yield from self._declare_sabotage(saboteur, None, 0)

    def _declare_sabotage(self, seat: int, method: SabotageMethod | None, target: int) -> Effects:
        yield from self.record_sabotage(seat, method, target)
        scored = self.phase is Phase.SABOTAGE
        if method and scored:
            yield self._describe_sabotage(seat)
        else:
            yield say("plot_noted" if method else "too_late", player=self.game.get_name(seat))
        if scored:
            yield from self._ask_for_more()

    def _describe_sabotage(self, seat: int) -> Say:
        sabotage = self.round.sabotages[seat]
        assert sabotage.method
        return say(
            sabotage.method,
            player=self.game.get_name(seat),
            target=self.game.get_name(sabotage.target),
        )

    def _get_saboteurs(self) -> list[int]:
        """Return the seats whose sabotage was declared in time, clockwise from the dealer."""
        seats = self.game.get_seats_after(self.round.dealer)
        return [seat for seat in seats if self.round.sabotages.get(seat, Sabotage()).method]

    @move("no_sabotage", Phase.SABOTAGE)
    def close_sabotage(self) -> Effects:
        yield Checkpoint()
        yield from self._settle_round()

    @move("no", Phase.SABOTAGE, when=has_finished_asking)
    def handle_no(self) -> Effects:
        yield from run_if_reply(self, self.get_status(), self.close_sabotage())

    def _compute_points(self) -> list[int]:
        game, round_ = self.game, self.round
        if game.variant is Variant.BEST_STORY:
            points_by_seat = scoring.score_best_story(round_.best_seat, round_.true_seats)
        elif game.variant is Variant.KNOW_IT:
            points_by_seat = scoring.score_know_it(round_.true_seats, round_.best_seat)
        else:
            points_by_seat = scoring.score_place_your_bets(
                round_.stances, round_.true_seats, round_.best_seat
            )
        points = [points_by_seat.get(seat, 0) for seat in range(len(game.scores))]
        return chaos.apply_scoring_effect(round_.effect, points, game.scores, round_.dealer)

    def score_round(self) -> Effects:
        if self.round.chaos and self.round.effect in chaos.SCORING_EFFECTS:
            yield say("chaos_applied", title=self.round.chaos.title)
        yield from self.game.announce_points(dict(enumerate(self._compute_points())))
        if saboteurs := self._get_saboteurs():
            yield say("sabotage")
            yield from map(self._describe_sabotage, saboteurs)
        yield from self._ask_for_more("more_sabotage" if saboteurs else "any_sabotage")

    def _ask_for_more(self, key: str = "more_sabotage") -> Effects:
        others = self.game.get_seats_after(self.round.dealer)
        if any(
            self._may_have_undeclared(seat) and seat not in self.round.sabotages for seat in others
        ):
            self.game.enter_phase(Phase.SABOTAGE)
            yield say(key)
        else:
            yield from self._settle_round()

    def _settle_round(self) -> Effects:
        game, round_, points = self.game, self.round, self._compute_points()
        swap_totals = game.setup.rules.swap_scope is SwapScope.TOTALS
        totals = apply_sabotages(game.scores, points, round_.sabotages, round_.dealer, swap_totals)
        changed = [
            say("standing", name=game.get_name(seat), points=total)
            for seat, total in enumerate(totals)
            if total != game.scores[seat] + points[seat]
        ]
        # Announce either the changed totals or the leader, to keep it short.
        itemised = 0 < len(changed) <= MAX_LISTED_PLAYERS
        if itemised:
            yield say("sabotaged", standings=changed)
        elif self._get_saboteurs() and not changed:
            yield say("backfired")
        game.scores = totals
        game.saboteurs += sorted(round_.sabotages)
        yield from game.close_round(name_leader=not itemised)
