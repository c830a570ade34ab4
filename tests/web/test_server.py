"""Starting, inviting, and turning away what should not come in. All on loopback."""

import contextlib
import http.client
import json
import re
import socket
import subprocess
import sys
from ipaddress import IPv4Address
from types import SimpleNamespace
from unittest.mock import Mock

import pytest
from support.waiting import TIMEOUT, wait_until
from support.web_clients import PhoneClient, server_factory

from voice_game.core.errors import UserError
from voice_game.web import address, connection, connection_limiter, rate_limits
from voice_game.web.invitation import HALF_BLOCKS, Invitation

start_server = pytest.fixture(server_factory, name="start_server")

UPGRADE = {
    "Connection": "Upgrade",
    "Upgrade": "websocket",
    "Sec-WebSocket-Version": "13",
    "Sec-WebSocket-Key": "A" * 22 + "==",
}


@pytest.fixture
def server(start_server, caplog):
    yield start_server("catch phrase")
    assert not caplog.get_records("call"), "that would have been printed over the game"


def fetch_path(port, path, method="GET", **headers):
    with contextlib.closing(http.client.HTTPConnection("127.0.0.1", port, TIMEOUT)) as connection:
        connection.request(method, path, headers=headers)
        response = connection.getresponse()
        return response.status, response.read()


def open_socket(server):
    return socket.create_connection(("127.0.0.1", server.port), TIMEOUT)


def wait_for_close(connection):
    with connection, contextlib.suppress(ConnectionError):
        while connection.recv(65536):
            pass
    return True


def get_wrong_code(server):
    return "000001" if server.code == "000000" else "000000"


def test_the_command_serves_phones_and_says_how_to_join():
    command = [sys.executable, "-m", "voice_game", "play", "--text", "--phones"]
    pipes = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE}
    with subprocess.Popen(command, encoding="utf-8", **pipes) as game:
        try:
            lines = iter(game.stdout)
            spoken = next(line for line in lines if "room code is" in line)
            port = next(found for line in lines if (found := re.search(r"0\.1:(\d+)", line)))[1]
            assert f"1 2 7, dot 0, dot 0, dot 1, colon {' '.join(port)}." in spoken
            assert fetch_path(int(port), "/")[0] == 200
        finally:
            game.kill()


def test_the_qr_text_is_the_qr_code_in_thirteen_rows():
    invitation = Invitation("192.168.100.200", 65535, "012345")
    rows = invitation.format_qr_text().splitlines()
    assert len(rows) == 13 and len(set(map(len, rows))) == 1
    halves = [
        [HALF_BLOCKS.index(c) >> shift & 1 for c in row[4:29]] for row in rows for shift in (1, 0)
    ]
    assert halves[:25] == [list(row) for row in invitation.qr.matrix]
    assert "192.168.100.200:65535" in rows[5] and "012 345" in rows[8]


def test_plain_output_has_text_instead_of_a_qr_code(server):
    server.session.settings.plain = True
    server.call_on_loop(server.web_server.announce_invitation)
    assert (
        server.runner.invitation_text.isascii()
        and f"127.0.0.1:{server.port}" in server.runner.invitation_text
    )


def test_the_next_port_is_used_if_one_is_busy(start_server, server, monkeypatch):
    monkeypatch.setenv(address.ADDRESS_VARIABLE, f"127.0.0.1:{server.port}")
    assert server.port < start_server().port < server.port + address.PORT_RANGE_SIZE


@pytest.mark.parametrize("setting", ["kitchen", "127.0.0.1:port", "127.0.0.1:70000", "::1"])
def test_a_bad_setting_is_explained(monkeypatch, setting):
    monkeypatch.setenv(address.ADDRESS_VARIABLE, setting)
    with pytest.raises(UserError, match="an address and a port"):
        address.get_bind_address()


def test_the_home_address_is_the_one_that_phones_can_reach(monkeypatch):
    found = {"lo": "127.0.0.1", "docker0": "172.17.0.1", "eth0": "192.168.0.9", "wlan0": "10.0.0.5"}
    up = set(found) - {"eth0"}
    interfaces = SimpleNamespace(
        net_if_stats=lambda: {name: Mock(isup=name in up) for name in found},
        net_if_addrs=lambda: {
            n: [Mock(family=socket.AF_INET, address=a)] for n, a in found.items()
        },
    )
    monkeypatch.setattr(address, "psutil", interfaces)
    assert address.get_lan_address(address.ANY_ADDRESS) == IPv4Address("10.0.0.5")
    up &= {"lo"}
    with pytest.raises(UserError, match="not on a home network"):
        address.get_lan_address(address.ANY_ADDRESS)


def test_a_connection_from_beyond_the_home_network_is_not_served():
    serve, transport = Mock(), Mock(get_extra_info=lambda _: ("100.64.0.1", 1))
    connection_limiter.ConnectionLimiter(serve).create_protocol().connection_made(transport)
    assert transport.abort.called and not serve.called


def test_only_the_page_is_served_and_it_gives_no_code_away(server):
    assert (
        fetch_path(server.port, f"/{server.code}")
        == fetch_path(server.port, "/1")
        == fetch_path(server.port, "/")
    )
    assert (
        fetch_path(server.port, "/../server.py")[0]
        == fetch_path(server.port, "/%2e%2e/files.py")[0]
        == 404
    )
    assert fetch_path(server.port, "/", "POST")[0] == 403
    assert fetch_path(server.port, "/socket", Origin=server.url)[0] == 400
    for odd in {"Sec-WebSocket-Protocol": "chat"}, {"Sec-WebSocket-Key": "é"}:
        assert fetch_path(server.port, "/socket", Origin=server.url, **UPGRADE | odd)[0] == 400


def test_a_phone_that_leaves_during_the_handshake_is_no_fault(server):
    headers = UPGRADE | {"Host": f"127.0.0.1:{server.port}", "Origin": server.url}
    request = "".join(f"{name}: {value}\r\n" for name, value in headers.items())

    def connect_and_close():  # on the server's own thread, so it is gone before anything is read
        with open_socket(server) as connection:
            connection.sendall(f"GET /socket HTTP/1.1\r\n{request}\r\n".encode())

    server.call_on_loop(connect_and_close)
    server.seat_phones("Ann")


def test_other_sites_cannot_connect(server):
    elsewhere = f"other.test:{server.port}"
    assert fetch_path(server.port, "/socket", Origin=server.url, **UPGRADE)[0] == 101
    for headers in (
        {},
        {"Origin": "null"},
        {"Origin": f"http://{elsewhere}"},
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": f"http://{elsewhere}", "Host": elsewhere},
    ):
        assert fetch_path(server.port, "/socket", **headers, **UPGRADE)[0] == 403
    assert fetch_path(server.port, "/", Host=elsewhere)[0] == 403


def test_without_the_code_nothing_is_seen(server):
    server.seat_phones("Ann")
    for hello in {}, {"code": get_wrong_code(server)}, {"code": "é"}, {"ticket": "made up"}:
        assert set(PhoneClient(server, **hello).received) == {"locked", "waiting"}


@pytest.mark.skipif(sys.platform != "linux", reason="needs a second loopback address")
def test_wrong_codes_lock_out_only_their_own_address(server):
    ann, *_ = server.seat_phones("Ann")
    for _ in range(rate_limits.FREE_ATTEMPTS):
        assert (
            "isn't the room code"
            in PhoneClient(server, code=get_wrong_code(server)).received["locked"]
        )
    assert "Too many wrong codes" in PhoneClient(server, code=server.code).received["locked"]
    PhoneClient(server, "127.0.0.2", code=server.code).wait_for_view(role="newcomer")
    ann.reconnect().wait_for_view(role="player")


def test_four_hours_allow_only_a_few_dozen_wrong_codes(monkeypatch):
    clock = SimpleNamespace(monotonic=lambda: now)
    monkeypatch.setattr(rate_limits, "time", clock)
    guesses, made = rate_limits.LoginBackoff(), 0
    for now in range(4 * 3600):  # noqa: B007
        if not guesses.remaining_lockout:
            guesses.record_failure()
            made += 1
    assert rate_limits.FREE_ATTEMPTS < made < 30


@pytest.mark.parametrize(
    "message",
    [
        json.dumps({"type": "sit", "name": "a" * 100_000}),
        json.dumps({"type": "play", "move": "start", "by": 1}),
        json.dumps({"type": "play", "move": "count", "slots": {"number": 2}}),
        '{"a":' + "[" * 8000,
        '{"type": "sit", "name": "\\ud800"}',
        "",
    ],
    ids=["oversized", "extra", "mistyped", "nested", "surrogate", "empty"],
)
def test_what_no_page_would_send_ends_only_that_connection(server, message):
    ann, ben = server.seat_phones("Ann", "Ben")
    ben.send(message)
    wait_until(ben.reader.done)
    assert not server.session.game
    assert ann.play("start") == ""
    ben.reconnect().wait_for_view(role="player", in_match=True)


def test_a_phone_is_sent_only_what_has_changed(server):
    ann, _, _, dan = server.seat_phones("Ann", "Ben", "Cat", "Dan")
    server.type("start")
    dan.wait_for_view(status="Ann to give clues.")
    before = len(dan.frames)
    assert ann.play("got_it") == ""
    dan.wait_for_view(status="Ben to give clues.", name="Dan")
    parts = {part for news in dan.frames[before:] for part in json.loads(news).get("view", ())}
    assert "status" in parts and parts.isdisjoint({"players", "standings", "title"})
    assert dan.reconnect().received["view"].keys() == dan.received["view"].keys()


def test_a_flood_is_cut_off_and_play_goes_on(server):
    ann, ben = server.seat_phones("Ann", "Ben")
    server.type("start")
    first, skips = server.word, server.session.game.skip_count
    ben.send(*[json.dumps({"type": "play", "move": "skip"})] * 2000)
    wait_until(ben.reader.done)
    assert len(ben.replies) < 100 and server.session.game.skip_count == skips
    assert ann.play("got_it") == "" and server.word != first


def test_a_phone_that_stops_reading_is_dropped(server, monkeypatch):
    monkeypatch.setattr(connection, "SEND_TIMEOUT", 1)
    monkeypatch.setattr(connection, "HEARTBEAT_INTERVAL", 3600)
    ann, ben = server.seat_phones("Ann", "Ben")
    server.call_on_loop(ben.socket._response.connection.transport.pause_reading)

    def is_dropped():
        server.call_on_loop(lambda: server.runner.announce("Hello. " * 50_000))
        return not ann.received["view"]["players"][1]["phone"]

    wait_until(is_dropped)
    assert ann.play("start") == ""


def test_a_phone_that_falls_silent_is_noticed(server, monkeypatch):
    monkeypatch.setattr(connection, "HEARTBEAT_INTERVAL", 0.4)
    ann, *_ = server.seat_phones("Ann")
    server.call_on_loop(ann.socket._response.connection.transport.pause_reading)
    wait_until(lambda: not server.web_server._connections)


def test_idle_and_garbled_connections_keep_nobody_out(server, monkeypatch):
    ann, *_ = server.seat_phones("Ann")
    idle = [open_socket(server) for _ in range(2 * connection_limiter.MAX_PENDING_PER_ADDRESS)]
    server.seat_phones("Ben")
    assert all(map(wait_for_close, idle[: connection_limiter.MAX_PENDING_PER_ADDRESS]))
    for client in idle:
        client.close()

    monkeypatch.setattr(connection_limiter, "HANDSHAKE_TIMEOUT", 0.1)
    for start in (
        b"GET / HTTP/1.1\r\nHost:",
        b"\x16\x03\x01 hello\r\n\r\n",
        b"GET /" + b"a" * 20_000,
    ):
        client = open_socket(server)
        client.sendall(start)
        assert wait_for_close(client)
    assert ann.play("start") == ""
