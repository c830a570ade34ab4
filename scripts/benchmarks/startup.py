"""How long each command takes from the shell, on a usual input and on a much larger one."""

import argparse
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import soundfile
from benchmarks.figures import Figure
from support.audio_rig import synthesize_player

from voice_game.core.speech import SAMPLE_RATE

CLUE = "you carry it on a wet day and it keeps you dry "
ROUND = "ready\nready\nclue: you know this one\nteapot\ng\nready\nwait 70\nwe pass\nundo\nundo\n"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--minutes", type=int, default=60, help="of the long recording")


def measure_command(directory: Path, *args: object, typed: str = "") -> tuple[float, float]:
    """Return the command's time in milliseconds, and its peak memory in megabytes."""
    start_time = time.perf_counter()
    process = subprocess.Popen(
        [Path(sys.executable).with_name("voice-game"), *map(str, args)],
        stdin=subprocess.PIPE,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        cwd=directory,
        env=os.environ | {"VOICE_GAME_HOME": str(directory)},
    )
    with process.stdin as keyboard:
        keyboard.write(typed.encode())
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise subprocess.CalledProcessError(status, process.args)
    return 1000 * (time.perf_counter() - start_time), usage.ru_maxrss / 1000


def write_recording(path: Path, minutes: int) -> Path:
    """A sentence every half minute, in a quiet room."""
    sentence, rng = synthesize_player(CLUE), np.random.default_rng(0)
    with soundfile.SoundFile(path, "w", SAMPLE_RATE, 1) as file:
        for _ in range(2 * minutes):
            talk = np.pad(sentence, (SAMPLE_RATE, 29 * SAMPLE_RATE - len(sentence)))
            file.write(talk + 0.001 * rng.standard_normal(len(talk)))
    return path


def run(args: argparse.Namespace) -> list[Figure]:
    with tempfile.TemporaryDirectory() as directory_name:
        directory = Path(directory_name)

        def time_command(
            name: str, *command: object, at_most: float | None = None, typed: str = ""
        ) -> Figure:
            times = [measure_command(directory, *command, typed=typed)[0] for _ in range(5)]
            return Figure(name, statistics.median(times), "ms", at_most=at_most)

        judge = ("judge", "--word", "umbrella", "--clue")
        case = json.dumps({"word": "umbrella", "role": "clue", "text": CLUE}) + "\n"
        (directory / "batch.jsonl").write_text(case * 1000)
        play = ("play", "catchphrase", "--text")
        figures = [
            time_command("--help", "--help", at_most=150),
            time_command("judge, 12 typed words", *judge, CLUE, at_most=500),
            time_command("judge, 1,200 typed words", *judge, CLUE * 100, at_most=500),
            time_command("judge --batch, 1,000 typed clues", "judge", "--batch", "batch.jsonl"),
            time_command("decks", "decks"),
            time_command("sheets", "sheets", "--seed", 1),
            time_command("play --text, one round", *play, typed="start\n" + ROUND),
            time_command("play --text, 100 rounds", *play, typed="start\n" + ROUND * 100),
        ]
        _, short_peak = measure_command(
            directory, *judge, write_recording(directory / "short.flac", 2)
        )
        elapsed, long_peak = measure_command(
            directory, *judge, write_recording(directory / "long.flac", args.minutes)
        )
    return [
        *figures,
        Figure(f"judge, a {args.minutes}-minute recording", elapsed / 1000, "s"),
        Figure(
            "its memory, above that of a 2-minute one",
            100 * (long_peak / short_peak - 1),
            "%",
            at_most=5,
        ),
    ]
