"""`voice-game` and `voice-game play`: open the devices and files, and run the event loop."""

import asyncio
import contextlib
import os
import time
from argparse import Namespace
from collections.abc import Awaitable, Callable
from functools import partial
from random import Random
from typing import TYPE_CHECKING

from voice_game.core.errors import UserError
from voice_game.core.hardware import Device, Equipment, PrivateChannel
from voice_game.core.outputs import Request, Speech
from voice_game.core.settings import Settings
from voice_game.dialog.manager import DialogManager
from voice_game.dialog.session import GameSession
from voice_game.lexicon import dictionary
from voice_game.runtime.effect_runner import EffectRunner
from voice_game.runtime.event_loop import EventLoop
from voice_game.storage.data_directory import DataDirectory
from voice_game.storage.deck_repository import load_library
from voice_game.terminal.line_terminal import LineTerminal

if TYPE_CHECKING:
    from voice_game.audio.devices import DeviceManager
    from voice_game.runtime.audio_output import AudioOutput
    from voice_game.runtime.pipeline import RecognitionPipeline


def run(args: Namespace) -> None:
    storage = DataDirectory()
    storage.acquire_lock()
    settings = storage.load_settings(vars(args))
    library = load_library(args.deck, args.seed)
    is_terminal = os.isatty(0) and os.isatty(1)
    has_keyboard = is_terminal or args.text or args.plain
    equipment = Equipment(has_microphone=not args.text, has_keyboard=has_keyboard)
    if library.list_sheet_sets():
        equipment.channels.add(PrivateChannel.SHEET)

    with contextlib.ExitStack() as stack:
        devices = audio_output = pipeline = None
        if not args.text:
            devices, audio_output, pipeline = _open_audio(args, settings, equipment, stack)
        # Output that is not a terminal may be a log, so it shows words only when that is asked for.
        is_only_channel = args.game and not equipment.channels and not args.phones
        if equipment.has_keyboard or is_only_channel:
            equipment.channels.add(PrivateChannel.SCREEN)
        dictionary.load_source()

        matches, rng = storage.load_matches(library), Random(args.seed)
        session = GameSession(library, settings, equipment, rng, matches, storage.last_match_number)
        runner = EffectRunner(DialogManager(session), storage, audio_output, pipeline)
        stack.callback(storage.writer.close)
        event_loop = EventLoop(runner, devices)
        read_input: Callable[[], Awaitable[None]]
        if is_terminal and not (args.text or settings.plain or os.environ.get("TERM") == "dumb"):
            from voice_game.terminal.fullscreen import FullScreenTerminal

            read_input = FullScreenTerminal(runner).read_input
        else:
            terminal = LineTerminal(runner, is_log=args.service)
            read_input = partial(terminal.read_input, event_loop.submit_line)

        def greet() -> None:
            for warning in *storage.warnings, *library.warnings:
                runner.announce(warning)
            greeting = runner.dialog.greet(args.game or "")
            runner.run_outputs(greeting + [Request.INVITE_PHONES] * args.phones)

        asyncio.run(event_loop.run(read_input, greet))


def _open_audio(
    args: Namespace, settings: Settings, equipment: Equipment, stack: contextlib.ExitStack
) -> tuple[DeviceManager, AudioOutput, RecognitionPipeline]:
    from voice_game.audio.devices import DeviceManager
    from voice_game.recognition.engines import create_listener
    from voice_game.runtime.audio_output import AudioOutput
    from voice_game.runtime.pipeline import RecognitionPipeline
    from voice_game.synthesis.synthesizer import fetch_voices

    devices = stack.enter_context(contextlib.closing(DeviceManager(settings)))
    # At boot, or for an earpiece from the settings file, the game waits for what is missing.
    for role, error in devices.open_all().items():
        is_required = role in (Device.MICROPHONE, Device.SPEAKER) or args.earpiece or args.headset
        if is_required and not args.service:
            raise error

    audio_output = stack.enter_context(contextlib.closing(AudioOutput(settings, devices.get_mixer)))
    try:
        fetch_voices()
        voice = audio_output.warm_up()
        pipeline = RecognitionPipeline(
            create_listener(settings.engine or None, settings.model or None)
        )
        voice.result()
    except UserError as error:
        if args.service:  # nobody sees the output, so say it
            audio_output.voices = audio_output.voices[-1:]
            audio_output.play_output(Speech(str(error)))
            while not audio_output.is_idle and not devices.missing:
                time.sleep(0.1)
        raise

    for buffer in filter(None, devices.get_buffers()):
        buffer.read()  # nothing said while loading was meant for the game
    equipment.voices, equipment.has_headset = audio_output.voices, devices.has_headset
    if settings.earpiece:
        stream = devices.earpiece.stream
        may_be_stereo = not stream or stream.is_stereo or devices.has_headset
        equipment.channels |= {PrivateChannel.EARPIECE, *[PrivateChannel.EARBUDS] * may_be_stereo}
    return devices, audio_output, pipeline
