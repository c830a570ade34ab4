"""The spoken suites, for the game and for both of its peers, on the same cases in one run."""

import argparse
import importlib
import resource
import shlex
import statistics
import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path
from types import ModuleType

import soundfile
from benchmarks.figures import Figure

from voice_game.core.errors import UserError

GAME = "voice-game"
CPU_SUITE, MAX_CPU_LOAD = "turn-fair", 0.04
MAX_FOULED_PERCENT = 1


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("suites", nargs="*", help="default: all")
    parser.add_argument("--scorer", type=Path, required=True, help="holds score.py and peer.py")
    parser.add_argument("--recordings", type=Path, help="default: beside the scorer")
    parser.add_argument("--model", default="base")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--count", type=int, default=40, help="cases in each suite")
    parser.add_argument("--jobs", type=int, default=1, help="suites to run at once")
    parser.add_argument("--peers", type=Path, help="a Python that has what peer.py needs")
    parser.add_argument("--peer-whisper", type=Path, help="a model's directory for faster-whisper")


def import_scorer(directory: Path) -> ModuleType:
    if not (directory / "score.py").is_file():
        raise UserError(f"{directory} has no score.py: name the scorer's directory.")
    sys.path.append(str(directory))
    return importlib.import_module("score")


def list_judges(args: argparse.Namespace) -> dict[str, list]:
    judges = {GAME: [sys.executable, "-m", "voice_game", "judge", "--model", args.model, "--batch"]}
    if args.peers:
        judges["Moonshine tiny"] = [args.peers, args.scorer / "peer.py", "moonshine"]
    if args.peers and args.peer_whisper:
        judges["faster-whisper base"] = [args.peers, args.scorer / "peer.py", args.peer_whisper]
    return judges


def get_child_cpu_time() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def measure_suite(args: argparse.Namespace, suite: str) -> list[Figure]:
    scorer, figures = import_scorer(args.scorer), []
    recordings = args.recordings or args.scorer.parent / "recordings"
    with tempfile.TemporaryDirectory() as directory:
        cases = [*scorer.spoken_cases(suite, recordings, Path(directory), args.count, args.seed)]
        for judge, command in list_judges(args).items():
            start_time, is_game = get_child_cpu_time(), judge == GAME
            scorer.ask(shlex.join(map(str, command)), cases, Path(directory))
            right = [case for case in cases if scorer.is_right(case)]
            name, target = (suite, scorer.TARGETS[suite]) if is_game else (f"  {judge}", None)
            figures.append(Figure(name, 100 * len(right) / len(cases), "%", at_least=target))
            if suite == CPU_SUITE:
                duration = sum(
                    case["answer"].get("at") or soundfile.info(case["audio"]).duration
                    for case in cases
                )
                load = (get_child_cpu_time() - start_time) / duration
                figures.append(Figure("    CPU", load, "s/s", MAX_CPU_LOAD if is_game else None))
            if is_game and cases[0]["expect"] == "correct" and cases[0]["role"] == "room":
                fouled = sum(case["answer"]["verdict"] in scorer.FOULS for case in cases)
                percent = 100 * fouled / len(cases)
                figures.append(Figure("    called fouls", percent, "%", MAX_FOULED_PERCENT))
            if is_game and (waits := [c["answer"]["at"] - c["ends"] for c in right if "ends" in c]):
                figures.append(Figure("    median wait", 1000 * statistics.median(waits), "ms"))
    print(*figures, sep="\n", file=sys.stderr)
    return figures


def run(args: argparse.Namespace) -> list[Figure]:
    suites = args.suites or list(import_scorer(args.scorer).SUITES)
    with ProcessPoolExecutor(args.jobs) as pool:
        return [f for figures in pool.map(partial(measure_suite, args), suites) for f in figures]
