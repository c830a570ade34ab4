"""Who may be whom, and do what, whatever a page chooses to send."""

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.scripted_session import ScriptedSession
from support.waiting import wait_until
from support.web_clients import PLAYER_NAMES, PhoneClient, server_factory

from voice_game.core.hardware import PrivateChannel
from voice_game.web import controls, handlers
from voice_game.web.messages import RequestError

start_server = pytest.fixture(server_factory, name="start_server")


@pytest.fixture
def server(start_server):
    return start_server("catch phrase")


@pytest.fixture
def playing(server):
    """The four phones of a match in which Ann has the word."""
    phones = server.seat_phones(*PLAYER_NAMES)
    assert phones[0].play("start") == ""
    phones[0].wait_for_view(secrets=[server.word])
    return phones


def test_a_connected_phone_cannot_be_unseated(server, playing):
    other = server.connect_phone()
    assert "Another phone is playing as Ann" in other.send_request("sit", name="ann")
    assert not server.session.confirmation
    assert playing[1].send_request("sit", name="Ann")
    assert not other.has_received(server.word) and not playing[1].has_received(server.word)


@pytest.mark.parametrize("agreed", [True, False])
def test_a_disconnected_phones_seat_is_reassigned_only_on_confirmation(server, playing, agreed):
    ann, ben, *_ = playing
    word, spare = server.word, server.connect_phone()
    ann.disconnect()
    assert spare.send_request("sit", name="Ann") == ""
    spare.wait_for_view(asking=True)
    assert "A new phone wants to play as Ann" in server.spoken_text
    assert spare.play("yes") and ben.play("yes")
    assert not spare.has_received(word)

    server.type("yes" if agreed else "no")
    winner, loser = (spare, ann.reconnect()) if agreed else (ann.reconnect(), spare)
    winner.wait_for_view(secrets=[word], role="player")
    loser.wait_for_view(role="newcomer", asking=False)
    assert not loser.has_received(word)


def test_a_seat_with_no_phone_is_not_taken_unasked_during_a_match(start_server):
    server = start_server(
        "catch phrase", "we are 4", "start", "ready", channels=[PrivateChannel.SCREEN]
    )
    late = server.connect_phone("sit", name="Player 1")
    assert server.session.confirmation and not late.has_received(server.word)
    assert "isn't in this match" in server.connect_phone().send_request("sit", name="Eve")


def test_play_goes_on_if_the_room_never_answers(server, playing, monkeypatch):
    monkeypatch.setattr(handlers, "CONFIRMATION_TIMEOUT", 0.05)
    spare = server.connect_phone("share")
    wait_until(lambda: server.session.running_game)
    spare.wait_for_view(role="newcomer", asking=False)


def test_a_yes_meant_for_a_dispute_lets_no_phone_in(server, playing):
    assert playing[1].play("call_foul") == ""
    assert "busy" in server.connect_phone().send_request("share")


def test_there_is_only_one_shared_phone(server):
    shared, second = server.connect_phone("share"), server.connect_phone()
    assert shared.play("start") == ""
    wait_until(lambda: shared.play("ready") == "")
    shared.wait_for_view(secrets=[server.word])
    assert "already being passed around" in second.send_request("share")
    shared.disconnect()
    assert second.send_request("share") == ""
    server.type("no")
    shared.reconnect().wait_for_view(secrets=[server.word])
    assert not second.has_received(server.word)


def test_a_shared_phone_neither_sees_nor_acts_for_a_player_with_their_own(server):
    shared = server.connect_phone("share")
    ann, *_ = server.seat_phones("Ann")
    server.type("add player Ben", "add player Cat", "add player Dan")
    assert shared.play("players", text="Ben and Cat")
    server.type("start")
    first = server.word
    assert shared.play("got_it") and shared.play("skip")
    assert ann.play("got_it") == shared.play("ready") == ""
    shared.wait_for_view(secrets=[server.word])
    assert not shared.has_received(first) and not ann.has_received(server.word)


def test_only_the_giver_can_score_or_skip(server, playing):
    word = server.word
    for phone in playing[1:]:
        assert phone.play("got_it") == phone.play("skip") == controls.NOT_NOW
    assert server.word == word
    assert playing[1].play("undo") == controls.NOT_NOW


def test_a_scoreboard_and_a_newcomer_can_only_look(server, playing):
    for screen in server.connect_phone("watch"), server.connect_phone():
        screen.wait_for_view(controls=[], secrets=[], status="Ann to give clues.")
        assert all(screen.play(move) for move in ("got_it", "pause", "quit", "undo"))
    assert server.session.running_game


@pytest.mark.parametrize(
    ("move", "slots"),
    [
        ("remove", {"player": "Ben"}),
        ("players", {"text": "Ann and Eve"}),
        ("count", {"number": "2"}),
        ("start_with", {"number": "2"}),
        ("roll_call", {}),
        ("place", {"place": "one phone"}),
        ("own_place", {"player": "Ben", "place": "one phone"}),
        ("quit", {}),
        ("__init__", {}),
    ],
)
def test_a_phone_cannot_rearrange_the_others(server, move, slots):
    ann, _ = server.seat_phones("Ann", "Ben")
    assert ann.play(move, **slots) == controls.NOT_NOW
    assert server.names == ["Ann", "Ben"] and set(server.session.setup.channels) == {
        PrivateChannel.PHONE
    }


def test_a_question_is_answered_only_by_the_phone_that_raised_it(server, playing):
    ann, ben, *_ = playing
    server.type("referee, quit")
    assert ann.play("yes")
    server.type("no")
    assert ann.play("quit") == ""
    assert ben.play("yes") and server.session.game
    assert ann.play("yes") == "" and not server.session.game


def test_a_refusal_is_shown_to_its_phone_and_not_spoken(start_server):
    server = start_server("origins", "sabotage")
    _, ben, cat = server.seat_phones("Ann", "Ben", "Cat")
    server.type("start")
    said = server.spoken_text
    refusal = ben.play("sabotage", method="swap with", target="Ben")
    assert refusal and server.spoken_text == said and not cat.has_received(refusal)


def test_a_phone_follows_its_player_when_seats_shift(server):
    ann, ben, cat = server.seat_phones("Ann", "Ben", "Cat")
    assert ann.send_request("leave") == ""
    assert server.names == ["Ben", "Cat"]
    server.type("start")
    ben.wait_for_view(secrets=[server.word])
    assert not ann.has_received(server.word) and not cat.has_received(server.word)
    assert ben.send_request("leave")


def test_a_disconnected_phone_keeps_its_player_through_a_roll_call(server):
    ann, _ = server.seat_phones("Ann", "Ben")
    ann.disconnect()
    server.type("roll call", "my name is Ann", "my name is Ben", "that's everyone", "start")
    ann.reconnect().wait_for_view(secrets=[server.word])


def test_a_phone_gets_no_word_that_the_room_has_sent_elsewhere(start_server):
    server = start_server("catch phrase", channels=[PrivateChannel.SCREEN])
    ann, _ = server.seat_phones("Ann", "Ben")
    server.type("use the screen", "start")
    server.type("ready")
    ann.wait_for_view(elsewhere=True, status="Ann to give clues.")
    assert not ann.has_received(server.word)
    assert ann.send_request("sit", name="Ann") == ""
    ann.wait_for_view(secrets=[server.word])


def test_tokens_survive_a_restart_only_for_their_own_match(start_server, server, playing, home):
    ann, ben, *_ = playing
    server.stop()
    assert ann.received["ticket"] not in (home / "phones.json").read_text()

    again = start_server()
    assert ann.reconnect(again).received == {"locked": "", "waiting": True}
    impostor = again.connect_phone("sit", name="Ann")
    again.type("resume")
    ann.reconnect(again).wait_for_view(secrets=[again.word])
    impostor.wait_for_view(role="newcomer")
    assert not impostor.has_received(again.word)

    again.type("referee, quit", "yes")
    again.stop()
    assert ben.reconnect(start_server()).received == {"locked": "", "waiting": False}


def test_a_damaged_token_file_only_means_joining_again(start_server, server, playing, home):
    server.stop()
    (home / "phones.json").write_text('{"version": 1, "match": [')
    again = start_server("resume")
    assert "locked" in playing[0].reconnect(again).received
    again.connect_phone("sit", name="Ann")


def test_a_second_tab_takes_over_from_the_first(server, playing):
    ann = playing[0]
    PhoneClient(server, ticket=ann.received["ticket"]).wait_for_view(secrets=[server.word])
    wait_until(ann.reader.done)
    assert ann.received["replaced"]


def test_typed_text_is_one_printable_line(start_server):
    server = start_server("origins")
    _, ben, cat = server.seat_phones("Ann", "\x1b[2JBen<b>", "Cat")
    assert server.names[1] == "2JBen b"
    server.type("start")
    assert "too long" in ben.play("answer", text="a" * 1001)
    assert ben.play("answer", text="\x1b[31m {player} \u202esails\n\x00ropes") == ""
    assert cat.play("pass_turn") == ""
    assert "{player} sails ropes" in server.spoken_text and server.spoken_text.isprintable()


LOBBY = ScriptedSession("catch phrase", "the players are Ann, Ben, Cat and Dan").dialog.router
NAMES = st.sampled_from(["Ann", "Red", "easy", "things", "no timer", "2", ""]) | st.text(max_size=5)


@given(
    st.sampled_from([offer for offer in controls.list_offers(LOBBY, None) if offer.slots]),
    NAMES | st.lists(NAMES, max_size=2),
    st.sampled_from([{}, {}, {"by": "1"}]),
)
def test_a_slot_only_ever_takes_what_is_on_offer(offer, value, extra):
    [(slot, _)] = offer.slots
    listed = LOBBY.get_slot_values().get(slot, {})
    try:
        slots = controls.parse_slots(offer, {slot: value} | extra, LOBBY.get_slot_values())
    except RequestError:
        assert extra or isinstance(value, list) or value not in listed
    else:
        assert not extra
        assert slots[slot].isprintable() if slot == "text" else slots == {slot: listed[value]}


def test_origins_answers_go_round_on_the_shared_phone(start_server):
    server = start_server("origins", "best story", "the players are Ann, Ben and Cat")
    shared, television = server.connect_phone("share"), server.connect_phone("watch")
    assert shared.play("start") == shared.play("answer", text="Sailors said it") == ""
    assert "Cat, type your origin" in server.spoken_text
    assert not shared.has_received("Sailors") and not television.has_received("Sailors")
    assert shared.play("answer", text="Farmers said it") == ""
    wait_until(lambda: television.has_received("Sailors") and television.has_received("Farmers"))


def test_a_tap_on_an_outdated_view_is_refused(server, playing):
    ann, version = playing[0], playing[0].received["view"]["version"]
    assert ann.send_request("play", move="skip", version=version) == ""
    word = server.word
    assert ann.send_request("play", move="got_it", version=version)
    assert server.word == word
