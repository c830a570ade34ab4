"""Loads, numbers and saves sets of word sheets."""

import zlib
from collections.abc import Sequence
from datetime import UTC, datetime
from pathlib import Path

import msgspec

from voice_game.core.cards import Card
from voice_game.core.errors import UserError
from voice_game.core.paths import get_data_directory
from voice_game.decks.sheets import SheetSet
from voice_game.decks.text import sanitize_text
from voice_game.storage.store import VersionedFile

SET_NUMBERS = range(100, 1000)


def get_sheets_directory() -> Path:
    return get_data_directory() / "sheets"


def get_sheet_set_path(number: int) -> Path:
    return get_sheets_directory() / f"set-{number}.json"


def _open_file(path: Path) -> VersionedFile[SheetSet]:
    return VersionedFile(path, SheetSet, "holds", 50_000_000)


def load_sheet_sets(warnings: list[str]) -> list[SheetSet]:
    sets_by_number: dict[int, SheetSet] = {}
    duplicates = set()
    for path in sorted(get_sheets_directory().glob("[!.]*.json")):
        try:
            sheet_set = _open_file(path).load()
        except OSError, ValueError:
            warnings.append(
                f"The word sheets in {sanitize_text(path.name)} are damaged or from a "
                "later version; copy the file again, or print a new set."
            )
            continue
        if sets_by_number.setdefault(sheet_set.number, sheet_set).teams != sheet_set.teams:
            duplicates.add(sheet_set.number)
    # Guessing between two sets would have the referee listening for the wrong words.
    for number in sorted(duplicates):
        del sets_by_number[number]
        warnings.append(f"Two sets of word sheets have the number {number}; remove one's file.")
    return list(sets_by_number.values())


def save_sheet_set(sheet_set: SheetSet) -> None:
    _open_file(get_sheet_set_path(sheet_set.number)).save(sheet_set)


def create_sheet_set(first: Sequence[Card], second: Sequence[Card]) -> SheetSet:
    """Return a set of the two sheets, with a number that no other local set has."""
    teams = (tuple(first), tuple(second))
    sets = load_sheet_sets([])
    for sheet_set in sets:
        if sheet_set.teams == teams:
            return sheet_set
    used_numbers = {sheet_set.number for sheet_set in sets}
    free_numbers = [
        number
        for number in SET_NUMBERS
        if number not in used_numbers and not get_sheet_set_path(number).exists()
    ]
    if not free_numbers:
        raise UserError(
            f"Every set number is in use; delete old sets from "
            f"{sanitize_text(get_sheets_directory())}."
        )
    # Counting up from 1 would give sets printed on different machines the same number.
    number = free_numbers[zlib.crc32(msgspec.json.encode(teams)) % len(free_numbers)]
    return SheetSet(number, datetime.now(UTC), teams)
