"""`voice-game judge`: rules on a clue or a guess, typed or recorded."""

import argparse
import json
import os.path
from collections.abc import Iterator
from functools import cached_property
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import msgspec

from voice_game.core.cards import Card
from voice_game.core.errors import UserError
from voice_game.core.rulings import Ruling
from voice_game.core.speech import Fouled, Guessed
from voice_game.lexicon.normalization import MAX_CARD_LENGTH
from voice_game.referee.fouls import find_foul
from voice_game.referee.guesses import contains_card

if TYPE_CHECKING:
    from voice_game.simulation.replay import TurnPlayer

AUDIO_SUFFIXES = (
    *(".aac", ".aiff", ".flac", ".m4a", ".mp3", ".mp4", ".ogg", ".opus", ".wav", ".webm", ".wma"),
)
MAX_LINE_BYTES = 1_000_000
MAX_VOICE_SECONDS = 30  # of a player's recording that are read


class Case(msgspec.Struct):
    word: str
    role: Literal["guess", "clue", "room"]
    text: str | None = None
    audio: str | None = None
    giver: str | None = None
    others: Annotated[list[str], msgspec.Meta(max_length=50)] = []


class Verdict(msgspec.Struct, omit_defaults=True):
    verdict: str
    reason: str
    at: float | None = None


class Judge:
    def __init__(self, args: argparse.Namespace) -> None:
        self._args = args

    @cached_property
    def _player(self) -> TurnPlayer:
        from voice_game.recognition.engines import create_listener
        from voice_game.simulation.replay import TurnPlayer

        return TurnPlayer(
            create_listener(self._args.engine, self._args.model), self._args.syllables
        )

    def judge_case(self, case: Case) -> Verdict:
        if not any(map(str.isalnum, case.word)) or len(case.word) > MAX_CARD_LENGTH:
            raise UserError(
                f"Give the card as a word or phrase of up to {MAX_CARD_LENGTH} characters."
            )
        card = Card(case.word)
        if case.audio is not None:
            return self._judge_recording(card, case, Path(case.audio))
        if case.text is None or case.role == "room":
            raise UserError('Give "audio", or "text" with the role "guess" or "clue".')
        if case.role == "guess":
            return _accept_guess(card) if contains_card(card, case.text) else _make_no_call(case)
        ruling = find_foul(card, case.text, syllables=self._args.syllables)
        return _call_foul(ruling) if ruling and ruling.confident else _make_no_call(case, ruling)

    def _judge_recording(self, card: Card, case: Case, path: Path) -> Verdict:
        from voice_game.recognition.recording import read_blocks, read_start
        from voice_game.simulation.replay import GIVER

        blocks = read_blocks(path)
        first = next(blocks, None)  # a broken file is refused before a model is loaded
        if first is None:
            raise UserError(f"{path} holds no sound: record it again.")
        paths = {f"guesser {n}": sample for n, sample in enumerate(case.others)}
        voices = {
            name: read_start(Path(sample), MAX_VOICE_SECONDS)
            for name, sample in (paths | {GIVER: case.giver}).items()
            if sample
        }
        doubt = None
        for event in self._player.play_turn(card, case.role, chain([first], blocks), voices):
            now = round(self._player.listener.now, 2)
            match event:
                case Guessed():
                    return _accept_guess(card, now)
                case Fouled(ruling=ruling) if ruling.confident:
                    return _call_foul(ruling, now)
                case Fouled(ruling=ruling):
                    doubt = ruling
        return _make_no_call(case, doubt)


def _accept_guess(card: Card, at: float | None = None) -> Verdict:
    return Verdict("correct", f"That is {card.word.upper()}.", at)


def _call_foul(ruling: Ruling, at: float | None = None) -> Verdict:
    return Verdict(ruling.foul.value, ruling.reason, at)


def _make_no_call(case: Case, doubt: Ruling | None = None) -> Verdict:
    if doubt:
        return Verdict("none", f"Too doubtful to stop play. {doubt.reason}")
    reasons = {"clue": "That is a fair clue.", "guess": f"That is not {case.word.upper()}."}
    return Verdict("none", reasons.get(case.role, "No right guess and no foul."))


def _read_lines(batch: Path) -> Iterator[bytes]:
    try:
        with batch.open("rb") as file:
            yield from iter(lambda: file.readline(MAX_LINE_BYTES), b"")
    except OSError as error:
        raise UserError(f"{batch} cannot be read: name a file of JSON lines.") from error


def _run_batch(judge: Judge, batch: Path) -> None:
    for number, line in enumerate(_read_lines(batch), 1):
        if not line.strip():
            continue
        try:
            verdict = judge.judge_case(msgspec.json.decode(line.decode("utf-8-sig"), type=Case))
        except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
            example = '{"word": "cat", "role": "clue", "text": "it purrs"}'
            raise UserError(
                f"Line {number} of {batch} is not a case: write it as {example}."
            ) from error
        except UserError as error:
            raise UserError(f"Line {number} of {batch}: {error}") from error
        print(json.dumps(msgspec.to_builtins(verdict)), flush=True)


def _is_recording_path(argument: str) -> bool:
    """The guess "notes" is a word, even beside a file of that name."""
    # Unlike Path.is_file, this does not raise for a clue too long to be a file's name.
    is_file = os.path.isfile(argument)  # noqa: PTH113
    is_path = is_file and ("." in argument or os.sep in argument)
    return is_path or argument.lower().endswith(AUDIO_SUFFIXES)


def run(args: argparse.Namespace) -> None:
    if args.batch:
        _run_batch(Judge(args), args.batch)
        return
    if args.word is None:
        raise UserError("Say which card is in play, with --word.")
    case = Case(args.word, "guess" if args.clue is None else "clue")
    argument = args.guess if args.clue is None else args.clue
    if _is_recording_path(argument):
        case.audio = argument
    else:
        case.text = argument
    verdict = Judge(args).judge_case(case)
    print(f"{verdict.verdict}: {verdict.reason}")
