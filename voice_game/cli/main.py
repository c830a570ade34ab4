"""Parses the command line and runs one subcommand."""

import argparse
import importlib
import io
import os
import signal
import sys
from pathlib import Path
from typing import NoReturn

from voice_game.core.errors import UserError
from voice_game.core.paths import list_game_names

EXIT_INTERRUPTED = 130


class ArgumentParser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"{message[0].upper()}{message[1:]}; see `{self.prog} --help`.\n")


def add_recognition_options(parser: ArgumentParser) -> None:
    parser.add_argument("--engine", choices=["whisper", "vosk"], help="the speech recogniser")
    parser.add_argument("--model", metavar="NAME", help="base, tiny, or a model's folder")


def add_device_options(parser: ArgumentParser) -> None:
    for name, purpose in {
        "microphone": "the room's microphone",
        "speaker": "the room's speaker",
        "earpiece": "where givers hear their word",
        "headset": "the giver's microphone, or none (default: the earpiece's own)",
    }.items():
        parser.add_argument(f"--{name}", metavar="DEVICE", help=purpose)
    parser.add_argument("--voice", choices=["natural", "john", "system"], help="how I sound")
    add_recognition_options(parser)


def add_deck_options(parser: ArgumentParser) -> None:
    deck = "use your own deck; may be repeated"
    parser.add_argument("--deck", type=Path, action="append", default=[], metavar="FILE", help=deck)
    parser.add_argument("--seed", type=int, metavar="N", help="make chance repeatable")


def create_parser() -> ArgumentParser:
    parser = ArgumentParser(
        prog="voice-game",
        description="Party games that a speaker hosts and referees.",
        epilog="With no command, it greets the room and asks what to play.",
    )
    commands = parser.add_subparsers(dest="command", metavar="COMMAND")

    play = commands.add_parser("play", help="play a game")
    play.add_argument("game", nargs="?", choices=list_game_names())
    play.add_argument("--text", action="store_true", help="type and read, with no sound")
    play.add_argument("--plain", action="store_true", help="print line by line, for screen readers")
    play.add_argument("--phones", action="store_true", help="let phones join as private screens")
    play.add_argument("--service", action="store_true", help=argparse.SUPPRESS)
    add_deck_options(play)
    add_device_options(play)

    demo = commands.add_parser("demo", help="hear synthetic players play a match")
    demo.add_argument("game", nargs="?", choices=["catchphrase", "origins"], default="catchphrase")
    demo.add_argument("--seed", type=int, metavar="N", help="make chance repeatable")
    demo.add_argument("--out", type=Path, metavar="FILE.wav", help="record the match")
    add_recognition_options(demo)

    judge = commands.add_parser("judge", help="rule on one clue or guess")
    judge.add_argument("--word", help="the card")
    subject = judge.add_mutually_exclusive_group(required=True)
    subject.add_argument("--clue", metavar="TEXT|FILE", help="what the giver said, or a recording")
    subject.add_argument("--guess", metavar="TEXT|FILE", help="what a guesser said, or a recording")
    subject.add_argument("--batch", type=Path, metavar="FILE", help="cases as JSON lines")
    judge.add_argument("--syllables", action="store_true", help="counting syllables is a foul")
    add_recognition_options(judge)

    decks = commands.add_parser("decks", help="list the decks, or check your own")
    decks.add_argument("--json", action="store_true", help="print the list as JSON")
    check = decks.add_subparsers(dest="action").add_parser("check", help="show what a file holds")
    check.add_argument("file", type=Path)

    sheets = commands.add_parser("sheets", help="write numbered word sheets to print")
    sheets.add_argument("--out", type=Path, metavar="DIR", help="where to write them")
    sheets.add_argument("--large", action="store_true", help="large print")
    sheets.add_argument("--words", type=int, metavar="N", help="how many for each team")
    sheets.add_argument("--set", type=int, metavar="N", help="print an earlier set again")
    sheets.add_argument("--category", default="", metavar="NAME")
    sheets.add_argument("--difficulty", choices=["easy", "medium", "hard"])
    add_deck_options(sheets)

    add_recognition_options(
        commands.add_parser("fetch", help="download the models now, to play offline")
    )
    add_device_options(
        commands.add_parser("doctor", help="check the sound, the models and the speed")
    )

    service = commands.add_parser("service", help="start the game whenever the machine starts")
    service.add_argument("action", nargs="?", choices=["install", "remove"], default="install")
    for command in commands.choices.values():
        command.add_argument("--verbose", action="store_true", help="log to standard error")
    return parser


def _set_up_logging() -> None:
    import logging

    logging.basicConfig(format="%(asctime)s %(name)s: %(message)s")
    logging.getLogger("voice_game").setLevel(logging.DEBUG)


def _set_up_lexicon() -> None:
    from voice_game.lexicon import database, dictionary  # imported here to keep --help fast

    dictionary.set_source(database.LexiconDatabase())


def main() -> int:
    arguments = sys.argv[1:]
    if not arguments or (arguments[0].startswith("-") and arguments[0] not in ("-h", "--help")):
        arguments.insert(0, "play")
    args = create_parser().parse_args(arguments)
    if args.verbose:
        _set_up_logging()
    sys.stdout = sys.stdout or io.StringIO()  # it is None when started with its output closed
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")
    # A shell starts background jobs with SIGINT ignored, and then nothing could stop the game.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    signal.signal(signal.SIGTERM, lambda *_: signal.raise_signal(signal.SIGINT))
    try:
        _set_up_lexicon()
        importlib.import_module(f"voice_game.cli.{args.command}").run(args)
        sys.stdout.flush()
    except KeyboardInterrupt:
        return EXIT_INTERRUPTED
    except BrokenPipeError:  # the reader closed the pipe
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 1
    except UserError as error:
        print(error, file=sys.stderr)
        return 1
    except OSError as error:
        path = f" {error.filename}" if error.filename else " a file"
        print(f"I can't use{path}: {error.strerror or error}.", file=sys.stderr)
        return 1
    return 0
