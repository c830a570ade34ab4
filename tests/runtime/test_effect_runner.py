"""What the runner does with the dialog manager's outputs."""

import logging
import os
import threading

from support.origins_session import BEN, OriginsSession
from support.scripted_session import ScriptedSession

from voice_game.core.actions import Source, TextInput
from voice_game.runtime.effect_runner import EffectRunner
from voice_game.storage.data_directory import DataDirectory


def test_play_continues_while_the_disk_is_blocked(home, monkeypatch):
    disk_ready, fsync = threading.Event(), os.fsync
    monkeypatch.setattr(os, "fsync", lambda descriptor: disk_ready.wait(20) and fsync(descriptor))
    script, storage = ScriptedSession("host"), DataDirectory()
    runner = EffectRunner(script.dialog, storage)
    runner.submit_input(TextInput("start"), Source.KEYBOARD)
    runner.advance_clock(0.1)
    assert script.game.card and not (home / "matches/1.json").exists()
    disk_ready.set()
    storage.writer.close()
    (saved,) = storage.load_matches(script.session.library)
    assert saved.state["phase"] == "guessing"


def test_log_names_moves_and_phases_but_no_word(caplog):
    caplog.set_level(logging.DEBUG, "voice_game")
    script = ScriptedSession("catch phrase")
    runner = EffectRunner(script.dialog, DataDirectory())
    for line in "start", "ready":
        runner.submit_input(TextInput(line), Source.KEYBOARD)
        runner.advance_clock(0.1)
    word = script.game.card.word
    runner.submit_input(TextInput(f"clue: like a {word}"), Source.KEYBOARD)
    runner.storage.writer.close()
    assert "move by keyboard: ready" in caplog.text and "GUESSING" in caplog.text
    assert word not in caplog.text


def test_log_does_not_say_which_secret_move_was_made(caplog):
    script = OriginsSession("place your bets", "sabotage", phones=[BEN], has_keyboard=True)
    caplog.set_level(logging.DEBUG, "voice_game")
    script.tap(BEN, "pass_turn")
    script.type("conviction", "done")
    assert [message.split(": ")[1] for message in caplog.messages] == ["(private)"] * 3
