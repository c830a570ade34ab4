"""Each player but the dealer gives an origin: aloud, or read out by the speaker."""

from voice_game.core.effects import Checkpoint, Effects, Say, say
from voice_game.games.commands import SlotValues, move
from voice_game.games.origins.chaos import BACKWARDS
from voice_game.games.origins.house_rules import InputMethod, Variant
from voice_game.games.origins.judging import Judging
from voice_game.games.origins.scoring import Stance
from voice_game.games.origins.state import Phase
from voice_game.games.origins.storytelling import StoryListener, format_as_sentence

STANCES: dict[str, object] = {stance.value: stance for stance in Stance}


class Telling(StoryListener):
    PHASES = (Phase.STANCE, Phase.TELLING)

    def _get_remaining_tellers(self) -> list[int]:
        game, round_ = self.game, self.round
        seats = game.get_seats_after(round_.dealer)
        if round_.effect == BACKWARDS:
            seats.reverse()
        if self.is_best_story:  # the other answers stay unsigned
            aloud = [seat for seat in seats if game.get_input_method(seat) is InputMethod.ALOUD]
            seats = [seat for seat in aloud if seat not in round_.written_answers]
        return [seat for seat in seats if seat not in (*round_.answer_order, *round_.passed_seats)]

    def call_next_teller(self) -> Effects:
        game, round_ = self.game, self.round
        for seat in self._get_remaining_tellers():
            # With nothing to mark them on, stances are all declared before the first story.
            aloud = [
                s
                for s in self._get_remaining_tellers()
                if game.get_input_method(s) is InputMethod.ALOUD
            ]
            unmarked = [s for s in (*aloud, seat) if s not in round_.stances]
            if game.variant is Variant.PLACE_YOUR_BETS and unmarked:
                round_.teller, round_.story = unmarked[0], ""
                game.enter_phase(Phase.STANCE)
            elif seat in round_.written_answers:
                round_.answer_order.append(seat)
                yield say(
                    "says",
                    player=self._describe_teller(seat),
                    answer=format_as_sentence(round_.written_answers[seat]),
                )
                continue
            else:
                self.call_teller(seat)
            yield self._get_question()
            return
        yield from Judging(game).start_judging()

    def _describe_teller(self, seat: int) -> Say | str:
        name, stance = self.game.get_name(seat), self.round.stances.get(seat)
        return say(f"with_{stance}", player=name) if stance else name

    def _get_question(self) -> Say:
        if self.phase is Phase.STANCE:
            return say("ask_stance", player=self.teller_name)
        return say("your_story", player=self._describe_teller(self.round.teller))

    def get_status(self) -> Say:
        return say("with_phrase", phrase=self.phrase, question=self._get_question())

    def get_reminder(self) -> Say:
        if self.phase is Phase.STANCE:
            return say("remind_stance", player=self.teller_name)
        return super().get_reminder()

    def get_slot_values(self) -> SlotValues:
        return {"stance": STANCES}

    def handle_utterance(self, text: str) -> Effects:
        """Accept a stance and its story in one utterance."""
        opening, _, story = text.partition(" ")
        if self.phase is Phase.STANCE and (stance := opening.lower().rstrip(".,:!")) in STANCES:
            teller, marked = self.round.teller, opening[-1] in ".,:!"
            if marked:
                yield from self.declare_stance(Stance(stance))
                yield from super().handle_utterance(story) if self.round.teller == teller else ()
        else:
            yield from super().handle_utterance(text)

    def finish_turn(self) -> Effects:
        self.round.answer_order.append(self.round.teller)
        yield from self.call_next_teller()

    @move("stance", Phase.STANCE)
    def declare_stance(self, stance: Stance) -> Effects:
        yield Checkpoint()
        self.round.stances[self.round.teller] = Stance(stance)
        yield from self.call_next_teller()

    @move("pass_turn", Phase.STANCE, Phase.TELLING)
    def pass_turn(self) -> Effects:
        """Give no answer. A conviction that was already declared still loses."""
        yield Checkpoint()
        self.round.passed_seats.append(self.round.teller)
        if self.round.stances.get(self.round.teller) is Stance.SPIN:
            del self.round.stances[self.round.teller]
        yield from self.call_next_teller()
