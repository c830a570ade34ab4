"""Speak every word card inside a sentence, and check that the listener hears it in some voice."""

import argparse
import sys
from pathlib import Path

import numpy as np
from benchmarks.figures import Figure
from benchmarks.synthetic_speech import create_pipeline, feed_pipeline, pad_to_blocks

from voice_game.core.cards import Card
from voice_game.core.speech import SAMPLE_RATE, Focus, Guessed
from voice_game.recognition.engines import create_listener
from voice_game.recognition.listener import Listener
from voice_game.storage.deck_repository import load_library
from voice_game.synthesis.synthesizer import Synthesizer, list_voices


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("decks", nargs="*", type=Path, help="default: the built-in decks")


def is_heard(listener: Listener, card: Card, speech: np.ndarray) -> bool:
    samples = pad_to_blocks(speech, SAMPLE_RATE // 5, SAMPLE_RATE)
    samples += 0.0005 * np.random.default_rng(0).standard_normal(len(samples), "float32")
    events = feed_pipeline(create_pipeline(listener, Focus(card)), samples)
    return any(isinstance(event, Guessed) for event in events)


def run(args: argparse.Namespace) -> list[Figure]:
    library, listener = load_library(args.decks, seed=0), create_listener()
    decks = [
        d
        for d in library.decks
        if (d.name in library.requested_names if args.decks else not d.is_custom)
    ]
    unheard = cards = [card for deck in decks for card in deck.cards]
    synthesiser, figures = Synthesizer(), []
    for voice in reversed(list_voices()):  # the cheapest first
        missed = []
        for done, card in enumerate(unheard, 1):
            speech = synthesiser.render(
                f"Is it {card.spoken or card.word}?", voice, 0.9, SAMPLE_RATE
            )
            if not is_heard(listener, card, speech):
                missed.append(card)
                print(f"{voice} {done}/{len(unheard)}: {card.word}", file=sys.stderr)
        unheard = missed
        figures.append(Figure(f"still unheard after the {voice} voice", len(missed), "cards"))
    return [
        Figure("checked", len(cards), "cards"),
        *figures,
        Figure("heard in no voice", len(unheard), "cards", at_most=0),
    ]
