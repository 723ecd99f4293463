"""Asking to take a move back, where there is no game master."""

import pytest
from msgspec.structs import replace

from domain.games import GAMES
from domain.table import commands as c
from domain.table.replay import replay
from domain.table.rules import TABLE_RULES
from domain.testing.local_table import HOST, LocalTable, plain, refused, types
from domain.testing.records import require_verified
from domain.testing.undoing import UNDO, take_back
from tests.domain.table.given import ROLL, playing


def night(**settings):
    """Seats 1 and 2 are novices, and seat 1 has submitted a move. Returns the state before it too."""
    table = LocalTable.started("nuns-on-the-run", "novice", "novice", "guard", **settings)
    before = table.state
    submit(table, 1)
    return table, before


def submit(table, seat, choice=0):
    return table.send(seat, table.actions(seat)[choice].command)


def ended(table):
    assert replay(GAMES, None, table.entries) == table.table
    table.send(HOST, c.Abandon())
    require_verified(table)


def test_the_mover_asks_and_every_other_person_agrees():
    table, before = night()
    line = table.feed()[-1].text
    assert [action.label for action in table.actions(1, UNDO)] == [f"Ask to take back “{line}”"]
    with refused("not-your-move"):
        table.send(2, c.Undo())
    assert types(table.send(1, c.Undo())) == ["table.undo_asked"]
    with refused("already-voted"):
        table.send(1, c.Undo())
    table.send(2, c.Undo())
    assert plain(table.view().undo) == {"seat": 1, "move": f"“{line}”", "awaited": [3]}
    assert table.state != before
    table.send(3, c.Undo())
    assert (table.state, table.view().undo) == (before, None)
    ended(table)


@pytest.mark.parametrize("seat", [1, 3])
def test_one_refusal_lets_the_move_stand_for_good(seat):
    table, _ = night()
    with refused("no-vote"):
        table.send(seat, c.LetStand())
    table.send(1, c.Undo())
    table.send(seat, table.actions(seat, "table.let_stand")[0].command)
    assert table.view().undo is None
    with refused("nothing-to-undo"):
        table.send(1, c.Undo())
    ended(table)


def test_a_request_that_nobody_answers_holds_up_neither_moves_nor_deadlines():
    table, _ = night(turn_seconds=60)
    due, awaited = table.due, table.awaited
    table.send(1, c.Undo())
    assert (table.due, table.awaited) == (due, awaited)
    [agreement] = table.actions(3, UNDO)
    for goes_on in (lambda t: submit(t, 2), lambda t: t.expire()):
        later = table.fork()
        goes_on(later)
        assert later.view().undo is None
        with refused("stale-ask"):
            later.send(3, agreement.command)


def test_it_carries_when_the_last_to_be_asked_leaves_or_is_absent():
    table, before = night(notice_seconds=60)
    table.send(1, c.Undo())
    table.send(2, c.Undo())
    left = table.fork()
    left.send(3, c.Leave())
    table.send(1, c.GiveNotice(3))
    table.expire()
    for one in (left, table):
        assert one.state == before
        ended(one)


def test_a_request_goes_with_its_player():
    table, before = night()
    table.send(1, c.Undo())
    table.send(2, c.Undo())
    table.send(1, c.Leave())
    assert (table.view().undo, table.actions(3, UNDO)) == (None, [])
    assert table.state != before


def test_bots_are_not_asked_and_their_moves_since_go_too():
    table = LocalTable("nuns-on-the-run", "novice", "novice")
    for role in ("novice", "guard"):
        table.send(HOST, c.AddBot(role))
    table.start()
    before = table.state
    submit(table, 1)
    table.move_bot()
    table.send(1, c.Undo())
    table.send(2, c.Undo())
    assert table.state == before
    ended(table)


def test_a_move_that_drew_a_die_or_showed_something_stands():
    rolled = playing()
    rolled.send(rolled.awaited[0], ROLL)
    shown, _ = night()
    submit(shown, 2)  # It ends the phase, and the moves are made.
    for table, seat in ((rolled, 1), (shown, 1), (shown, 2)):
        assert not table.actions(seat, UNDO)
        with refused("nothing-to-undo"):
            table.send(seat, c.Undo())


def test_the_same_move_made_again_has_another_seal_and_an_old_ask_is_stale():
    table, _ = night()
    old = table.sent[-1].command
    assert take_back(table)
    with refused("stale-ask"):
        table.send(1, old)
    table.send(1, replace(old, ask=None))
    first, second = (event["data"]["seal"] for event in plain(table.feed()) if "seal" in event["data"])
    assert first != second
    ended(table)


def test_anothers_secret_change_of_mind_neither_shows_nor_is_lost():
    table = LocalTable.started("nuns-on-the-run", "novice", "novice", "novice", "guard")
    submit(table, 2)
    submit(table, 1)
    twin = table.fork()
    submit(table, 2, -1)
    plan = table.view(2).state.me.plan
    assert plan != twin.view(2).state.me.plan
    assert take_back(table) and take_back(twin)
    assert table.view(2).state.me.plan == plan
    for seat in (1, 3, 4, None):
        assert plain([table.view(seat), table.feed(seat)]) == plain([twin.view(seat), twin.feed(seat)])
    ended(table)


def test_the_tables_first_rules_have_no_undo():
    table = LocalTable.started("cain", "admin", "executioner")
    table.table = replace(table.table, rules=TABLE_RULES[1])
    table.send(1, {"type": "cain.fate"})
    assert not table.actions(1, UNDO)
    with pytest.raises(Exception, match="under the table's first rules"):
        table.send(1, c.Undo())
    table.serve(c.Upgrade(2, 2))
    with refused("nothing-to-undo"):
        table.send(1, c.Undo())
    table.send(1, {"type": "cain.fate"})
    assert take_back(table)
