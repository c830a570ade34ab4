"""Set-up, commands, pausing, undo and saving, for every game."""

import itertools

import msgspec
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.scripted_session import ScriptedSession, create_library, join_speech

from voice_game.cli import main
from voice_game.core.actions import ButtonPress, Move, SpeechInput
from voice_game.core.effects import Sound, StopSpeech
from voice_game.core.hardware import Device, PrivateChannel
from voice_game.core.outputs import Enrollment, Request, SavedMatch
from voice_game.core.rulings import Foul, Ruling
from voice_game.core.speech import Fouled, Guessed, Utterance
from voice_game.dialog.catalog import load_catalog
from voice_game.dialog.intent_parser import SLOT_PATTERN, match_command, parse_sentence
from voice_game.dialog.preferences import PreferenceCommands
from voice_game.dialog.session import SessionPhase
from voice_game.games.registry import GAMES
from voice_game.games.word_game.state import STEAL_PHASES, Phase
from voice_game.storage.deck_repository import load_library

TALK = ["could you start the kettle", "I need some help with the score", "let's not quit yet"]


def start_host(**room):
    script = ScriptedSession("host", "start", **room)
    script.wait()
    return script


def get_last_save(script):
    return [output for output in script.outputs if isinstance(output, SavedMatch)][-1]


@pytest.mark.parametrize("game", GAMES)
def test_two_utterances_start_a_match(game):
    title = load_catalog(game).names[0]
    assert isinstance(
        ScriptedSession(title, "start", library=load_library(seed=1)).game, GAMES[game]
    )
    assert main.create_parser().parse_args(["play", game]).game == game


def test_a_bare_speaker_offers_host_first_and_explains_catch_phrase():
    script = ScriptedSession(channels=())
    assert "What shall we play: Host" in join_speech(script.outputs)
    script.say("catch phrase")
    assert "somewhere to tell the giver" in script.say("start")
    assert script.game is None


def test_set_up_by_voice():
    script = ScriptedSession("let's play catch phrase please")
    assert "alternately" in script.say("teach us")
    assert script.submit(SpeechInput(Utterance("skip the lesson", 0)))[1:] == [StopSpeech.ROOM]
    script.say("the teams are Sea Lions and Tigers", "roll call")
    for name in "Ann", "Bob", "Kate", "Dave":
        outputs = script.submit(SpeechInput(Utterance(f"My name is {name}, and I swim.", 0, name)))
        assert Enrollment(name, name) in outputs
    assert "Sea Lions: Ann and Kate. Tigers: Bob and Dave." in script.say("that's everyone")
    assert "No gestures" in script.say("Tigers goes first", "easy words", "no gestures")
    assert script.say("start").startswith("Tigers to start")
    assert script.game.setup.difficulty == "easy"


def test_a_house_rule_is_announced_when_chosen_or_else_as_the_match_starts():
    script = ScriptedSession("host")
    assert script.say("no timer", "start").count("No timer") == 1
    script.say("referee, quit", "yes", "catch phrase")
    assert script.say("start").count("No timer") == 1


@pytest.mark.parametrize("lines", [[], ["catch phrase"], ["origins"], ["catch phrase", "start"]])
def test_help_is_short_and_its_topics_lead_to_every_command(lines):
    script = ScriptedSession(*lines, has_keyboard=True)
    told = script.say("referee, help")
    assert len(told.split()) <= 32
    for topic in script.dialog.router.get_slot_values()["topic"]:
        assert topic in told
        told += script.say(f"referee, help with {topic}")
    for name, command in script.dialog.router.get_commands().items():
        assert command.display_name in told or name in ("help", "help_with")


@pytest.mark.parametrize(
    ("said", "reply"),
    [
        ("there is four of us", "4 players"),
        ("How does this work?", "I give up to three clues"),
        ("Could you speak up, please?", "Volume 9"),
        ("we'd like to have no timer", "No timer"),
        ("Hey referee, Eve is joining", "Hello, Eve."),
        ("Okay, let's play!", "Red to start"),
    ],
)
def test_requests_are_understood_as_guests_put_them(said, reply):
    assert reply in ScriptedSession("host").say(said)


def test_talk_of_an_absent_friend_seats_nobody():
    script = ScriptedSession("host", "my brother is joining us")
    assert script.session.setup.players == []


def test_a_team_that_suggests_passing_keeps_its_steal():
    script = start_host()
    script.run_until_buzz()
    script.wait(1)
    assert script.say("let's pass", "shall we pass", "I think we give up") == ""
    assert "say ready" in script.say("referee, we want to pass")


def test_a_choice_that_comes_too_late_is_understood_and_refused():
    script = start_host()
    script.say("referee, pause")
    for late in "play together", "play origins", "five players":
        assert "can't do that" in script.say(f"referee, {late}")


def test_not_understood_not_now_and_ambiguous_differ():
    script = ScriptedSession("catch phrase", "the players are Marian and Marion")
    assert "didn't get that" in script.type("flibble")
    assert "can't do that" in script.type("skip")
    assert "Marian, or Marion" in script.type("remove Marien")
    assert script.type("remove Marion") == "Marion is out."


def test_a_near_name_will_do_but_a_near_number_or_short_word_will_not():
    script = ScriptedSession("catch phrase", "the players are Dan, Anne, Kate and Bob")
    assert script.type("Ann starts", "Cate starts") == "Anne will go first. Kate will go first."
    for slip in "damn starts", "timer times 11", "timer times 17", "14 players", "done players":
        assert "didn't get that" in script.type(slip)


def test_a_pause_may_follow_the_wake_word():
    script = start_host()
    assert script.say("Referee.") == ""
    script.wait(1)
    assert "It was" in script.say("Skip.")
    script.say("referee")
    script.wait(3.5)
    assert script.say("skip") == ""


def test_between_matches_only_the_wake_phrase_counts():
    script = ScriptedSession()
    assert "hey referee" in script.wait(100)
    script.outputs.clear()
    script.say("host", "start", "louder", "help", *TALK)
    assert script.outputs == []
    assert "What shall we play" in script.say("hey referee")
    script.say("host", "start")
    assert script.game


def test_conversation_changes_no_setting_and_ends_no_match():
    script = start_host()
    script.run_until_buzz()
    script.wait(1)
    script.say("we pass")
    before = msgspec.to_builtins([script.session.settings, script.game.setup])
    script.say("louder", "faster", "no timer", "things", "easy", *TALK, "quit", "well maybe")
    script.wait(30)
    script.say("yes")
    assert msgspec.to_builtins([script.session.settings, script.game.setup]) == before
    script.say("quit", "yes")
    assert script.game is None
    assert get_last_save(script).state is None


def test_pause_and_help_stop_the_clock():
    script = start_host()
    script.say("referee, pause")
    script.wait(100)
    assert script.say("resume") == "Hard one."
    listed = script.say("referee, help")
    script.wait(100, output_idle=False)
    assert Sound.BUZZ not in script.outputs
    assert "skip" in listed
    assert "final answer" not in listed
    assert "resume" not in listed
    assert script.run_until_buzz() > 30


def test_undo_redo_and_repeat():
    script = start_host()
    script.run_until_buzz()
    script.wait(1)
    verdict = script.say(f"final answer {script.game.card.word}")
    assert script.say("say that again") == verdict
    seen = []
    for command in "undo", "redo":
        script.say(command)
        seen.append(script.scores)
    assert seen == [[0, 0], [0, 2]]


def test_settings_change_by_voice_within_their_limits():
    script = ScriptedSession(voices=("natural", "system"))
    script.say(*["speak faster"] * 9, "volume 3", *["quieter beeps"] * 9, "next voice", "say less")
    settings = script.session.settings
    assert (settings.speed, settings.speech_volume, settings.effects_volume) == (3, 3, 1)
    assert (settings.voice, settings.verbosity) == ("system", "brief")
    assert Request.SAVE_SETTINGS in script.outputs
    assert "teach us" not in script.say("host")


def test_the_button_starts_accepts_and_skips():
    script = ScriptedSession("catch phrase")
    script.submit(ButtonPress())
    script.wait()
    script.submit(ButtonPress())
    assert Sound.SKIP in script.submit(ButtonPress(held=True))
    assert Sound.CHIME in script.submit(ButtonPress(held=False))


def test_a_saved_match_resumes_with_its_time_and_a_new_word():
    script = start_host()
    script.wait(9)
    saved, word = get_last_save(script), script.game.card.word
    assert word not in str(saved.state)
    later = ScriptedSession(saved=[saved], seed=2)
    assert "Host is unfinished" in join_speech(later.outputs)
    assert "new word" in later.say("resume")
    assert later.run_until_buzz() == pytest.approx(script.run_until_buzz(), abs=1.5)


@pytest.mark.parametrize("game", GAMES)
def test_every_phrasing_means_its_own_command(game):
    commands = load_catalog(game).commands
    for name, command in commands.items():
        assert len(command.phrasings) >= 3 or not command.spoken, name
        for phrasing in *command.phrasings, *command.extra_phrasings:
            choices = {slot: {"Zed": 0} for slot, _ in SLOT_PATTERN.findall(phrasing)}
            said = parse_sentence(f"OK, {SLOT_PATTERN.sub('Zed', phrasing).upper()}, please!")
            assert match_command(said, {name: command}, choices), phrasing


@given(st.text(max_size=80))
def test_any_text_is_safe_to_type_or_hear(text):
    script = ScriptedSession("catch phrase")
    script.type(f"add player {text}", f"the teams are {text}", text)
    script.say(text, f"referee {text}")
    assert all(player.name.isprintable() for player in script.session.setup.players)


def apply_random_input(script, choice):
    """One of all the things that can happen, chosen by a number."""
    dialog, game = script.dialog, script.game
    acts = [lambda: script.wait(0.2), lambda: script.wait(20)] * 4
    for missing in set(), set(), {Device.EARPIECE}:
        acts.append(
            lambda missing=missing: script.record_outputs(dialog.update_missing_devices(missing))
        )
    if card := dialog.views.get_focus().card:
        for sure in True, False:
            ruling = Ruling(Foul.PART, "it", "A foul.", sure)
            acts.append(lambda ruling=ruling: script.hear(Fouled(card, ruling, 0), age=0.3))
        acts += [lambda: script.hear(Guessed(card, 0), age=0.3)] * 4
    choices = dialog.router.get_slot_values() | {"text": {"Ann and Bob": "Ann and Bob"}}
    for name, command in dialog.router.get_commands().items():
        options = {
            slot: list(choices[slot].values())
            for slot, _ in SLOT_PATTERN.findall(command.phrasings[0])
        }
        if not isinstance(dialog.router.get_handlers()[name], PreferenceCommands) and all(
            options.values()
        ):
            slots = {slot: values[choice // 97 % len(values)] for slot, values in options.items()}
            played = Move(name, slots)
            weight = 4 if dialog.router.get_handlers()[name] is game else 1
            acts += [lambda played=played: script.submit(played)] * weight
    acts[choice % len(acts)]()


@given(
    st.sampled_from(["catch phrase", "host"]),
    st.sampled_from(["start", *(f"start with {n} players" for n in range(2, 6))]),
    st.sampled_from(["no timer", "warnings only", "be strict", "use earbuds", "steal only", "hi"]),
    st.randoms(use_true_random=True),
)
def test_no_inputs_crash_leak_or_strand_a_match(game, start, rule, rng):
    script = ScriptedSession(
        game, rule, start, channels=(PrivateChannel.EARPIECE, PrivateChannel.EARBUDS)
    )
    for _ in range(80):
        if script.session.game_name == "origins":
            return
        seen = len(script.outputs)
        apply_random_input(script, rng.randrange(10_000))
        keys = [command.key for command in script.dialog.router.get_commands().values()]
        assert len(keys) == len(set(keys))
        if (now := script.game) and now.card:
            shown = join_speech(script.outputs[seen:]) + str(script.dialog.views.get_public_view())
            assert now.card.word not in shown
        if now:
            assert now.is_consistent()
            assert now.from_snapshot(now.take_snapshot(), now.library).is_consistent()
            assert (
                now.from_snapshot(now.take_snapshot(), create_library()).get_standings()
                == now.get_standings()
            )

    script.record_outputs(script.dialog.update_missing_devices(set()))
    for step in itertools.count():
        now = script.game
        if not now or now.is_over:
            break
        assert step < 600, join_speech(script.outputs[-40:])
        if (
            now.phase is Phase.GUESSING
            and script.session.phase is SessionPhase.PLAYING
            and not now.is_timed
        ):
            script.guess()
        script.wait(1)
        if now.is_cooperative and now.is_between_rounds:
            break
        answer = f"final answer {now.card.word}" if now.phase in STEAL_PHASES else ""
        script.type("no", "resume", answer, "ready")
        script.wait(9)


def play_first_round(game, players, *rules, **room):
    script = ScriptedSession(game, f"the players are {players}", *rules, "start", **room)
    script.wait()
    script.run_until_buzz()
    script.wait(1)
    script.say("we pass")
    assert script.game.is_between_rounds
    return script


@pytest.mark.parametrize("game", ["catch phrase", "host"])
def test_players_come_and_go_between_rounds_and_the_teams_hold(game):
    script = play_first_round(game, "Ann, Bob, Kate and Dave")
    assert script.say("add player Eve", "Bob is leaving") == ""
    assert "Sit after Eve, with Blue" in script.say("referee, Eve and Fay are joining")
    assert script.say("referee, Bob is leaving") == "Bob is out. Fay, take that seat, with Blue."
    assert script.say("who's playing") == "Red: Ann, Kate and Eve. Blue: Fay and Dave."
    assert script.scores == [0, 1]
    script.say("ready")
    assert "can't do that" in script.say("referee, add player Gus")
    script.say("referee, quit", "yes", game)
    assert script.say("who's playing") == "Red: Ann, Kate and Eve. Blue: Fay and Dave."


def test_a_player_who_joins_gives_clues_in_turn():
    script = play_first_round("catch phrase", "Ann and Bob")
    assert "can't go on" in script.say("referee, add player Kate")
    assert "Red: Ann and Kate." in script.say("referee, add players Kate and Dave")
    script.say("ready")
    script.wait()
    givers = set()
    for _ in range(4):
        script.say("ready")
        givers.add(script.dialog.views.get_focus().giver)
        script.guess()
    assert givers == {"Ann", "Bob", "Kate", "Dave"}


def test_a_change_of_players_that_cannot_be_made_changes_nothing():
    script = play_first_round("catch phrase", "Ann, Bob, Kate and Dave")
    before = script.game.take_snapshot()
    assert "can't go on" in script.say("referee, remove Bob")
    assert "Ann is already playing" in script.say("referee, add players Eve and Ann")
    assert "12 players at most" in script.say("referee, add players E, F, G, H, I, J, K, L, M")
    assert script.game.take_snapshot() == before
    assert "can't go on" in play_first_round("host", "Ann").say("referee, remove Ann")


def test_a_new_player_among_phones_is_told_how_to_join():
    script = ScriptedSession("catch phrase", channels=())
    for name in "Ann", "Bob", "Kate", "Dave":
        script.join_by_phone(name)
    script.say("start")
    script.run_until_buzz()
    script.wait(1)
    script.say("we pass", "referee, add player Eve")
    assert Request.INVITE_PHONES in script.outputs
    assert script.game.setup.channels == [PrivateChannel.PHONE] * 5


def test_the_wake_word_is_listened_for_once_in_each_phrase():
    script = ScriptedSession("host", "start", "ready")
    script.wait()
    listened_for = script.dialog.views.get_focus().phrases
    assert {"referee, pause", "referee, hold on"} <= set(listened_for)
    assert all(phrase.count("referee,") == 1 for phrase in listened_for)
