"""Measure the game. Prints each figure beside its target, and exits 1 on a miss."""

import argparse
import importlib
import pkgutil
import sys
from pathlib import Path

from voice_game.core.errors import UserError
from voice_game.lexicon import database, dictionary

HERE = Path(__file__).parent
NAMES = [
    module.name
    for module in pkgutil.iter_modules([str(HERE)])
    if "\ndef add_arguments(" in (HERE / f"{module.name}.py").read_text(encoding="utf-8")
]

chooser = argparse.ArgumentParser(prog="scripts/bench", description=__doc__)
chooser.add_argument("bench", choices=NAMES)
name = chooser.parse_args(sys.argv[1:2]).bench
bench = importlib.import_module(f"benchmarks.{name}")
parser = argparse.ArgumentParser(prog=f"scripts/bench {name}", description=bench.__doc__)
dictionary.set_source(database.LexiconDatabase())
bench.add_arguments(parser)
try:
    figures = bench.run(parser.parse_args(sys.argv[2:]))
except UserError as trouble:
    sys.exit(str(trouble))
print(*figures, sep="\n")
sys.exit(not all(figure.met for figure in figures))
