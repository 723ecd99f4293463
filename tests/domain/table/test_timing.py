from domain.kernel.clock import timestamp
from domain.table import commands as c
from domain.testing.local_table import HOST, types
from tests.domain.table.given import ROLL, lobby, playing


def test_a_deadline_never_fires_early_or_twice():
    table = playing(1, turn_seconds=60)
    table.now = table.due - 1
    assert table.serve(c.Expire()) == []
    table.now += 1
    assert "rnr.passed" in types(table.serve(c.Expire()))
    assert table.serve(c.Expire()) == []


def test_a_view_gives_the_earliest_deadline_and_an_action_her_own():
    table = playing(2, turn_seconds=60)
    first = table.due
    table.advance(10)
    table.send(1, ROLL)
    assert table.view(1).deadline == table.actions(2)[0].deadline == timestamp(first)
    assert table.actions(1)[0].deadline == timestamp(first + 10_000)


def test_a_pause_keeps_the_time_that_was_left():
    table = playing(turn_seconds=60)
    for left in (40, 20):
        table.advance(20)
        table.send(HOST, c.Pause())
        assert (table.advance(3600), table.view(1).deadline) == ([], None)
        table.send(HOST, c.Resume())
        assert table.view(1).deadline == timestamp(table.due) == timestamp(table.now + left * 1000)


def test_three_missed_deadlines_running_pause_the_table_and_resuming_counts_afresh():
    table = playing(turn_seconds=60)
    for _ in range(2):
        table.advance(179)
        assert table.status == "playing"
        assert table.advance(1)[-1].reason == "idle"
        table.send(HOST, c.Resume())


def test_waits_that_ran_side_by_side_are_one_missed_deadline():
    table = playing(turn_seconds=60)
    for seat in (1, 2, 3):
        table.advance(1)
        table.send(seat, ROLL)
    assert types(table.advance(60)).count("rnr.resolved") == 3
    assert table.status == "playing"


def test_any_move_restarts_the_count():
    table = playing(2, turn_seconds=60)
    table.advance(120)
    table.send(1, {"type": "rnr.split"})
    table.advance(120)
    assert table.status == "playing"


def test_a_lobby_that_never_starts_expires():
    table = lobby(lobby_seconds=100)
    assert table.view().expires_at == timestamp(table.now + 100_000)
    assert table.advance(99.999) == []
    assert table.advance(0.001)[0].reason == "expired"
    assert (table.status, table.due) == ("abandoned", None)


def test_a_started_table_does_not_expire():
    assert playing(lobby_seconds=100).advance(1000) == []


def test_an_outage_extends_a_deadline_that_passed_in_it_once():
    for table in (playing(turn_seconds=60), lobby(lobby_seconds=60)):
        table.now += 300_000
        excuse = c.Extend(until=table.now, by=290_000)
        assert types(table.serve(excuse)) == ["table.extended"]
        assert table.serve(excuse) == []
        assert table.due == table.now + 50_000


def test_an_outage_leaves_later_deadlines_alone():
    table = playing(turn_seconds=60)
    assert table.serve(c.Extend(until=table.now + 30_000, by=30_000)) == []
