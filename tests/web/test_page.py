"""Each game, played on the real page from several phones, and audited as it goes."""

import pytest
from playwright.sync_api import expect, sync_playwright
from support.browser import CHROMIUM, PHONE, TELEVISION, BrowserPage, launch_browser
from support.web_clients import PLAYER_NAMES, server_factory

from voice_game.core.cards import Card
from voice_game.decks.deck import Deck, DeckKind
from voice_game.decks.library import Library
from voice_game.web.address import ADDRESS_VARIABLE

start_server = pytest.fixture(server_factory, name="start_server")


@pytest.fixture(scope="module")
def browser():
    assert CHROMIUM, "These tests need chromium on the PATH."
    with sync_playwright() as playwright:
        yield launch_browser(playwright)


@pytest.fixture
def scan(browser):
    """Opens the address in the QR code on a new device."""
    opened = []

    def open_on(server, name="", path=None, **options):
        screen = BrowserPage(browser, server.url + (path or f"/{server.code}"), **options)
        opened.append((server, screen))
        if name:
            screen.sit(name)
        return screen

    yield open_on
    for server, screen in opened:
        screen.context.close()
        assert not screen.page_errors
        assert all(url.startswith(server.url) for url in screen.requests)


def list_recipients(text, *screens):
    return [screen for screen in screens if screen.has_received(text)]


def test_catch_phrase_with_a_phone_each_and_a_television(start_server, scan):
    server = start_server()
    ann = scan(server, path="/")
    ann.get_field("Room code").fill(server.code[::-1] + "0")
    ann.tap("Let me in")
    expect(ann["#problem"]).to_contain_text("isn't the room code")
    ann.audit_accessibility()
    ann.get_field("Room code").fill(f"{server.code[:3]} {server.code[3:]}")
    ann.tap("Let me in")
    expect(ann.get_field("Your name")).to_be_visible()
    ann.audit_accessibility()
    ann.sit("Ann")
    ben, cat, dan = (scan(server, name) for name in PLAYER_NAMES[1:])
    television = scan(server, size=TELEVISION)
    television.tap("Show the scoreboard")
    expect(television["#address"]).to_have_text(f"127.0.0.1:{server.port}")
    television.audit_accessibility()
    everyone = ann, ben, cat, dan, television

    ben.tap("Catch Phrase")
    expect(dan["#me"]).to_have_text("Dan · Blue")
    dan["#more summary"].click()
    dan.page.get_by_role("combobox", name="House rule").select_option("one skip a turn")
    dan.audit_accessibility()
    dan.tap("Send: House rule")
    cat.tap("Start")

    skipped = server.word
    expect(ann["#secret-text"]).to_have_text(skipped)
    ann.audit_accessibility()
    ann.tap("Skip")
    expect(ann["#secret-text"]).not_to_have_text(skipped)
    ann.tap("Skip")
    expect(ann["#problem"]).to_have_text("No skips left.")
    words = [(skipped, ann)]
    for giver, name in zip((ann, ben, cat), PLAYER_NAMES[1:], strict=True):
        words.append((server.word, giver))
        expect(giver["#secret-text"]).to_have_text(server.word)
        giver.tap("Got it")
        for screen in everyone:
            screen.expect_status(f"{name} to give clues")
    ann.tap("Challenge")
    expect(television["#captions"]).to_contain_text("No foul. Play on.")
    for word, giver in [*words, (server.word, dan)]:
        assert list_recipients(word, *everyone) == [giver]

    unfinished = server.word
    server.run_until_buzz()
    cat.get_field("Final answer").fill(unfinished)
    cat.audit_accessibility()
    expect(ben.get_field("Final answer")).to_have_count(0)
    cat.tap("Send: Final answer")
    expect(television["#standings li"]).to_have_text(["Red 2", "Blue 0"])
    expect(television["#captions"]).to_contain_text(unfinished)
    television.audit_accessibility()


def test_one_phone_passed_around_tells_a_screen_reader_only_when_asked(start_server, scan):
    server = start_server("catch phrase")
    phone = scan(server)
    phone.tap("Pass this phone around")
    phone.tap("Start")
    phone.expect_status("Red: say ready")
    phone.tap("Ready")
    first = server.word
    expect(phone["#secret-text"]).to_have_text(first)
    expect(phone.get_button("Read my word")).to_be_focused()
    assert first not in phone["body"].aria_snapshot() + phone.page.title()
    phone.tap("Read my word")
    expect(phone["#announcer"]).to_have_text(first)
    assert first not in phone.page.evaluate("JSON.stringify(localStorage)")

    # The second half of a double tap, the moment that there is a button to land on.
    phone.page.evaluate(
        """new MutationObserver((_, observer) => {
            observer.disconnect();
            document.querySelector("#controls .first").click();
        }).observe(document.getElementById("controls"), {childList: true})"""
    )
    phone.tap("Got it")
    phone.expect_status("Blue: say ready")
    phone.page.wait_for_selector("body:not(.busy)")
    assert not server.session.game.card and first not in phone.page.content()
    phone.tap("Ready")
    expect(phone["#secret-text"]).to_have_text(server.word)
    assert server.word not in phone["body"].aria_snapshot()


@pytest.mark.parametrize("word", ["cat", "hippopotamus", "let the cat out of the bag"])
def test_a_word_is_as_large_as_fits(start_server, scan, word):
    deck = Deck("ours", DeckKind.WORDS, cards=(Card(word, "ours"),))
    phone = scan(start_server("catch phrase", library=Library([deck], seed=1)))
    for button in "Pass this phone around", "Start", "Ready":
        phone.tap(button)
    text = phone["#secret-text"]
    expect(text).to_have_text(word)
    size, height = text.evaluate("e => [parseFloat(getComputedStyle(e).fontSize), e.offsetHeight]")
    assert size >= 36 and height <= PHONE["height"] / 4
    assert " " in word or height < 1.5 * size, "a word is never broken"


def test_host_keeps_its_word_from_every_phone(start_server, scan):
    server = start_server("host")
    ann, ben = scan(server, "Ann"), scan(server, "Ben")
    ann.tap("Start")
    ann.tap("Next clue")
    expect(ben["#captions"]).to_have_text("Middling one.")
    ben.audit_accessibility()
    assert list_recipients(server.word, ann, ben) == []
    server.run_until_buzz()
    ben.get_field("Final answer").fill(server.word)
    ben.get_field("Final answer").press("Enter")
    expect(ann["#standings li"]).to_have_text(["Ann 0", "Ben 2"])


def test_origins_with_stances_and_sabotage(start_server, scan):
    server = start_server("origins", "place your bets", "sabotage", "1 round")
    ann, ben, cat = everyone = [scan(server, name) for name in PLAYER_NAMES[:3]]
    ann.tap("Start")
    story = "<img src=x onerror=alert(1)> Sailors & rum"
    ben.tap("Conviction")
    ben.get_field("My answer is").fill(story)
    ben.tap("Send: My answer")
    expect(ben["#secret-text"]).to_contain_text(story)
    cat.tap("Safe")
    cat.page.get_by_text("Sabotage", exact=True).click()
    cat.page.get_by_role("combobox", name="Method").select_option("swap with")
    cat.page.get_by_role("combobox", name="Target").select_option("Ben")
    cat.tap("Send: Sabotage")
    expect(cat["#secret-text"]).to_contain_text("swap with Ben")
    cat.audit_accessibility()
    ann.expect_status("Waiting for Cat")
    assert list_recipients("Sailors", *everyone) == [ben]
    assert (
        list_recipients("swap with Ben", *everyone) == list_recipients('["safe', *everyone) == [cat]
    )
    assert list_recipients("The true origin", *everyone) == []

    cat.get_field("My answer is").fill("Farmers said it")
    cat.tap("Send: My answer")
    ann.page.get_by_role("checkbox", name="Sailors & rum").check()
    assert "Sailors & rum" in server.spoken_text and "Farmers said it" in server.spoken_text
    expect(ann["#captions"]).to_contain_text("img src=x")
    expect(ann["img:not(#qr)"]).to_have_count(0)
    expect(ben.page.get_by_role("checkbox")).to_have_count(0)
    ann.audit_accessibility()
    ann.tap("Send: The true answers")
    expect(ben["#standings li"]).to_have_text(["Ann 0", "Ben 0", "Cat 2"])
    ben.expect_status("Cat wins")
    ben.audit_accessibility()


def test_a_half_typed_answer_outlasts_a_reload_a_dropout_and_a_restart(
    start_server, scan, monkeypatch
):
    server = start_server("origins", "best story")
    ann, ben = scan(server, "Ann"), scan(server, "Ben")
    [cat] = server.seat_phones("Cat")
    ann.tap("Start")
    answer = ben.get_field("My answer is")
    answer.fill("It began on")
    assert cat.play("answer", text="From a circus") == ""
    ben.expect_status("Waiting for Ben.")
    expect(answer).to_be_focused()
    ben.page.reload()
    expect(answer).to_have_value("It began on")

    server.stop()
    expect(ben["#offline"]).to_contain_text("Reconnecting")
    answer.fill("It began on a whaler")
    monkeypatch.setenv(ADDRESS_VARIABLE, f"127.0.0.1:{server.port}")
    server = start_server()
    expect(ben["#waiting"]).to_be_visible()
    server.type("resume")
    expect(answer).to_have_value("It began on a whaler")
    assert not ann.has_received("whaler")
    ben.tap("Send: My answer")

    ann.expect_status("favourite")
    assert "Ben" not in ann["#controls"].inner_text()
    ann.audit_accessibility()
    ann.tap("whaler")
    ann.tap("The story was true")
    expect(ben["#standings li"]).to_have_text(["Ann 0", "Ben 2", "Cat 0"])
    assert "whaler" not in ben.page.evaluate("JSON.stringify(localStorage)")


def test_a_phone_whose_wifi_goes_quiet_connects_afresh(start_server, scan):
    server = start_server("catch phrase")
    ann = scan(server, "Ann")
    ann.page.clock.install(time=0)
    ann.page.reload()
    server.seat_phones("Ben")
    ann.tap("Start")
    expect(ann["#secret-text"]).to_have_text(server.word)
    ann.page.clock.pause_at(3600)  # with no word from the speaker meanwhile
    expect(ann["#offline"]).to_contain_text("Reconnecting")
    expect(ann["#secret"]).to_be_hidden()
    ann.page.clock.resume()
    expect(ann["#secret-text"]).to_have_text(server.word)
