"""How soon the real command answers, on virtual sound devices, from the end of what was said."""

import argparse
import time

import numpy as np
from benchmarks.corpus import MARGIN, Corpus, add_corpus_arguments
from benchmarks.figures import Figure
from scipy.signal import fftconvolve
from support.audio_rig import (
    AudioRig,
    Recording,
    find_sound_times,
    synthesize_player,
    wait_for_silence,
)

from voice_game.core.effects import Sound
from voice_game.core.speech import SAMPLE_RATE, Samples
from voice_game.storage.deck_repository import load_library

COMMANDS = [
    "Whose turn is it?", "List the categories.", "Who is playing?", "How do we play?",
    "Five players.", "Double timer.", "Play together.", "What can I say?", "Hard words.",
    "House rules.", "One skip a turn.", "Category animals.", "Eight players.", "Steal only.",
    "Blue team starts.", "Category travel.", "Triple timer.", "Easy words.", "Say more.",
    "Category science.",
]  # fmt: skip


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_corpus_arguments(parser, count=100)


def run(args: argparse.Namespace) -> list[Figure]:
    corpus = Corpus(args.recordings, args.seed)
    chimes = measure_chime_delays(corpus, args.count)
    fouls, answers = measure_foul_delays(corpus, args.count // 10), measure_answer_delays()
    return [
        Figure("guesses heard", len(chimes), f"of {args.count}"),
        Figure("word to chime, median", get_percentile(chimes, args.count, 50), "ms", 300),
        Figure("word to chime, 95th percentile", get_percentile(chimes, args.count, 95), "ms", 500),
        Figure("  the same, of those heard", np.percentile(chimes, 95), "ms"),
        Figure("fouls heard", len(fouls), f"of {args.count // 10}"),
        Figure(
            "word to whistle, 95th percentile",
            get_percentile(fouls, args.count // 10, 95),
            "ms",
            1000,
        ),
        Figure("commands answered", len(answers), f"of {len(COMMANDS)}"),
        Figure(
            "command to spoken answer, median",
            get_percentile(answers, len(COMMANDS), 50),
            "ms",
            500,
        ),
    ]


def get_percentile(delays: list[float], case_count: int, percent: int) -> float:
    """A case that got no response counts as an infinite delay."""
    padded = np.pad(delays, (0, case_count - len(delays)), constant_values=np.inf)
    return np.percentile(padded, percent, method="inverted_cdf")


def play_timed(rig: AudioRig, microphone: Recording, sink: str, sound: Samples, end: int) -> float:
    """Play a sound, and find by the clock when its sample `end` reached the microphone."""
    start = microphone.seconds
    rig.play(sound, sink)
    time.sleep(0.2)
    offset = fftconvolve(microphone.samples(start), sound[:end][::-1], "valid").argmax()
    return microphone.start_time + start + (offset + end) / SAMPLE_RATE


def play_words(
    rig: AudioRig, corpus: Corpus, count: int, call: Sound, options: list[str], sink: str = "room"
) -> list[float]:
    """Milliseconds from each recorded word to the call, for those that got one."""
    clips = {}
    while len(clips) < count:
        clip = corpus.pick_word()
        clips[clip.text] = clip
    deck = rig.directory / "words.txt"
    deck.write_text("\n".join(clips))
    speaker, microphone = rig.record("speaker"), rig.record(sink)
    earpiece = rig.record("headset_ear")
    game = rig.start("play", "catchphrase", "--deck", deck, "--seed", 1, *options)
    game.expect("Say start")
    for line in "timer times 10", "warnings only", "start":
        game.type(line)
    game.expect("Say ready")
    library, delays = load_library([deck], seed=1), []
    for _ in range(count):
        game.type("referee, ready")
        game.type("x")
        if sink != "room":
            wait_for_silence(earpiece, 0.8)
        dry = clips[library.draw_card().word].load_speech()
        seat = corpus.random.randrange(len(corpus.seats))
        word = corpus.reverberate(dry, seat) if sink == "room" else 0.3 * dry / np.abs(dry).max()
        sound = np.pad(word, (SAMPLE_RATE // 2, SAMPLE_RATE * 3 // 4))
        start = speaker.seconds
        end = play_timed(
            rig,
            microphone,
            sink,
            sound + corpus.create_noise(len(sound)),
            SAMPLE_RATE // 2 + len(dry) - MARGIN,
        )
        if calls := find_sound_times(call, speaker.samples(start)):
            delays.append(1000 * (speaker.start_time + start + calls[0] - end))
        if not game.find_line(r"\[(chime|whistle)\]", 1):
            game.type("s")
    return delays


def measure_chime_delays(corpus: Corpus, count: int, *options: str) -> list[float]:
    """One microphone, across a room, with the referee on and no roll call."""
    with AudioRig() as rig:
        return play_words(rig, corpus, count, Sound.CHIME, ["--plain", *options])


def measure_foul_delays(corpus: Corpus, count: int) -> list[float]:
    with AudioRig() as rig:
        return play_words(
            rig, corpus, count, Sound.FOUL, ["--earpiece", "headset"], "headset_mouth"
        )


def measure_answer_delays() -> list[float]:
    """No answer is given twice, so each is rendered while the player waits."""
    with AudioRig() as rig:
        speaker, microphone, delays = rig.record("speaker"), rig.record("room"), []
        game = rig.start("play", "host")
        game.expect("Say start")
        for command in COMMANDS:
            speech = synthesize_player(command)
            game.type("x")
            wait_for_silence(speaker)
            start, last = speaker.seconds, np.flatnonzero(np.abs(speech) > 0.02)[-1]
            end = play_timed(rig, microphone, "room", np.pad(speech, (0, SAMPLE_RATE)), last)
            answer = np.flatnonzero(np.abs(speaker.samples(start)) > 0.01)
            if len(answer) and not game.find_line("^Sorry", 0.1):
                delays.append(1000 * (speaker.start_time + start + answer[0] / SAMPLE_RATE - end))
        return delays
