"""Playing again, and talk after the ending."""

import json

import pytest

from domain.audit.receipt import Chain
from domain.table import commands as c
from domain.table.creation import Setup
from domain.table.rematch import rematch_setup
from domain.testing.local_table import HOST, TABLE_ID, plain, refused
from tests.domain.table.given import playing
from tests.support.records import CLOSED, LoggedTable, checked, not_passed, renumber, signed_again


def again(old, host="p1", **choices):
    """The rematch of `old`, with nobody seated yet."""
    if not old.roster.ended:
        old.send(old.roster.host, c.Abandon())
    setup = rematch_setup(
        old.table, TABLE_ID, Setup(host=host, practice_seed="new"), **{"rotate": False, **choices}
    )
    return LoggedTable(old.game, **{name: getattr(setup, name) for name in setup.__struct_fields__})


def with_all_seated(table):
    for place in reversed(table.roster.expected):
        table.sit(place.role, place.player)
    return table


def company(table):
    return {seat.player or "bot": (seat.role, seat.name) for seat in table.roster.seats}


def abbey():
    table = LoggedTable("nuns-on-the-run", name="Friday", turn_seconds=60, notice_seconds=120)
    table.sit("novice", name="Zoë")
    table.sit("novice")
    table.sit("guard")
    table.send(HOST, c.AddBot("novice"))
    table.start()
    return table


def test_a_rematch_keeps_the_settings_names_and_bots_and_its_record_holds():
    old = abbey()
    old.send(HOST, c.SetTurnLimit(300))
    old.send(2, c.Leave())
    new = again(old)
    view = new.view("p1")
    assert (view.name, view.turn_seconds, view.notice_seconds, view.seeded) == ("Friday", 300, 120, False)
    assert (new.table.options, new.roster.members) == (old.table.options, {"p1"})
    assert (new.roster.offered, new.roster.admitted) == ({"p2", "p3"}, {HOST, "p1", "p2", "p3"})
    stranger = new.fork().sit("novice", "stranger")[0]
    assert stranger.name not in old.roster.names.values()
    assert company(with_all_seated(new)) == {
        "p1": ("novice", "Zoë"),
        "p2": ("novice", "Novice Anna"),
        "p3": ("guard", "Mother Ursula"),
        "bot": ("novice", "Novice Beatrix"),
    }
    new.start()
    new.send("p1", c.Abandon())
    assert not_passed(checked(new.file())) == {}


def test_rotating_again_and_again_gives_each_person_her_turn_and_her_own_name():
    table, guards = abbey(), []
    for _ in range(3):
        table = with_all_seated(again(table, rotate=True))
        guards += [player for player, (role, _) in company(table).items() if role == "guard"]
        assert company(table)["p1"][1] == "Zoë"
        assert "Mother" not in company(table)["bot"][1]
    assert guards == ["p1", "p2", "p3"]


def test_one_person_among_bots_swaps_roles_with_one():
    old = LoggedTable("nuns-on-the-run", "novice")
    for role in ("guard", "novice"):
        old.send(HOST, c.AddBot(role))
    new = with_all_seated(again(old, rotate=True))
    assert (company(new)["p1"][0], new.roster.count("novice")) == ("guard", 2)


def test_a_place_can_be_declined_and_an_evicted_guest_needs_the_new_invite():
    new = again(playing(4), barred={"p4"})
    new.send("p2", c.Decline())
    assert new.roster.offered == {"p3"}
    new.serve(c.Evict("p3"))
    assert new.roster.admitted == {"p1"}


def test_only_its_people_ask_for_a_rematch_and_only_after_the_ending():
    table = playing()
    table.sit("spectator", "onlooker")
    with refused("table-playing"):
        table.send(1, c.Rematch("next"))
    table.send(HOST, c.Abandon())
    with refused("not-seated"):
        table.send("onlooker", c.Rematch("next"))
    table.send(1, c.Rematch("next"))
    with refused("already-laid"):
        table.send(2, c.Rematch("another"))
    assert table.view().rematch == "next"


def saved(table, who):
    return json.dumps(plain(table.feed(who))).encode()


@pytest.mark.parametrize("who", [None, 1])
def test_talk_after_the_ending_is_in_the_feed_and_in_no_record_or_receipt(who):
    table = LoggedTable.started("cain", "admin", "executioner")
    table.send(HOST, c.Abandon())
    record, receipt = table.file(), Chain(TABLE_ID).after(table.feed())
    table.send(2, c.Say("Well played"))
    table.send(2, c.Rematch("next"))
    assert table.feed(who)[-2].text.endswith("Well played")
    assert (table.file(), Chain(TABLE_ID).after(table.feed())) == (record, receipt)
    assert not_passed(checked(record, saved(table, None))) == CLOSED

    # What does belong in the record may follow such talk.
    table.send(1, c.OpenSecrets())
    table.send(1, c.Say("Now you know"))
    assert b"Well played" not in table.file()
    assert not_passed(checked(table.file(), saved(table, who))) == {}


def test_a_record_with_chat_after_its_ending_does_not_hold():
    table = LoggedTable.started("run-nun-run", "nun")
    table.send(1, c.Say("Words put in her mouth"))
    table.send(HOST, c.Abandon())
    record = table.record()
    for part in (record["commands"], record["events"]):
        part[-2:] = reversed(part[-2:])
    renumber(record)
    assert checked(signed_again(record))["structure"].status == "failed"
