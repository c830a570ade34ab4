"""Who spoke, with one microphone and the real models. Accuracy is left to the benchmarks."""

import numpy as np
import pytest
from support.espeak import synthesize_speech

from voice_game.core.cards import Card
from voice_game.core.errors import UserError
from voice_game.core.rulings import Foul
from voice_game.core.speech import Focus, Fouled, Guessed, Role
from voice_game.recognition.engines import create_listener
from voice_game.recognition.speakers import MAX_VOICES, SpeakerRegistry
from voice_game.recognition.voices import UNKNOWN_VOICE

GIVER, GUESSER, STRANGER = "en-us", "en-us+f3", "en-us+f2"
HELLO = "Hello, today I walked along the river to buy some bread."
CLUE = "It is a very big grey animal, with huge ears and a long trunk, that lives in Africa."
TURN = Focus(Card("elephant"), Role.ROOM, giver="Bob")


@pytest.fixture(scope="module")
def loaded_listener():
    return create_listener()


@pytest.fixture
def listener(loaded_listener):
    loaded_listener.reset()
    return loaded_listener


def play_turn(listener, focus, *lines):
    """Each line is a voice and its text. Return the calls that stop play or win the card."""
    listener.set_focus(focus)
    samples = np.concatenate([synthesize_speech(text, voice, 0.5) for voice, text in lines])
    blocks = np.pad(samples, (0, 16000 + -len(samples) % 320)).reshape(-1, 320)
    events = [event for block in blocks for event in listener.process_audio(block)]
    listener.set_focus(Focus())
    return [
        event.ruling.foul if isinstance(event, Fouled) else Guessed
        for event in events
        if isinstance(event, Guessed) or (isinstance(event, Fouled) and event.ruling.confident)
    ]


@pytest.mark.parametrize(
    ("voice", "expected"), [(GIVER, Foul.PART), (GUESSER, Guessed), (STRANGER, Guessed)]
)
@pytest.mark.parametrize("has_roll_call", [False, True])
def test_only_the_giver_fouls_whoever_took_the_roll_call(listener, voice, expected, has_roll_call):
    for name, enrolled in [("Bob", GIVER), ("Ann", GUESSER)] * has_roll_call:
        listener.enroll_voice(name, synthesize_speech(HELLO, enrolled))
    lines = (GIVER, CLUE), (voice, "I think it is an elephant.")
    assert play_turn(listener, TURN, *lines) == [expected]


def test_a_giver_s_voice_is_kept_for_their_next_turn(listener):
    assert play_turn(listener, TURN, (GIVER, CLUE)) == []
    assert play_turn(listener, TURN, (GIVER, "Elephant.")) == [Foul.PART]
    listener.set_players(["Ann"])
    assert play_turn(listener, TURN, (GIVER, "Elephant.")) == [Guessed]


def test_the_giver_is_learned_from_ready(listener):
    handover = Focus(role=Role.ROOM, phrases=("okay I am ready",))
    play_turn(listener, handover, (GIVER, "Okay I am ready."))
    assert play_turn(listener, Focus(TURN.card, Role.ROOM), (GIVER, "It is an elephant.")) == [
        Foul.PART
    ]


def test_a_teammate_who_said_ready_may_still_guess(listener):
    handover = Focus(role=Role.ROOM, phrases=("okay I am ready",))
    play_turn(listener, handover, (GUESSER, "Okay I am ready."))
    lines = (GIVER, CLUE), (GUESSER, "It is an elephant.")
    assert play_turn(listener, Focus(TURN.card, Role.ROOM), *lines) == [Guessed]


def test_too_many_voices_are_refused():
    registry = SpeakerRegistry()
    for index in range(MAX_VOICES):
        registry.enroll(str(index), UNKNOWN_VOICE)
    registry.enroll("0", UNKNOWN_VOICE)
    with pytest.raises(UserError, match=str(MAX_VOICES)):
        registry.enroll("another", UNKNOWN_VOICE)
