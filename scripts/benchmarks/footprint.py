"""Processor time, memory and start-up of the real command, on virtual sound devices."""

import argparse
import re
import statistics
import time
from pathlib import Path

import numpy as np
import psutil
from benchmarks.corpus import Corpus, add_corpus_arguments
from benchmarks.figures import Figure
from support.audio_rig import AudioRig, GameProcess, wait_for_silence
from support.waiting import wait_until

from voice_game.core.speech import SAMPLE_RATE, Samples

LIGHT_OPTIONS = ("--model", "tiny", "--voice", "system")
SILENCE_SECONDS = 20  # seconds


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_corpus_arguments(parser, count=12)


def run(args: argparse.Namespace) -> list[Figure]:
    corpus = Corpus(args.recordings, args.seed)
    clips = [
        corpus.random.choice(corpus.sets[n]) for n in ["orders", "reading"] * (args.count // 2)
    ]
    seats = range(len(corpus.seats))
    heard = [corpus.reverberate(clip.load_speech(), corpus.random.choice(seats)) for clip in clips]
    chatter = np.concatenate([np.pad(clip, (SAMPLE_RATE // 4, SAMPLE_RATE)) for clip in heard])
    chatter += corpus.create_noise(len(chatter))
    ready = statistics.median(measure_startup() for _ in range(3))
    return [
        Figure("start to the greeting's first sound", ready, "s", at_most=3),
        *measure_match("base, natural voice", chatter, cpu=0.25, memory=600),
        *measure_match("tiny, system voice", chatter, *LIGHT_OPTIONS, cpu=0.12, memory=350),
    ]


def measure_startup() -> float:
    with AudioRig() as rig:
        speaker = rig.record("speaker")
        start_time = time.monotonic()
        rig.start()
        wait_until(lambda: speaker.samples().any(), 30, "the greeting")
        return speaker.start_time + np.flatnonzero(speaker.samples())[0] / SAMPLE_RATE - start_time


def measure_cpu(game: GameProcess, sound: Samples) -> float:
    process = psutil.Process(game.process.pid)
    before = sum(process.cpu_times()[:2])
    game.rig.play(sound)
    return (sum(process.cpu_times()[:2]) - before) * SAMPLE_RATE / len(sound)


def measure_match(
    name: str, chatter: Samples, *options: str, cpu: float, memory: int
) -> list[Figure]:
    """Catch Phrase on one microphone, with the referee on and the timer beeping."""
    hiss = 0.0005 * np.random.default_rng(0).standard_normal(SILENCE_SECONDS * SAMPLE_RATE)
    with AudioRig() as rig:
        speaker = rig.record("speaker")
        deck = rig.directory / "words.txt"
        deck.write_text("helicopter\nwalrus\npyramid\n")
        game = rig.start("play", "catchphrase", "--plain", "--deck", deck, *options)
        game.expect("Say start")
        game.type("teach us")
        game.expect("Three tips")
        wait_for_silence(speaker, 2.0, timeout=90)
        quiet = measure_cpu(game, hiss)
        for line in "timer times 10", "warnings only", "start":
            game.type(line)
        game.expect("Say ready")
        game.type("r")
        wait_for_silence(speaker)
        busy = measure_cpu(game, chatter)
        status = Path(f"/proc/{game.process.pid}/status").read_text()
    peak = int(re.findall(r"VmHWM:\s*(\d+)", status)[0]) * 1024 / 1e6
    return [
        Figure(f"{name}: chatter", busy, "CPU s/s", at_most=cpu),
        Figure(f"{name}: quiet room", quiet, "CPU s/s", at_most=0.03),
        Figure(f"{name}: peak memory", peak, "MB", at_most=memory),
    ]
