"""A word in play must never reach the room speaker. The evidence is the speaker's recorded audio.

Each test also finds words where they belong, which shows that a leak would have been detected.
"""

import time

import pytest
from support.audio_rig import AudioRig, wait_for_silence
from support.waiting import wait_until
from support.word_detection import contains_phrase

WORDS = """elephant helicopter umbrella strawberry dinosaur telephone hospital butterfly volcano
sandwich motorcycle hamburger""".split()


@pytest.fixture
def rig():
    with AudioRig() as rig:
        yield rig


def start_game(rig, *lines):
    deck = rig.directory / "words.txt"
    deck.write_text("\n".join(WORDS))
    options = "--earpiece", "headset", "--voice", "system", "--deck", deck, "--seed", 1
    game = rig.start("play", "catchphrase", *options)
    game.expect("Say start")
    for line in *lines, "start":
        game.type(line)
    game.expect("Say ready")
    return game


def find_words(samples):
    return [word for word in WORDS if contains_phrase(samples, word)]


def receive_word(game, earpiece):
    """Press the ready key, and return the word that is then spoken in the earpiece."""
    start = earpiece.seconds
    game.type("r")
    wait_until(lambda: earpiece.samples(start).any(), description="the word")
    wait_for_silence(earpiece, 1.0)
    (word,) = find_words(earpiece.samples(start))
    return word


def test_the_speaker_says_no_word_until_it_is_revealed(rig):
    speaker, earpiece = rig.record("speaker"), rig.record("headset_ear")
    game = start_game(rig)
    receive_word(game, earpiece)
    game.type("g")
    game.expect("^Blue")
    unguessed = receive_word(game, earpiece)
    game.expect("you can steal", timeout=90)
    wait_for_silence(speaker, 1.5)
    reveal_time = speaker.seconds
    assert find_words(speaker.samples(end=reveal_time)) == []
    assert unguessed not in game.transcript.lower()
    game.type("we pass")
    wait_until(lambda: speaker.samples(reveal_time).any(), description="the reveal")
    wait_for_silence(speaker, 1.0)
    assert find_words(speaker.samples(reveal_time)) == [unguessed]


def test_unplugging_the_earpiece_sends_no_word_to_the_speaker(rig):
    speaker = rig.record("speaker")
    game = start_game(rig, "timer times 10")
    for delay in 0, 0.1, 0.4, 0.8, 1.1, 2.5:
        game.type("r")
        time.sleep(delay)
        rig.unplug("headset_ear")
        game.expect("Paused: I've lost the earpiece")
        game.type("r")  # asking for the word now must get nothing
        game.expect("can't do that|didn't get that")
        wait_for_silence(speaker)  # the next move would cut off anything that is still queued
        rig.plug("headset_ear")
        game.expect("The earpiece is back")
        game.expect("new word")
        game.expect("^Red")
    receive_word(game, rig.record("headset_ear"))
    assert contains_phrase(speaker.samples(), "earpiece")
    assert find_words(speaker.samples()) == []
