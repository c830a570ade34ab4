"""Commands that start, restore and end a match."""

from copy import deepcopy, replace

from voice_game.core.effects import StopSpeech, say
from voice_game.core.hardware import PHONE_CHANNELS
from voice_game.core.outputs import Request, SavedMatch, Steps
from voice_game.dialog.catalog import get_title
from voice_game.dialog.lobby import Lobby, describe_channel
from voice_game.dialog.match import Match
from voice_game.dialog.match_options import MatchOptionCommands
from voice_game.dialog.session import ACTIVE_PHASES, LOBBY_PHASES, SessionHandler, SessionPhase
from voice_game.games.commands import move
from voice_game.games.registry import GAMES
from voice_game.games.setup import Setup


class LifecycleCommands(SessionHandler):
    @move("start", *LOBBY_PHASES, when=lambda self: self.session.is_game_chosen)
    def start_match(self) -> Steps:
        yield from self._create_match(self.session.setup)

    @move("start_with", *LOBBY_PHASES, when=lambda self: self.session.is_game_chosen)
    def start_with_players(self, number: int) -> Steps:
        session = self.session
        trial = Lobby(session.settings, session.equipment, deepcopy(session.setup))
        list(trial.set_player_count(number))
        yield from self._create_match(trial.setup)

    @move("again", *ACTIVE_PHASES, when=lambda self: self.session.game.is_over)
    def start_rematch(self) -> Steps:
        yield from self._create_match(self.session.setup)

    def _create_match(self, requested: Setup) -> Steps:
        session, setup = self.session, deepcopy(requested)
        game_class = GAMES[session.game_name]
        game_class.prepare_setup(setup, session.library)
        game = game_class(setup=setup, seed=session.rng.getrandbits(32))
        game.library = session.library
        yield from MatchOptionCommands(session).announce_changed_rules(setup.rules)
        session.last_match_number += 1
        session.lobby.setup = deepcopy(requested)
        session.match, session.phase = Match(session.last_match_number, game), SessionPhase.PLAYING
        yield from session.resume_match() if session.is_blocked_by_devices else game.start_match()

    @move("resume_saved", *LOBBY_PHASES, when=lambda self: self.session.saved_matches)
    def restore_match(self) -> Steps:
        session, saved = self.session, self.session.saved_matches[-1]
        game = GAMES[saved.game_name].from_snapshot(saved.state or {}, session.library)
        session.adapt_to_equipment(game.setup)
        if game.setup.category not in game.list_categories(session.library):
            game.setup.category = ""
        game.prepare_setup(game.setup, session.library)
        session.match = Match(session.saved_matches.pop().number, game)
        session.lobby.game_name, session.lobby.setup = game.NAME, deepcopy(game.setup)
        yield say("resumed", game=get_title(game.NAME))
        if game.HAS_SECRET_WORDS:
            yield describe_channel(game.setup)
        yield game.describe_score()
        if PHONE_CHANNELS.intersection(game.setup.channels):
            yield Request.INVITE_PHONES
        yield from session.resume_match()

    @move("forget_saved", *LOBBY_PHASES, when=lambda self: self.session.saved_matches)
    def ask_to_delete_matches(self) -> Steps:
        titles = [get_title(saved.game_name) for saved in self.session.saved_matches]
        yield self.session.request_confirmation(
            say("ask_forget", games=titles), self._delete_matches
        )

    def _delete_matches(self) -> Steps:
        while self.session.saved_matches:
            yield replace(self.session.saved_matches.pop(), state=None)
        yield say("forgotten")

    @move("quit")
    def quit_match_or_program(self) -> Steps:
        session = self.session
        if session.game and session.game.is_over:
            yield from self._end_match()
        elif session.game:
            yield session.request_confirmation(say("ask_quit"), self._end_match)
        elif session.equipment.has_keyboard:
            steps: Steps = iter([say("goodbye"), Request.EXIT])
            yield session.request_confirmation(say("ask_exit"), lambda: steps)
        else:  # with no keyboard, nobody could restart the program
            yield from self.go_to_sleep()

    def _end_match(self) -> Steps:
        assert self.session.match
        yield StopSpeech.EARPIECE
        yield SavedMatch(self.session.match.number, self.session.game_name, None)
        self.session.leave_match(SessionPhase.LOBBY)
        yield self.session.get_status()

    @move("sleep", *LOBBY_PHASES, when=lambda self: self.session.equipment.has_microphone)
    def go_to_sleep(self) -> Steps:
        self.session.leave_match(SessionPhase.ASLEEP)
        yield self.session.get_status()

    @move("wake", *LOBBY_PHASES)
    def wake_up(self) -> Steps:
        yield self.session.get_status()
