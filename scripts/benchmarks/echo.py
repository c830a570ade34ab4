"""What the speaker's own beeps and speech, as loud as the players, do to the listener."""

import argparse

import numpy as np
from benchmarks.corpus import LEVEL, Corpus, add_corpus_arguments
from benchmarks.figures import Figure
from benchmarks.synthetic_speech import create_pipeline, feed_pipeline, pad_to_blocks, place_in_room
from scipy.signal import fftconvolve

from voice_game.core.cards import Card
from voice_game.core.effects import Sound
from voice_game.core.speech import (
    SAMPLE_RATE,
    Focus,
    Guessed,
    Role,
    Samples,
    SpeechEvent,
    Utterance,
)
from voice_game.recognition.engines import create_listener
from voice_game.recognition.listener import Listener
from voice_game.synthesis.sound_effects import render_sound
from voice_game.synthesis.synthesizer import TARGET_RMS, Synthesizer, fetch_voices, list_voices

CASES_PER_ROOM = 10
GREETING = ("Welcome, everyone.", "I give the clues, and you shout out the answer.")
CLUES = (
    "You might find this in almost any town.",
    "Some people keep one for many years,",
    "and others never think about it at all.",
    "It was far less common a century ago.",
    "Here is an easier clue for you.",
)
IN_PLAY = ("referee skip", "referee pause", "referee repeat")
AT_REST = ("ready", "help", "score", "play again", "yes", "no")
# What the speaker says, and what would set the game off if a player said it.
TRIGGER_LINES = (
    ("Say yes or no.", Focus(phrases=AT_REST)),
    ("Referee, skip.", Focus(Card("window"), phrases=IN_PLAY)),
    ("The word was elephant.", Focus(Card("elephant"), phrases=IN_PLAY)),
    ("Ready?", Focus(phrases=AT_REST)),
    ("To stop the clock, say referee, pause.", Focus(Card("garden"), phrases=IN_PLAY)),
    ("It is a house with a bright light.", Focus(Card("lighthouse"), Role.ROOM)),
    ("Chocolate.", Focus(Card("chocolate"), phrases=IN_PLAY)),
    ("Play again?", Focus(phrases=AT_REST)),
)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_corpus_arguments(parser, count=100)
    parser.add_argument("--model", default="base")


class EchoRoom:
    """A speaker at one seat, with its own delay and voice, and a pipeline that starts cold."""

    def __init__(self, corpus: Corpus, listener: Listener, lines: dict[str, Samples]) -> None:
        self.corpus, self.lines, self.pipeline = corpus, lines, create_pipeline(listener, Focus())
        delay = corpus.random.randrange(SAMPLE_RATE // 50, SAMPLE_RATE * 2 // 5)
        self._response = np.pad(corpus.random.choice(corpus.seats), (delay, 0))
        speech = np.concatenate(list(lines.values()))
        self._response *= (
            LEVEL / fftconvolve(speech, self._response).std() * speech.std() / TARGET_RMS
        )
        self._tail = np.zeros(len(self._response) - 1)

    def play_samples(self, room: Samples, played: Samples, focus: Focus) -> list[SpeechEvent]:
        echo = fftconvolve(played, self._response)
        echo[: len(self._tail)] += self._tail
        self._tail, self.pipeline.focus = echo[len(played) :], focus
        return list(feed_pipeline(self.pipeline, np.float32(room + echo[: len(played)]), played))

    def say_line(self, text: str, focus: Focus, snr_db: float) -> list[SpeechEvent]:
        played = pad_to_blocks(self.lines[text], SAMPLE_RATE, SAMPLE_RATE)
        return self.play_samples(self.corpus.create_noise(len(played), snr_db), played, focus)

    def is_guess_heard(self, text: str, room: Samples, has_echo: bool) -> bool:
        rng, beep = self.corpus.random, render_sound(Sound.BEEP, SAMPLE_RATE)
        clues = np.concatenate([self.lines[clue] for clue in rng.sample(CLUES, len(CLUES))])
        beeps = np.pad(beep, (0, rng.randrange(SAMPLE_RATE // 5, SAMPLE_RATE) - len(beep)))
        played = (np.resize(clues, len(room)) + np.resize(beeps, len(room))) * has_echo
        self.pipeline.listener.set_focus(Focus())
        events = self.play_samples(room, played, Focus(Card(text), phrases=IN_PLAY))
        return any(isinstance(event, Guessed) for event in events)


def run(args: argparse.Namespace) -> list[Figure]:
    corpus, listener = Corpus(args.recordings, args.seed), create_listener(model=args.model)
    fetch_voices()
    synthesizer, texts = Synthesizer(), [*GREETING, *CLUES, *(text for text, _ in TRIGGER_LINES)]
    voices = [
        {text: synthesizer.render(text, voice, 1.0, SAMPLE_RATE) for text in texts}
        for voice in list_voices()
    ]
    guesses, triggers = [], []
    for index in range(-(-args.count // CASES_PER_ROOM)):
        room = EchoRoom(corpus, listener, voices[index % len(voices)])
        for text in GREETING:
            room.say_line(text, Focus(), 20)
        for clip in (corpus.pick_word() for _ in range(CASES_PER_ROOM)):
            samples = place_in_room(corpus, clip.load_speech())
            guesses.append(
                [room.is_guess_heard(clip.text, samples, echo) for echo in (False, True)]
            )
        # These start cold, and in a quiet room, where the faintest residual echo can be heard.
        room = EchoRoom(corpus, listener, room.lines)
        for text, focus in TRIGGER_LINES:
            events = room.say_line(text, focus, 40)
            triggers.append(
                any(not isinstance(e, Utterance) or e.text in focus.phrases for e in events)
            )
    silent, over_echo = 100 * np.mean(guesses, axis=0)
    return [
        Figure("guesses heard, speaker silent", silent, f"% of {len(guesses)}"),
        Figure("guesses heard, over its speech and beeps", over_echo, f"% of {len(guesses)}"),
        Figure("lost to echo", silent - over_echo, "points", at_most=3),
        Figure("lines taken for a guess, foul or command", sum(triggers), f"of {len(triggers)}", 0),
    ]
