"""The chaos effects that the game applies itself, keyed by a card's `effect` column.

A card with any other effect is only read out. `totals` are the scores before the round. While they
are all equal, no player is first or last.
"""

from collections.abc import Callable, Sequence

from voice_game.games.origins.scoring import get_leaders, get_trailers

BACKWARDS = "backwards"  # stories go round the other way

Scores = Sequence[int]  # by seat


def _get_first_seats(totals: Scores) -> list[int]:
    return get_leaders(totals) if len(set(totals)) > 1 else []


def _get_last_seats(totals: Scores) -> list[int]:
    return get_trailers(totals) if len(set(totals)) > 1 else []


DEALER_EFFECTS: dict[str, Callable[[int, Scores], list[int]]] = {
    "leader deals": lambda due, totals: _get_first_seats(totals),
    "last deals": lambda due, totals: _get_last_seats(totals),
    "dealer swaps": lambda due, totals: [(due - 1) % len(totals)],
}


def choose_dealer(effect: str, due: int, totals: Scores) -> int:
    """Return the dealer under `effect`: the first candidate clockwise from the `due` seat."""
    candidates = DEALER_EFFECTS[effect](due, totals) if effect in DEALER_EFFECTS else []
    return min(candidates or [due], key=lambda seat: (seat - due) % len(totals))


def _transfer_points(points: Scores, payers: list[int], payees: list[int]) -> list[int]:
    """Move one point from each of `payers` to each of `payees`."""
    return [
        earned + len(payers) * (seat in payees) - len(payees) * (seat in payers)
        for seat, earned in enumerate(points)
    ]


def _apply_double(points: Scores, totals: Scores, dealer: int) -> list[int]:
    return [2 * earned for earned in points]


def _apply_underdog(points: Scores, totals: Scores, dealer: int) -> list[int]:
    return [
        3 * earned if seat in _get_last_seats(totals) and earned > 0 else earned
        for seat, earned in enumerate(points)
    ]


def _apply_pass_left(points: Scores, totals: Scores, dealer: int) -> list[int]:
    return [points[seat - 1] for seat in range(len(points))]


def _apply_dealers_cut(points: Scores, totals: Scores, dealer: int) -> list[int]:
    return [max(points) if seat == dealer else earned for seat, earned in enumerate(points)]


def _apply_robin_hood(points: Scores, totals: Scores, dealer: int) -> list[int]:
    return _transfer_points(points, _get_first_seats(totals), _get_last_seats(totals))


def _apply_pickpocket(points: Scores, totals: Scores, dealer: int) -> list[int]:
    return _transfer_points(
        points, [dealer], [seat for seat, earned in enumerate(points) if earned > 0]
    )


def _apply_consolation(points: Scores, totals: Scores, dealer: int) -> list[int]:
    return [1 if earned <= 0 and seat != dealer else earned for seat, earned in enumerate(points)]


SCORING_EFFECTS: dict[str, Callable[[Scores, Scores, int], list[int]]] = {
    "double": _apply_double,
    "underdog": _apply_underdog,
    "pass left": _apply_pass_left,
    "dealer's cut": _apply_dealers_cut,
    "robin hood": _apply_robin_hood,
    "pickpocket": _apply_pickpocket,
    "consolation": _apply_consolation,
}


def apply_scoring_effect(effect: str, points: Scores, totals: Scores, dealer: int) -> list[int]:
    """Return the round's `points` after `effect`."""
    return (
        SCORING_EFFECTS[effect](points, totals, dealer)
        if effect in SCORING_EFFECTS
        else list(points)
    )
