"""Commands that add and remove players between the rounds of a match."""

from copy import deepcopy
from dataclasses import dataclass

from voice_game.core.effects import Checkpoint, say
from voice_game.core.hardware import PrivateChannel
from voice_game.core.outputs import Request, Steps
from voice_game.dialog.lobby import describe_seating, parse_new_players
from voice_game.games.base import Game
from voice_game.games.commands import CommandHandler, IllegalMoveError, move
from voice_game.games.setup import Player


@dataclass
class SeatingCommands(CommandHandler):
    """Scores are kept, and so are the teams, as far as alternate seating allows."""

    game: Game

    @property
    def _has_teams(self) -> bool:
        return self.game.has_teams(self.game.setup)

    @move("seating")
    def announce_seating(self) -> Steps:
        yield from describe_seating(self.game.setup, self._has_teams)

    @move("add")
    def add_players(self, text: str) -> Steps:
        setup = self.game.setup
        if not setup.players:
            raise IllegalMoveError("just_sit_down")
        # With no default channel, every player has a phone.
        needs_phone = self.game.HAS_SECRET_WORDS and not setup.default_channel
        channel = PrivateChannel.PHONE if needs_phone else None
        names = parse_new_players(text, setup)
        first_new_seat, had_teams = len(setup.players), self._has_teams
        yield from self._replace_players(
            [*setup.players, *(Player(name, channel) for name in names)]
        )
        for seat, name in enumerate(names, first_new_seat):
            key = "joins_team" if had_teams else "joins"
            neighbour = setup.players[seat - 1].name
            yield say(key, player=name, team=setup.teams[seat % 2], neighbour=neighbour)
        if self._has_teams and not had_teams:
            yield from self.announce_seating()
        if needs_phone:
            yield Request.INVITE_PHONES

    @move("remove", when=lambda self: self.game.setup.players)
    def remove_player(self, player: int) -> Steps:
        setup, had_teams = self.game.setup, self._has_teams
        players, last = [*setup.players], len(setup.players) - 1
        leaver = players.pop(player)
        # Closing the gap would put everyone after it on the other team.
        fills_gap = had_teams and player < last
        if fills_gap:
            players.insert(player, players.pop())
        yield from self._replace_players(players)
        yield say("removed", player=leaver.name)
        if fills_gap:
            yield say("takes_seat", player=players[player].name, team=setup.teams[player % 2])

    def _replace_players(self, players: list[Player]) -> Steps:
        game, trial = self.game, deepcopy(self.game.setup)
        trial.players = deepcopy(players)
        game.prepare_setup(trial, game.library)
        if not players or trial.rules != game.setup.rules:  # as when teams would have to merge
            raise IllegalMoveError("cannot_reseat")
        yield Checkpoint()
        game.replace_players(players)
