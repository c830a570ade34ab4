"""Whole games of each way. Every total here is worked out by hand from the rules."""

import pytest
from support.origins_session import NAMES, SAYINGS, OriginsSession, create_origins_library
from support.scripted_session import ScriptedSession

from voice_game.core.cards import Certainty, ChaosCard, Saying
from voice_game.core.effects import Sound
from voice_game.decks.deck import Deck, DeckKind
from voice_game.decks.library import Library


def test_two_utterances_start_a_match():
    script = ScriptedSession("origins", library=create_origins_library(), channels=())
    assert "from 1 to 3" in script.say("start")
    assert script.scores == [0, 0, 0]
    assert (
        ScriptedSession(
            "origins", "start with twelve players", library=create_origins_library()
        ).scores
        == [0] * 12
    )


def test_two_players_are_too_few():
    script = ScriptedSession("origins", library=create_origins_library())
    assert "three players" in script.say("start with two players")
    assert script.game is None


def test_know_it_to_twenty():
    script = OriginsSession(names=NAMES[:3])
    rounds = {  # Ben is right whenever he plays, and the other answer is the best wrong one
        "Ann": ("points to Ben", [0, 2, 1]),
        "Ben": ("points to Ann and Cat", [2, 0, 2]),
        "Cat": ("points to Ben", [1, 2, 0]),
    }
    totals = [0, 0, 0]
    for dealer in list(rounds) * 4 + ["Ann", "Ben"]:
        assert f"{dealer}, who was right" in script.tell_stories() + script.say("whose turn")
        ruling, points = rounds[dealer]
        script.say(ruling, "ready")
        totals = [total + gained for total, gained in zip(totals, points, strict=True)]
        assert script.scores == totals
    assert totals == [14, 18, 15]
    script.tell_stories()
    assert "Ben wins, with 20" in script.say("points to Ben")
    assert Sound.WIN in script.outputs
    assert script.game.is_over


def test_the_dealer_picks_the_best_of_several_wrong_answers():
    script = OriginsSession()
    script.tell_stories()
    assert "wrong answer" in script.say("points to number 3")
    script.say("I pick Cat")  # she was right, so is not on offer
    assert script.scores == [0, 0, 0, 0]
    script.say("I pick player four")
    assert script.scores == [0, 0, 2, 1]


def test_a_pass_cannot_be_the_best_wrong_answer():
    script = OriginsSession()
    script.say("pass", "done", "pass", "no true answers")
    assert script.scores == [0, 0, 1, 0]


def test_when_everyone_passes_the_origin_is_still_told():
    script = OriginsSession()
    reply = script.say("pass", "pass", "pass")
    assert "The true tale." in reply
    assert "No points" in reply


@pytest.mark.parametrize(
    ("certainty", "word"),
    list(zip(Certainty, ("certain", "likely", "disputed", "mystery"), strict=True)),
)
def test_the_reveal_says_how_certain_it_is_with_meaning_and_fact(certainty, word):
    script = OriginsSession(
        cards=create_origins_library(
            sayings=[Saying("a pig", "Farms.", "Greed.", "Oink.", certainty)]
        )
    )
    assert "Farms" not in script.opening
    reveal = script.tell_stories()
    assert all(part in reveal for part in (word, "Farms.", "Greed.", "Oink."))


def test_a_card_with_only_an_origin():
    script = OriginsSession(cards=create_origins_library(sayings=[Saying("a pig", "Farms.")]))
    assert "doesn't say" in script.say("what does it mean")
    assert "Here's the origin. Farms. Ann, who" in script.tell_stories()


def test_best_story_on_paper():
    script = OriginsSession("best story")
    assert "true tale" not in script.say("ready")
    assert "true tale" in script.say("my favourite is Dan")
    script.say("the story was true")
    assert script.scores == [0, 0, 0, 2]
    script.say("ready", "ready", "I pick Ann", "false")
    assert script.scores == [1, 0, 0, 2]


def test_best_story_is_won_at_fifteen():
    script = OriginsSession("best story")
    script.say("ready", "I pick Dan", "false", "referee, give Dan ten points")
    script.say("referee, give Dan three points")
    assert not script.game.is_over
    assert "Dan wins, with 15" in script.say("ready", "ready", "I pick Dan", "false")


def test_best_story_needs_no_paper():
    script = OriginsSession("best story")
    assert "Ben, where does it come from" in script.say("no paper")
    assert "favourite" in script.tell_stories()
    script.say("Cat", "true")
    assert script.scores == [0, 0, 2, 0]


def test_bets_with_a_lone_spin_and_a_negative_total():
    script = OriginsSession("place your bets")
    script.place_bets("conviction", "spin", "safe")
    assert "Cat spun alone" in script.say("points to Cat and Dan")
    assert script.scores == [0, -2, 0, 1]
    assert "Ben on minus 2" in script.say("score")

    script.say("ready")
    script.place_bets("spin", "spin", "conviction")  # Cat, Dan, Ann
    script.say("points to Ann and Cat", "I pick Dan")
    assert script.scores == [2, -2, 0, 3]

    script.say("ready")
    script.place_bets("safe", "safe", "conviction")  # Dan, Ann, Ben
    script.say("no true answers")
    assert script.scores == [2, -4, 0, 3]


def test_when_all_spin_nobody_is_asked_for_the_truth():
    script = OriginsSession("place your bets")
    assert "who spun best" in script.place_bets("spin", "spin", "spin")
    script.say("Ben")
    assert script.scores == [0, 2, 0, 0]


def test_passing_does_not_escape_a_conviction_or_make_up_a_pair_of_spins():
    script = OriginsSession("place your bets")
    script.say("ready", "conviction", "pass", "spin", "pass", "spin", "done")
    assert script.scores == [0, -2, 0, 0]


def test_with_no_paper_every_stance_comes_before_the_first_story():
    script = OriginsSession("place your bets", "no paper")
    assert "Cat" in script.say("safe")
    assert "Ben, playing safe" in script.say("safe", "conviction")
    script.tell_stories()
    script.say("points to Ben and Dan")
    assert script.scores == [0, 1, 0, 2]


def test_a_tie_at_the_target_plays_on():
    script = OriginsSession("play to 5", names=NAMES[:3])
    for ruling in "Ben and Cat", "Ann and Cat", "Ann and Ben":
        script.tell_stories()
        script.say(f"points to {ruling}", "ready")
    script.tell_stories()
    assert "Ben and Cat tie on 6, so we play on" in script.say("points to Ben and Cat")
    script.say("ready")
    script.tell_stories()
    assert "Cat wins, with 7" in script.say("points to Ann")
    assert script.game.is_over


def start_sabotage_round(*rules):
    """Before any sabotage, the round gives Ben 2, Cat -2 and Dan 1."""
    script = OriginsSession("place your bets", *(rules or ["sabotage"]))
    script.place_bets("conviction", "conviction", "safe")
    assert "Any sabotage?" in script.say("points to Ben and Dan")
    return script


@pytest.mark.parametrize(
    ("announced", "totals"),
    [
        ([], [0, 2, -2, 1]),
        (["Cat tags along with Ben"], [0, 2, 2, 1]),
        (["Cat drags along Ben"], [0, -2, -2, 1]),
        (["Cat swaps with Ben"], [0, -2, 2, 1]),
        (["Cat swaps with Ann"], [-2, 2, 0, 1]),
        (["Cat swaps with Ben", "Cat was too late"], [0, 2, -2, 1]),
        # Two on one target. Cat sits first, whoever speaks first: she takes the 2, and leaves -2.
        (["Cat swaps with Ben", "Dan swaps with Ben"], [0, 1, 2, -2]),
        (["Dan swaps with Ben", "Cat swaps with Ben"], [0, 1, 2, -2]),
        (["Dan tags along with Ben", "Cat drags along Ben"], [0, -2, -2, -2]),
    ],
)
def test_sabotage_on_paper(announced, totals):
    script = start_sabotage_round()
    script.say(*announced, "no more sabotage")
    assert script.scores == totals


def test_sabotages_go_clockwise_from_the_dealer_and_not_from_the_first_seat():
    script = OriginsSession("place your bets", "sabotage", "Cat starts")
    script.place_bets("conviction", "safe", "conviction")  # Dan -2, Ann 1, Ben 2
    script.say("points to Ann and Ben", "Ann swaps with Ben", "Dan swaps with Ben", "no")
    assert script.scores == [-2, 1, 0, 2]


@pytest.mark.parametrize(
    ("rules", "totals"), [([], [0, 2, 0, 2]), (["swap totals"], [0, 2, 3, -1])]
)
def test_a_swap_takes_the_round_or_by_house_rule_the_totals(rules, totals):
    script = start_sabotage_round("sabotage", *rules)
    script.say("no", "ready")
    script.place_bets("safe", "conviction", "safe")  # Cat 1, Dan 2, Ann 0: totals 0, 2, -1, 3
    script.say("points to Cat and Dan")
    script.say("Ben swaps with Dan")  # he is dealing
    script.say("Cat swaps with Dan", "no more sabotage")
    assert script.scores == totals


def test_a_late_sabotage_does_nothing_and_is_used_up():
    script = OriginsSession("sabotage")
    script.say("ready", "It was sailors.", "done")
    assert "Too late, Dan" in script.say("referee, Dan swaps with Ben")
    script.tell_stories()
    script.say("points to Ben", "I pick Cat")
    assert "no sabotage to declare" in script.say("Dan swaps with Ben")
    script.say("no more sabotage")
    assert script.scores == [0, 2, 1, 0]

    script.say("ready", "ready")
    script.tell_stories()
    script.say("points to Ann and Cat")
    assert "no sabotage to declare" in script.say("Dan swaps with Ann")


def test_sabotage_is_once_a_game():
    script = start_sabotage_round()
    script.say("Cat swaps with Ben", "no", "ready")
    script.place_bets("safe", "safe", "safe")
    script.say("points to Dan")
    assert "no sabotage to declare" in script.say("Cat tags along with Dan")


def test_a_house_rule_can_allow_only_some_methods():
    script = start_sabotage_round("only tag along")
    script.say("Cat swaps with Ben", "Dan tags along with Ben", "no more sabotage")
    assert script.scores == [0, 2, -2, 2]


def test_a_sabotage_can_take_away_the_win():
    script = OriginsSession("sabotage", "1 round")
    script.say("ready")
    script.tell_stories()
    script.say("points to Ben", "I pick Cat")
    assert "Dan wins, with 2" in script.say("Dan swaps with Ben", "no more sabotage")


def play_chaos_round(effect):
    """From totals of 0, 2, 1 and 0, Ben is due to deal a round that has this card."""
    script = OriginsSession(
        "no chaos", cards=create_origins_library([ChaosCard("Mayhem", "Things happen.", effect)])
    )
    script.tell_stories()
    script.say("points to Ben", "I pick Cat", "referee, chaos every round")
    script.opening = script.say("ready")
    assert "Mayhem. Things happen." in script.opening
    return script


@pytest.mark.parametrize(
    ("effect", "totals"),
    [  # the round itself gives Dan 2 and Cat 1
        ("", [0, 2, 2, 2]),
        ("one of our own", [0, 2, 2, 2]),
        ("Double", [0, 2, 3, 4]),
        ("underdog", [0, 2, 2, 6]),
        ("pass left", [2, 2, 1, 1]),
        ("dealer's cut", [0, 4, 2, 2]),
        ("robin hood", [1, 0, 2, 3]),
        ("pickpocket", [0, 0, 3, 3]),
        ("consolation", [1, 2, 2, 2]),
    ],
)
def test_chaos_that_changes_the_score(effect, totals):
    script = play_chaos_round(effect)
    script.tell_stories()
    script.say("points to Dan", "I pick Cat")
    assert script.scores == totals


@pytest.mark.parametrize(
    ("effect", "dealer", "first"),
    [("leader deals", 1, 2), ("last deals", 3, 0), ("dealer swaps", 0, 1), ("backwards", 1, 0)],
)
def test_chaos_that_changes_roles_lasts_one_round(effect, dealer, first):
    script = play_chaos_round(effect)
    assert (script.game.dealer, script.game.round.teller) == (dealer, first)
    script.say("pass", "pass", "pass")
    assert "Cat deals next" in script.say("whose turn")


@pytest.mark.parametrize(("rule", "fewest", "most"), [("no chaos", 0, 0), ("chaos cards", 3, 20)])
def test_chaos_comes_now_and_then_and_does_not_repeat(rule, fewest, most):
    deck = [ChaosCard(f"Card {number}", "Things happen.") for number in range(24)]
    script = OriginsSession(rule, cards=create_origins_library(deck))
    drawn = []
    for _ in range(60):
        drawn += filter(None, [script.game.round.chaos])
        script.say("pass", "pass", "pass", "ready")
    assert fewest <= len(set(drawn)) == len(drawn) <= most


def test_skipping_a_card_starts_the_round_again():
    script = OriginsSession()
    script.say("done")
    first = script.phrases
    reply = script.say("referee, skip")
    assert script.phrases != first
    assert script.phrases[0] in reply
    assert "Ben" in reply
    assert script.phrases[0] in script.say("what's the phrase")


def test_a_category_is_a_deck_of_sayings():
    ours = Deck("family lore", DeckKind.ORIGINS, sayings=(Saying("doing a Gran", "Gran did."),))
    cards = Library([Deck("idioms", DeckKind.ORIGINS, sayings=SAYINGS), ours])
    assert "doing a Gran" in OriginsSession("category family lore", cards=cards).opening


def test_flip_it_to_ten():
    script = OriginsSession("flip it", names=NAMES[:3])
    script.say("point to Ann")  # the dealer is not racing
    assert script.scores == [0, 0, 0]
    for _ in range(4):
        script.say("point to Ben", "ready", "no winner", "ready", "point to Ben", "ready")
    script.say("the winner is number 2", "ready", "point to Cat", "ready")
    assert script.scores == [0, 9, 1]
    assert "Ben wins, with 10" in script.say("point to Ben")


def tell_story(*phrases):
    return f"Last year we had to {' and later on we had to '.join(phrases)} at the fair. Done."


def test_daisy_chain_for_one_round():
    script = OriginsSession("daisy chain", "1 round")
    first, second = script.phrases
    assert "I heard both, in order" in script.say(tell_story(first, second))
    script.say("agreed")  # Ann: +1 +1

    assert script.phrases[0] == second
    assert "Out of order" in script.say(tell_story(*reversed(script.phrases)))
    script.say("yes")  # Ben: +1 -1

    assert f"I didn't hear: {script.phrases[1]}" in script.say(tell_story(script.phrases[0]))
    script.say(f"reject {script.phrases[0]}", "agreed")  # Cat: -1, and nothing for the other

    script.say("The microphone missed all this. Done.", "accept the first one")
    assert "Ann wins, with 2" in script.say("agreed")
    assert script.scores == [2, 0, -1, 1]


def test_daisy_chain_to_a_target_gives_everyone_the_same_turns():
    script = OriginsSession("daisy chain", "play to 5", names=NAMES[:3])
    for _ in range(2):
        for _ in range(3):
            script.say(tell_story(*script.phrases), "agreed")
        script.say("ready")
    script.say(tell_story(*script.phrases), "agreed")  # Cat deals the third round, and reaches 6
    assert not script.game.is_over
    assert "Cat wins, with 6" in script.say("pass", "pass")


def test_phrases_are_heard_when_inflected_or_split_by_a_pause():
    cards = create_origins_library(sayings=SAYINGS[:2])
    script = OriginsSession("potluck", cards=cards)
    script.say("two cards", "At the party she broke", "the ice by biting the bullet")
    assert "I heard both" in script.say("done")


def test_skipping_keeps_the_chain():
    script = OriginsSession("daisy chain")
    first, second = script.phrases
    script.say("referee, skip")
    assert script.phrases[0] == first
    assert script.phrases[1] != second


def test_potluck_all_at_once():
    script = OriginsSession("potluck", names=NAMES[:3])
    script.say("I bet four")
    one, two, three, _ = script.phrases
    script.say(tell_story(three, one, two), "number 2 was misused", "agreed")  # +1 -1 +1 -1
    script.say("ready", "three cards", "pass", "agreed")  # -3
    script.say("ready", "pass", "ready", "ten cards")
    assert script.scores == [0, -3, 0]
    assert "Ann wins, with 10" in script.say(tell_story(*script.phrases), "agreed")


def test_potluck_in_order_counts_one_early_phrase_as_one_mistake():
    script = OriginsSession("potluck", "order matters")
    script.say("four")
    one, two, three, four = script.phrases
    assert f"Out of order: {four}." in script.say(tell_story(four, one, two, three))
    script.say("agreed")
    assert script.scores == [2, 0, 0, 0]


def test_potluck_one_by_one_ends_at_the_first_misuse_or_the_bet():
    script = OriginsSession("potluck", "one by one")
    script.say("five cards")
    for _ in range(2):
        script.say(tell_story(*script.phrases), "agreed")
    script.say(tell_story(*script.phrases), "reject it", "agreed", "ready", "two cards")
    for _ in range(2):
        script.say(tell_story(*script.phrases), "agreed")
    assert script.scores == [2, 2, 0, 0]
    assert "Cat deals next" in script.say("whose turn")


def test_a_round_of_potluck_is_a_turn_each():
    script = OriginsSession("potluck", "1 round", names=NAMES[:3])
    script.say("two")
    script.say(tell_story(*script.phrases), "agreed", "ready", "pass", "ready")
    assert "Ann wins" in script.say("pass")


def test_a_sabotage_on_paper_is_said_back_once_and_the_round_closes_briefly():
    script = start_sabotage_round()
    assert script.say("Cat swaps with Ben") == "Cat swaps with Ben. Any more?"
    assert script.say("no") == "Totals: Ben on minus 2 and Cat on 2. Say ready to go on."


def test_secret_sabotages_that_move_many_totals_name_only_the_leader():
    script = OriginsSession(
        "sabotage", names=("Ann", "Ben", "Cat", "Dan", "Eve"), has_keyboard=True
    )
    script.type("swap with Dan", "swap with Eve", "done", "done")
    script.tell_stories()
    told = script.say("points to Ben", "I pick Cat")
    assert told.endswith(
        "Sabotage! Ben swaps with Dan. Cat swaps with Eve. Dan leads on 2. Say ready to go on."
    )


def test_totals_sabotage_and_the_deal_survive_players_coming_and_going():
    script = start_sabotage_round()
    script.say("Cat swaps with Ben", "no")
    before = script.get_state()
    script.say("referee, add player Eve", "referee, remove Ben")
    assert script.game.get_standings() == [("Ann", 0), ("Cat", 2), ("Dan", 1), ("Eve", 0)]
    assert script.game.get_names(script.game.saboteurs) == ["Cat"]
    assert "Cat deals next" in script.say("whose turn")
    script.say("undo", "undo")
    assert script.get_state() == before
    assert "Ben deals next" in script.say("whose turn")


def test_numbered_players_keep_their_numbers_when_one_leaves():
    script = OriginsSession("flip it", names=[f"Player {number}" for number in range(1, 5)])
    script.say("nobody", "referee, player 2 is leaving")
    assert "three players or more" in script.say("referee, remove player 3")
    script.say("referee, add player five", "ready", "4")
    assert script.game.get_standings()[2:] == [("Player 4", 1), ("Player 5", 0)]
