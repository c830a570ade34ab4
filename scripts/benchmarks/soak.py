"""Plays hours of mixed games through the real recognizer, on a simulated clock.

Noise, unrelated speech, silence, interruptions and device faults are injected between the players'
lines. Every match must end by voice, and any error fails the run.
"""

import argparse
import gc
import sys
from collections.abc import Callable

import numpy as np
import psutil
from benchmarks import corpus
from benchmarks.figures import Figure

from voice_game.cli.demo import load_demo_library
from voice_game.core.hardware import Device
from voice_game.core.speech import SAMPLE_RATE
from voice_game.dialog.session import SessionPhase
from voice_game.games.word_game.state import STEAL_PHASES, Phase
from voice_game.recognition.engines import create_listener
from voice_game.simulation import catchphrase, origins
from voice_game.simulation.room import SimulatedRoom

MATCH_TIMEOUT = 3600  # seconds
ASIDES = ["Referee, what's the score?", "Referee, whose turn is it?", "Referee, wibble wobble."]


class StallError(Exception):
    pass


def add_arguments(parser: argparse.ArgumentParser) -> None:
    corpus.add_corpus_arguments(parser, count=240)
    parser.epilog = "--count is minutes of play."


class FaultInjector(SimulatedRoom):
    """Injects a random fault before one line in five."""

    def __init__(self, recordings: corpus.Corpus, seed: int) -> None:
        super().__init__(load_demo_library(seed), create_listener(), seed)
        self.recordings, self.deadline = recordings, float("inf")
        self.won = False  # noted as it happens, since a table that is left idle forgets its match

    def say_line(self, seat: int, text: str, headset: bool = False) -> None:
        if self.rng.random() < 0.2:
            self.rng.choice(
                [
                    self.play_noise,
                    self.play_unrelated_speech,
                    self.interrupt_speaker,
                    self.pause_match,
                    self.unplug_device,
                ]
            )()
        super().say_line(seat, text, headset)

    def play_samples(self, sound: np.ndarray, headset: bool = False) -> None:
        if self.now > self.deadline:
            raise StallError
        super().play_samples(sound, headset)
        self.won |= bool(self.session.game and self.session.game.is_over)

    def play_noise(self) -> None:
        self.play_samples(
            self.recordings.create_noise(4 * SAMPLE_RATE, snr_db=self.rng.uniform(-10, 15))
        )

    def play_unrelated_speech(self) -> None:
        clip = self.rng.choice(self.recordings.sets[self.rng.choice(["orders", "reading"])])
        self.play_samples(self.recordings.reverberate(clip.load_speech(), 0)[: 5 * SAMPLE_RATE])
        self.wait_until(1)

    def interrupt_speaker(self) -> None:
        super().say_line(1, self.rng.choice(ASIDES))
        self.wait_until(1.5)
        self.play_samples(self.synthesize_line(2, "Referee, stop talking."))

    def pause_match(self) -> None:
        super().say_line(3, "Referee, pause the game.")
        self.wait_until(self.rng.uniform(5, 120))
        self.wake_up()

    def unplug_device(self) -> None:
        dialog = self.runner.dialog
        self.runner.run_outputs(dialog.update_missing_devices({self.rng.choice(list(Device))}))
        self.wait_until(self.rng.uniform(1, 30))
        self.runner.run_outputs(dialog.update_missing_devices(set()))

    def wake_up(self) -> None:
        session = self.session
        for stage, words in (
            (SessionPhase.PAUSED, "Resume the game."),
            (SessionPhase.ASLEEP, "Hey referee."),
        ):
            if session.phase is stage:
                self.repeat_until(0, words, lambda stage=stage: session.phase is not stage)

    def return_to_lobby(self) -> None:
        """Back to the greeting, by voice, from wherever the table has got to."""
        session = self.session
        for _ in range(10):
            if not session.game and session.phase is SessionPhase.LOBBY:
                return
            if session.phase is SessionPhase.ASLEEP:
                SimulatedRoom.say_line(self, 0, "Hey referee.")
            else:
                SimulatedRoom.say_line(
                    self, 0, "Yes we do." if session.confirmation else "Referee, end the game."
                )
            self.wait_until(2)
        raise StallError


def play_host(room: SimulatedRoom) -> None:
    session = room.session
    room.repeat_until(0, "Let's play Host.", lambda: session.lobby.game_name == "host")
    room.repeat_until(0, "Start with four players.", lambda: session.game)
    while (game := session.game) and not game.is_over:
        if game.phase is Phase.READY:
            room.say_line(0, "We're ready.")
        elif game.phase in STEAL_PHASES:
            room.say_line(1, f"Our final answer is {game.card.word}.")
        elif game.phase is Phase.GUESSING and room.rng.random() < 0.3:
            room.say_line(2, f"Is it {game.card.word}?")
        room.wait_until(2)


def measure_memory() -> float:
    gc.collect()
    return psutil.Process().memory_info().rss / 1e6


def run(args: argparse.Namespace) -> list[Figure]:
    injector = FaultInjector(corpus.Corpus(args.recordings, args.seed), args.seed)
    injector.runner.run_outputs(injector.runner.dialog.greet())
    games: list[Callable[[SimulatedRoom], None]] = [catchphrase.play_match, play_host, origins.play]
    memory, won, stalls = [], 0, 0
    while injector.now < 60 * args.count:
        injector.deadline, injector.won = injector.now + MATCH_TIMEOUT, False
        try:
            games[len(memory) % len(games)](injector)
            won += injector.won
            injector.wait(injector.rng.uniform(20, 300))
            injector.return_to_lobby()
        except StallError:
            stalls += 1
        memory.append(measure_memory())
        print(f"{injector.now / 60:.0f} min: {won} won, {memory[-1]:.0f} MB", file=sys.stderr)
    injector.close()
    return [
        Figure("played", injector.now / 60, "minutes"),
        Figure("matches played to a winner", won, f"of {len(memory)}"),
        Figure("stalls, or states that voice could not leave", stalls, "", at_most=0),
        Figure(
            "memory growth after the first match",
            100 * (max(memory) / memory[0] - 1),
            "%",
            at_most=5,
        ),
    ]
