import pytest

from domain.table import commands as c
from domain.testing.local_table import HOST, plain, refused
from tests.domain.table.given import ROLL, lobby, playing


def holders(table):
    return ["bot" if seat.bot else seat.player for seat in table.roster.seats]


@pytest.mark.parametrize(
    ("players", "who", "command", "code"),
    [
        (8, "new", c.Sit("nun"), "table-full"),
        (1, "p1", c.Sit("nun"), "already-seated"),
        (1, "new", c.Sit("bishop"), "no-such-role"),
        (1, "new", c.Sit("nun", name=" sister AGNES"), "name-taken"),
        (1, "new", c.Sit("nun", sheet={}), "no-sheets"),
        (1, "p1", c.AddBot("nun"), "not-the-host"),
        (2, "p1", c.ClearSeat(2), "not-the-host"),
        (1, HOST, c.ClearSeat(2), "no-such-seat"),
    ],
)
def test_the_lobby_refuses(players, who, command, code):
    with refused(code):
        lobby(players).send(who, command)


def test_after_the_start_a_newcomer_can_only_watch():
    table = playing()
    with refused("table-started"):
        table.sit("nun", "new")
    table.sit("spectator", "new")
    assert "new" in table.roster.members
    assert (table.view("new").you, table.view("new").invite) == (None, None)


def test_a_seat_given_up_in_the_lobby_is_free_again():
    table = lobby(2)
    table.send(1, c.Leave())
    table.sit("nun", "new")
    assert holders(table) == ["p2", "new"]


def test_a_whisper_in_the_lobby_does_not_show_in_a_newcomers_seat():
    quiet, whispered = lobby(2), lobby(2)
    whispered.send(2, c.Say("Psst", to=1))
    for table in (quiet, whispered):
        table.send(1, c.Leave())
        table.sit("nun", "new")
    for who in (None, "new"):
        assert plain([quiet.view(who), quiet.feed(who)]) == plain([whispered.view(who), whispered.feed(who)])


@pytest.mark.parametrize("passers_by", [0, 70])
def test_a_newcomer_never_inherits_whispers_from_the_lobby(passers_by):
    table = lobby(2)
    for _ in range(passers_by):
        table.sit("nun", "passer-by")
        table.send("passer-by", c.Leave())
    table.send(2, c.Say("Psst", to=1))
    table.send(1, c.Leave())
    table.sit("nun", "new")
    assert "table.said" not in [event.type for event in table.feed("new")]
    table.start()
    assert table.send("new", ROLL)


def test_a_bot_takes_over_from_whoever_leaves_until_she_returns():
    table = playing(2)
    table.send(2, c.Leave())
    assert holders(table) == ["p1", "bot"]
    table.move_bot()
    with refused("not-seated"):
        table.send("p2", ROLL)
    with refused("no-consent"):
        table.send("new", c.TakeSeat(2))
    table.sit("nun", "p2")
    assert holders(table) == ["p1", "p2"]


def test_a_seat_passes_with_its_holders_consent_and_all_that_it_knew():
    table = playing()
    table.send(2, c.Say("Psst", to=1))
    table.send(1, c.PassSeat("heir"))
    assert table.view("heir").feed == "spectator"
    table.send("heir", c.TakeSeat(1))
    assert "table.said" in [event.type for event in table.feed("heir")]
    assert table.view("p1").feed == "spectator"
    assert "p1" not in table.roster.members


def test_without_its_holder_a_seat_passes_only_if_every_other_player_agrees():
    table = playing()
    table.send(2, c.PassSeat("heir", 1))
    table.send(3, c.PassSeat("another", 1))
    table.advance(24 * 3600)
    with refused("no-consent"):
        table.send("heir", c.TakeSeat(1))
    table.send(3, c.PassSeat("heir", 1))
    table.send("heir", c.TakeSeat(1))
    assert holders(table) == ["heir", "p2", "p3"]


def test_the_host_alone_cannot_give_a_seat_away():
    with refused("not-seated"):
        playing().send(HOST, c.PassSeat("heir", 1))


def test_a_consent_can_be_taken_back():
    table = playing()
    table.send(1, c.PassSeat("heir"))
    table.send(1, c.Withdraw())
    with refused("no-consent"):
        table.send("heir", c.TakeSeat(1))


def test_nobody_holds_two_seats():
    with refused("already-seated"):
        playing().send(1, c.PassSeat("p2"))


def test_an_evicted_host_loses_her_seat_for_good_and_another_player_hosts():
    table = playing(host="p1")
    table.serve(c.Evict("p1"))
    assert (table.roster.host, holders(table)) == ("p2", ["bot", "p2", "p3"])
    with refused("no-consent"):
        table.send("p1", c.TakeSeat(1))


@pytest.mark.parametrize("tie", [("p1", c.Leave()), ("p2", c.PassSeat("new")), ("new", c.Sit("spectator"))])
def test_eviction_ends_every_other_tie_to_the_table(tie):
    table = playing()
    table.send(*tie)
    player = "p1" if tie[0] == "p1" else "new"
    table.serve(c.Evict(player))
    assert player not in table.roster.members
    assert table.view(player).actions == []


def test_the_host_can_replace_the_invite():
    table = lobby()
    before = table.view(1).invite
    table.send(HOST, c.NewInvite())
    assert table.view(1).invite not in (before, None)


def test_a_host_without_a_seat_cannot_take_the_only_players_seat_until_it_is_left():
    table = playing(1)
    with refused("not-seated"):
        table.send(HOST, c.PassSeat(HOST, 1))
    table.send(1, c.Leave())
    table.send(HOST, c.PassSeat("heir", 1))
    table.send("heir", c.TakeSeat(1))
    assert holders(table) == ["heir"]


def test_whoever_passes_her_seat_on_need_not_wait_for_her_heir():
    table = playing()
    table.send(1, c.PassSeat("heir"))
    table.send(1, c.Leave())
    table.send("heir", c.TakeSeat(1))
    assert holders(table) == ["heir", "p2", "p3"]
    with refused("no-consent"):
        table.send("p1", c.TakeSeat(1))


@pytest.mark.parametrize("leaves_first", [False, True])
def test_an_evicted_player_cannot_hand_her_seat_to_herself_under_another_name(leaves_first):
    table = playing()
    table.send(1, c.PassSeat("alias"))
    if leaves_first:
        table.send(1, c.Leave())
    table.serve(c.Evict("p1"))
    assert "alias" not in table.roster.members


@pytest.mark.parametrize("tie", [("p1", c.Leave()), ("new", c.Sit("spectator"))])
def test_eviction_replaces_the_invite_of_someone_who_only_watches_or_is_away(tie):
    table = playing()
    table.send(*tie)
    known = table.view(2).invite
    table.serve(c.Evict(tie[0]))
    assert table.view(2).invite != known
