"""The demo, run from the built wheel in another folder."""

import os
import subprocess
import sys
import zipfile
from pathlib import Path

import soundfile
from hatchling.builders.wheel import WheelBuilder
from support.audio_rig import find_sound_times

from voice_game.core.effects import Sound


def test_the_wheel_s_demo_shows_everything_and_ends_with_a_winner(tmp_path):
    (wheel,) = WheelBuilder(str(Path(__file__).parents[2])).build(
        directory=str(tmp_path), versions=["standard"]
    )
    zipfile.ZipFile(wheel).extractall(tmp_path / "installed")
    script = (
        "import voice_game.core.paths as p; print(p.CONTENT_DIRECTORY); import voice_game.__main__"
    )
    done = subprocess.run(
        [sys.executable, "-c", script, "demo", "--seed", "1", "--out", "match.wav"],
        cwd=tmp_path,
        env=os.environ | {"PYTHONPATH": str(tmp_path / "installed")},
        capture_output=True,
        text=True,
    )
    assert (done.returncode, done.stderr) == (0, "")
    assert done.stdout.startswith(str(tmp_path / "installed/voice_game/content"))
    fouls = " ".join(line for line in done.stdout.splitlines() if line.startswith("Foul!"))
    for kind in "word", "rhyme", "letter":
        assert kind in fouls
    for event in "[chime]", "wheelbarrow", "[swish]", "you can steal", "Stolen!", "Game to":
        assert event in done.stdout
    recording = soundfile.read(tmp_path / "match.wav", dtype="float32")[0]
    assert find_sound_times(Sound.BUZZ, recording)
    assert find_sound_times(Sound.CHIME, recording)
