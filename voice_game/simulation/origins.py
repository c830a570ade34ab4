"""Four players at Know it, with a long pause, a pass, chaos cards and a ruling that is undone.

One of them has read each card, as an actor would. The game knows only what it hears.
"""

from itertools import cycle

from voice_game.games.origins import Origins
from voice_game.games.origins.state import Phase
from voice_game.simulation.room import SimulatedRoom

INVENTED_STORIES = (
    ("Bakers used to shout it when the job was done.", "Then the whole street came for bread."),
    ("It was the name of a very slow racehorse.", "People said it whenever they lost a bet."),
    ("Sailors painted it on the barrels of bad cheese.", "The warning soon spread ashore."),
    ("A king said it by mistake at his own wedding.", "Nobody dared to correct him."),
    ("It began as a password in a secret knitting club.", "Then somebody told the newspapers."),
)
TRUTH_TELLERS = (2, 1)  # the first of these who is not dealing tells the truth
THINKING_SECONDS = 4.0  # seconds, in the middle of a story


def play_match(room: SimulatedRoom) -> None:
    session = room.session
    room.repeat_until(0, "Let's play Origins.", lambda: session.lobby.game_name == "origins")
    room.repeat_until(1, "Let's have a short game.", lambda: session.setup.rules.length != "usual")
    room.repeat_until(0, "Start with four players.", lambda: session.game)
    Players(room).play_match()


class Players:
    def __init__(self, room: SimulatedRoom) -> None:
        self.room, self.stories = room, cycle(INVENTED_STORIES)
        self.has_undone_ruling = False

    @property
    def game(self) -> Origins:
        """Undo replaces it."""
        assert isinstance(self.room.session.game, Origins)
        return self.room.session.game

    @property
    def truth_teller(self) -> int:
        return next(seat for seat in TRUTH_TELLERS if seat != self.game.dealer)

    def play_match(self) -> None:
        handlers = {
            Phase.READY: self.start_round,
            Phase.TELLING: self.tell_story,
            Phase.TRUTH: self.rule_on_truth,
            Phase.BEST: self.pick_best,
        }
        while not self.game.is_over:
            handlers[self.game.phase]()

    def _say_until_progress(self, seat: int, text: str) -> None:
        """Say something until the match has moved."""

        def get_progress() -> object:
            return self.game.phase, self.game.round.teller

        before = get_progress()
        self.room.repeat_until(seat, text, lambda: get_progress() != before)

    def start_round(self) -> None:
        def is_chaos_on() -> bool:
            return self.game.setup.rules.chaos == "always"

        if not is_chaos_on():
            self.room.repeat_until(3, "Referee, chaos every round.", is_chaos_on)
        self._say_until_progress(self.game.dealer, "We're ready.")

    def tell_story(self) -> None:
        round_, seat = self.game.round, self.game.round.teller
        if seat == self.truth_teller:
            self.room.say_line(seat, round_.cards[0].origin)
        elif self.game.round_count == 1 and seat == 0:
            self._say_until_progress(seat, "I'll pass.")
            return
        else:
            opening, ending = next(self.stories)
            self.room.say_line(seat, opening)
            self.room.wait_until(THINKING_SECONDS * (not self.game.round_count))
            self.room.say_line(seat, ending)
        self.room.wait_until(1.5)
        if self.game.phase is Phase.TELLING and round_.teller == seat:
            self._say_until_progress(seat, "I'm done.")

    def rule_on_truth(self) -> None:
        dealer = self.game.dealer
        if self.has_undone_ruling:
            self._say_until_progress(dealer, f"Points to player {self.truth_teller + 1}.")
        else:
            self.has_undone_ruling = True
            self._say_until_progress(dealer, "No true answers.")
            self._say_until_progress(dealer, "Undo the last ruling.")

    def pick_best(self) -> None:
        round_ = self.game.round
        bluffer = next(seat for seat in round_.answer_order if seat not in round_.true_seats)
        self._say_until_progress(round_.dealer, f"I pick player {bluffer + 1}.")
