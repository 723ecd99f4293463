from itertools import pairwise

import pytest

from domain.games import GAMES
from domain.kernel.game import Viewer
from domain.testing.local_table import HOST, refused, types
from domain.testing.playing import playthrough
from tests.domain.games.cain.given import ADMIN, given


def lit(**settings):
    hunt = given(3, **settings)
    hunt.rule("spotlight", seats=[3, 2, 3], text="What do you do?")
    return hunt


def say(hunt, seat, **more):
    return hunt.send(seat, {"type": "table.say", "text": "I knock.", **more})


def test_it_is_their_turn_until_each_has_spoken_or_acted():
    hunt = lit()
    names = hunt.roster.names
    assert hunt.awaited == [2, 3] and hunt.seen(4).spotlight.text == "What do you do?"
    assert (
        hunt.feed(4)[-1].text
        == f"The Admin turns the spotlight on {names[2]} and {names[3]}. “What do you do?”"
    )
    assert types(say(hunt, 2)) == ["table.said", "cain.spotlight_left"]
    assert hunt.awaited == [3]
    assert types(say(hunt, 2)) == types(say(hunt, 4)) == types(say(hunt, ADMIN)) == ["table.said"]
    hunt.do(3, "use_kit", item="A lamp")
    assert (hunt.awaited, hunt.seen().spotlight) == ([ADMIN], None)


def test_the_admin_is_still_awaited_for_a_ruling():
    hunt = lit()
    hunt.declare(2)
    assert hunt.awaited == [ADMIN, 3]


def test_what_others_cannot_see_is_no_answer():
    hunt = lit()
    before = hunt.all_that_reaches(4)
    say(hunt, 2, to=ADMIN)
    hunt.do(2, "note", text="Stall.")
    assert hunt.all_that_reaches(4) == before


def test_bookkeeping_and_talk_during_a_pause_are_no_answer():
    hunt = lit()
    hunt.do(2, "edit_sheet", agenda="Endure")
    hunt.send(HOST, {"type": "table.pause"})
    say(hunt, 2)
    assert hunt.seen().spotlight.seats == (2, 3)


@pytest.mark.parametrize(
    ("command", "awaited"),
    [
        ({"type": "cain.sit_out", "seat": 2}, [3]),
        ({"type": "table.release_seat", "seat": 2}, [3]),
        ({"type": "cain.correct_fate", "seat": 2, "fate": "dead", "reason": "A fall"}, [3]),
        ({"type": "cain.move_on", "seat": 2}, [3]),
        ({"type": "cain.spotlight", "seats": [4]}, [4]),
        ({"type": "cain.spotlight", "seats": []}, [ADMIN]),
        ({"type": "cain.scene"}, [ADMIN]),
        ({"type": "cain.end_session"}, [ADMIN]),
    ],
)
def test_what_else_ends_it(command, awaited):
    hunt = lit()
    hunt.send(ADMIN, command)
    assert hunt.awaited == awaited


def test_it_runs_out_with_the_turn_limit_and_a_new_one_starts_afresh():
    hunt = lit(turn_seconds=60)
    hunt.advance(50)
    hunt.rule("spotlight", seats=[2, 3])
    hunt.advance(50)
    assert hunt.awaited == [2, 3]
    hunt.advance(11)
    assert (hunt.awaited, hunt.roster.status) == ([ADMIN], "playing")


def test_each_spotlight_is_one_new_question():
    hunt = lit()

    def asked():
        return hunt.game.questions(hunt.state, Viewer(2, "executioner"), hunt.table.options)

    first = asked()
    hunt.advance(1)
    say(hunt, 3)
    assert len(first) == 1 and asked() == first
    hunt.rule("spotlight", seats=[2])
    assert len(asked()) == 1 and asked() != first


def test_it_goes_only_to_those_who_can_answer():
    hunt = given(3)
    hunt.rule("sit_out", seat=4)
    for seats, code in ([2, 4], "sitting-out"), ([ADMIN], "no-such-executioner"), ([], "no-change"):
        with refused(code):
            hunt.rule("spotlight", seats=seats)
    with refused("not-the-admin"):
        hunt.do(2, "spotlight", seats=[3])
    hunt.rule("end_session")
    with refused("between-sessions"):
        hunt.rule("spotlight", seats=[2])
    with refused("later-rules"):
        given(rules_version=1).rule("spotlight", seats=[2])


def test_an_answer_in_the_chat_does_not_keep_it_from_being_taken_back():
    hunt = lit()
    say(hunt, 2)
    hunt.send(ADMIN, {"type": "table.undo"})
    assert (hunt.awaited, hunt.state.spotlight, hunt.state.scene.kind) == ([ADMIN], None, "investigation")


def test_an_answer_stands_when_a_secret_move_is_taken_back():
    hunt = lit()
    hunt.rule("prepare", powers=["Rust"])
    say(hunt, 2)
    before = hunt.all_that_reaches(4)
    hunt.send(ADMIN, {"type": "table.undo"})
    assert hunt.all_that_reaches(4) == before and hunt.awaited == [3]


def test_a_spotlight_that_an_undo_brings_back_has_its_whole_time_again():
    hunt = lit(turn_seconds=60)
    hunt.advance(50)
    hunt.rule("scene")
    hunt.advance(50)
    hunt.send(ADMIN, {"type": "table.undo"})
    hunt.advance(59)
    assert hunt.awaited == [2, 3]
    hunt.advance(2)
    assert hunt.awaited == [ADMIN]


def test_no_secret_changes_a_question_since_a_shared_channel_pings_for_each():
    secret_steps = 0
    for before, after in pairwise(playthrough(GAMES["cain"], "some")):
        if before.position.public_n == after.position.public_n:
            secret_steps += len(after.entries) > len(before.entries)
            for seat in before.roster.seats:
                viewer = Viewer(seat.number, seat.role)
                asked = [one.game.questions(one.state, viewer, one.table.options) for one in (before, after)]
                assert asked[0] == asked[1]
    assert secret_steps > 5
