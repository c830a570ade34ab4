"""With twelve phones on loopback: how soon a tap reaches them all, and whether the chime waits.

Taps are timed on real pages in Chromium, from the click to the last page showing the new turn.
The chime is timed as in the reaction bench, on the same words with and without phones.
"""

import argparse
import contextlib
import os
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator

import numpy as np
from benchmarks.corpus import Corpus, add_corpus_arguments
from benchmarks.figures import Figure
from benchmarks.reaction import measure_chime_delays, play_words
from playwright.sync_api import sync_playwright
from scipy.stats import bootstrap
from support.audio_rig import AudioRig, GameProcess
from support.browser import BrowserPage, launch_browser
from support.waiting import wait_until
from support.web_clients import ClientPool

from voice_game.core.effects import Sound
from voice_game.games.setup import MAX_PLAYERS
from voice_game.web.address import ADDRESS_VARIABLE

NAMES = [f"Guest {seat}" for seat in range(MAX_PLAYERS)]
TAP_INTERVAL = 0.5  # seconds
RECORD_TURNS_SCRIPT = """() => {
    window.turns = [];
    const observer = new MutationObserver(() => turns.push(Date.now()));
    observer.observe(document.getElementById("headline"), {childList: true});
}"""
TAP_SCRIPT = """() => {
    const now = Date.now();
    document.querySelector("#controls .first").click();
    return now;
}"""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_corpus_arguments(parser, count=60)


def run(args: argparse.Namespace) -> list[Figure]:
    os.environ[ADDRESS_VARIABLE] = "127.0.0.1:0"
    corpora = [Corpus(args.recordings, args.seed) for _ in range(2)]
    taps, sockets = measure_tap_delays(2 * args.count), measure_socket_delays(2 * args.count)
    without = measure_chime_delays(corpora[0], args.count)
    with RigWithPhones() as rig:
        beside = play_words(rig, corpora[1], args.count, Sound.CHIME, ["--plain", "--phones"])
    # Two runs never agree exactly, so the chime is later only if chance cannot account for it.
    # The upper bound keeps a run that is too noisy to tell from passing.
    later = bootstrap(
        (beside, without),
        lambda one, other: np.median(one) - np.median(other),
        method="percentile",
        random_state=0,
    ).confidence_interval
    return [
        Figure("tap to every screen, median", np.median(taps), "ms"),
        Figure("tap to every screen, 95th percentile", np.percentile(taps, 95), "ms", at_most=100),
        Figure("tap to every socket, 95th percentile", np.percentile(sockets, 95), "ms"),
        Figure("guesses heard without phones", len(without), f"of {args.count}"),
        Figure("guesses heard with phones", len(beside), f"of {args.count}"),
        Figure("word to chime without phones, median", np.median(without), "ms"),
        Figure("word to chime with phones, median", np.median(beside), "ms"),
        Figure("later with phones by at least (95% interval)", later.low, "ms", at_most=0),
        Figure("later with phones by at most", later.high, "ms", at_most=50),
    ]


def read_invitation(game: GameProcess) -> tuple[str, str]:
    """Return the address and the room code from the plain output."""
    found = game.expect(r"Open (\S+) and enter the room code (.*)\.")
    game.read_index = 0
    return f"http://{found[1]}", re.sub(r"\D", "", found[2])


@contextlib.contextmanager
def start_typed_game() -> Iterator[GameProcess]:
    command = [sys.executable, "-m", "voice_game", "play", "catchphrase", "--text", "--plain"]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with tempfile.TemporaryDirectory() as home:
        env = os.environ | {"VOICE_GAME_HOME": home}
        with subprocess.Popen([*command, "--phones"], env=env, text=True, **pipes) as process:
            try:
                game = GameProcess(None, process)
                game.type("longest timer")
                yield game
            finally:
                process.kill()


def measure_tap_delays(count: int) -> list[float]:
    """Milliseconds for each "Got it", as the word goes round a full table."""
    with start_typed_game() as game, sync_playwright() as playwright:
        browser, scanned = launch_browser(playwright), "/".join(read_invitation(game))
        phones = [BrowserPage(browser, scanned) for _ in NAMES]
        for phone, name in zip(phones, NAMES, strict=True):
            phone.sit(name)
        game.type("start")
        for phone in phones:
            phone.expect_status(f"{NAMES[0]} to give clues")
            phone.page.evaluate(RECORD_TURNS_SCRIPT)
        tapped = []
        for turn in range(count):
            tapped.append(phones[turn % len(phones)].page.evaluate(TAP_SCRIPT))
            time.sleep(TAP_INTERVAL)
            game.expect(r"\[chime\]")
        shown = np.array([phone.page.evaluate("turns") for phone in phones])
        return list(shown.max(axis=0) - tapped)


def measure_socket_delays(count: int) -> list[float]:
    """Like `measure_tap_delays`, without rendering the pages."""
    with start_typed_game() as game:
        clients, delays = ClientPool(*read_invitation(game)), []
        phones = clients.seat_phones(*NAMES)
        game.type("start")
        wait_until(lambda: phones[0].received["view"]["secrets"])
        for turn in range(count):
            time.sleep(TAP_INTERVAL / 5)
            tapped = time.monotonic()
            phones[turn % len(phones)].play("got_it")
            for phone in phones:
                phone.wait_for_view(status=f"{NAMES[(turn + 1) % len(phones)]} to give clues.")
            delays.append(1000 * (time.monotonic() - tapped))
        clients.stop()
        return delays


class RigWithPhones(AudioRig):
    """One phone is passed around and the rest are scoreboards, so the table plays as without."""

    def start(self, *args: object) -> GameProcess:
        game = super().start(*args)
        clients = ClientPool(*read_invitation(game))
        self.stack.callback(clients.stop)
        for request in ["share"] + ["watch"] * (MAX_PLAYERS - 1):
            clients.connect_phone(request)
        return game
