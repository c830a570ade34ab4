"""The reveal, and the dealer's rulings before and after it.

Best story asks for the favourite, reveals, then asks whether it was true. The other two variants
reveal, ask who was right, then ask for the best wrong answer or the best spin. Answers are selected
by index in `answer_order`, so that no slot value identifies an anonymous author.
"""

from collections.abc import Sequence
from textwrap import shorten

from voice_game.core.effects import Checkpoint, Effects, Say, say
from voice_game.games.commands import IllegalMoveError, SlotValues, move
from voice_game.games.origins.dealer_rulings import (
    ALL_NAMES,
    NO_NAMES,
    NOBODY,
    RULING_PHASES,
    DealerRuling,
)
from voice_game.games.origins.house_rules import InputMethod, Variant
from voice_game.games.origins.scoring import Stance
from voice_game.games.origins.settlement import Settlement
from voice_game.games.origins.state import Phase
from voice_game.games.origins.storytelling import format_as_sentence

EXCERPT_LENGTH = 90  # characters of an answer, by which the dealer's phone lists it
TRUE_REPLIES = ("true", "yes", "it's true", "that's true")
FALSE_REPLIES = ("false", "no", "not true", "it's false", "that's false")


def _judges_one_story(component: Judging) -> bool:
    return component.is_best_story


def _judges_all_stories(component: Judging) -> bool:
    return not component.is_best_story


class Judging(DealerRuling):
    PHASES = RULING_PHASES

    def start_judging(self) -> Effects:
        if self.is_best_story:
            yield from self._order_answers()
            yield from self._ask_question(Phase.BEST)
        else:
            yield from self.read_origin()
            yield from self._ask_question(Phase.TRUTH)

    def _order_answers(self) -> Effects:
        game, round_ = self.game, self.round
        anonymous = sorted(round_.written_answers)
        game.create_rng().shuffle(anonymous)
        paper_seats = [
            seat
            for seat in game.get_seats_after(round_.dealer)
            if game.get_input_method(seat) is InputMethod.PAPER
            and seat not in (*anonymous, *round_.answer_order, *round_.passed_seats)
        ]
        round_.answer_order = [*anonymous, *round_.answer_order, *paper_seats]
        yield from self.read_answers()
        if paper_seats:
            yield say("read_slips")

    def _get_candidates(self) -> list[int]:
        """Return the seats that the current question is about."""
        round_ = self.round
        if self.phase is Phase.TRUTH:
            judges_all = not self.is_best_story
            return [seat for seat in round_.answer_order if judges_all or seat == round_.best_seat]
        if self.game.variant is Variant.PLACE_YOUR_BETS:
            return [seat for seat in round_.answer_order if round_.stances[seat] is Stance.SPIN]
        return [seat for seat in round_.answer_order if seat not in round_.true_seats]

    def _ask_question(self, phase: Phase) -> Effects:
        """Enter `phase` and ask its question, unless only one answer is possible."""
        self.game.enter_phase(phase)
        seats = self._get_candidates()
        all_spun = all(self.round.stances.get(seat) is Stance.SPIN for seat in seats)
        if phase is Phase.TRUTH and all_spun:
            yield from self._record_ruling([])
        elif phase is Phase.BEST and len(seats) < 2:
            if seats and all_spun:
                yield say("lone_spin", player=self.game.get_name(seats[0]))
            yield from self._record_ruling(seats)
        else:
            yield self._get_question()

    def _record_ruling(self, seats: list[int]) -> Effects:
        round_ = self.round
        if self.phase is Phase.TRUTH:
            round_.true_seats = seats
        else:
            round_.best_seat = seats[0] if seats else None
        if self.is_best_story and self.phase is Phase.BEST:
            if seats:
                yield say("favourite", player=self.game.get_name(seats[0]))
            yield from self.read_origin()
            yield from self._ask_question(Phase.TRUTH)
        elif not self.is_best_story and self.phase is Phase.TRUTH:
            yield from self._ask_question(Phase.BEST)
        else:
            yield from Settlement(self.game).score_round()

    # Questions and slot values

    def _get_question(self, prefix: str = "ask") -> Say:
        topic: str = self.game.variant
        if self.phase is Phase.TRUTH:
            topic = "story_true" if self.is_best_story else "truth"
        seats = [] if self._get_anonymous_seats() else self._get_candidates()
        return say(f"{prefix}_{topic}", dealer=self.dealer_name, players=self.game.get_names(seats))

    def get_status(self) -> Say:
        return say("with_phrase", phrase=self.phrase, question=self._get_question())

    def get_reminder(self) -> Say:
        return self._get_question("remind")

    def _get_anonymous_seats(self) -> list[int]:
        """Return the authors whom the dealer must not learn yet."""
        is_hidden = self.is_best_story and not self.round.is_revealed
        return [
            seat
            for seat in self.round.answer_order
            if is_hidden and seat in self.round.written_answers
        ]

    def get_slot_values(self) -> SlotValues:
        if self.phase not in RULING_PHASES:
            return {}
        stories: dict[str, int] = {}
        numbers: dict[str, int] = {}
        anonymous = self._get_anonymous_seats()
        for seat in self._get_candidates():
            index, name = self.round.answer_order.index(seat), self.game.get_name(seat)
            if seat in anonymous:
                name = f"Answer {index + 1}"
                stories |= {f"number {index + 1}": index, name: index}
                numbers[str(index + 1)] = index
            elif anonymous:  # numbers refer to the anonymous answers
                stories[name] = index
            else:
                stories |= dict.fromkeys(self.game.get_spoken_names([seat]), index)
                numbers |= dict.fromkeys(self.game.get_seat_numbers([seat]), index)
            if answer := self.round.written_answers.get(seat):
                excerpt = shorten(format_as_sentence(answer), EXCERPT_LENGTH, placeholder="…")
                stories[f"{name}: {excerpt}"] = index
        replies = numbers | stories | (NO_NAMES | ALL_NAMES if self.phase is Phase.TRUTH else {})
        if self.phase is Phase.TRUTH and self.is_best_story:
            replies = dict.fromkeys(TRUE_REPLIES, next(iter(stories.values())))
            replies |= dict.fromkeys(FALSE_REPLIES, NOBODY)
        return {"story": stories, "reply": replies}

    def _resolve_picks(self, picks: Sequence[int]) -> list[int]:
        seats_by_index = {
            self.round.answer_order.index(seat): seat for seat in self._get_candidates()
        }
        if not set(picks) <= set(seats_by_index):
            raise IllegalMoveError("not_now")
        if self.phase is Phase.BEST and len(picks) != 1:
            raise IllegalMoveError("pick_one")
        return [seats_by_index[index] for index in sorted(set(picks))]

    def create_confirmation(self, picks: Sequence[int]) -> Say:
        seats = self._resolve_picks(picks)
        if self.phase is Phase.TRUTH and self.is_best_story:
            return say("ask_back", ruling=say("is_true" if seats else "is_false"))
        if set(seats) & set(self._get_anonymous_seats()):
            return say("ask_back", ruling=say("numbered", number=picks[0] + 1))
        return say("ask_back", ruling=self.game.get_names(seats) or say("nobody"))

    def apply_ruling(self, picks: Sequence[int]) -> Effects:
        seats = self._resolve_picks(picks)
        self.round.pending_ruling = None
        yield Checkpoint()
        yield from self._record_ruling(seats)

    def is_allowed_for_seat(self, seat: int, name: str) -> bool:
        return name.endswith("_again") or super().is_allowed_for_seat(seat, name)

    # Moves

    @move("were_true", Phase.TRUTH, when=_judges_all_stories)
    def mark_stories_true(self, story: Sequence[int]) -> Effects:
        yield from self.apply_ruling(story)

    @move("none_true", Phase.TRUTH, when=_judges_all_stories)
    def mark_none_true(self) -> Effects:
        yield from self.apply_ruling([])

    @move("was_true", Phase.TRUTH, when=_judges_one_story)
    def mark_favourite_true(self) -> Effects:
        yield from self.apply_ruling(
            [self.round.answer_order.index(seat) for seat in self._get_candidates()]
        )

    @move("was_false", Phase.TRUTH, when=_judges_one_story)
    def mark_favourite_false(self) -> Effects:
        yield from self.apply_ruling([])

    @move("best", Phase.BEST)
    def pick_best(self, story: int) -> Effects:
        yield from self.apply_ruling([story])

    @move("answers_again", *RULING_PHASES, when=lambda component: component.round.written_answers)
    def read_answers(self) -> Effects:
        for number, seat in enumerate(self.round.answer_order, 1):
            answer = format_as_sentence(self.round.written_answers.get(seat, ""))
            if seat in self._get_anonymous_seats():
                yield say("unsigned", number=number, answer=answer)
            elif seat in self.round.written_answers:
                yield say("says", player=self.game.get_name(seat), answer=answer)

    @move("origin_again", when=lambda component: component.round.is_revealed)
    def read_origin(self) -> Effects:
        self.round.is_revealed, card = True, self.round.cards[0]
        yield say(f"origin_{card.certainty or 'plain'}", origin=card.origin)
        if card.meaning:
            yield say("meaning", meaning=card.meaning)
        if card.fact:
            yield say("fact", fact=card.fact)
