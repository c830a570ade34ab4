"""Time loading the built-in cards, and a deck of 100,000, each in a new process."""

import argparse
import os
import random
import statistics
import string
import subprocess
import sys
import tempfile
from pathlib import Path

from benchmarks.figures import Figure

CARD_COUNT = 100_000
DRAW_COUNT = 2_000

# The clock starts before the imports, since they are part of what decks add to start-up.
TIMING_SCRIPT = f"""
import sys, time
from pathlib import Path
start = time.perf_counter()
from voice_game.storage.deck_repository import load_library
library = load_library([Path(name) for name in sys.argv[1:]])
loaded = time.perf_counter()
library.draw_card()
first = time.perf_counter()
for _ in range({DRAW_COUNT}):
    library.draw_card()
print(loaded - start, first - loaded, (time.perf_counter() - first) / {DRAW_COUNT})
"""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--runs", type=int, default=5, help="report the median of this many")


def run(args: argparse.Namespace) -> list[Figure]:
    with tempfile.TemporaryDirectory() as name:
        directory = Path(name)
        list_path, table_path = _write_decks(directory)
        built_in, _, _ = _time_loading(directory, args.runs)
        list_load, _, _ = _time_loading(directory, args.runs, list_path)
        table_load, first_draw, draw = _time_loading(directory, args.runs, table_path)
    return [
        Figure("built-in cards, with imports", built_in * 1e3, "ms", at_most=200),
        Figure("100,000 cards, one a line", list_load, "s", at_most=2),
        Figure("100,000 cards, CSV with answers and three clues", table_load, "s", at_most=2),
        Figure("first draw from 100,000", first_draw * 1e3, "ms"),
        Figure("each later draw", draw * 1e6, "µs"),
    ]


def _write_decks(directory: Path) -> tuple[Path, Path]:
    rng = random.Random(0)
    words = ["".join(rng.choices(string.ascii_lowercase + "é", k=6)) for _ in range(5_000)]

    def create_phrase(length: int) -> str:
        return " ".join(rng.choices(words, k=length))

    cards = [create_phrase(3) for _ in range(CARD_COUNT)]
    rows = (
        f"{card},{words[number % 20]},{rng.choice(['easy', 'medium', 'hard'])},{create_phrase(2)},"
        f'"{create_phrase(3)}, {create_phrase(2)}",{create_phrase(5)},{create_phrase(5)}'
        for number, card in enumerate(cards)
    )
    header = "word,category,difficulty,other answers,clue 1,clue 2,clue 3"
    list_path, table_path = directory / "list.txt", directory / "table.csv"
    list_path.write_text("\n".join(cards), encoding="utf-8")
    table_path.write_text("\n".join([header, *rows]), encoding="utf-8")
    return list_path, table_path


def _time_loading(home: Path, runs: int, *decks: Path) -> list[float]:
    command = [sys.executable, "-c", TIMING_SCRIPT, *map(str, decks)]
    environment = os.environ | {"VOICE_GAME_HOME": str(home)}
    times = [
        map(float, subprocess.check_output(command, env=environment).split()) for _ in range(runs)
    ]
    return [statistics.median(column) for column in zip(*times, strict=True)]
