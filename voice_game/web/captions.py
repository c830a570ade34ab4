"""The recent captions, for the clients to display."""

from collections import deque
from dataclasses import dataclass

from voice_game.core.effects import BEEPS, Sound
from voice_game.core.outputs import Caption, Transcript
from voice_game.dialog.views import format_caption

MAX_LINES = 24  # enough for every player's answer and the origin
PACE_LABELS = {Sound.BEEP: "Clock running", Sound.HURRY: "Hurry!", Sound.BUZZ: "", Sound.FOUL: ""}


@dataclass(frozen=True)
class CaptionLine:
    number: int
    text: str


class CaptionHistory:
    def __init__(self) -> None:
        self.recent: deque[CaptionLine] = deque(maxlen=MAX_LINES)
        self.latest: list[CaptionLine] = []  # the last announcement, without transcripts
        self.pace = ""  # of the beeps, for players who cannot hear them

    def add_captions(self, captions: list[Caption]) -> None:
        announced = []
        for caption in captions:
            if isinstance(caption, Sound):
                self.pace = PACE_LABELS.get(caption, self.pace)
            if caption not in BEEPS:
                number = self.recent[-1].number + 1 if self.recent else 0
                self.recent.append(CaptionLine(number, format_caption(caption)))
                announced += [self.recent[-1]] * (not isinstance(caption, Transcript))
        self.latest = announced or self.latest
