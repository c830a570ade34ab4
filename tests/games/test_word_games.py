"""Whole rounds of Catch Phrase and Host, with outcomes taken from the rules."""

import pytest
from support.scripted_session import ScriptedSession, join_speech

from voice_game.core.actions import Move, Source
from voice_game.core.cards import Card
from voice_game.core.effects import Ear, Sound
from voice_game.core.hardware import Device, MicrophoneSelection, PrivateChannel
from voice_game.core.outputs import Speech, Transcript
from voice_game.core.rulings import Foul, Ruling
from voice_game.core.speech import Fouled, Guessed, Role
from voice_game.games.word_game.state import Phase

FOUR_PLAYERS = "the players are Ann, Bob, Kate and Dave"
CONFIDENT = Ruling(Foul.PART, "light", "I heard light.")
DOUBTFUL = Ruling(Foul.RHYME, "mouse", "I heard mouse.", confident=False)
EARPIECE = (PrivateChannel.EARPIECE, PrivateChannel.EARBUDS)


def start_match(*rules, players=FOUR_PLAYERS, **equipment):
    script = ScriptedSession("catch phrase", players, *rules, "start", **equipment)
    return take_word(script)


def take_word(script):
    for _ in range(3):
        script.wait()
        if script.game.phase in (Phase.READY, Phase.HANDING_OVER):
            script.say("ready")
    script.wait()
    assert script.game.phase is Phase.GUESSING
    return script


def run_to_buzz(script):
    script.run_until_buzz()
    return script.wait(1)


def call_foul(script, ruling=CONFIDENT):
    return script.hear(Fouled(script.game.card, ruling, 0))


def get_secrets(script):
    return [
        (secret.seat, secret.text)
        for secret in script.dialog.views.get_secrets(PrivateChannel.SCREEN)
    ]


def test_givers_rotate_in_seat_order_and_are_called_by_name():
    script, called = start_match(), []
    for _ in range(5):
        called.append(script.guess())
        take_word(script)
    assert called == ["Bob.", "Kate.", "Dave.", "Ann.", "Bob."]


def test_the_chosen_player_starts():
    script = start_match("Dave starts")
    assert get_secrets(script)[0][0] == 3
    assert script.guess() == "Ann."


def test_the_word_waits_for_the_new_giver_while_the_clock_runs():
    script = start_match()
    last = script.game.card
    script.guess()
    before = script.game.position.timer.elapsed
    script.wait(2)
    assert get_secrets(script) == []
    assert script.dialog.views.get_focus().card is None
    assert script.game.position.timer.elapsed == pytest.approx(before + 2)
    assert script.hear(Guessed(last, 0)) == ""
    script.say("ready")
    assert get_secrets(script) == [(1, script.game.card.word)]


@pytest.mark.parametrize(
    ("answer", "scores"),
    [
        ("final answer, {}", [0, 2]),
        ("{} is our final answer", [0, 2]),
        ("final answer, custard", [0, 1]),
        ("final answer, custard or {} or jelly", [0, 1]),
        ("we pass", [0, 1]),
    ],
)
def test_the_buzz_and_the_steal(answer, scores):
    script = start_match()
    run_to_buzz(script)
    word = script.game.card.word
    assert script.say(f"could it be {word}") == ""
    assert word in script.say(answer.format(word))
    assert script.scores == scores
    assert "Red" in script.dialog.views.get_public_view().status  # the team that was caught starts


@pytest.mark.parametrize(
    "talk",
    [
        "what's our final answer?",
        "is that our final answer",
        "should we make it custard, final answer?",
        "final answer, um",
        "pause",
        "hold on",
        "final answer, hang on",
    ],
)
def test_conferring_about_the_final_answer_is_safe(talk):
    script = start_match()
    run_to_buzz(script)
    script.say(talk)
    script.say(f"final answer {script.game.card.word}")
    assert script.scores == [0, 2]


def test_a_pause_after_final_answer_is_allowed_and_a_long_wait_is_prompted():
    script = start_match()
    run_to_buzz(script)
    assert script.wait(14) == ""
    assert "final answer" in script.wait(2)
    script.say("final answer", script.game.card.word)
    assert script.scores == [0, 2]


def test_seven_on_the_buzz_ends_the_game_before_the_steal():
    script = start_match()
    for _ in range(3):
        run_to_buzz(script)
        script.say(f"final answer {script.game.card.word}")
        take_word(script)
    assert "Game to Blue" in run_to_buzz(script)
    assert script.scores == [0, 7]


def test_the_timer_is_random_and_its_beeps_quicken():
    lengths = [start_match(seed=seed).run_until_buzz() for seed in range(12)]
    assert 30 < min(lengths) < max(lengths) - 10 < 50.1
    script = start_match()
    beeps = []
    for _ in range(3):
        script.outputs.clear()
        script.wait(11)
        beeps.append(script.outputs.count(Sound.BEEP) + script.outputs.count(Sound.HURRY))
    assert beeps[0] < beeps[2]
    assert start_match("longest timer").run_until_buzz() == pytest.approx(
        10 * start_match().run_until_buzz(), abs=9
    )


@pytest.mark.parametrize(
    ("age", "scores", "phase"), [(0.5, [1, 0], "ready"), (0.1, [0, 1], "steal")]
)
def test_a_photo_finish_goes_by_when_the_word_was_said(age, scores, phase):
    script = start_match()
    script.run_until_buzz()
    script.wait(0.3)
    script.guess(age)
    script.wait(1)
    assert (script.scores, script.game.phase) == (scores, phase)


def test_the_buzz_waits_for_a_listener_that_is_behind():
    script = start_match()
    script.run_until_buzz()
    script.wait(2, recognition_lag=2.0)
    script.guess(age=2.2)
    assert script.scores == [1, 0]


def test_a_buzz_during_the_pass_leaves_nothing_to_steal():
    script = start_match()
    script.guess()
    run_to_buzz(script)
    assert (script.scores, script.game.phase) == ([1, 0], Phase.READY)


def test_skips():
    script = start_match("one skip a turn")
    first = script.game.card
    script.say("skip", "you skip with it", "referee skip with a rope")
    assert script.game.card is first
    script.say("referee, skip")
    second = script.game.card
    assert second is not first
    assert "No skips" in script.say("referee, skip")
    assert script.game.card is second


def test_a_foul_gives_the_point_and_no_steal():
    script = start_match("steal only")
    assert "I heard light." in call_foul(script)
    assert (script.scores, script.game.phase) == ([0, 1], Phase.READY)
    take_word(script)
    assert get_secrets(script)[0][0] == 2  # Red again, with its next giver
    run_to_buzz(script)
    assert (script.scores, script.game.phase) == ([0, 1], Phase.STEAL)


@pytest.mark.parametrize(
    ("setting", "ruling", "scores", "same_word"),
    [
        ("normal refereeing", DOUBTFUL, [0, 0], True),
        ("strict refereeing", DOUBTFUL, [0, 1], False),
        ("warnings only", CONFIDENT, [0, 0], False),
        ("no refereeing", CONFIDENT, [0, 0], True),
    ],
)
def test_the_referee_s_settings(setting, ruling, scores, same_word):
    script = start_match(setting)
    card = script.game.card
    call_foul(script, ruling)
    assert (script.scores, script.game.card is card) == (scores, same_word)


def test_typed_clues_are_refereed_and_typed_guesses_are_not():
    script = start_match("no syllables")
    word = script.game.card.word
    script.type(f"it starts with {word[0]}", f"Bob: it starts with {word[0]}", "clue: a thing")
    assert script.game.card.word == word
    assert "Foul" in script.type("Ann: it has two syllables")
    take_word(script)
    assert "Foul" in script.type(f"clue: {script.game.card.word}")
    take_word(script)
    assert script.type(f"is it a {script.game.card.word}?") == "Bob."


def test_a_challenge_reviews_doubtful_moments_once_a_round():
    script = start_match()
    script.wait(5)
    assert script.say("referee, challenge") == "No foul. Play on."
    call_foul(script, DOUBTFUL)
    assert "this round's challenge" in script.say("referee, challenge")

    script = start_match()
    script.hear(Guessed(script.game.card, 0, doubt=DOUBTFUL))
    assert script.game.position.team == 1  # unsure who spoke, it counts the guess
    assert "I heard mouse." in script.say("referee, challenge")
    assert script.scores == [0, 1]


def test_an_overruled_foul_restores_score_and_time_with_a_new_word():
    script = start_match()
    script.wait(10)
    card, elapsed = script.game.card, script.game.position.timer.elapsed
    call_foul(script)
    assert "Blue, do you agree" in script.say("overrule")
    script.say("yes")
    assert (script.scores, script.game.position.timer.elapsed) == ([0, 0], elapsed)
    assert take_word(script).game.card != card
    assert get_secrets(script)[0][0] == 0


def test_a_winning_foul_can_be_overruled():
    script = start_match()
    script.game.position.scores = [0, 6]
    assert "Game to Blue" in call_foul(script)
    script.say("overrule", "yes")
    assert (script.scores, script.game.is_over) == ([0, 6], False)


@pytest.mark.parametrize(
    ("claim", "answer", "scores", "team", "phase"),
    [
        ("foul", "yes", [0, 1], 0, Phase.READY),
        ("foul", "no", [0, 0], 0, Phase.READY),
        ("we got it", "yes", [0, 0], 1, Phase.HANDING_OVER),
        ("we got it", "no", [0, 0], 0, Phase.READY),
    ],
)
def test_a_dispute_stops_the_clock_until_the_other_team_answers(claim, answer, scores, team, phase):
    script = start_match()
    script.say(f"referee, {claim}")
    script.wait(100)
    assert Sound.BUZZ not in script.outputs
    script.say(answer)
    assert (script.scores, script.game.position.team, script.game.phase) == (scores, team, phase)


def test_we_got_it_after_the_buzz_and_after_a_misheard_steal():
    script = start_match()
    run_to_buzz(script)
    script.say("referee, we got it", "yes")
    assert script.scores == [1, 0]
    take_word(script)
    run_to_buzz(script)
    script.say("final answer mumble", "referee, we got it", "yes")
    assert script.scores == [3, 0]


def test_two_players_swap_roles_and_the_guesser_takes_the_buzz():
    script = start_match(players="the players are Ann and Bob")
    assert script.guess().startswith("Bob.")
    take_word(script)
    assert "Ann, you can steal" in run_to_buzz(script)
    assert script.game.get_standings() == [("Ann", 1), ("Bob", 0)]


def test_playing_together_counts_words():
    script = start_match("play together", players="two players")
    for _ in range(3):
        script.guess()
        take_word(script)
    assert "You got 3" in run_to_buzz(script)


def test_with_no_timer_a_round_is_six_words():
    script = start_match("no timer")
    script.wait(200)
    for turn in range(6):
        take_word(script)
        script.say("referee, skip") if turn == 1 else script.guess()
    assert (script.scores, script.game.phase) == ([3, 2], Phase.READY)
    assert Sound.BEEP not in script.outputs


def test_the_category_changes_only_while_the_timer_is_stopped():
    script = start_match()
    assert "can't do that" in script.say("referee, category things")
    call_foul(script)
    assert script.say("referee, category things") == "The category is things."
    script.say("referee, reset the score")
    assert script.scores == [0, 0]


def test_reading_is_off_the_clock_for_one_repeat_and_one_spelling():
    script = start_match(channels=EARPIECE)

    def cost(command):
        script.say(command)
        before = script.game.position.timer.elapsed
        script.wait(2, output_idle=False)
        assert script.dialog.views.get_focus().card is None
        spent = script.game.position.timer.elapsed - before
        script.wait()
        return round(spent)

    assert [cost(f"referee, {c}") for c in ("repeat", "spell it") * 2] == [0, 0, 2, 2]
    word = script.game.card.word
    assert ". ".join(word.upper()) in join_speech(script.outputs, private=True)
    assert script.dialog.views.get_focus().role is Role.ROOM
    script.say(f"your word is {word}")
    public = [o.text for o in script.outputs if isinstance(o, Transcript)] + [
        join_speech(script.outputs)
    ]
    assert word not in " ".join(public)
    assert get_secrets(script) == []


def test_with_earbuds_each_team_keeps_its_giver_for_the_round():
    script = start_match("use earbuds", channels=EARPIECE)
    called = []
    for _ in range(3):
        called.append(script.guess())
        script.wait()
    pipeline = [
        output.ear for output in script.outputs if isinstance(output, Speech) and output.ear
    ]
    assert called == ["Bob.", "Ann.", "Bob."]
    assert pipeline == [Ear.LEFT, Ear.RIGHT] * 2


def test_one_player_s_earpiece_is_theirs_alone():
    equipment = (PrivateChannel.SCREEN, PrivateChannel.EARPIECE)
    script = start_match("use the screen", "Bob uses the earpiece", channels=equipment)
    assert join_speech(script.outputs, private=True) == ""
    script.guess()
    script.wait()
    assert script.game.card.word in join_speech(script.outputs, private=True)
    assert get_secrets(script) == []


def test_a_lost_earpiece_pauses_the_match_and_costs_the_word():
    script = start_match(channels=EARPIECE)
    card = script.game.card
    assert "Paused" in script.record_outputs(
        script.dialog.update_missing_devices({Device.EARPIECE})
    )
    script.outputs.clear()
    script.say("resume", "referee, repeat", "ready")
    script.wait(100)
    assert join_speech(script.outputs, private=True) == ""
    assert Sound.BUZZ not in script.outputs
    script.record_outputs(script.dialog.update_missing_devices(set()))
    assert take_word(script).game.card != card


def test_only_the_giver_s_phone_can_skip_or_accept():
    script = start_match()
    card = script.game.card
    for name in "skip", "got_it":
        assert "can't" in script.tap(2, name)
    assert script.game.card is card
    assert Sound.CHIME in script.submit(Move("got_it"), Source.PHONE, seat=0)


def test_host_gives_three_clues_then_reveals_and_the_same_team_goes_on():
    script = ScriptedSession("host", "start", channels=())
    assert script.wait() == "Hard one."
    word = script.game.card.word
    assert [script.wait(4.1) for _ in range(2)] == ["Middling one.", "Easy one."]
    assert script.wait(4.1) == f"It was {word}. Red. Hard one."
    assert script.hear(Guessed(Card(word), 0)) == ""
    assert script.guess() == "Blue. Hard one."
    run_to_buzz(script)
    assert script.say("referee, repeat the clues").startswith("Hard one.")
    script.say(f"final answer {script.game.card.word}")
    assert script.scores == [2, 0]


def test_host_for_one_player():
    script = ScriptedSession("host", "start with one player", channels=())
    script.wait()
    script.guess()
    script.guess()
    assert "You got 2" in run_to_buzz(script)


@pytest.mark.parametrize("rule", ["normal refereeing", "warnings only"])
def test_a_giver_who_says_the_card_hears_it_back_once(rule):
    script = start_match(rule)
    word = script.game.card.word
    assert script.type(f"clue: it is a {word}").count(word) == 1
    take_word(script)
    word = script.game.card.word
    assert f"was {word}." in script.type(f"clue: it starts with the letter {word[0]}")


def test_a_word_typed_at_the_steal_is_told_how_to_count():
    script = start_match()
    run_to_buzz(script)
    assert "say final answer and the word" in script.type(script.game.card.word)
    assert script.scores == [0, 1]


def test_a_blank_first_round_together_boasts_no_best():
    script = start_match("play together")
    assert "No words yet. For another round" in run_to_buzz(script)


def test_the_hand_over_names_the_next_giver_to_the_recognizer():
    script = start_match()
    script.guess()
    focus = script.dialog.views.get_focus()
    assert (focus.card, focus.role, focus.giver) == (None, Role.ROOM, "Bob")
    assert script.dialog.views.get_microphones() is MicrophoneSelection.BOTH
