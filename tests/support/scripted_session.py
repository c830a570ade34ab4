"""Plays scripted matches through the real dialog manager, with no audio and no clock."""

from random import Random

from voice_game.core.actions import Actor, Move, PhoneClaim, Source, SpeechInput, TextInput, Tick
from voice_game.core.cards import Card
from voice_game.core.effects import Sound
from voice_game.core.hardware import Equipment, PrivateChannel
from voice_game.core.outputs import Speech
from voice_game.core.settings import Settings
from voice_game.core.speech import Guessed, Utterance
from voice_game.decks.deck import Deck, DeckKind
from voice_game.decks.library import Library
from voice_game.dialog.manager import DialogManager
from voice_game.dialog.session import GameSession

WORDS = """lighthouse toothbrush snowman pancake football sunflower butterfly campfire raincoat
starfish cupcake goldfish skateboard seahorse wheelchair""".split()
CLUES = ("Hard one", "Middling one", "Easy one")


def create_library(seed=1):
    cards = tuple(Card(word, "things", clues=CLUES) for word in WORDS)
    return Library([Deck("things", DeckKind.WORDS, cards=cards)], seed=seed)


class ScriptedSession:
    """Most methods submit input, and return the speech for the room that it causes."""

    def __init__(
        self, *lines, channels=(PrivateChannel.SCREEN,), library=None, seed=1, saved=(), **equipment
    ):
        equipment = Equipment(set(channels), **equipment)
        library = library or create_library(seed)
        self.session = GameSession(library, Settings(), equipment, Random(seed), list(saved))
        self.dialog = DialogManager(self.session)
        self.outputs = []
        self.record_outputs(self.dialog.greet())
        self.say(*lines)

    @property
    def game(self):
        return self.session.game

    @property
    def scores(self):
        return [points for _, points in self.game.get_standings()]

    def record_outputs(self, outputs):
        self.outputs += outputs
        return join_speech(outputs)

    def submit(self, payload, source=Source.KEYBOARD, seat=None):
        """Dispatch `payload`, and return its outputs."""
        outputs = self.dialog.dispatch(self.dialog.create_action(payload, Actor(source, seat)))
        self.outputs += outputs
        return outputs

    def say(self, *lines):
        return " ".join(filter(None, [self.hear(Utterance(line, 0)) for line in lines]))

    def type(self, *lines):
        return join_speech([output for line in lines for output in self.submit(TextInput(line))])

    def hear(self, event, age=0.0):
        return join_speech(self.submit(SpeechInput(event, age), Source.SPEECH))

    def tap(self, seat, name, **slots):
        return join_speech(self.submit(Move(name, slots), Source.PHONE, seat))

    def join_by_phone(self, name):
        return join_speech(self.submit(PhoneClaim(name), Source.PHONE))

    def guess(self, age=0.0):
        return self.hear(Guessed(self.game.card, 0), age)

    def wait(self, seconds=0.1, **tick):
        ticks = [self.dialog.handle_tick(Tick(0.1, **tick)) for _ in range(round(seconds * 10))]
        return self.record_outputs([output for outputs in ticks for output in outputs])

    def run_until_buzz(self):
        """Run the clock out, and return the seconds that it took."""
        for tenths in range(1, 10_000):
            outputs = self.dialog.handle_tick(Tick(0.1))
            self.record_outputs(outputs)
            if Sound.BUZZ in outputs:
                return tenths / 10
        raise AssertionError("no buzz")


def join_speech(outputs, private=False):
    return " ".join(o.text for o in outputs if isinstance(o, Speech) and bool(o.ear) == private)
