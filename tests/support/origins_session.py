"""A scripted Origins match with a small deck and four players."""

from support.scripted_session import ScriptedSession

from voice_game.core.cards import Certainty, Saying
from voice_game.decks.deck import Deck, DeckKind
from voice_game.decks.library import Library

ANN, BEN, CAT, DAN = range(4)
NAMES = ("Ann", "Ben", "Cat", "Dan")
PHRASES = (
    "bite the bullet",
    "break the ice",
    "spill the beans",
    "kick the bucket",
    "bury the hatchet",
    "face the music",
    "steal the show",
    "toe the line",
    "paint the town red",
    "jump the gun",
    "hit the hay",
    "turn the tables",
)
SAYINGS = tuple(
    Saying(phrase, "The true tale.", "Its sense.", "An odd fact.", Certainty.LIKELY)
    for phrase in PHRASES
)


def create_origins_library(chaos=(), sayings=SAYINGS):
    decks = [Deck("idioms", DeckKind.ORIGINS, sayings=tuple(sayings))]
    return Library([*decks, Deck("chaos", DeckKind.CHAOS, chaos=tuple(chaos))], seed=1)


class OriginsSession(ScriptedSession):
    """A match that has just started, with Ann dealing."""

    def __init__(self, *rules, names=NAMES, phones=(), cards=None, **equipment):
        seating = f"the players are {', '.join(names)}"
        super().__init__(
            "origins", seating, channels=(), library=cards or create_origins_library(), **equipment
        )
        for rule in rules:
            assert "Sorry" not in self.say(rule)
        for seat in phones:
            self.join_by_phone(names[seat])
        self.opening = self.say("start")

    @property
    def phrases(self):
        return [card.phrase for card in self.game.round.cards]

    def get_phone_moves(self, seat):
        return {
            name
            for name, owner in self.dialog.router.get_handlers(seat).items()
            if owner is self.game
        }

    def tell_stories(self):
        """Everyone who is called on tells a story."""
        replies = []
        while self.game.phase == "telling":
            replies.append(self.say("It was all to do with sailors.", "done"))
        return " ".join(replies)

    def place_bets(self, *stances):
        """Stances come off the paper, clockwise from the dealer, each with its story."""
        return self.say("ready", *(line for stance in stances for line in (stance, "done")))

    def get_state(self):
        """Return the match's snapshot without its timing and reply state."""
        state = self.game.take_snapshot()
        passing = ("now", "since", "waited", "reminders", "floor", "setup")
        state["round"]["proposed"] = None
        return {name: value for name, value in state.items() if name not in passing}
