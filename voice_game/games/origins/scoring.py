"""Computes a round's points in each variant. Players are seat indexes."""

from collections.abc import Collection, Mapping, Sequence
from enum import StrEnum
from itertools import combinations

type Points = dict[int, int]  # a seat that is left out scored nothing


class Stance(StrEnum):
    CONVICTION = "conviction"
    SAFE = "safe"
    SPIN = "spin"


class PhraseUse(StrEnum):
    """The verdict on a phrase that a story had to include."""

    RIGHT = "right"
    WRONG = "wrong"
    LEFT_OUT = "left_out"


def score_best_story(favourite: int | None, true: Collection[int]) -> Points:
    return {} if favourite is None else {favourite: 2 if favourite in true else 1}


def score_know_it(true: Collection[int], best_wrong: int | None) -> Points:
    return dict.fromkeys(true, 2) | ({} if best_wrong is None else {best_wrong: 1})


def score_place_your_bets(
    stances: Mapping[int, Stance], true: Collection[int], best_spin: int | None
) -> Points:
    spin_count = list(stances.values()).count(Stance.SPIN)

    def score_seat(seat: int) -> int:
        if stances[seat] is Stance.CONVICTION:
            return 2 if seat in true else -2
        if stances[seat] is Stance.SAFE:
            return 1 if seat in true else 0
        return 2 if seat == best_spin and spin_count >= 2 else 0

    return {seat: score_seat(seat) for seat in stances}


def score_daisy_chain(uses: Sequence[PhraseUse]) -> int:
    return uses.count(PhraseUse.RIGHT) - uses.count(PhraseUse.WRONG)


def score_potluck_at_once(uses: Sequence[PhraseUse]) -> int:
    return sum(1 if use is PhraseUse.RIGHT else -1 for use in uses)


def classify_uses(card_count: int, heard: Sequence[int], in_order: bool) -> list[PhraseUse]:
    """Classify each card from the order in which the cards were `heard`.

    If `in_order`, the longest increasing subsequence counts as right, so that one early phrase does
    not invalidate those that it skipped.
    """
    runs = (run for size in range(len(heard), -1, -1) for run in combinations(heard, size))
    right = next(run for run in runs if not in_order or list(run) == sorted(run))
    return [
        PhraseUse.RIGHT
        if card in right
        else PhraseUse.WRONG
        if card in heard
        else PhraseUse.LEFT_OUT
        for card in range(card_count)
    ]


def get_leaders(totals: Sequence[int]) -> list[int]:
    return [seat for seat, total in enumerate(totals) if total == max(totals)]


def get_trailers(totals: Sequence[int]) -> list[int]:
    return get_leaders([-total for total in totals])
