"""Origins as a conversation: stories, table talk, secrets, phones, undo and resuming."""

import pytest
from support.origins_session import ANN, BEN, CAT, DAN, OriginsSession, create_origins_library
from support.scripted_session import ScriptedSession, join_speech

from voice_game.core.hardware import PrivateChannel
from voice_game.core.outputs import SavedMatch, Transcript
from voice_game.core.speech import Utterance
from voice_game.games.origins import chaos
from voice_game.games.origins.phrase_matching import find_phrases
from voice_game.games.origins.storytelling import (
    MAX_ANSWER_LENGTH,
    STORY_TAIL_LENGTH,
    split_sign_off,
)
from voice_game.storage.deck_repository import load_library


@pytest.mark.parametrize(
    "ending",
    [
        "It comes from sailors. Done.",
        "it comes from sailors done",
        "It comes from Italy, done!",
        "That's how it was. Done.",
        "They got rich, done.",
        "It was a kind of hat and I'm done",
        "It was a hat. Okay, I'm done.",
        "It was a hat. Referee, done.",
        "Dunn.",
        "the sailors had rum done",
        "it was all the money they had left done",
        "every village had a well for wishes done",
        "they had to walk done",
        "they got rich done",
        "That was all they had, done.",
    ],
)
def test_a_closing_done_ends_the_story(ending):
    assert split_sign_off(ending)[1]


@pytest.mark.parametrize(
    "story",
    [
        "They rang a bell when the job was done.",
        "when the job was done they rang a bell",
        "They rang it when the job was... done.",
        "It was never quite done",
        "It was how they got the job done.",
        "She went to have her hair done.",
        "Nobody knew what he had done.",
        "Nobody knew what he had already done.",
        "The king had it all done",
        "And how was it done?",
        "It was easier said than done.",
        "It meant a job well done.",
        "The meat was only half-done.",
        "When the roof was completely done",
        'The auctioneer shouted, "Done!"',
        "And the king said I'm done",
        "Her hair came undone.",
    ],
)
def test_done_inside_a_story_does_not(story):
    assert split_sign_off(story) == (story, False)


@pytest.mark.parametrize(
    ("story", "indexes"),
    [
        ("It was a pignet poke, so we bit the bullet.", [1, 0]),
        ("We had to bike the bullet and buy a pig in a poke.", [0, 1]),
        ("The pig had to bite the dust.", []),
        ("We had to bite the", []),
        ("", []),
    ],
)
def test_a_misrecognized_phrase_is_found_in_order(story, indexes):
    phrases = ["bite the bullet", "a pig in a poke"]
    assert find_phrases(phrases, story) == [phrases[index] for index in indexes]


def test_a_storyteller_is_reminded_but_never_cut_off():
    script = OriginsSession()
    assert script.dialog.views.get_focus().dictation
    assert script.say("Long ago", "skip", "undo", "score", "points to Ben", "quit") == ""
    assert script.wait(60, speech_active=True) == script.wait(19) == ""
    assert "No hurry, Ben" in script.wait(2)
    script.wait(600)
    assert "Ben" in script.say("referee, whose turn")
    assert "Cat" in script.say("and so it goes, done")


def test_little_of_a_story_is_stored():
    script = OriginsSession()
    script.say(*["and on it went " * 50] * 20)
    assert len(script.game.round.story) <= STORY_TAIL_LENGTH


@pytest.mark.parametrize(
    ("rules", "lines"),
    [
        ([], ["done"] * 3),
        ([], ["pass"] * 3),
        (["best story"], []),
        (["place your bets"], ["ready"]),
        (["sabotage"], ["ready", "pass", "pass", "pass"]),
        (["flip it"], []),
        (["daisy chain"], ["done"]),
        (["potluck"], []),
    ],
)
def test_no_wait_is_silent_for_long(rules, lines):
    script = OriginsSession(*rules)
    script.say(*lines)
    before = script.get_state()
    assert script.wait(46)
    assert script.get_state() == before


def test_talk_that_a_key_overtook_stays_with_its_teller():
    script = OriginsSession()
    script.wait(5)
    script.type("d")
    script.wait(1)
    assert script.hear(Utterance("It was sailors. Done.", 0), age=1.5) == ""
    assert script.game.round.teller == CAT


def test_phrases_that_a_key_overtook_still_count():
    script = OriginsSession("daisy chain")
    script.wait(5)
    script.type("d")
    script.wait(1)
    assert "I heard both" in script.hear(Utterance(" and then ".join(script.phrases), 0), age=1.5)


def test_conversation_makes_no_ruling():
    script = OriginsSession()
    script.tell_stories()
    before = script.get_state()
    script.wait(output_idle=False)
    assert script.say("Ben!", "Ben was right", "nobody") == ""  # over the reveal
    script.wait()
    assert script.say("I think Ben was closest", "no", "yes", "give the points to Cat I say") == ""
    assert script.say("Ben was right") == "I heard: Ben. Is that your ruling?"
    script.say("no", "yes")
    script.say("what a story", "Cat", "hang on a minute", "did you hear hers", "yes")
    assert script.get_state() == before
    script.say("Cat and Dan", "yes")
    assert script.scores == [0, 1, 2, 2]


def test_a_name_straight_after_the_question_is_the_ruling():
    script = OriginsSession()
    script.tell_stories()
    script.wait(output_idle=False)
    script.say("well I never")
    script.wait()
    script.say("Ben and Dan")
    assert script.scores == [0, 2, 1, 2]


def test_a_stray_yes_gets_the_question_again():
    script = OriginsSession("daisy chain")
    script.say(" and ".join(script.phrases), "done", "did she really say that")
    assert "2 for Ann" in script.say("yeah")
    assert script.scores == [0, 0, 0, 0]
    script.say("yes")
    assert script.scores == [2, 0, 0, 0]


def test_each_ruling_can_be_undone_in_turn():
    script = OriginsSession("sabotage")
    script.say("ready")
    script.tell_stories()
    states = []
    for ruling in "points to Ben", "I pick Cat", "Dan swaps with Ben", "no more sabotage":
        states.append(script.get_state())
        script.say(ruling)
    assert script.scores == [0, 0, 1, 2]
    for state in reversed(states):
        script.say("undo")
        assert script.get_state() == state
    script.say("points to Dan", "I pick Ben", "no")
    assert script.scores == [0, 1, 0, 2]


def test_a_win_can_be_undone():
    script = OriginsSession("flip it", "1 round")
    script.say("point to Ben", "undo")
    assert "Cat wins" in script.say("point to Cat")


def test_typed_answers_are_shuffled_and_read_with_no_names():
    orders = set()
    for seed in range(8):
        script = OriginsSession("best story", has_keyboard=True, seed=seed)
        assert script.game.dictating_seat == BEN
        assert "bees" not in script.type("bees").lower()
        script.say("this is the room talking")
        script.type("owls")
        reading = script.type("dogs")
        assert not any(name in reading for name in ("Ben", "Cat", "Dan", "room"))
        order = tuple(sorted(("Bees.", "Owls.", "Dogs."), key=reading.index))
        orders.add(order)
        assert "That's Dan's" in script.say(f"I pick number {order.index('Dogs.') + 1}")
        script.say("true")
        assert script.scores == [0, 0, 0, 2]
    assert len(orders) > 2


def test_an_unsigned_answer_cannot_be_picked_or_found_by_name():
    script = OriginsSession("best story", has_keyboard=True)
    script.type("bees", "owls", "dogs")
    choices = script.dialog.router.get_slot_values()["story"]
    assert [choices[f"Answer {number}"] for number in (1, 2, 3)] == [0, 1, 2]
    assert any(name.endswith(": Owls.") for name in choices)
    assert script.say("I pick Ben") == ""
    assert "Ben" not in script.say("whose turn", "read the answers again") + script.wait(30)


def test_a_dictated_answer_reaches_only_the_earpiece_until_it_is_read_out():
    script = OriginsSession("best story", has_headset=True)
    heard_before = len(script.outputs)
    script.say("It was wasps", "start again", "It was bees,", "in a hive.", "read it back")
    script.say("and more " * 50)
    assert "It was bees, in a hive." in join_speech(script.outputs, private=True)
    assert "too long" in join_speech(script.outputs, private=True)
    script.say("done", "It was owls. Done.")
    assert "It was" not in join_speech(script.outputs)
    assert not [out for out in script.outputs[heard_before:] if isinstance(out, Transcript)]
    reading = script.say("pass")
    assert "It was bees, in a hive." in reading
    assert "It was owls." in reading
    assert "wasps" not in reading
    assert "Done" not in reading


@pytest.mark.parametrize("way", ["know it", "place your bets"])
def test_the_room_cannot_hear_who_gave_a_sabotage(way):
    def overheard(choice):
        script = OriginsSession(way, "sabotage", has_headset=True)
        stance = ["safe"] * (way != "know it")
        script.say(*stance, choice, *stance, "done")
        return [out for out in script.outputs if not isinstance(out, SavedMatch)]

    assert overheard("swap with Dan") == overheard("done")


def test_stances_and_sabotage_by_keyboard():
    script = OriginsSession("place your bets", "sabotage", has_keyboard=True)
    assert "wibble" not in script.type("wibble")
    script.type("conviction", "drag along Dan", "safe", "done", "conviction", "done")
    script.tell_stories()
    assert "Ben drags Dan along" in script.type("points to Cat and Dan")
    assert script.scores == [0, -2, 1, -2]


@pytest.mark.parametrize("text", ["x" * (MAX_ANSWER_LENGTH + 1), "...", "\x00\x1b"])
def test_a_bad_answer_is_refused(text):
    script = OriginsSession("best story", phones=range(4))
    before = script.get_state()
    assert f"at most {MAX_ANSWER_LENGTH}" in script.tap(BEN, "answer", text=text)
    assert script.get_state() == before


def test_an_answer_stays_text():
    script = OriginsSession(phones=range(4))
    script.tap(BEN, "answer", text="{player} <b>undo</b>\x1b[2J\ud800")
    script.tap(CAT, "pass_turn")
    assert "From Ben: {player} <b>undo</b> [2J." in script.tap(DAN, "pass_turn")


def test_a_round_on_phones():
    script = OriginsSession("place your bets", "sabotage", phones=range(4))
    assert script.tap(DAN, "answer", text="dogs") == ""
    assert script.tap(CAT, "sabotage", method="swap", target=DAN) == ""
    script.tap(BEN, "stance", stance="safe")
    script.tap(CAT, "answer", text="owls")
    script.tap(DAN, "stance", stance="conviction")
    script.tap(CAT, "stance", stance="conviction")
    secrets = {
        secret.seat: secret.text for secret in script.dialog.views.get_secrets(PrivateChannel.PHONE)
    }
    assert secrets == {
        BEN: "safe",
        CAT: "owls · conviction · swap with Dan",
        DAN: "dogs · conviction",
    }
    assert script.dialog.views.get_public_view().status.endswith("Waiting for Ben.")

    assert "Ben, playing safe" in script.tap(BEN, "done")  # he will tell his aloud
    assert "From Cat, with conviction: Owls." in script.say("It was bees. Done.")
    stories = script.dialog.router.get_slot_values()["story"]
    script.tap(ANN, "were_true", story=(stories["Dan: Dogs."],))
    assert script.scores == [0, 0, 2, -2]


def test_no_phone_acts_for_another_and_only_the_dealer_rules():
    script = OriginsSession("sabotage", phones=(ANN, BEN, CAT))
    open_to_all = {"phrase", "meaning", "lesson"}
    assert script.get_phone_moves(ANN) - open_to_all == {"ready", "aloud", "skip"}
    assert script.get_phone_moves(BEN) - open_to_all == {"answer", "sabotage", "done", "pass_turn"}
    assert "by phone" in script.say("Ben swaps with Cat")
    script.tap(BEN, "done")
    script.tap(CAT, "done")
    script.say("ready")
    assert script.get_phone_moves(BEN) - open_to_all == {"answer", "done", "pass_turn"}
    assert script.get_phone_moves(CAT) == open_to_all
    script.tell_stories()
    assert script.get_phone_moves(BEN) - open_to_all == {"origin_again"}
    assert script.get_phone_moves(ANN) - open_to_all == {"origin_again", "were_true", "none_true"}


def test_nobody_rules_on_their_own_story_by_phone():
    script = OriginsSession("daisy chain", phones=range(4))
    script.tap(ANN, "answer", text=" and ".join(script.phrases))
    assert [seat for seat in range(4) if "agreed" in script.get_phone_moves(seat)] == [BEN]
    script.tap(BEN, "agreed")
    script.tap(BEN, "done")
    assert [seat for seat in range(4) if "agreed" in script.get_phone_moves(seat)] == [ANN]
    assert script.scores == [2, 0, 0, 0]


def test_writing_waits_for_both_paper_and_phones():
    script = OriginsSession("best story", phones=(BEN, CAT))
    script.tap(BEN, "answer", text="bees")
    assert script.say("ready") == "Waiting for Cat."
    reading = script.tap(CAT, "answer", text="owls")
    assert "Answer 2" in reading
    assert "slips" in reading
    script.say("I pick Dan", "false")
    assert script.scores == [0, 0, 0, 1]


def test_one_phone_can_be_passed_round():
    script = OriginsSession("best story")
    script.game.setup.default_channel = PrivateChannel.SHARED_PHONE
    assert "Ben, type your origin" in script.say("referee, whose turn")
    for text in "bees", "owls", "dogs":
        reply = script.tap(None, "answer", text=text)
    assert "Answer 3" in reply


def test_a_phone_that_has_died_does_not_hold_up_the_round():
    script = OriginsSession(phones=range(4))
    script.tap(BEN, "answer", text="bees")
    assert "Waiting for Cat and Dan" in script.wait(46)
    assert "From Ben: Bees. Cat, where" in script.say("ready")


def test_a_match_resumes_from_every_step():
    script = OriginsSession("place your bets", "sabotage", "1 round", has_headset=True)
    lines = ["spin", "swap with Cat", "spin", "done", "safe", "done", "done", "done", "done"]
    lines += ["points to Dan", "I pick Cat"]
    for step, line in enumerate(lines):
        saved = [out for out in script.outputs if isinstance(out, SavedMatch)][-1]
        later = ScriptedSession(
            library=create_origins_library(), saved=[saved], channels=(), has_headset=True
        )
        assert script.phrases[0] in later.say("resume")
        later.say(*lines[step:])
        assert later.scores == [0, 2, 0, 1]
        script.say(line)


def test_a_silent_answer_from_a_phone_is_saved():
    script = OriginsSession("best story", phones=range(4))
    script.tap(BEN, "answer", text="bees")
    later = ScriptedSession(
        library=create_origins_library(), saved=script.outputs[-1:], channels=()
    )
    assert "Waiting for Cat and Dan" in later.say("resume")


def test_a_typed_command_is_not_taken_for_a_story():
    script = OriginsSession(has_keyboard=True, has_microphone=False)
    assert "Ann on 0" in script.type("score")
    assert "Go on" in script.type("They kept the score on a stick")
    assert "Cat" in script.type("with notches. Done.")


def test_a_match_saved_at_the_headset_resumes_without_one():
    script = OriginsSession("best story", has_headset=True)
    script.say("It was bees. Done.")
    later = ScriptedSession(
        library=create_origins_library(), saved=[script.session.match.to_saved_match()], channels=()
    )
    assert "Write your origins" in later.say("resume")
    assert "It was bees." in later.say("ready")


def test_the_chaos_deck_uses_every_effect_and_no_unknown_one():
    deck = load_library(seed=1).chaos_cards
    known = {*chaos.SCORING_EFFECTS, *chaos.DEALER_EFFECTS, chaos.BACKWARDS}
    assert len(deck) == 24
    assert {card.effect for card in deck} - {""} == known


def test_a_stance_may_open_its_story_and_everyone_may_be_right():
    script = ScriptedSession(library=load_library(seed=1), channels=())
    script.say("origins", "the players are Ann, Ben and Kate", "place your bets", "start")
    script.say("we're ready")
    script.say("Conviction. Sailors said it. Done.", "I play safe", "Bakers did. Done.")
    script.wait()
    script.say("everyone")
    assert script.scores == [0, 2, 1]


def test_a_done_that_ended_nothing_soon_brings_a_reminder():
    script = OriginsSession()
    assert script.say("It was all the money that they had done") == ""
    assert "Say done when" in script.wait(5)
    assert script.wait(15) == ""
    assert "Cat" in script.say("done")


@pytest.mark.parametrize(("reply", "points"), [("yes", 2), ("no", 1), ("that's true", 2)])
def test_true_or_false_takes_yes_and_no(reply, points):
    script = OriginsSession("best story")
    script.say("ready", "I pick Ben", reply)
    assert script.scores == [0, points, 0, 0]
