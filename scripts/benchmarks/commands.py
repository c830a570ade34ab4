"""Spoken commands and first-letter fouls, in synthetic voices across a noisy room.

People's recorded talk and lone words are played too, and should be taken for no command.
"""

import argparse

import numpy as np
from benchmarks.corpus import Corpus, add_corpus_arguments
from benchmarks.figures import Figure
from benchmarks.synthetic_speech import (
    ESPEAK_VOICES,
    PIPER_VOICES,
    create_pipeline,
    feed_pipeline,
    place_in_room,
    synthesize_clip,
)

from voice_game.core.cards import Card
from voice_game.core.speech import Focus, Fouled, Role, Samples, Utterance
from voice_game.dialog.catalog import load_catalog
from voice_game.dialog.intent_parser import expand_phrasings, prepend_wake_word
from voice_game.recognition.engines import create_listener
from voice_game.recognition.listener import Listener
from voice_game.recognition.vad import BLOCK_SIZE
from voice_game.simulation.replay import TurnPlayer

CHOICES = {
    "game": ["catch phrase", "host", "origins"],
    "number": ["two", "three", "four", "five", "six", "seven", "eight"],
    "category": ["animals", "food and drink", "nature", "travel", "sport", "science"],
    "difficulty": ["easy", "medium", "hard", "mixed"],
}
IN_PLAY = ["skip", "pause", "score", "word_again", "spell", "challenge", "call_foul", "help"]
CARDS = ["banana", "dolphin", "kitchen", "monkey", "pumpkin", "sandwich", "tractor", "window"]
LETTER_FOULS = [
    "It starts with {0}.",
    "It begins with the letter {0}.",
    "The first letter is {0}.",
    "You know this one, it starts with {0}, come on.",
]
FAIR_CLUES = ["It starts with a gun.", "You put a letter in it.", "The day begins with it."]
VOICES = [*ESPEAK_VOICES, *PIPER_VOICES * 3]


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_corpus_arguments(parser, count=60)
    parser.add_argument("--model", default="base")


def list_phrases(in_play: bool) -> dict[str, set[str]]:
    """Return each phrase, with the commands that it stands for."""
    found: dict[str, set[str]] = {}
    for name, command in load_catalog("catchphrase").commands.items():
        if command.spoken and (name in IN_PLAY or not in_play):
            for phrase in expand_phrasings(command, CHOICES):
                chosen = [c for options in CHOICES.values() for c in options if c in phrase]
                said = prepend_wake_word(phrase) if in_play else phrase
                found.setdefault(said, set()).add(" ".join([name, *chosen]))
    return found


def measure_commands(listener: Listener, corpus: Corpus, count: int, in_play: bool) -> list[Figure]:
    meanings = list_phrases(in_play)
    focus = Focus(Card("walrus") if in_play else None, Role.ROOM, phrases=tuple(meanings))

    def find_commands(clip: Samples) -> list[str]:
        events = feed_pipeline(create_pipeline(listener, focus), place_in_room(corpus, clip))
        return [e.text for e in events if isinstance(e, Utterance) and e.text in meanings]

    results = {"espeak-ng": [], "Piper": []}
    for index in range(count):
        voice, phrase = VOICES[index % len(VOICES)], corpus.random.choice(focus.phrases)
        found = find_commands(synthesize_clip(f"{phrase}.", voice))
        is_right = len(found) == 1 and bool(meanings[found[0]] & meanings[phrase])
        results["Piper" if voice in PIPER_VOICES else "espeak-ng"].append(is_right)
    talk = corpus.random.sample(corpus.sets["orders"] + corpus.sets["reading"], count // 2)
    words = [clip for clip in corpus.sets["picture-words"] if clip.text not in meanings]
    talk_count, word_count = (
        sum(bool(find_commands(clip.load_speech())) for clip in clips)
        for clips in (talk, corpus.random.sample(words, count))
    )
    name = "Commands in play" if in_play else "Commands between cards"
    return [
        Figure(name, 100 * sum(map(sum, results.values())) / count, "%", at_least=95),
        *(Figure(f"  from {kind}", 100 * np.mean(rights), "%") for kind, rights in results.items()),
        Figure(f"  set off by {len(talk)} orders and readings", talk_count, "", at_most=0),
        Figure(f"  set off by {count} lone words", word_count, ""),
    ]


def measure_letter_fouls(listener: Listener, corpus: Corpus, count: int) -> list[Figure]:
    player = TurnPlayer(listener)

    def is_called(clues: list[str], index: int) -> bool:
        card = corpus.random.choice(CARDS)
        clue = corpus.random.choice(clues).format(card[0].upper())
        samples = place_in_room(corpus, synthesize_clip(clue, VOICES[index % len(VOICES)]))
        events = player.play_turn(Card(card), "clue", samples.reshape(-1, BLOCK_SIZE), {})
        return any(isinstance(event, Fouled) and event.ruling.confident for event in events)

    called_count = sum(is_called(LETTER_FOULS, index) for index in range(count))
    false_count = sum(is_called(FAIR_CLUES, index) for index in range(count // 2))
    return [
        Figure("First-letter fouls called", 100 * called_count / count, "%", at_least=90),
        Figure(f"  called on {count // 2} fair clues like them", false_count, "", at_most=0),
    ]


def run(args: argparse.Namespace) -> list[Figure]:
    listener, corpus = create_listener(model=args.model), Corpus(args.recordings, args.seed)
    return [
        *measure_commands(listener, corpus, args.count, in_play=False),
        *measure_commands(listener, corpus, args.count // 2, in_play=True),
        *measure_letter_fouls(listener, corpus, args.count),
    ]
