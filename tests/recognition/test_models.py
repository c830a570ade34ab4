"""The real models, on a synthetic voice. How well they hear people is left to the benchmarks."""

import numpy as np
import pytest
from support.espeak import synthesize_speech

from voice_game.core.cards import Card
from voice_game.core.errors import UserError
from voice_game.core.rulings import Foul
from voice_game.core.speech import SAMPLE_RATE, Focus, Fouled, Guessed, Role, Utterance
from voice_game.recognition import engines


@pytest.fixture(scope="module")
def listener():
    return engines.create_listener(model="base")


def recognize(listener, focus, samples, is_giver=False):
    """The giver talks into a headset."""
    listener.reset()
    listener.set_focus(focus)
    blocks = np.pad(samples, (0, -len(samples) % 320)).reshape(-1, 320)
    inputs = ((0 * block, block) if is_giver else (block,) for block in blocks)
    return [event for microphones in inputs for event in listener.process_audio(*microphones)]


def is_won(events):
    return any(isinstance(event, Guessed) for event in events)


@pytest.mark.parametrize("gain", [0.003, 1, 10])
def test_a_guess_is_heard_however_quiet_or_clipped(listener, gain):
    samples = (synthesize_speech("Is it an elephant?") * gain).clip(-1, 1)
    assert is_won(recognize(listener, Focus(Card("elephant")), samples))


@pytest.mark.parametrize(
    ("card", "guess", "right"),
    [
        (Card("flour"), "I think it is a flower.", True),
        (Card("sofa", answers=("couch",)), "You sit on a couch.", True),
        (Card("cat"), "I think it is a catalog.", False),
        (Card("coffee table"), "I think it is coffee.", False),
        (Card("umbrella"), "Is it an elephant?", False),
    ],
)
def test_only_the_whole_card_wins(listener, card, guess, right):
    assert is_won(recognize(listener, Focus(card), synthesize_speech(guess))) == right


@pytest.mark.parametrize("voice", ["en-us", "en-us+f3", "en-gb+m3"])
def test_a_spoken_first_letter_is_a_foul(listener, voice):
    samples = synthesize_speech("It begins with the letter M.", voice)
    events = recognize(listener, Focus(Card("monkey"), Role.ROOM), samples, is_giver=True)
    assert [h.ruling.foul for h in events if isinstance(h, Fouled) and h.ruling.confident] == [
        Foul.LETTER
    ]


def test_a_command_is_given_exactly_and_other_talk_freely(listener):
    focus = Focus(phrases=("what's the score", "start with 5 players", "our final answer is"))
    assert (
        recognize(listener, focus, synthesize_speech("Start with five players."))[0].text
        == "start with 5 players"
    )
    assert (
        "window"
        in recognize(listener, focus, synthesize_speech("Our final answer is window."))[
            0
        ].text.lower()
    )


def test_a_command_is_found_after_other_talk(listener):
    focus = Focus(Card("skipping rope"), Role.ROOM, phrases=("referee, skip", "referee, pause"))
    events = recognize(
        listener, focus, synthesize_speech("This one is too hard, referee, skip."), is_giver=True
    )
    assert [event.text for event in events if isinstance(event, Utterance)][-1] == "referee, skip"
    assert not [event for event in events if isinstance(event, Fouled)]


@pytest.mark.parametrize("guess", ["Is it a referee?", "The referee blows a whistle."])
def test_the_wake_word_can_be_a_card(listener, guess):
    focus = Focus(Card("referee"), phrases=("referee, skip", "referee, pass", "referee, foul"))
    assert is_won(recognize(listener, focus, synthesize_speech(guess)))


def test_beeps_are_not_words(listener):
    time = np.arange(3 * SAMPLE_RATE, dtype=np.float32) / SAMPLE_RATE
    assert not recognize(
        listener, Focus(), np.sin(6000 * time) * (time % 0.8 < 0.15) * (time < 2) / 3
    )


def test_a_model_that_is_not_there_is_refused(tmp_path):
    for name in "enormous", str(tmp_path):
        with pytest.raises(UserError, match="base"):
            engines.create_listener(model=name)
