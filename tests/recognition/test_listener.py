"""The listener's own logic, with scripted models."""

import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support.scripted_speech import Script

from voice_game.core.cards import Card
from voice_game.core.rulings import Foul
from voice_game.core.speech import SAMPLE_RATE, Focus, Fouled, Guessed, Role, Utterance
from voice_game.recognition.listener import MAX_BACKLOG

RABBIT = Card("rabbit")
COMMANDS = ("referee, skip", "referee, pause")


def play_script(lines, focuses, block_size=320, is_giver=False):
    """`focuses` is one focus, or several by their start time. The giver talks into a headset."""
    script = Script(lines)
    pending = dict(focuses) if isinstance(focuses, dict) else {0: focuses}
    listener, samples, events = script.create_listener(), script.render(), []
    for start in range(0, len(samples), block_size):
        if min(pending, default=math.inf) <= listener.now:
            listener.set_focus(pending.pop(min(pending)))
        block = samples[start : start + block_size]
        events += listener.process_audio(*((0 * block, block) if is_giver else (block,)))
    assert not listener.is_speech_active
    return events


def get_calls(events):
    return [event for event in events if not isinstance(event, Utterance)]


def get_texts(events):
    return [event.text for event in events if isinstance(event, Utterance)]


@settings(max_examples=12)
@given(st.integers(100, 2 * SAMPLE_RATE))
def test_a_card_is_won_once_whatever_the_block_size(block_size):
    events = play_script({1: "is it a rabbit", 5.2: "rabbit"}, Focus(RABBIT), block_size)
    assert events == [Guessed(RABBIT, pytest.approx(2.6, abs=0.12))]


def test_a_guess_does_not_wait_for_the_speech_to_stop():
    script = Script({1: "rabbit " + "and so on " * 4})
    listener = script.create_listener()
    listener.set_focus(Focus(RABBIT))
    events = [
        e for block in script.render(2.1).reshape(-1, 320) for e in listener.process_audio(block)
    ]
    assert get_calls(events) and listener.is_speech_active


@pytest.mark.parametrize(
    ("card", "guess", "is_right"),
    [
        ("rabbit", "rabbits", True),
        ("flour", "flower", True),
        ("shoehorn", "shoe horn", True),
        ("bite your tongue", "bite my tongue", True),
        ("kick the bucket", "kicked the bucket", True),
        ("rabbit", "habit", False),
        ("teach", "teacher", False),
        ("coffee table", "coffee", False),
    ],
)
def test_only_the_whole_card_wins(card, guess, is_right):
    assert bool(play_script({1: guess}, Focus(Card(card)))) == is_right


def test_fair_talk_is_never_transcribed():
    script = Script({1: "a small animal with long ears that lives down a hole"})
    listener = script.create_listener()
    listener.set_focus(Focus(RABBIT, Role.ROOM, phrases=COMMANDS))
    assert not [
        e for block in script.render().reshape(-1, 320) for e in listener.process_audio(block)
    ]
    assert script.frame_count and not script.windows


def test_long_speech_is_reported_once_and_in_order():
    line = " ".join(f"word{letter}" for letter in "abcdefghijklmnopqrstuvwxyz" * 2)
    assert " ".join(get_texts(play_script({1: line}, Focus()))) == line


def test_a_card_is_not_judged_on_earlier_audio():
    assert not get_calls(
        play_script({1: "rabbit and then some more"}, {0: Focus(), 1.6: Focus(RABBIT)})
    )


def test_a_word_under_way_at_the_buzz_is_finished():
    (call,) = get_calls(play_script({1: "rabbit"}, {0: Focus(RABBIT), 1.38: Focus()}))
    assert call == Guessed(RABBIT, pytest.approx(1.4, abs=0.12))
    assert not get_calls(play_script({1: "um er rabbit"}, {0: Focus(RABBIT), 1.2: Focus()}))


@pytest.mark.parametrize(
    ("card", "clue", "foul"),
    [
        ("rabbit", "it is a rabbit you know", Foul.PART),
        ("lighthouse", "it is a house at sea", Foul.PART),
        ("rain", "it makes a rainbow", Foul.PART),
        ("rabbit", "a bad habit", Foul.RHYME),
        ("cat", "well it starts with C", Foul.LETTER),
        ("cat", "it rhymes with something", Foul.RHYME),
        ("cat", "it purrs and it has whiskers", None),
        ("athletics", "a race that starts with a gun", None),
    ],
)
def test_the_giver_is_refereed(card, clue, foul):
    calls = play_script({1: clue}, Focus(Card(card), Role.ROOM), is_giver=True)
    assert [c.ruling.foul for c in calls if c.ruling.confident] == ([foul] if foul else [])


def test_with_the_referee_off_the_giver_neither_fouls_nor_scores():
    assert not play_script({1: "a rabbit"}, Focus(RABBIT, Role.ROOM, fouls=False), is_giver=True)


def test_the_first_voice_of_a_turn_is_never_fouled_without_a_roll_call():
    calls = play_script({1: "house"}, Focus(Card("lighthouse"), Role.ROOM))
    assert not [call for call in calls if call.ruling.confident]
    assert play_script({1: "rabbit"}, Focus(RABBIT, Role.ROOM))[0].doubt is None


@pytest.mark.parametrize(
    "lines", [{1: "referee skip"}, {1: "oh no referee skip"}, {1: "referee", 1.9: "skip"}]
)
@pytest.mark.parametrize("card", ["skip", "referee", "skipping rope"])
@pytest.mark.parametrize("is_giver", [False, True])
def test_a_command_is_no_clue_or_guess(lines, card, is_giver):
    events = play_script(lines, Focus(Card(card), Role.ROOM, phrases=COMMANDS), is_giver=is_giver)
    assert not get_calls(events) and get_texts(events) == ["referee, skip"]


def test_a_clue_or_guess_is_no_command():
    assert not play_script({1: "you skip with it"}, Focus(RABBIT, phrases=COMMANDS))
    assert get_calls(play_script({1: "referee"}, Focus(Card("referee"), phrases=COMMANDS)))
    assert get_calls(
        play_script({1: "a referee and a rabbit and so on"}, Focus(RABBIT, phrases=COMMANDS))
    )


def test_a_command_must_be_the_whole_utterance():
    focus = Focus(phrases=("Pause", "Pause the game"))
    lines = {1: "pause", 3: "pause the game", 6: "pause for thought"}
    assert get_texts(play_script(lines, focus)) == ["Pause", "Pause the game", "pause for thought"]


def test_the_silence_before_a_stream_starts_is_not_the_noise_floor():
    script = Script({0.5: "pause"})
    samples = script.render(1.5) + np.random.default_rng(0).normal(0, 0.01, 24000).astype("f")
    samples[:320] = 0
    listener = script.create_listener()
    listener.set_focus(Focus(phrases=("pause",)))
    events = [e for block in samples.reshape(-1, 320) for e in listener.process_audio(block)]
    assert get_texts(events) == ["pause"]


def test_a_recording_may_open_on_its_word():
    listener = Script({0: "rabbit"}).create_listener()
    listener.set_focus(Focus(RABBIT))
    assert get_calls(listener.process_audio(Script({-0.12: "rabbit"}).render(2)))


def test_a_steal_calls_nothing_and_spells_the_card_as_printed():
    events = play_script({1: "final answer flower"}, Focus(Card("flour"), Role.STEAL))
    assert not get_calls(events) and get_texts(events) == ["final answer flour"]


def test_a_story_is_taken_whole_through_its_pauses():
    first, second = "once upon a time " * 8, "there was a mill " * 8
    events = play_script({1: first, 14.5: second}, Focus(dictation=True))
    assert get_texts(events) == [(first + second).strip()]
    assert events[0].samples.any()


def test_a_listener_that_is_behind_keeps_to_the_present():
    script = Script({1: "on and " * 33 + "rabbit"})
    listener = script.create_listener()
    listener.set_focus(Focus(RABBIT))
    assert get_calls(listener.process_audio(script.render(29)))
    assert listener.now == pytest.approx(29)
    assert script.frame_count <= 25 * (MAX_BACKLOG + 0.5)


@pytest.mark.parametrize("level", [0, 1e-3, 0.1, math.nan])
def test_steady_noise_runs_no_model(level):
    script = Script({})
    listener = script.create_listener()
    listener.set_focus(Focus(RABBIT))
    for block in np.random.default_rng(0).normal(size=(500, 320)).astype(np.float32) * level:
        assert not listener.process_audio(block)
    assert script.frame_count <= 25 and not script.windows


@pytest.mark.parametrize(("headset_gain", "call"), [(4, Fouled), (0.02, Guessed)])
def test_a_headset_tells_who_said_it(headset_gain, call):
    script = Script({1: "rabbit"})
    listener = script.create_listener()
    listener.set_focus(Focus(RABBIT, Role.ROOM))
    blocks = script.render().reshape(-1, 320)
    events = [e for block in blocks for e in listener.process_audio(block, block * headset_gain)]
    assert [type(event) for event in events] == [call]


@pytest.mark.parametrize(
    ("line", "focus"),
    [
        ("rabbit", Focus(RABBIT)),
        ("referee skip", Focus(RABBIT, phrases=COMMANDS)),
        ("play again", Focus(phrases=("play again",))),
    ],
)
def test_the_game_s_own_speech_is_no_guess_or_command(line, focus):
    script = Script({1: line})
    listener = script.create_listener()
    listener.set_focus(focus)
    blocks = script.render().reshape(-1, 320)
    assert not [e for block in blocks for e in listener.process_audio(block / 10, None, block)]
