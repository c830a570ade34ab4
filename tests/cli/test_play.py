"""Typed play through the real command, and what it keeps on disk."""

import json
import os
import re
import subprocess
from pathlib import Path
from random import Random

import pytest
from support.command import COMMAND, play_typed, run_command

from voice_game.core.settings import Settings
from voice_game.storage.data_directory import DataDirectory

ROUND = "ready\nwait 70\nwe pass\n"


def start_game():
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    return subprocess.Popen([*COMMAND, "play", "host", "--text"], text=True, **pipes)


def test_a_typed_match_ends_with_a_winner_and_a_seed_replays_it(home):
    typed = "start\nready\ng\nready\nwait 70\nwe pass\n" + ("ready\n" + ROUND) * 6
    match = play_typed(typed, "catchphrase")
    assert "Secret: " in match
    assert "Red 7 and Blue 0.\nGame to Red!" in match
    assert list(home.glob("matches/*")) == []
    assert play_typed(typed, "catchphrase") == match


def test_no_finished_round_is_lost_when_the_process_is_killed():
    rng, announced = Random(1), 0
    for attempt in range(12):
        with start_game() as game:
            game.stdin.write(("resume\n" if attempt else "start\n") + ROUND)
            game.stdin.flush()
            lines = iter(game.stdout.readline, "")
            seen = [next(line for line in lines if " and Blue " in line or "to start" in line)]
            assert attempt == 0 or int(seen[0].split()[-1].rstrip(".")) >= announced
            seen += [next(lines) for _ in range(rng.randrange(4))] if attempt % 2 else []
            if attempt % 4 == 2:
                seen.append(next(line for line in lines if " and Blue " in line))
            game.kill()
            seen += lines
        scores = [int(line.split()[-1].rstrip(".")) for line in seen if " and Blue " in line]
        announced = max([announced, *scores])
        if announced >= 6:
            break
    assert announced >= 3


@pytest.mark.parametrize(
    "damage", [b"", b"\xff\x00", b"[" * 10**5, b'{"version": 1, "game": "host"}']
)
def test_a_damaged_save_is_reported_and_kept(home, damage):
    play_typed("start\n")
    (save,) = home.glob("matches/*.json")
    save.write_bytes(damage)
    assert "damaged" in play_typed("start\n")
    assert [path.read_bytes() for path in home.glob("matches/*.damaged*")] == [damage]


def test_a_new_match_leaves_older_saves_alone_even_from_a_later_release(home):
    play_typed("start\n" + ROUND)
    later = json.dumps({"version": 2, "match": "in some new shape"})
    (home / "matches/2.json").write_text(later)
    assert "later release" in play_typed("start\nquit\nq\nyes\n")
    assert (home / "matches/2.json").read_text() == later
    assert "Red 0 and Blue 1" in play_typed("resume\n")


def test_settings_are_remembered_and_the_file_s_comments_are_kept(home):
    play_typed("speak faster\n")
    path = home / "settings.toml"
    path.write_text("# ours\n" + path.read_text())
    play_typed("no timer\nvolume 4\n")
    assert path.read_text().startswith("# ours\nversion = 1\n")
    assert DataDirectory().load_settings({}) == Settings(
        speed=1.2, speech_volume=4, rules={"timer": "off"}
    )
    assert "No timer" in play_typed("start\n")


def test_settings_read_as_people_type_them(home):
    home.mkdir()
    text = 'Speed = 2\r\nverbosity = "Brief"\r\nspeech_volume = "5"\r\n[Rules]\r\ntimer = 3\r\n'
    (home / "settings.toml").write_text(text, encoding="utf-8-sig")
    expected = Settings(speed=2, verbosity="brief", speech_volume=5, rules={"timer": "3"})
    assert DataDirectory().load_settings({}) == expected


@pytest.mark.parametrize("text", ["", "speed = 1.5", "[rules]\ntimer = 2"])
def test_every_option_applies_whatever_the_settings_file_omits(home, text):
    home.mkdir()
    (home / "settings.toml").write_text(text)
    options = dict.fromkeys(("microphone", "speaker", "earpiece", "headset"), "usb")
    options |= {"voice": "system", "engine": "vosk", "model": "tiny", "plain": True}
    settings = DataDirectory().load_settings(options)
    assert {name: getattr(settings, name) for name in options} == options


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("sped = 2", "no setting called sped"),
        ("speed = 99", "speed"),
        ("speed = ", "line 1"),
        ("version = 2", "later release"),
        ("[rules]\ntimer = 11", "timer must be one of"),
    ],
)
def test_faulty_settings_are_explained_and_never_written_over(home, text, cause):
    home.mkdir()
    (home / "settings.toml").write_text(text + "\n")
    storage = DataDirectory()
    assert storage.load_settings({}) == Settings()
    assert cause in storage.warnings[0]
    storage.save_settings(Settings(speed=2))
    storage.writer.close()
    assert "until the settings file is mended" in storage.writer.take_errors()[0]
    assert (home / "settings.toml").read_text() == text + "\n"


def test_a_home_that_cannot_be_written_is_mentioned_once(home):
    home.mkdir()
    (home / "matches").write_text("in the way")
    match = play_typed("start\n" + ROUND * 2)
    assert match.count("I can't save") == 1
    assert "Blue 2" in match


def test_a_second_copy_is_turned_away_and_ctrl_c_is_clean():
    with start_game() as first:
        first.stdout.readline()
        second = run_command("play", "host", "--text")
        first.send_signal(2)
        assert first.wait(10) == 130
        assert first.stderr.read() == ""
    assert (second.returncode, second.stdout) == (1, "")
    assert "already running" in second.stderr


@pytest.mark.parametrize(
    "args",
    [
        ["--frobnicate"],
        ["play", "chess"],
        ["--text", "--deck", "absent.txt"],
        ["demo", "--out", "/no/where.wav"],
    ],
)
def test_bad_input_gets_one_sentence(args):
    done = run_command(*args)
    assert done.returncode in (1, 2)
    assert done.stderr.count("\n") == 1


def test_with_no_sound_devices_it_offers_typed_play_and_the_demo(tmp_path):
    (tmp_path / "alsa.conf").write_text("pcm.none { type hw card 99 }\nctl.hw { type hw card 99 }")
    done = run_command(env=os.environ | {"ALSA_CONFIG_PATH": str(tmp_path / "alsa.conf")})
    assert done.returncode == 1
    assert done.stderr.count("\n") == 1
    assert "--text" in done.stderr
    assert "demo" in done.stderr


def test_an_endless_line_is_refused_and_play_goes_on():
    assert "too long" in (match := play_typed("x" * 20_000 + "\nstart\n"))
    assert "Red to start" in match


def test_the_service_is_installed_and_removed(tmp_path):
    log = tmp_path / "calls"
    for tool in "systemctl", "loginctl":
        (tmp_path / tool).write_text(f'#!/bin/sh\necho {tool} "$@" >> {log}\n')
        (tmp_path / tool).chmod(0o755)
    env = os.environ | {"PATH": str(tmp_path), "XDG_CONFIG_HOME": str(tmp_path)}
    unit = tmp_path / "systemd/user/voice-game.service"
    assert run_command("service", env=env | {"VOICE_GAME_HOME": "/a 100% b"}).returncode == 0
    assert 'Environment="VOICE_GAME_HOME=/a 100%% b"' in unit.read_text()
    assert "loginctl enable-linger" in log.read_text()
    assert "enable --now voice-game.service" in log.read_text()
    assert run_command("service", "remove", env=env).returncode == 0
    assert not unit.exists()


@pytest.mark.parametrize(
    "save", sorted(Path(__file__).parents[1].glob("data/saves/*.json")), ids=lambda path: path.stem
)
def test_matches_saved_by_every_release_still_open(home, save):
    (home / "matches").mkdir(parents=True)
    (home / "matches/1.json").write_bytes(save.read_bytes())
    assert re.search(r"Back to .*\n(Words .*\n)?.*\b[12]\b", play_typed("resume\n"))


def test_verbose_logs_to_standard_error_only():
    result = run_command("play", "host", "--text", "--seed", 1, "--verbose", typed="start\n")
    assert "move by keyboard: start" in result.stderr
    assert "Red to start" in result.stdout and "move by" not in result.stdout
