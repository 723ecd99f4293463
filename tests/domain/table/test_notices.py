"""Nobody loses a seat while she is there, and nobody who has gone holds up the rest."""

from contextlib import nullcontext

import pytest

from domain.kernel.clock import timestamp
from domain.table import commands as c
from domain.table.rules import TABLE_RULES
from domain.table.upgrades import due_upgrade
from domain.testing import carrying_on
from domain.testing.local_table import HOST, LocalTable, plain, refused, types
from tests.domain.table.given import ROLL, lobby, playing
from tests.support.records import CLOSED, LoggedTable, checked, not_passed

DAY = 24 * 3600
NOTE = {"type": "cain.note", "text": "MARKER"}


def hunt(**settings):
    table = LoggedTable.started("cain", "admin", "executioner", **settings)
    table.send(1, NOTE)
    return table


def without(table, *seats):
    for seat in seats:
        table.send(HOST, c.GiveNotice(seat))
    table.advance(table.table.setup.notice_seconds or DAY)
    return table


@pytest.mark.parametrize(("setting", "period"), [(None, DAY), (60, 60)])
def test_a_lone_opponent_gets_the_seat_only_when_the_notice_has_run_out(setting, period):
    table = hunt(notice_seconds=setting)
    assert types(table.send(2, c.PassSeat("alias", 1))) == ["table.consented", "table.notice_given"]
    assert plain(table.view(1).notices) == [{"seat": 1, "player": "p1", "until": timestamp(table.due)}]
    table.advance(period - 0.001)
    for command in (c.TakeSeat(1), c.Sit("admin")):
        with refused("no-consent" if isinstance(command, c.TakeSeat) else "table-started"):
            table.send("alias", command)
    assert "alias" not in table.roster.admitted
    assert types(table.advance(0.001)) == ["table.notice_ran_out", "table.seat_offered"]
    table.send("alias", c.TakeSeat(1))
    assert "MARKER" in str(plain(table.feed("alias")))
    assert table.roster.spectators == ("p1",)


@pytest.mark.parametrize("late", [False, True])
@pytest.mark.parametrize("command", [c.Stay(), c.Say("Here"), c.Say("Psst", 2), NOTE])
def test_any_command_of_hers_cancels_the_notice_even_after_it_has_run_out(command, late):
    table = hunt(notice_seconds=60)
    table.send(2, c.PassSeat("alias", 1))
    table.advance(61 if late else 59)
    table.send(1, command)
    assert (table.view().notices, table.advance(DAY)) == ([], [])
    with refused("no-consent"):
        table.send("alias", c.TakeSeat(1))
    without(table, 1)
    with refused("no-consent"):  # The earlier consent is void.
        table.send("alias", c.TakeSeat(1))


def test_a_secret_answer_looks_like_a_tap_to_others_and_in_the_record():
    tapped, secret = hunt(), hunt()
    for table, answer in ((tapped, c.Stay()), (secret, NOTE)):
        table.send(2, c.GiveNotice(1))
        table.send(1, answer)
        table.send(HOST, c.Abandon())
    assert plain([tapped.feed(2), tapped.view(2)]) == plain([secret.feed(2), secret.view(2)])
    assert tapped.file() == secret.file()
    assert not_passed(checked(secret.file())) == CLOSED


def test_a_notice_runs_in_the_lobby_and_through_a_start_and_a_pause():
    table = lobby(2, notice_seconds=60)
    table.send(1, c.GiveNotice(2))
    assert types(table.fork().advance(60)) == ["table.notice_ran_out"]
    table.advance(20)
    table.start()
    table.send(HOST, c.Pause())
    assert types(table.advance(40)) == ["table.notice_ran_out"]
    assert types(table.send(1, c.Resume())) == ["table.voted", "table.vote_agreed"]


def test_an_outage_is_added_once_to_the_notices_that_it_cut_into():
    table = playing(notice_seconds=60)
    began = table.now
    table.send(1, c.GiveNotice(2))
    table.now += 50_000
    excuse = c.ExtendNotices(until=table.now, by=40_000)
    table.send(1, c.GiveNotice(3))
    assert types(table.serve(excuse)) == ["table.notices_extended"]
    assert table.serve(excuse) == []
    assert [notice.until - began for notice in table.roster.notices] == [100_000, 110_000]


@pytest.mark.parametrize(
    ("who", "command", "code"),
    [
        (None, c.GiveNotice(1), "not-seated"),
        (1, c.GiveNotice(1), "no-holder"),
        (1, c.GiveNotice(9), "no-such-seat"),
        (1, c.GiveNotice(2), "already-noticed"),
        (1, c.PlayDefault(2), "not-absent"),
        (1, c.HandToBot(2), "not-absent"),
        (1, c.Decline(), "no-offer"),
        (1, c.PassHost(3), "not-the-host"),
        (1, c.SetTurnLimit(5), "not-the-host"),
        (1, c.Refuse("pause"), "not-the-host"),
        (HOST, c.Refuse("pause"), "no-vote"),
        (HOST, c.SetTurnLimit(), "same-limit"),
    ],
)
def test_while_a_notice_runs_the_table_refuses(who, command, code):
    table = playing()
    table.send(3, c.GiveNotice(2))
    with refused(code):
        table.send(who, command)


def first_rules(monkeypatch, lay):
    with monkeypatch.context() as patch:
        patch.delitem(TABLE_RULES, 2)
        return lay()


def test_consents_given_under_the_first_rules_need_a_notice_after_the_upgrade(monkeypatch):
    table = first_rules(monkeypatch, hunt)
    assert types(table.send(2, c.PassSeat("alias", 1))) == ["table.consented"]
    assert types(table.fork().send("alias", c.TakeSeat(1))) == ["table.seat_taken"]
    # Until a command upgrades it, the table already offers only what will then be accepted.
    assert table.view("alias").actions == []
    [again] = table.actions(2, "table.pass_seat")[:1]
    table.serve(due_upgrade(table.table))
    assert table.advance(7 * DAY) == []
    with refused("no-consent"):
        table.send("alias", c.TakeSeat(1))
    assert "table.notice_given" in types(table.send(2, again.command))
    table.advance(DAY)
    table.send("alias", c.TakeSeat(1))
    table.send(HOST, c.Abandon())
    assert not_passed(checked(table.file())) == CLOSED


def test_an_offer_makes_nobody_a_member_and_a_declined_one_is_not_made_again():
    table = playing()
    table.send(1, c.PassSeat("heir"))
    assert "heir" in table.roster.offered - table.roster.members
    assert [action.type for action in table.view("heir").actions] == ["table.take_seat", "table.decline"]
    table.send("heir", c.Decline())
    assert "heir" not in table.roster.admitted
    with refused("declined"):
        table.send(1, c.PassSeat("heir"))
    table.sit("spectator", "heir")
    assert table.send(1, c.PassSeat("heir"))


def test_the_others_play_her_default_until_she_is_back():
    table = without(playing(2), 2)
    [default] = table.actions(1, "table.play_default")
    assert types(table.send(1, default.command)) == ["table.default_played", "rnr.passed"]
    with refused("no-default"):
        table.send(1, default.command)
    table.send(2, c.Stay())
    with refused("not-absent"):
        table.send(1, default.command)


def test_a_default_does_not_cut_a_turn_limit_short():
    table = without(playing(2, turn_seconds=3600, notice_seconds=60), 2)
    with refused("timed"):
        table.send(1, c.PlayDefault(2))


@pytest.mark.parametrize("command", [c.TakeSeat(2), c.Sit("nun"), ROLL])
def test_she_stays_a_member_while_a_bot_has_her_seat_and_takes_it_back(command):
    table = without(playing(2), 2)
    table.send(1, c.HandToBot(2))
    assert (table.roster.bots, "p2" in table.roster.members) == ({2}, True)
    assert [action.type for action in table.view("p2").actions] == ["table.take_seat", "table.leave"]
    table.send("p2", command)
    assert (table.roster.bots, table.view("p2").feed, table.view().notices) == (set(), "seat-2", [])


def test_an_executioner_gives_up_her_seat_for_that_of_an_admin_who_has_gone():
    table = without(hunt(), 1)
    assert table.actions(2, "table.play_default") == table.actions(2, "table.hand_to_bot") == []
    table.send(2, c.PassSeat("p2", 1))
    table.send("p2", c.TakeSeat(1))
    assert [seat.holder for seat in table.roster.seats] == ["p2", None]


def test_changing_seats_carries_no_vote_that_she_has_not_agreed_to():
    table = without(LocalTable.started("cain", "admin", "executioner", "executioner"), 1)
    table.send(3, c.Abandon())
    for seat in (2, 3):
        table.send(seat, c.PassSeat("p2", 1))
    table.send("p2", c.TakeSeat(1))
    assert table.status == "playing"


def test_a_campaigns_game_master_needs_no_other_consent_but_the_same_notice():
    table = playing()
    table.send("master", c.Reassign("heir", 1))
    with refused("no-consent"):
        table.send("heir", c.TakeSeat(1))
    table.advance(DAY)
    removed = table.fork()
    removed.serve(c.Evict("master"))
    assert removed.roster.offers == []
    assert table.send("heir", c.TakeSeat(1))


def test_a_last_nun_under_the_games_first_rules_no_longer_traps_a_table_under_way():
    table = LocalTable.started("run-nun-run", "nun", "nun", rules_version=1, turn_seconds=60)
    table.send(1, {**ROLL, "pact": 11})
    table.send(1, {"type": "rnr.accept"})
    table.send(1, c.GiveNotice(2))
    table.advance(DAY)
    assert (table.status, table.state.nun(2).fate) == ("paused", "running")
    table.send(1, c.HandToBot(2))
    table.send(1, c.Resume())
    while table.awaited == [2]:
        table.move_bot()
    assert table.state.phase == "confession"


@pytest.mark.parametrize("version", [1, 2])
def test_without_bots_only_the_games_second_rules_let_a_damned_nun_confess(version, monkeypatch):
    monkeypatch.setattr(carrying_on, "PATIENCE", 10**9)
    monkeypatch.setattr(carrying_on, "MOST_STEPS", 200)
    table = playing(3, rules_version=version, turn_seconds=60)
    table.send(1, {**ROLL, "pact": 11})
    table.send(1, {"type": "rnr.accept"})
    with pytest.raises(AssertionError, match="cannot finish") if version == 1 else nullcontext():
        carrying_on.carry_on(table, ["p1"])
