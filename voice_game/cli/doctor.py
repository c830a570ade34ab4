"""`voice-game doctor`: tests each component, and says and prints how to fix each fault."""

import contextlib
import sys
import time
from argparse import Namespace
from collections.abc import Callable

import numpy as np

from voice_game.audio.devices import DeviceManager
from voice_game.audio.stream import list_device_names
from voice_game.core.cards import Card
from voice_game.core.effects import Ear
from voice_game.core.errors import UserError
from voice_game.core.files import write_atomically
from voice_game.core.outputs import Speech
from voice_game.core.speech import SAMPLE_RATE, Focus, Guessed, Utterance
from voice_game.lexicon.normalization import split_words
from voice_game.recognition.engines import create_listener
from voice_game.runtime.audio_output import AudioOutput
from voice_game.runtime.pipeline import RecognitionPipeline
from voice_game.storage.data_directory import DataDirectory
from voice_game.storage.deck_repository import load_library
from voice_game.synthesis.synthesizer import fetch_voices

GREETING = "hello referee"
ECHO_TEST = "I am checking that I do not take my own words for yours."
TIMEOUT = 8.0  # seconds
MAX_CPU_LOAD = 0.8  # CPU seconds for each second of speech


def run(args: Namespace) -> None:
    data_directory = DataDirectory()
    data_directory.acquire_lock()
    with contextlib.closing(Doctor(data_directory, args)) as doctor:
        for check in (
            doctor.check_output,
            doctor.check_models,
            doctor.check_room,
            doctor.check_files,
        ):
            doctor.run_check(check)
        if doctor.fault_count:
            for kind, output in ("Microphones", False), ("Speakers and earpieces", True):
                doctor.report_finding(f"{kind}: {'; '.join(list_device_names(output)) or 'none'}.")
            doctor.report_finding(f"Faults found: {doctor.fault_count}.")
            sys.exit(1)
        doctor.report_finding("All is well.")


class Doctor:
    def __init__(self, data_directory: DataDirectory, args: Namespace) -> None:
        self.data_directory, self.settings, self.out = (
            data_directory,
            data_directory.load_settings(vars(args)),
            sys.stdout,
        )
        self.fault_count = 0
        self.pipeline: RecognitionPipeline | None = None
        self.devices = DeviceManager(self.settings)
        self.audio_output = AudioOutput(self.settings, self.devices.get_mixer)
        self.unplugged = self.devices.open_all()

    def close(self) -> None:
        self.audio_output.close()
        self.devices.close()

    def run_check(self, check: Callable[[], None]) -> None:
        try:
            check()
        except UserError as error:
            self.report_fault(str(error))

    def report_fault(self, remedy: str) -> None:
        self.fault_count += 1
        self.report_finding(f"Fault: {remedy}")

    def report_finding(self, finding: str) -> list[str]:
        """Say and print a finding. Returns what the listener heard meanwhile."""
        print(finding, file=self.out, flush=True)
        self.audio_output.play_output(Speech(finding))
        return self._listen_until(lambda _: self.audio_output.is_idle, 120)

    def _listen_until(self, is_done: Callable[[list[str]], bool], seconds: float) -> list[str]:
        heard: list[str] = []
        deadline = time.monotonic() + seconds
        while not is_done(heard) and time.monotonic() < deadline:
            time.sleep(0.02)
            microphone, speaker, *_ = self.devices.get_buffers()
            if self.pipeline and microphone:
                events = self.pipeline.process_buffers(microphone, speaker, None, None)
                heard += [event.text for event, _ in events if isinstance(event, Utterance)]
        return heard

    def check_output(self) -> None:
        try:
            fetch_voices()
            self.audio_output.warm_up().result()
        except UserError as error:
            self.audio_output.voices = self.audio_output.voices[-1:]
            self.report_fault(str(error))
        for absence in self.unplugged.values():
            self.report_fault(str(absence))
        if self.devices.speaker.stream:
            self.report_finding("The speaker is open. If you can't hear this, turn it up.")
        if self.devices.earpiece.stream:
            self.report_finding("Next, a sentence for the earpiece alone.")
            self.audio_output.play_output(Speech("This is the earpiece.", Ear.BOTH))
            self._listen_until(lambda _: self.audio_output.is_idle, TIMEOUT)

    def check_models(self) -> None:
        listener = create_listener(self.settings.engine or None, self.settings.model or None)
        sentence = "It is big and grey and has a trunk, so is it an elephant?"
        speech = np.pad(
            self.audio_output.render_clause(sentence, SAMPLE_RATE).result(), SAMPLE_RATE // 2
        )
        listener.set_focus(Focus(Card("elephant")))
        start_time = time.process_time()
        heard = [
            e
            for part in np.array_split(speech, len(speech) // 320)
            for e in listener.process_audio(part)
        ]
        cost = (time.process_time() - start_time) * SAMPLE_RATE / len(speech)
        listener.reset()
        if not any(isinstance(event, Guessed) for event in heard):
            raise UserError("The model missed a clear word: choose another with --model.")
        self.report_finding("The models work.")
        if cost > MAX_CPU_LOAD:
            self.report_fault("This machine is slow to hear: use --model tiny, or --engine vosk.")
        else:
            self.report_finding(f"It is fast enough: listening takes {cost:.0%} of one core.")
        for buffer in filter(None, self.devices.get_buffers()):
            buffer.read()  # what was said before now is of no interest
        self.pipeline = RecognitionPipeline(listener)

    def check_room(self) -> None:
        microphone = self.devices.microphone.stream
        if not (self.pipeline and microphone):
            return
        self.pipeline.focus = Focus(phrases=(GREETING,))
        self.report_finding(
            "Please be quiet for a moment, while I learn the sound of my own voice."
        )
        echoes = " ".join(self.report_finding(ECHO_TEST) + self._listen_until(bool, 1))
        if (
            len(set(split_words(echoes)) & set(split_words(ECHO_TEST))) > 2
        ):  # fewer may be any noise
            self.report_fault(
                "I can hear myself: turn the speaker down, or move the microphone away."
            )
        else:
            self.report_finding("There is no troublesome echo.")
        self.report_finding("Now please say hello to the referee.")
        microphone.buffer.peak = 0
        heard = self._listen_until(bool, TIMEOUT)
        if microphone.buffer.peak > 0.99:
            raise UserError("The microphone is overloaded: turn its level down.")
        if not heard:
            remedy = "unmute it" if microphone.buffer.peak < 1e-4 else "turn it up or come closer"
            raise UserError(f"I heard nobody on the microphone: {remedy}, or choose another.")
        self.report_finding(f"The microphone works. I heard: {heard[0]}")

    def check_files(self) -> None:
        library = load_library()
        self.data_directory.load_matches(library)
        for problem in *self.data_directory.warnings, *library.warnings:
            self.report_fault(problem)
        probe = self.data_directory.path / "doctor"
        try:
            write_atomically(probe, bytes(100_000))
            probe.unlink()
        except OSError as error:
            raise UserError(
                f"I can't save in {self.data_directory.path}: {error.strerror}."
            ) from error
