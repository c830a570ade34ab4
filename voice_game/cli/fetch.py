"""`voice-game fetch`: do all the set-up that needs a network or takes time."""

from argparse import Namespace

from voice_game.lexicon import dictionary
from voice_game.recognition.engines import create_listener
from voice_game.synthesis.synthesizer import fetch_voices


def run(args: Namespace) -> None:
    dictionary.load_source()
    fetch_voices()
    create_listener(args.engine, args.model)
