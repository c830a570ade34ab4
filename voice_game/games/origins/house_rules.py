"""The house rules of Origins."""

from enum import StrEnum

from voice_game.core.serialization import stored
from voice_game.games.setup import HouseRules


class Variant(StrEnum):
    KNOW_IT = "know_it"
    BEST_STORY = "best_story"
    PLACE_YOUR_BETS = "place_your_bets"
    FLIP_IT = "flip_it"
    DAISY_CHAIN = "daisy_chain"
    POTLUCK = "potluck"


class MatchLength(StrEnum):
    DEFAULT = "usual"  # depends on the variant
    POINTS_5, POINTS_10, POINTS_15 = "5 points", "10 points", "15 points"
    POINTS_20, POINTS_30 = "20 points", "30 points"
    ROUNDS_1, ROUNDS_2, ROUNDS_3 = "1 rounds", "2 rounds", "3 rounds"
    ROUNDS_5, ROUNDS_10 = "5 rounds", "10 rounds"


DEFAULT_LENGTHS = {
    Variant.KNOW_IT: MatchLength.POINTS_20,
    Variant.BEST_STORY: MatchLength.POINTS_15,
    Variant.PLACE_YOUR_BETS: MatchLength.POINTS_20,
    Variant.FLIP_IT: MatchLength.POINTS_10,
    Variant.DAISY_CHAIN: MatchLength.ROUNDS_3,
    Variant.POTLUCK: MatchLength.POINTS_10,
}


class ChaosFrequency(StrEnum):
    SOMETIMES = "some"
    NEVER = "none"
    ALWAYS = "always"


class InputMethod(StrEnum):
    """How a player submits a secret."""

    IN_TURN = "in_turn"  # at the headset, the keyboard or a shared phone
    PAPER = "paper"
    ALOUD = "aloud"
    PHONE = "phone"  # not an option: it applies to each player who has joined by phone


class SabotageMethod(StrEnum):
    TAG_ALONG = "tag_along"
    DRAG_ALONG = "drag_along"
    SWAP = "swap"


class SabotageRule(StrEnum):
    NONE = "none"
    ALL = "tag_along drag_along swap"
    ONLY_TAG_ALONG, ONLY_DRAG_ALONG, ONLY_SWAP = "tag_along", "drag_along", "swap"
    NO_TAG_ALONG = "drag_along swap"
    NO_DRAG_ALONG = "tag_along swap"
    NO_SWAP = "tag_along drag_along"

    @property
    def methods(self) -> list[SabotageMethod]:
        return [method for method in SabotageMethod if method in self.split()]


class SwapScope(StrEnum):
    ROUND = "round"
    TOTALS = "totals"


class PotluckOrder(StrEnum):
    ANY = "free"
    AS_DRAWN = "matters"


class PotluckDraw(StrEnum):
    AT_ONCE = "at_once"
    ONE_BY_ONE = "one_by_one"


class OriginsRules(HouseRules):
    variant: Variant = stored("way", Variant.KNOW_IT)
    length: MatchLength = stored("length", MatchLength.DEFAULT)
    chaos: ChaosFrequency = stored("chaos", ChaosFrequency.SOMETIMES)
    input_method: InputMethod = stored("secrets", InputMethod.IN_TURN)
    sabotage: SabotageRule = stored("sabotage", SabotageRule.NONE)
    swap_scope: SwapScope = stored("swap", SwapScope.ROUND)
    potluck_order: PotluckOrder = stored("sequence", PotluckOrder.ANY)
    potluck_draw: PotluckDraw = stored("draw", PotluckDraw.AT_ONCE)

    @classmethod
    def list_options(cls) -> dict[str, list[str]]:
        options = super().list_options()
        options["secrets"].remove(InputMethod.PHONE)
        return options
