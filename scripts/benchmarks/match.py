"""A whole match of Catch Phrase by recorded people, on virtual sound devices, with no roll call.

Each turn is a sentence from the giver, a wrong guess, and the right one, repeated once if it is
missed. Only "ready" and the steals are typed, since the recordings hold no commands.
"""

import argparse
from collections import Counter, defaultdict

import numpy as np
from benchmarks.corpus import Clip, Corpus, add_corpus_arguments
from benchmarks.figures import Figure
from support.audio_rig import AudioRig, GameProcess

from voice_game.core.cards import Card
from voice_game.core.speech import SAMPLE_RATE
from voice_game.referee.fouls import find_foul

PROMPT = r"^Secret: (.+)|[Ss]ay ready|your steal|can steal|(Game to)"
CALL = r"\[(chime|whistle|buzz)\]"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_corpus_arguments(parser, count=100)
    parser.epilog = "--count is the most turns to play."


class RecordedPlayers:
    def __init__(self, corpus: Corpus) -> None:
        self.corpus, self.clips = corpus, defaultdict(list)
        for clip in corpus.sets["readers"]:
            self.clips[clip.group].append(clip)
        self.guesses = {clip.text: clip for clip in self.clips["guess"]}

    def speak(self, game: GameProcess, clip: Clip, seat: int, timeout: float) -> str | None:
        """Return the first call that followed."""
        speech = self.corpus.reverberate(clip.load_speech(), seat)
        samples = np.pad(speech, (0, SAMPLE_RATE // 4))
        game.rig.play(samples + self.corpus.create_noise(len(samples)))
        found = game.find_line(CALL, timeout)
        return found and found[1]

    def play_turn(self, game: GameProcess, word: str) -> str:
        rng, right = self.corpus.random, self.guesses[word]
        clue, wrong = (
            rng.choice(
                [
                    clip
                    for clip in self.clips[group]
                    if clip.speaker != right.speaker and not find_foul(Card(word), clip.text)
                ]
            )
            for group in ("talk", "guess")
        )
        seats = rng.sample(range(1, len(self.corpus.seats)), 3)
        attempts = [
            (clue, 0, "false"),
            (wrong, 1, "false"),
            (right, 2, "first"),
            (right, 2, "second"),
        ]
        for clip, seat, outcome in attempts:
            if call := self.speak(game, clip, seats[seat], 0.2 if outcome == "false" else 0.8):
                is_foul = call == "whistle"
                return "buzz" if call == "buzz" else "false" if is_foul else outcome
        game.type("s")
        return "missed"


def run(args: argparse.Namespace) -> list[Figure]:
    players, outcomes, has_winner = (
        RecordedPlayers(Corpus(args.recordings, args.seed)),
        Counter(),
        False,
    )
    with AudioRig() as rig:
        rig.add_echo()
        deck = rig.directory / "words.txt"
        deck.write_text("\n".join(players.guesses))
        game = rig.start("play", "catchphrase", "--plain", "--deck", deck, "--seed", args.seed)
        game.expect("Say start")
        game.type("start")
        while not has_winner and outcomes.total() < args.count:
            prompt = game.expect(PROMPT)
            if prompt[1]:
                game.type("x")
                outcomes[players.play_turn(game, prompt[1])] += 1
            elif not (has_winner := bool(prompt[2])):
                game.type("we pass" if "steal" in prompt[0] else "referee, ready")
    return [
        Figure("matches that reached a winner", has_winner, "of 1", at_least=1),
        Figure("turns won at the first right guess", outcomes["first"], "turns"),
        Figure("turns won at the second", outcomes["second"], "turns"),
        Figure("turns in which both were missed", outcomes["missed"], "turns"),
        Figure("turns ended by a false call", outcomes["false"], "turns", at_most=0),
        Figure("turns ended by the buzz", outcomes["buzz"], "turns"),
    ]
