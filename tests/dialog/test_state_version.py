"""An action that was meant for an earlier turn must not be applied to the current one."""

from support.scripted_session import ScriptedSession

from voice_game.core.actions import Action, Actor, Move, Source
from voice_game.core.effects import Sound
from voice_game.core.outputs import Refusal
from voice_game.core.speech import Utterance


def start_host():
    script = ScriptedSession("host", "start")
    script.wait(2)
    return script


def test_stale_skip_is_refused_but_stale_pause_is_not():
    script = start_host()
    actor, version = Actor(Source.PHONE), script.dialog.state_version
    skip = Action(Move("skip"), actor, version)
    assert Sound.SKIP in script.dialog.dispatch(skip)
    card = script.game.card
    assert [type(output) for output in script.dialog.dispatch(skip)] == [Refusal]
    assert script.game.card == card
    script.dialog.dispatch(Action(Move("pause"), actor, version))
    assert not script.session.running_game


def test_speech_has_the_version_of_the_time_when_it_was_spoken():
    script = start_host()
    script.guess()
    script.wait(0.5)
    card = script.game.card
    assert "can't do that" in script.hear(Utterance("referee, skip", 0), age=0.8)
    assert script.game.card == card
    assert f"was {card.word}" in script.hear(Utterance("referee, skip", 0), age=0.3)
