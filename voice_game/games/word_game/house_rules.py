"""The house rules that Catch Phrase and Host share."""

from enum import StrEnum

from voice_game.core.serialization import stored
from voice_game.games.setup import HouseRules


class TimerLength(StrEnum):
    X1, X2, X3, X4, X5, X6, X7, X8, X9, X10 = "1", "2", "3", "4", "5", "6", "7", "8", "9", "10"
    OFF = "off"

    @property
    def multiplier(self) -> int:
        return 1 if self is TimerLength.OFF else int(self)


class SkipLimit(StrEnum):
    UNLIMITED = "unlimited"
    ONE_PER_TURN = "one"


class Scoring(StrEnum):
    NORMAL = "normal"
    STEAL_ONLY = "steal"


class TeamMode(StrEnum):
    TWO_TEAMS = "no"
    COOPERATIVE = "yes"


class WordGameRules(HouseRules):
    timer: TimerLength = stored("timer", TimerLength.X1)
    skip_limit: SkipLimit = stored("skips", SkipLimit.UNLIMITED)
    scoring: Scoring = stored("scoring", Scoring.NORMAL)
    team_mode: TeamMode = stored("together", TeamMode.TWO_TEAMS)
