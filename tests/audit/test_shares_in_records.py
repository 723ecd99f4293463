import json
from collections import deque
from functools import cache

import pytest

from domain.games import GAMES
from domain.table import commands as c
from domain.testing.local_table import HOST
from domain.testing.playing import play_out, random_move, seatings
from tests.support.records import CLOSED, LoggedTable, checked, not_passed, played, renumber, signed_again
from tests.support.shares import commit_to, pledge, share_of


def of_type(record, type):
    return next(event for event in record["events"] if event["type"] == type)


@pytest.mark.parametrize("game", GAMES)
def test_a_game_with_shares_is_format_2_and_holds(game):
    table = played(game, shares=True)
    assert table.record()["format"] == "vespers-record/2"
    assert not_passed(checked(table.file())) == {}


def test_a_closed_record_with_shares_is_checked_as_far_as_it_can_be():
    assert not_passed(checked(played("cain", shares=True, opened=False).file())) == CLOSED


@pytest.mark.parametrize("game", GAMES)
def test_a_table_where_no_commitment_counts_is_format_1_with_the_same_game(game):
    def game_after(**passer_by):
        table = LoggedTable(game)
        table.sit(roles[-1], "passer-by", **passer_by)
        table.send("passer-by", c.Leave())
        for role in roles:
            table.sit(role)
        table.start()
        deque(play_out(table, random_move, 0), 0)
        record = table.record()
        return record["format"], record["events"][of_type(record, "table.started")["n"] :]

    roles = seatings(GAMES[game])["fewest"]
    format, events = game_after(**pledge("passer-by"))
    assert (format, events) == ("vespers-record/1", game_after()[1])


@cache
def three_ways():
    """Seat 1 lets her share lapse, seat 2 reveals after two dice, and seat 3 does nothing."""
    table = LoggedTable("run-nun-run")
    for seat in (1, 2, 3):
        table.sit("nun", **pledge(seat))
    table.start()
    table.send(1, {"type": "rnr.roll", "attempt": "Run"})
    table.send(2, c.Reveal(share_of(2)))
    table.send(2, {"type": "rnr.roll", "attempt": "Run", "pact": 6})
    table.send(HOST, c.Abandon())
    return table


def test_the_verifier_reports_each_share_and_the_dice_before_it():
    assert checked(three_ways().file())["shares"].detail == (
        "Seat 1 let her share lapse at event 8, after 0 dice. "
        "Seat 2 revealed her share at event 10, after 2 dice. Seat 3 never revealed hers."
    )
    assert "could have chosen" in checked(played("run-nun-run").file())["shares"].detail


def test_a_reveal_after_the_end_is_said_to_be_too_late():
    table = three_ways().fork()
    table.send(3, c.Reveal(share_of(3)))
    checks = checked(table.file())
    assert not_passed(checks) == {} and "after the end, too late" in checks["shares"].detail


def test_another_share_fails_with_or_without_a_new_commitment():
    record = three_ways().record()
    n, other = of_type(record, "table.share_revealed")["n"], share_of("the operator")
    text = json.dumps(record).replace(share_of(2), other)
    assert not_passed(checked(signed_again(json.loads(text))))["shares"] == ("failed", n)
    text = text.replace(commit_to("table", share_of(2)), commit_to("table", other))
    found = not_passed(checked(signed_again(json.loads(text))))
    assert "shares" not in found and found["dice"] == ("failed", n + 1)


@pytest.mark.parametrize(("shares", "claim"), [(True, "vespers-record/1"), (False, "vespers-record/2")])
def test_a_record_cannot_claim_the_other_format(shares, claim):
    record = played("cain", shares=shares, opened=False).record() | {"format": claim}
    assert checked(signed_again(record))["shares"].status == "failed"


@pytest.mark.parametrize(("game", "opened"), [("run-nun-run", True), ("cain", False)])
def test_a_lapse_cannot_be_left_out(game, opened):
    record = played(game, shares=True, opened=opened).record()
    lapse, count = of_type(record, "table.share_lapsed"), 0
    record["events"].remove(lapse)
    next(one for one in record["commands"] if (count := count + one["events"]) >= lapse["n"])["events"] -= 1
    renumber(record)
    assert not_passed(checked(signed_again(record)))["rules"] == ("failed", lapse["n"])


def test_a_closed_record_cannot_take_a_die_from_another_seats_counter():
    record = played("cain", shares=True, opened=False).record()
    event = next(event for event in record["events"] if event["rolls"] and event["seat"])
    roll = event["rolls"][0]
    roll["counter"] = f"{roll['label']}/60"
    dice = checked(signed_again(record))["dice"]
    assert (dice.status, dice.event) == ("failed", event["n"]) and "must come from" in dice.detail
