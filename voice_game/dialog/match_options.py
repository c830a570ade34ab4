"""Commands for the options that are set before a match, and may change between its rounds."""

from copy import replace

from msgspec import structs

from voice_game.core.cards import Difficulty
from voice_game.core.effects import Say, say
from voice_game.core.hardware import PrivateChannel
from voice_game.core.outputs import Request, Steps
from voice_game.dialog.catalog import RuleWording
from voice_game.dialog.lobby import describe_channel
from voice_game.dialog.session import SessionHandler
from voice_game.games.base import Game
from voice_game.games.commands import IllegalMoveError, SlotValues, move
from voice_game.games.registry import GAMES
from voice_game.games.setup import HouseRules, Player, Setup

CHANNELS: dict[str, object] = {
    "the screen": PrivateChannel.SCREEN,
    **dict.fromkeys(["the earpiece", "the headset"], PrivateChannel.EARPIECE),
    "earbuds": PrivateChannel.EARBUDS,
    **dict.fromkeys(["sheets", "word sheets", "a sheet"], PrivateChannel.SHEET),
    **dict.fromkeys(["one phone", "the shared phone"], PrivateChannel.SHARED_PHONE),
}
DIFFICULTIES = {level.value: level for level in Difficulty} | {"children's": Difficulty.EASY}


def _has_secrets(options: MatchOptionCommands) -> bool:
    return options.game_class.HAS_SECRET_WORDS


class MatchOptionCommands(SessionHandler):
    @property
    def game_class(self) -> type[Game]:
        return GAMES[self.session.game_name]

    @property
    def setup(self) -> Setup:
        return self.session.setup

    def _get_rules(self, include_fixed: bool = False) -> dict[str, RuleWording]:
        """Return the house rules that can be changed now, or with `include_fixed`, all of them."""
        include_fixed = include_fixed or not self.session.match
        rules = self.session.catalog.rules
        return {key: rule for key, rule in rules.items() if include_fixed or not rule.fixed}

    def get_slot_values(self, include_fixed: bool = False) -> SlotValues:
        names = self.game_class.list_categories(self.session.library)
        # "Food" and "drink" both select "food and drink".
        halves = {half: name for name in names for half in name.split(" and ") if half not in names}
        return {
            "category": halves | {name: name for name in names} | {"everything": ""},
            "difficulty": {**DIFFICULTIES, "mixed": None},
            "place": CHANNELS,
            "player": self.setup.get_seats_by_name(),
            "sheets": {str(number): number for number in self.session.library.list_sheet_sets()},
            "rule": {
                phrase: (key, value)
                for key, rule in self._get_rules(include_fixed).items()
                for value, option in rule.options.items()
                for phrase in option.phrasings
            },
        }

    @move("category")
    def set_category(self, category: str) -> Steps:
        self._update_setup(replace(self.setup, category=category))
        yield say("category", category=category or "everything")

    @move("categories")
    def list_categories(self) -> Steps:
        names = self.game_class.list_categories(self.session.library)
        yield say("categories", names=[*names, "everything"])

    @move("difficulty", when=lambda self: self.game_class.HAS_DIFFICULTY)
    def set_difficulty(self, difficulty: Difficulty | None) -> Steps:
        self._update_setup(replace(self.setup, difficulty=difficulty))
        yield say("difficulty", difficulty=difficulty or "mixed")

    @move("rule")
    def set_house_rule(self, rule: tuple[str, str]) -> Steps:
        (key, value), rules = rule, self.setup.rules
        changed_rules = rules.from_options(rules.to_options() | {key: value})
        self._update_setup(replace(self.setup, rules=changed_rules))
        wording = self.session.catalog.rules[key]
        if not wording.fixed:
            self.session.settings.rules[key] = value
        yield self._announce_rule(wording.options[value].announcement)

    @move("house_rules")
    def list_house_rules(self) -> Steps:
        for key, rule in self._get_rules().items():
            current = rule.options[self.setup.rules.to_options()[key]]
            others = [option.phrasings[0] for option in rule.options.values() if option != current]
            examples = ", or ".join(others[:3] + others[3:][-2:])
            yield say("house_rule", now=current.announcement, others=examples)

    def announce_changed_rules(self, rules: HouseRules) -> Steps:
        """Announce each of `rules` that is not the default, unless it has been announced."""
        defaults = type(rules)().to_options()
        for key, value in rules.to_options().items():
            text = self.session.catalog.rules[key].options[value].announcement
            if value != defaults[key] and text not in self.session.lobby.announced_rules:
                yield self._announce_rule(text)

    def _announce_rule(self, text: str) -> Say:
        self.session.lobby.announced_rules.add(text)
        return say("as_is", text=text)

    @move("place", when=_has_secrets)
    def set_default_channel(self, place: PrivateChannel) -> Steps:
        self._require_channel(place)
        players = [Player(player.name) for player in self.setup.players]
        self._update_setup(replace(self.setup, default_channel=place, players=players))
        yield describe_channel(self.setup)
        if place is PrivateChannel.SHARED_PHONE:
            yield Request.INVITE_PHONES

    @move("own_place", when=lambda self: _has_secrets(self) and self.setup.players)
    def set_player_channel(self, player: int, place: PrivateChannel) -> Steps:
        self._require_channel(place)
        self.setup.players[player].channel = place
        spoken_name = next(name for name in CHANNELS if CHANNELS[name] is place)
        yield say("own_place", player=self.setup.players[player].name, place=spoken_name)
        if place is PrivateChannel.SHARED_PHONE:
            yield Request.INVITE_PHONES

    @move(
        "sheet_set", when=lambda self: _has_secrets(self) and self.session.library.list_sheet_sets()
    )
    def select_sheet_set(self, sheets: int) -> Steps:
        self.setup.sheet_set = sheets
        self.setup.default_channel = self.setup.default_channel or PrivateChannel.SHEET
        yield say("place_sheet", sheets=sheets)

    def _require_channel(self, channel: PrivateChannel) -> None:
        if channel not in self.session.equipment.channels | {PrivateChannel.SHARED_PHONE}:
            raise IllegalMoveError(f"no_{channel}")

    def _update_setup(self, proposed: Setup) -> None:
        """Copy `proposed` into the setup, unless it would make the current match unplayable."""
        if self.session.match:
            self.game_class.prepare_setup(proposed, self.session.library)
        for name, value in structs.asdict(proposed).items():
            setattr(self.setup, name, value)
