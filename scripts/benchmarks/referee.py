"""Fouls called on WordNet's definitions, each taken as a clue for its word, and a ruling's time.

A definition often does break the rules, so read the calls (--calls) to find the false ones.
"""

import argparse
import random
import statistics
import time
from collections.abc import Iterator
from pathlib import Path

from benchmarks.figures import Figure

from voice_game.core.cards import Card
from voice_game.core.errors import UserError
from voice_game.lexicon import dictionary
from voice_game.lexicon.normalization import split_words
from voice_game.referee.fouls import find_foul


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--wordnet", type=Path, required=True, help="the folder with data.noun")
    parser.add_argument("--count", type=int, default=3000)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--calls", type=Path, help="write each call to this file")


def definitions(folder: Path) -> Iterator[tuple[str, str]]:
    """Those of words that are familiar enough to be cards."""
    for kind in ("noun", "verb", "adj"):
        if not (path := folder / f"data.{kind}").is_file():
            raise UserError(f"There is no {path}: give the folder that holds WordNet's data files.")
        for line in path.read_text("utf-8").splitlines():
            if not line.startswith(" "):
                word = line.split()[4].split("(")[0].replace("_", " ")
                if all(dictionary.get_entry(part).frequency >= 3.3 for part in split_words(word)):
                    yield word, line.split("|")[1].split('"')[0].strip("; ")


def run(args: argparse.Namespace) -> list[Figure]:
    every = list(definitions(args.wordnet))
    random.Random(args.seed).shuffle(every)
    clues, times, calls, unshared = every[: args.count], [], [], 0
    for word, clue in clues:
        began = time.process_time()
        ruling = find_foul(Card(word), clue)
        times.append(1000 * (time.process_time() - began))
        if ruling and ruling.confident:
            repeats = set(split_words(ruling.quote)) <= set(split_words(word))
            unshared += not repeats
            calls.append(
                f"{'repeats' if repeats else ruling.foul}\t{word}\t{ruling.quote}\t{clue}\n"
            )
    if args.calls:
        args.calls.write_text("".join(sorted(calls)), "utf-8")
    return [
        Figure("definitions", len(clues), "clues"),
        Figure("called for repeating a word of the card", len(calls) - unshared, "clues"),
        Figure("called for anything else, to be read", unshared, "clues"),
        Figure("ruling on a new card, median", statistics.median(times), "ms", at_most=2),
        Figure(
            "ruling on a new card, 99th percentile", statistics.quantiles(times, n=100)[-1], "ms"
        ),
    ]
