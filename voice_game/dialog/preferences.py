"""Commands that change the voice, its speed, the volume and the verbosity."""

from collections.abc import Iterator
from dataclasses import dataclass

from voice_game.core.effects import Say, Sound, say
from voice_game.core.settings import MAX_VOLUME, SPEEDS, Settings
from voice_game.games.commands import CommandHandler, IllegalMoveError, SlotValues, move


@dataclass
class PreferenceCommands(CommandHandler):
    settings: Settings
    voices: tuple[str, ...]

    def get_slot_values(self) -> SlotValues:
        return {"level": {str(level): level for level in range(1, MAX_VOLUME + 1)}}

    @move("faster")
    def increase_speed(self) -> Iterator[Say]:
        yield self._set_speed([s for s in SPEEDS if s > self.settings.speed])

    @move("slower")
    def decrease_speed(self) -> Iterator[Say]:
        yield self._set_speed([s for s in reversed(SPEEDS) if s < self.settings.speed])

    @move("normal_speed")
    def reset_speed(self) -> Iterator[Say]:
        yield self._set_speed([1.0])

    def _set_speed(self, speeds: list[float]) -> Say:
        if not speeds:
            raise IllegalMoveError("no_further")
        self.settings.speed = speeds[0]
        return say("speed", percent=round(speeds[0] * 100))

    @move("louder")
    def increase_volume(self) -> Iterator[Say]:
        yield from self.set_volume(self.settings.speech_volume + 1)

    @move("quieter")
    def decrease_volume(self) -> Iterator[Say]:
        yield from self.set_volume(self.settings.speech_volume - 1)

    @move("volume")
    def set_volume(self, level: int) -> Iterator[Say]:
        self.settings.speech_volume = _validate_volume(level)
        yield say("volume", level=level)

    @move("louder_effects")
    def increase_effects_volume(self) -> Iterator[Say | Sound]:
        yield from self.set_effects_volume(self.settings.effects_volume + 1)

    @move("quieter_effects")
    def decrease_effects_volume(self) -> Iterator[Say | Sound]:
        yield from self.set_effects_volume(self.settings.effects_volume - 1)

    @move("effects_volume")
    def set_effects_volume(self, level: int) -> Iterator[Say | Sound]:
        self.settings.effects_volume = _validate_volume(level)
        yield Sound.BEEP
        yield say("effects_volume", level=level)

    @move("next_voice", when=lambda self: len(self.voices) > 1)
    def select_next_voice(self) -> Iterator[Say]:
        index = self.voices.index(self.settings.voice) if self.settings.voice in self.voices else 0
        self.settings.voice = self.voices[(index + 1) % len(self.voices)]
        yield say("voice", voice=self.settings.voice)

    @move("say_less")
    def decrease_verbosity(self) -> Iterator[Say]:
        self.settings.verbosity = "normal" if self.settings.verbosity == "full" else "brief"
        yield say(f"verbosity_{self.settings.verbosity}")

    @move("say_more")
    def increase_verbosity(self) -> Iterator[Say]:
        self.settings.verbosity = "normal" if self.settings.verbosity == "brief" else "full"
        yield say(f"verbosity_{self.settings.verbosity}")


def _validate_volume(level: int) -> int:
    if not 1 <= level <= MAX_VOLUME:
        raise IllegalMoveError("no_further")
    return level
