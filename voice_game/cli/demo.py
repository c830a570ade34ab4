"""`voice-game demo`: a whole match by synthetic players, printed and perhaps recorded."""

import contextlib
import importlib
import sys
from argparse import Namespace
from copy import replace

import onnxruntime
import soundfile

from voice_game.core.speech import SAMPLE_RATE
from voice_game.decks.library import Library
from voice_game.recognition.engines import create_listener
from voice_game.simulation.room import SimulatedRoom
from voice_game.storage.deck_repository import load_library
from voice_game.synthesis.synthesizer import fetch_voices
from voice_game.terminal.line_terminal import LineTerminal


def load_demo_library(seed: int | None) -> Library:
    """Return the built-in cards that have clues, which the synthetic players need."""
    decks = [deck for deck in load_library(seed=0).decks if not deck.is_custom]
    clued = [replace(deck, cards=tuple(c for c in deck.cards if c.clues)) for deck in decks]
    return Library(clued, seed=seed)


def run(args: Namespace) -> None:
    with contextlib.ExitStack() as stack:
        file = stack.enter_context(args.out.open("wb")) if args.out else None
        fetch_voices()
        if args.seed is not None:
            onnxruntime.set_seed(args.seed % 2**31)  # Piper never says a line the same way twice
        room = SimulatedRoom(
            load_demo_library(args.seed), create_listener(args.engine, args.model), args.seed
        )
        stack.callback(room.close)
        if file:
            wav = stack.enter_context(soundfile.SoundFile(file, "w", SAMPLE_RATE, 1, format="WAV"))
            room.on_audio = wav.write
        room.audio_output.warm_up().result()
        LineTerminal(room.runner)
        out = sys.stdout
        room.on_line = lambda line: print(line, file=out, flush=True)
        room.runner.run_outputs(room.runner.dialog.greet())
        importlib.import_module(f"voice_game.simulation.{args.game}").play_match(room)
        room.wait_until(30, until=lambda: room.audio_output.is_idle)
