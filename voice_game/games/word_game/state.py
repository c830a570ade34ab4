"""The phases of a round, and the records that are kept to resolve a dispute."""

from enum import StrEnum
from typing import Annotated

from msgspec import Meta, Struct

from voice_game.core.serialization import stored
from voice_game.games.word_game.timer import Timer

type Team = Annotated[int, Meta(ge=0, le=1)]
type PerTeam[T] = Annotated[list[T], Meta(min_length=2, max_length=2)]


class Phase(StrEnum):
    READY = "ready"  # between rounds
    OPENING = "opening"  # the round is being announced
    HANDING_OVER = "handing_over"  # the word waits for the new giver
    READING = "reading"  # it is being spoken, off the clock
    CALLING = "calling"  # it is being spoken, on the clock
    GUESSING = "guessing"
    SETTLING = "settling"  # the buzz has sounded
    STEAL = "steal"
    ANSWERING = "answering"  # "final answer" has been said, and the answer comes next
    DISPUTE = "dispute"
    OVER = "over"


TIMED_PHASES = (Phase.HANDING_OVER, Phase.CALLING, Phase.GUESSING)
PLAY_PHASES = (*TIMED_PHASES, Phase.READING)
WORD_PHASES = (Phase.GUESSING, Phase.READING, Phase.CALLING)  # the giver has the word
STEAL_PHASES = (Phase.STEAL, Phase.ANSWERING)
IDLE_PHASES = (Phase.READY, Phase.OVER)


class Position(Struct):
    """The state of a round: everything that overruling a call restores."""

    scores: PerTeam[int] = stored("scores", lambda: [0, 0])
    team: Team = stored("team", 0)  # whose turn it is
    giver_rotations: PerTeam[int] = stored("givers", lambda: [0, 0])
    timer: Timer = stored("timer", Timer)
    round_count: int = stored("rounds", 0)  # finished
    turn_count: int = stored("turns", 0)  # finished this round
    word_count: int = stored("words", 0)  # guessed this round


class CallKind(StrEnum):
    GUESS = "guess"
    FOUL = "foul"
    BUZZ = "buzz"
    STEAL_WON = "steal_won"
    STEAL_LOST = "steal_lost"


class Call(Struct):
    """The referee's last call, and the position just before it."""

    kind: CallKind = stored("event")
    before: Position = stored("before")


class Claim(StrEnum):
    FOUL = "foul"
    OVERRULE = "overrule"
    GOT_IT = "got_it"


class Dispute(Struct):
    claim: Claim = stored("claim")
    responding_team: Team = stored("asked")  # must agree
    interrupted_phase: Phase = stored("phase")
