"""Daisy chain and Potluck: one player uses the given phrases in a story.

The speaker reports which phrases it heard, and in what order. The players correct and confirm that.
"""

from collections.abc import Sequence

from voice_game.core.cards import Saying
from voice_game.core.effects import Checkpoint, Effects, Say, Sound, StopSpeech, say
from voice_game.games.commands import IllegalMoveError, SlotValues, move
from voice_game.games.origins import scoring
from voice_game.games.origins.dealer_rulings import has_finished_asking, run_if_reply
from voice_game.games.origins.house_rules import PotluckDraw, PotluckOrder
from voice_game.games.origins.phrase_matching import find_phrases
from voice_game.games.origins.scoring import PhraseUse
from voice_game.games.origins.state import Phase, Round
from voice_game.games.origins.storytelling import StoryListener

MIN_BET, MAX_BET = 2, 10  # in a Potluck bet
ORDINALS = ("1st", "2nd", "3rd", *(f"{nth}th" for nth in range(4, MAX_BET + 1)))
TELLER_MOVES = ("done", "answer", "pass_turn", "bet", "skip")


class Weaving(StoryListener):
    PHASES = (Phase.BETTING, Phase.TELLING, Phase.VERDICT)

    @property
    def in_order(self) -> bool:
        raise NotImplementedError

    def describe_task(self) -> Say:
        raise NotImplementedError

    def compute_points(self) -> int:
        """Return the points for `round.uses`."""
        raise NotImplementedError

    def advance_turn(self) -> Effects:
        raise NotImplementedError

    @property
    def phrases(self) -> list[str]:
        return [card.phrase for card in self.round.cards]

    def assign_task(self, seat: int, cards: list[Saying]) -> Effects:
        self.round.cards, self.round.heard_indexes, self.round.uses = cards, [], []
        self.call_teller(seat)
        yield self.describe_task()

    def append_story(self, text: str) -> None:
        for phrase in find_phrases(self.phrases, f"{self.round.story} {text}"):
            indexes = [index for index, other in enumerate(self.phrases) if other == phrase]
            self.round.heard_indexes += [
                index for index in indexes if index not in self.round.heard_indexes
            ]
        super().append_story(text)

    def finish_turn(self) -> Effects:
        round_ = self.round
        round_.uses = scoring.classify_uses(len(round_.cards), round_.heard_indexes, self.in_order)
        self.game.enter_phase(Phase.VERDICT)
        if len(round_.cards) > 1 and set(round_.uses) == {PhraseUse.RIGHT}:
            count = "both" if len(round_.cards) == 2 else "all"
            yield say(f"heard_{count}{'_in_order' * self.in_order}")
        elif round_.heard_indexes:
            yield say(
                "heard",
                phrases=", then ".join(
                    self.phrases[heard_index] for heard_index in round_.heard_indexes
                ),
            )
        for use, key in (PhraseUse.WRONG, "out_of_order"), (PhraseUse.LEFT_OUT, "not_heard"):
            if phrases := self._get_phrases_by_use(use):
                yield say(key, phrases=phrases)
        yield self._propose_points()

    def handle_late_utterance(self, text: str) -> Effects:
        if self.phase is Phase.VERDICT:
            before = len(self.round.heard_indexes)
            self.append_story(text)
            if len(self.round.heard_indexes) > before:
                yield StopSpeech.ROOM
                yield from self.finish_turn()

    def _get_phrases_by_use(self, use: PhraseUse) -> list[str]:
        return [p for p, used in zip(self.phrases, self.round.uses, strict=True) if used is use]

    def _propose_points(self) -> Say:
        return say("offer", player=self.teller_name, points=self.compute_points())

    def get_status(self) -> Say:
        if self.phase is Phase.TELLING:
            return self.describe_task()
        uses = [
            say(f"used_{use}", phrases=self._get_phrases_by_use(use))
            for use in PhraseUse
            if self._get_phrases_by_use(use)
        ]
        return say("verdict", uses=uses, offer=self._propose_points())

    def get_reminder(self) -> Say:
        return say("remind_verdict") if self.phase is Phase.VERDICT else super().get_reminder()

    def get_slot_values(self) -> SlotValues:
        indexes_by_name: dict[str, object] = {"it": 0} if len(self.phrases) == 1 else {}
        for index, phrase in enumerate(self.phrases):
            ordinal = ORDINALS[index]
            names = f"the {ordinal}", f"the {ordinal} one", f"number {index + 1}", phrase
            indexes_by_name |= dict.fromkeys(names, index)
        return {"phrase": indexes_by_name}

    def is_allowed_for_seat(self, seat: int, name: str) -> bool:
        if name in TELLER_MOVES:
            return seat == self.round.teller
        # Nobody rules on their own story: the dealer's is judged by the next player.
        dealer = self.round.dealer
        judge = self.game.get_seats_after(dealer)[0] if self.round.teller == dealer else dealer
        return seat == judge and name not in ("yes", "no")

    @move("agreed", Phase.VERDICT)
    def accept_verdict(self) -> Effects:
        yield Checkpoint()
        yield from self.game.award_points({self.round.teller: self.compute_points()})
        yield from self.advance_turn()

    @move("yes", Phase.VERDICT, when=has_finished_asking)
    def handle_yes(self) -> Effects:
        yield from run_if_reply(self, self._propose_points(), self.accept_verdict())

    @move("no", Phase.VERDICT, when=has_finished_asking)
    def handle_no(self) -> Effects:
        yield say("how_to_correct")

    @move("used_rightly", Phase.VERDICT)
    def mark_right(self, phrase: Sequence[int]) -> Effects:
        yield from self._correct_uses(phrase, PhraseUse.RIGHT)

    @move("misused", Phase.VERDICT)
    def mark_wrong(self, phrase: Sequence[int]) -> Effects:
        yield from self._correct_uses(phrase, PhraseUse.WRONG)

    @move("left_out", Phase.VERDICT)
    def mark_left_out(self, phrase: Sequence[int]) -> Effects:
        yield from self._correct_uses(phrase, PhraseUse.LEFT_OUT)

    def _correct_uses(self, indexes: Sequence[int], use: PhraseUse) -> Effects:
        if not set(indexes) <= set(range(len(self.round.uses))):
            raise IllegalMoveError("not_now")
        yield Checkpoint()
        for index in indexes:
            self.round.uses[index] = use
        self.game.enter_phase(Phase.VERDICT)
        yield self._propose_points()


class DaisyChain(Weaving):
    """Each story opens with the phrase that the last one ended on. A round is a story each."""

    @property
    def in_order(self) -> bool:
        return True

    def deal_round(self) -> Effects:
        self.game.round = Round(self.game.dealer)
        yield from self.assign_task(
            self.round.dealer, [self.game.draw_saying(), self.game.draw_saying()]
        )

    def describe_task(self) -> Say:
        return say("chain", player=self.teller_name, first=self.phrases[0], second=self.phrase)

    def compute_points(self) -> int:
        return scoring.score_daisy_chain(self.round.uses)

    def advance_turn(self) -> Effects:
        following = self.game.get_seats_after(self.round.teller)[0]
        if following == self.round.dealer:
            yield from self.game.close_round()
        else:
            yield from self.assign_task(following, [self.round.cards[-1], self.game.draw_saying()])

    @move("pass_turn", Phase.TELLING)
    def pass_turn(self) -> Effects:
        yield Checkpoint()
        yield from self.advance_turn()

    @move("skip", Phase.TELLING)
    def skip_phrase(self) -> Effects:
        """Replace only the closing phrase, so that the chain stays connected."""
        yield Checkpoint()
        yield Sound.SKIP
        yield from self.assign_task(
            self.round.teller, [self.round.cards[0], self.game.draw_saying()]
        )


class Potluck(Weaving):
    """The dealer bets on a number of unseen cards, and has to use them all."""

    @property
    def in_order(self) -> bool:
        return self.game.setup.rules.potluck_order is PotluckOrder.AS_DRAWN

    @property
    def one_by_one(self) -> bool:
        return self.game.setup.rules.potluck_draw is PotluckDraw.ONE_BY_ONE

    def deal_round(self) -> Effects:
        self.game.round = Round(self.game.dealer, teller=self.game.dealer)
        self.game.enter_phase(Phase.BETTING)
        yield self.get_status()

    def get_status(self) -> Say:
        if self.phase is Phase.BETTING:
            return say("how_many", player=self.teller_name)
        return super().get_status()

    def get_reminder(self) -> Say:
        if self.phase is Phase.BETTING:
            return say("remind_bet", player=self.teller_name)
        return super().get_reminder()

    def describe_task(self) -> Say:
        key = "weave_one" if self.one_by_one else "weave_in_order" if self.in_order else "weave"
        return say(key, player=self.teller_name, phrases="; ".join(self.phrases))

    def get_slot_values(self) -> SlotValues:
        bets = {str(cards): cards for cards in range(MIN_BET, MAX_BET + 1)}
        return super().get_slot_values() | {"cards": bets}

    def compute_points(self) -> int:
        if self.one_by_one:
            return self.round.uses.count(PhraseUse.RIGHT)
        return scoring.score_potluck_at_once(self.round.uses)

    def _draw_cards(self, cards: int) -> Effects:
        yield from self.assign_task(
            self.round.teller, [self.game.draw_saying() for _ in range(cards)]
        )

    def advance_turn(self) -> Effects:
        if self.round.remaining_cards and self.round.uses == [PhraseUse.RIGHT]:
            self.round.remaining_cards -= 1
            yield from self._draw_cards(1)
        else:
            yield from self.game.close_round()

    @move("bet", Phase.BETTING)
    def place_bet(self, cards: int) -> Effects:
        yield Checkpoint()
        drawn = 1 if self.one_by_one else cards
        self.round.remaining_cards = cards - drawn
        yield from self._draw_cards(drawn)

    @move("pass_turn", Phase.BETTING, Phase.TELLING)
    def pass_turn(self) -> Effects:
        """Free before the bet. After it, the cards that are left count as left out."""
        yield Checkpoint()
        yield from self.game.close_round() if self.phase is Phase.BETTING else self.finish_turn()

    @move("skip", Phase.TELLING)
    def skip_phrases(self) -> Effects:
        yield Checkpoint()
        yield Sound.SKIP
        yield from self._draw_cards(len(self.round.cards))
