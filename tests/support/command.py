"""Runs the real command in a subprocess."""

import subprocess
import sys

COMMAND = [sys.executable, "-m", "voice_game"]


def run_command(*args, typed="", **options):
    command = [*COMMAND, *map(str, args)]
    return subprocess.run(command, input=typed, capture_output=True, text=True, **options)


def play_typed(typed, game="host"):
    done = run_command("play", game, "--text", "--seed", 1, typed=typed)
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout
