"""Whatever is said, typed or tapped, in any order, Origins stays sound and can be finished."""

import msgspec
from hypothesis import given, settings
from hypothesis import strategies as st
from support.origins_session import NAMES, PHRASES, OriginsSession, create_origins_library

from voice_game.core.actions import Move, Tick
from voice_game.dialog.catalog import load_catalog
from voice_game.dialog.intent_parser import SLOT_PATTERN, match_command, parse_sentence
from voice_game.games.commands import IllegalMoveError
from voice_game.games.origins import Origins
from voice_game.games.origins.house_rules import SabotageMethod
from voice_game.games.origins.scoring import PhraseUse, classify_uses
from voice_game.games.origins.settlement import apply_sabotages
from voice_game.games.origins.state import Sabotage
from voice_game.games.origins.storytelling import split_sign_off
from voice_game.storage.deck_repository import load_library

RULES = load_catalog("origins").rules
CHAOS = load_library(seed=1).chaos_cards
TALK = st.one_of(
    st.text(max_size=30),
    st.sampled_from([*NAMES, "nobody", "yes", "no", "it was sailors, done", " and ".join(PHRASES)]),
)
SEATING = [["add player Zed"], ["remove Dan"], ["remove Zed"]]
# Plain ways on, tried in this order: there must always be one.
ADVANCING_MOVES = [
    "agreed",
    "no_sabotage",
    "none_true",
    "was_false",
    "best",
    "no_winner",
    "pass_turn",
    "ready",
]


@st.composite
def generate_sessions(draw):
    rules = [
        draw(st.sampled_from(list(rule.options.values()))).phrasings[0] for rule in RULES.values()
    ]
    names = [*NAMES, *["Eve", "Fay", "Gus", "Hal", "Ivy", "Jo", "Kit", "Lou"]][
        : draw(st.sampled_from([3, 4, 12]))
    ]
    return OriginsSession(
        *rules,
        names=names,
        phones=draw(st.sets(st.integers(0, 2))),
        cards=create_origins_library(CHAOS),
        has_keyboard=draw(st.booleans()),
        has_headset=draw(st.booleans()),
        seed=draw(st.integers(0, 99)),
    )


def list_game_moves(script, seat):
    return [
        name
        for name, owner in script.dialog.router.get_handlers(seat).items()
        if owner is script.game
    ]


def draw_move(script, draw):
    """A legal move, from the room or a phone, with its slots filled from the choices."""
    open_moves = [
        (name, seat) for seat in (None, 0, 1, 2) for name in list_game_moves(script, seat)
        if name not in ("lesson", "phrase", "meaning")
    ]  # fmt: skip
    name, seat = draw(st.sampled_from(open_moves or [("lesson", None)]))
    slots = {}
    for slot, several in SLOT_PATTERN.findall(script.session.catalog.commands[name].phrasings[0]):
        values = list(script.dialog.router.get_slot_values().get(slot, {}).values())
        if slot != "text" and not values:
            return Move("lesson"), None
        value = TALK if slot == "text" else st.sampled_from(values)
        slots[slot] = draw(st.lists(value, min_size=1, max_size=3).map(tuple) if several else value)
    return Move(name, slots), seat


def submit_move(script, move, seat):
    script.tap(seat, move.name, **move.slots)


def apply_random_input(script, draw):
    """One input of any kind."""
    kind = draw(st.sampled_from(["move"] * 8 + ["say", "type", "tick", "table", "join"]))
    if kind == "move":
        submit_move(script, *draw_move(script, draw))
    elif kind == "say":
        script.say(draw(TALK))
    elif kind == "type":
        script.type(draw(TALK) + "..")  # never a bare key, which could quit
    elif kind == "tick":
        script.record_outputs(
            script.dialog.handle_tick(Tick(50.0, output_idle=draw(st.booleans())))
        )
    elif kind == "join":
        script.join_by_phone(draw(st.sampled_from(NAMES[:3])))
    else:
        rule = draw(st.sampled_from(["use paper", "no paper", "tell the referee"]))
        lines = draw(
            st.sampled_from([["undo"], ["undo", "redo"], ["pause", rule, "resume"], *SEATING])
        )
        script.say(*(f"referee, {line}" for line in lines))


@settings(max_examples=100)
@given(generate_sessions(), st.data())
def test_no_inputs_crash_or_deadlock_a_match(script, data):
    for _ in range(data.draw(st.integers(0, 40))):
        apply_random_input(script, data.draw)
        if not script.game:  # it was won, and left to go to sleep
            return
        assert script.dialog.views.get_public_view().status
        assert script.dialog.views.get_focus().phrases or script.game.is_over
        assert all(secret.text for secret in script.game.get_secrets())
        assert script.game.is_consistent()
    rounds = script.game.round_count
    for _ in range(60):
        if script.game.is_over or script.game.round_count > rounds:
            return
        name = next(name for name in ADVANCING_MOVES if name in list_game_moves(script, None))
        stories = script.dialog.router.get_slot_values().get("story", {})
        slots = {"story": next(iter(stories.values()))} if name == "best" else {}
        script.tap(None, name, **slots)
    raise AssertionError(f"the round never ended: {script.game.phase}")


@settings(max_examples=40)
@given(generate_sessions(), st.data())
def test_a_refused_move_changes_nothing_and_any_other_can_be_undone(script, data):
    for _ in range(25):
        (played, seat), before = draw_move(script, data.draw), script.get_state()
        trial = Origins.from_snapshot(script.game.take_snapshot(), script.game.library)
        effects = []
        try:
            effects.extend(trial.execute_move(played, seat))
        except IllegalMoveError:
            assert not effects
            assert trial.take_snapshot() == script.game.take_snapshot()
        submit_move(script, played, seat)
        after = script.get_state()
        if after != before and played.name != "aloud":  # a house rule, which undo leaves alone
            script.say("referee, undo")
            assert script.get_state() == before
            script.say("referee, redo")
            assert script.get_state() == after
        stored = msgspec.json.decode(msgspec.json.encode(script.game.take_snapshot()))
        assert Origins.from_snapshot(stored, script.game.library) == script.game


@settings(max_examples=25)
@given(generate_sessions(), st.data())
def test_each_open_command_has_its_own_key_and_is_understood_in_every_phrasing(script, data):
    for _ in range(12):
        commands, choices = (
            script.dialog.router.get_commands(),
            script.dialog.router.get_slot_values(),
        )
        keys = [command.key for command in commands.values()]
        assert len(set(keys)) == len(keys)

        def fill_slot(slot, choices=choices):
            return "sailors" if slot[1] == "text" else next(iter(choices[slot[1]]))

        for name in list_game_moves(script, None):
            for phrasing in commands[name].phrasings:
                assert (
                    match_command(
                        parse_sentence(SLOT_PATTERN.sub(fill_slot, phrasing)), commands, choices
                    ).name
                    == name
                )
        submit_move(script, *draw_move(script, data.draw))


@given(st.permutations(range(6)), st.integers(0, 6), st.booleans())
def test_phrases_counted_right_were_heard_and_in_order_where_that_matters(order, said, in_order):
    heard = order[:said]
    uses = classify_uses(6, heard, in_order)
    assert {card for card in range(6) if uses[card] is not PhraseUse.LEFT_OUT} == set(heard)
    right = [card for card in heard if uses[card] is PhraseUse.RIGHT]
    assert right == (sorted(right) if in_order else heard)
    assert right or not heard


@given(
    st.lists(st.integers(-9, 20), min_size=4, max_size=4),
    st.lists(st.integers(-2, 2), min_size=4, max_size=4),
    st.dictionaries(
        st.integers(1, 3), st.builds(Sabotage, st.just(SabotageMethod.SWAP), st.integers(0, 3))
    ),
    st.booleans(),
)
def test_swaps_only_move_points_about(totals, points, sabotages, swap_totals):
    assert sum(apply_sabotages(totals, points, sabotages, 0, swap_totals)) == sum(totals) + sum(
        points
    )


@given(st.text(), st.sampled_from([". Done.", "! done", "? I'm done"]))
def test_done_as_its_own_sentence_ends_any_story(story, ending):
    assert split_sign_off(f"{story} sailors{ending}")[1]
