"""The real command, on virtual sound devices, played by voice."""

import re

import numpy as np
import pytest
from support.audio_rig import AudioRig, find_sound_times, wait_for_silence
from support.waiting import wait_until

from voice_game.core.effects import Sound
from voice_game.core.speech import SAMPLE_RATE, Focus, Utterance
from voice_game.recognition.engines import create_listener
from voice_game.storage.deck_repository import load_library

WORDS = """elephant helicopter umbrella strawberry dinosaur telephone hospital kangaroo
butterfly volcano sandwich motorcycle television hamburger calculator crocodile basketball
pineapple newspaper chocolate astronaut submarine octopus banana alligator microwave""".split()


@pytest.fixture
def rig():
    with AudioRig() as rig:
        yield rig


@pytest.fixture
def deck(tmp_path):
    path = tmp_path / "party.csv"
    path.write_text("word,clues\n" + "".join(f"{w},Think hard|Think harder\n" for w in WORDS))
    return path


@pytest.fixture(scope="module")
def listener():
    return create_listener()


def iterate_dealt_words(deck, clued=False):
    """The words of a match with seed 1, in order."""
    library = load_library([deck], seed=1)
    return (library.draw_card(clued=clued).word for _ in iter(int, 1))


def collect_events(listener, samples, focus):
    listener.reset()
    listener.set_focus(focus)
    samples = np.pad(samples, (0, 2 * SAMPLE_RATE))
    return [
        e
        for index in range(0, len(samples), 800)
        for e in listener.process_audio(samples[index : index + 800])
    ]


def transcribe_samples(listener, samples):
    heard = collect_events(listener, samples, Focus(dictation=True))
    return " ".join(e.text for e in heard if isinstance(e, Utterance)).lower()


def hear_word(game, earpiece):
    """Take the earpiece, and wait until the word has been read."""
    start = earpiece.seconds
    game.say("I'm ready.", lambda: earpiece.samples(start).any(), sink="headset_mouth")
    wait_for_silence(earpiece)


def test_a_round_has_its_chime_buzz_and_score(rig, deck, listener):
    rig.add_echo()
    speaker, earpiece = rig.record("speaker"), rig.record("headset_ear")
    game = rig.start("play", "catchphrase", "--earpiece", "headset", "--deck", deck, "--seed", 1)
    first = next(iterate_dealt_words(deck))
    game.expect("Say start")
    wait_until(lambda: speaker.samples().any(), description="the greeting")
    wait_for_silence(speaker, 2.0)
    game.say("Start the game.", "Red to start")
    game.expect("Say ready")
    wait_for_silence(speaker, 1.0)
    hear_word(game, earpiece)
    game.say(f"Is it {first}?", r"\[chime\]")
    hear_word(game, earpiece)
    game.expect(r"\[buzz\]", timeout=90)
    game.expect("you can steal")
    wait_for_silence(speaker, 1.0)
    revealed = speaker.seconds
    game.say("We give up.", "Red 1")
    wait_for_silence(speaker, 1.0)
    assert game.interrupt() == 130

    played = speaker.samples()
    chimes, buzzes = find_sound_times(Sound.CHIME, played), find_sound_times(Sound.BUZZ, played)
    assert len(chimes) == len(buzzes) == 1
    assert chimes < buzzes
    score = transcribe_samples(listener, speaker.samples(revealed))
    assert re.search(r"re[a]?d,? (1|one|won).* blue", score)
    assert "Traceback" not in game.transcript


def test_host_from_start_up_to_a_winner_by_speech_alone(rig, deck):
    game = rig.start("--deck", deck, "--seed", 1)
    game.expect("What shall we play: Host")
    game.say("Let's play Host.", "I give the clues")
    game.say("Turn off the timer.", "No timer")
    game.say("Start the game.", "Red to start")
    words = iterate_dealt_words(deck, clued=True)
    while game.expect("^(Think hard[.]|.*[Ss]ay ready|Game to)")[1] != "Game to":
        if game.lines[game.read_index - 1].startswith("Think"):
            game.say(f"Is it {next(words)}?", r"\[chime\]")
        else:
            game.say("We're ready.", "to start|Here we go|you're up")
    assert "[fanfare]" in game.lines
    assert game.lines.count("[chime]") >= 7


def test_catch_phrase_from_start_up_to_a_winner_by_speech_alone(rig, deck):
    earpiece = rig.record("headset_ear")
    game = rig.start("--earpiece", "headset", "--deck", deck, "--seed", 1)
    game.expect("What shall we play: Catch Phrase")
    game.say("Let's play Catch Phrase.", "Words will be in the earpiece")
    game.say("No gestures.", "anyone can call a foul")
    game.say("Start with four players.", "Red to start")
    words = iterate_dealt_words(deck)
    game.expect("^Player 1")
    hear_word(game, earpiece)
    game.say(f"Is it {next(words)}?", r"\[chime\]")
    for point in range(1, 8):
        game.expect("^Player [24]")
        hear_word(game, earpiece)
        word = next(words)
        clue = f"You know, like the {word}." if point % 2 else "It rhymes with purple turtle."
        game.say(clue, "Foul!", sink="headset_mouth")
        game.expect(f"Red {point}")
        if point < 7:
            game.say("We're ready.", "to start|Here we go|you're up")
    game.expect("Game to Red")


@pytest.mark.parametrize(("sink", "device"), [("room", "microphone"), ("speaker", "speaker")])
def test_an_unplugged_device_pauses_the_match_until_it_is_back(rig, deck, sink, device):
    game = rig.start("play", "host", "--deck", deck, "--seed", 1)
    game.expect("Say start")
    game.type("start")
    game.expect("Think hard[.]")
    rig.unplug(sink)
    game.expect(f"Paused: I've lost the {device}")
    assert not game.find_line("Think", 5)
    rig.plug(sink)
    game.expect(f"The {device} is back")
    speaker = rig.record("speaker")
    game.say(f"Is it {next(iterate_dealt_words(deck, clued=True))}?", r"\[chime\]")
    wait_until(lambda: find_sound_times(Sound.CHIME, speaker.samples()), 5, "the chime")


def test_each_earbud_hears_only_its_own_team_s_word(rig, deck):
    earpiece = rig.record("headset_ear", channels=2)
    game = rig.start("play", "catchphrase", "--earpiece", "headset", "--deck", deck, "--seed", 1)
    game.expect("Say start")
    game.type("use earbuds")
    game.type("start")
    for side in 0, 1:
        start = earpiece.seconds
        wait_until(lambda: earpiece.samples(start).any(), 30, "the word")  # noqa: B023
        wait_for_silence(earpiece, 1.5)
        loudness = np.abs(earpiece.samples(start)).max(axis=0)
        assert loudness[side] > 0.1
        assert loudness[1 - side] < 0.001
        game.type("g")


@pytest.mark.parametrize(
    ("option", "message"),
    [
        (["--earpiece", "kazoo"], "kazoo"),
        (["--microphone", "kazoo"], "kazoo"),
        (["--earpiece", "default"], "the same device"),
    ],
)
def test_a_wrong_device_gets_one_sentence(rig, option, message):
    game = rig.start("play", "catchphrase", *option)
    game.expect(message)
    assert game.process.wait(15) == 1
    assert len(game.lines) == 1


def test_the_doctor_speaks_its_findings(rig, listener):
    rig.add_echo()
    speaker = rig.record("speaker")
    doctor = rig.start("doctor", "--earpiece", "kazoo")
    doctor.expect("Fault: .*kazoo")
    doctor.expect("The models work")
    doctor.expect("no troublesome echo")
    doctor.expect("say hello")
    wait_for_silence(speaker)
    asked = speaker.seconds
    doctor.say("Hello, referee.", "The microphone works")
    doctor.expect("earpieces: .*headset")
    assert "microphone works" in transcribe_samples(listener, speaker.samples(asked))
    assert doctor.process.wait(60) == 1
