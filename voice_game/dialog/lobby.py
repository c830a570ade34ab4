"""Commands that choose a game and seat the players."""

import re
from dataclasses import dataclass, field
from enum import Enum, auto

from voice_game.core.effects import Say, say
from voice_game.core.hardware import Equipment, PrivateChannel
from voice_game.core.outputs import Enrollment, Steps
from voice_game.core.settings import Settings
from voice_game.core.speech import WAKE_WORD, Samples
from voice_game.dialog.catalog import get_title, load_catalog
from voice_game.games.commands import CommandHandler, IllegalMoveError, SlotValues, move
from voice_game.games.registry import GAMES
from voice_game.games.setup import MAX_NAME_LENGTH, MAX_PLAYERS, Player, Setup, get_default_name
from voice_game.lexicon.normalization import split_words


class LobbyPhase(Enum):
    CHOOSING = auto()
    SETTING_UP = auto()
    ROLL_CALL = auto()


def normalize_name(text: str) -> str:
    name = " ".join(re.findall(r"\w[\w'’-]*", text))
    if not 0 < len(name) <= MAX_NAME_LENGTH or name.casefold() == WAKE_WORD:
        raise IllegalMoveError("bad_name", longest=MAX_NAME_LENGTH)
    return name.title() if name.islower() else name


def _parse_names(text: str, at_spaces: bool = False) -> list[str]:
    """Split `text` at commas and "and" or, with `at_spaces` and no comma, at spaces too."""
    separator = r"\band\b|[\s&]" if at_spaces and "," not in text else r"\band\b|[,&]"
    names = [
        normalize_name(piece) for piece in re.split(separator, text) if re.search(r"\w", piece)
    ]
    if len({name.casefold() for name in names}) < len(names):
        raise IllegalMoveError("same_name")
    return names


def parse_new_players(text: str, setup: Setup) -> list[str]:
    """Return the names to add to `setup`. A bare number N means "Player N"."""
    numbers = {tuple(split_words(str(n))): get_default_name(n) for n in range(1, MAX_PLAYERS + 1)}
    names = [numbers.get(tuple(split_words(name)), name) for name in _parse_names(text)]
    if not names:
        raise IllegalMoveError("bad_name", longest=MAX_NAME_LENGTH)
    if len(set(names)) < len(names):
        raise IllegalMoveError("same_name")
    for name in names:
        if setup.find_seat(name) is not None:
            raise IllegalMoveError("already_playing", player=name)
    if len(setup.players) + len(names) > MAX_PLAYERS:
        raise IllegalMoveError("too_many", most=MAX_PLAYERS)
    return names


def describe_seating(setup: Setup, in_teams: bool) -> list[Say]:
    if not (names := setup.names):
        return [say("nobody_named")]
    if not in_teams:
        return [say("players_are", players=names)]
    return [
        say("team_is", team=team, players=names[index::2]) for index, team in enumerate(setup.teams)
    ]


def describe_channel(setup: Setup) -> Say:
    channel = setup.default_channel or PrivateChannel.PHONE
    return say(f"place_{channel.replace(' ', '_')}", sheets=setup.sheet_set)


def _has_teams(lobby: Lobby) -> bool:
    return GAMES[lobby.game_name].HAS_TEAMS


def _has_players(lobby: Lobby) -> bool:
    return bool(lobby.setup.players)


@dataclass
class Lobby(CommandHandler):
    settings: Settings
    equipment: Equipment
    setup: Setup = field(default_factory=Setup)
    game_name: str = ""
    phase: LobbyPhase = LobbyPhase.CHOOSING
    phone_names: set[str] = field(default_factory=set)  # keep their phones when reseated
    announced_rules: set[str] = field(default_factory=set)  # since the game was chosen
    utterance_samples: Samples | None = None  # of the command being executed, if it was spoken

    @property
    def current_phase(self) -> LobbyPhase:
        return self.phase

    def get_slot_values(self) -> SlotValues:
        return {
            "game": {name: game for game in GAMES for name in load_catalog(game).names},
            "number": {str(number): number for number in range(1, MAX_PLAYERS + 1)},
            "player": self.setup.get_seats_by_name(),
            "team": {name: team for team, name in enumerate(self.setup.teams)},
        }

    def get_status(self) -> Say:
        if self.phase is LobbyPhase.CHOOSING:
            # With no private channel, list the games that need none first.
            has_none = not self.equipment.channels
            games = sorted(GAMES, key=lambda game: has_none and GAMES[game].HAS_SECRET_WORDS)
            *leading, last = map(get_title, games)
            return say("choose_game", most=", ".join(leading), last=last)
        return say("roll_call" if self.phase is LobbyPhase.ROLL_CALL else "setting_up")

    @move("choose", LobbyPhase.CHOOSING, LobbyPhase.SETTING_UP)
    def choose_game(self, game: str) -> Steps:
        self.game_name, self.phase = game, LobbyPhase.SETTING_UP
        game_class = GAMES[game]
        self.setup.category, self.setup.rules = (
            "",
            game_class.RULES.from_options(self.settings.rules),
        )
        self.announced_rules.clear()
        yield say("introduction")
        if game_class.HAS_SECRET_WORDS and None in self.setup.channels:
            yield say("no_place")
            return
        if game_class.HAS_SECRET_WORDS:
            yield describe_channel(self.setup)
        yield self.get_status()
        if game_class.HAS_SECRET_WORDS and self.equipment.has_microphone:
            yield say("offer_no_gestures" if self.equipment.has_headset else "offer_roll_call")

    @move("count", LobbyPhase.SETTING_UP)
    def set_player_count(self, number: int) -> Steps:
        if number != len(self.setup.players):
            self._replace_players([get_default_name(seat + 1) for seat in range(number)])
        yield say("counted" if number > 1 else "alone", number=number)

    @move("players", LobbyPhase.SETTING_UP)
    def set_players(self, text: str) -> Steps:
        self._replace_players(_parse_names(text, at_spaces=True))
        yield from self.announce_seating()

    @move("roll_call", LobbyPhase.SETTING_UP)
    def start_roll_call(self) -> Steps:
        self._replace_players([])
        self.phase = LobbyPhase.ROLL_CALL
        yield self.get_status()

    @move("add", LobbyPhase.SETTING_UP, LobbyPhase.ROLL_CALL)
    def add_players(self, text: str) -> Steps:
        for name in parse_new_players(text, self.setup):
            yield from self.seat_player(name)

    @move("introduce", LobbyPhase.ROLL_CALL)
    def introduce_player(self, text: str) -> Steps:
        name = normalize_name(text.split()[0])
        yield from self.seat_player(name)
        if self.utterance_samples is not None:
            yield Enrollment(name, self.utterance_samples)

    @move("everyone", LobbyPhase.ROLL_CALL)
    def end_roll_call(self) -> Steps:
        self.phase = LobbyPhase.SETTING_UP
        yield from self.announce_seating()
        yield self.get_status()

    @move("remove", LobbyPhase.SETTING_UP, LobbyPhase.ROLL_CALL, when=_has_players)
    def remove_player(self, player: int) -> Steps:
        self.setup.first_seat = 0
        yield say("removed", player=self.setup.players.pop(player).name)

    def seat_player(self, text: str, by_phone: bool = False) -> Steps:
        """Give the name `text` the next seat, unless it already has one."""
        name = normalize_name(text)
        if (seat := self.setup.find_seat(name)) is None:
            if (seat := len(self.setup.players)) == MAX_PLAYERS:
                raise IllegalMoveError("too_many", most=MAX_PLAYERS)
            self.setup.players.append(self._create_player(name))
        if by_phone:
            self.phone_names.add(name.casefold())
            self.setup.players[seat].channel = PrivateChannel.PHONE
        yield say("joined", player=name)

    @move("seating", LobbyPhase.SETTING_UP)
    def announce_seating(self) -> Steps:
        yield from describe_seating(self.setup, GAMES[self.game_name].has_teams(self.setup))

    @move("teams", LobbyPhase.SETTING_UP, when=_has_teams)
    def set_team_names(self, text: str) -> Steps:
        names = _parse_names(text)
        names = _parse_names(text, at_spaces=True) if len(names) == 1 else names
        if len(names) != 2:
            raise IllegalMoveError("two_teams")
        self.setup.teams = names[0], names[1]
        yield say("teams_are", teams=names)

    @move("first_team", LobbyPhase.SETTING_UP, when=_has_teams)
    def set_first_team(self, team: int) -> Steps:
        self.setup.first_seat = team % len(self.setup.channels)
        yield say("goes_first", who=self.setup.teams[team])

    @move("first_player", LobbyPhase.SETTING_UP, when=_has_players)
    def set_first_player(self, player: int) -> Steps:
        self.setup.first_seat = player
        yield say("goes_first", who=self.setup.players[player].name)

    def _replace_players(self, names: list[str]) -> None:
        if len(names) > MAX_PLAYERS:
            raise IllegalMoveError("too_many", most=MAX_PLAYERS)
        self.setup.players, self.setup.first_seat = [self._create_player(name) for name in names], 0

    def _create_player(self, name: str) -> Player:
        return Player(name, PrivateChannel.PHONE if name.casefold() in self.phone_names else None)
