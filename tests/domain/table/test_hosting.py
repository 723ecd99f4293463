"""Votes that the host can refuse, passing hosting on, and changing the turn limit."""

from domain.kernel.clock import timestamp
from domain.table import commands as c
from domain.testing.local_table import HOST, refused, types
from tests.domain.table.given import lobby, playing


def asked_to_start():
    table = lobby(1, notice_seconds=60)
    assert types(table.send(1, c.Start())) == ["table.voted", "table.vote_agreed"]
    return table


def test_an_agreed_vote_carries_when_the_host_has_let_the_notice_go_by():
    table = asked_to_start()
    assert table.view().votes[0].carries_at == timestamp(table.now + 60_000)
    assert table.advance(59.999) == []
    assert types(table.advance(0.001))[0] == "table.started"
    assert table.due is None


def test_the_host_refuses_a_vote_or_does_it_herself():
    table = asked_to_start()
    agreeing = table.fork()
    agreeing.start()
    assert (agreeing.status, agreeing.due) == ("playing", None)
    [refusal] = table.actions(HOST, "table.refuse")
    table.send(HOST, refusal.command)
    assert (table.view().votes, table.advance(3600), table.status) == ([], [], "lobby")


def test_a_latecomer_is_asked_too_and_the_notice_starts_again():
    table = asked_to_start()
    table.advance(50)
    assert types(table.sit("nun"))[-1] == "table.vote_lapsed"
    assert table.advance(100) == []
    table.send(2, c.Start())
    assert table.due == table.now + 60_000


def test_a_vote_that_is_taken_back_does_not_carry():
    table = asked_to_start()
    table.send(1, c.Withdraw())
    assert table.advance(3600) == []


def test_a_host_who_is_absent_is_not_waited_for():
    table = playing(2, host="p1", notice_seconds=60)
    table.send(2, c.GiveNotice(1))
    table.advance(60)
    assert types(table.send(2, c.Pause())) == ["table.voted", "table.paused"]


def test_hosting_passes_to_a_player_at_her_seat():
    table = lobby(2)
    table.send(HOST, c.AddBot("nun"))
    with refused("no-holder"):
        table.send(HOST, c.PassHost(3))
    table.send(HOST, c.PassHost(2))
    assert HOST not in table.roster.members
    assert types(table.send(2, c.Start()))[0] == "table.started"


def test_a_turn_limit_set_late_gives_the_whole_of_it_and_a_shorter_option_still_applies():
    table = playing(2, options={"decision_seconds": 10})
    table.advance(3600)
    table.send(HOST, c.SetTurnLimit(60))
    assert (table.view().turn_seconds, table.view().deadline) == (60, timestamp(table.now + 60_000))
    assert (table.state.decision_ms, table.advance(59.999)) == (10_000, [])
    assert "rnr.passed" in types(table.advance(0.001))
    assert table.due == table.now + 60_000


def test_an_evicted_host_leaves_no_consent_behind():
    """A campaign would count her as attending, and so refuse every other change of company."""
    table = playing(1)
    table.send(1, c.Leave())
    table.send(HOST, c.PassSeat("friend", 1))
    table.serve(c.Evict(HOST))
    assert HOST not in table.roster.involved
