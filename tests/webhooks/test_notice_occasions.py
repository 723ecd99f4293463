"""When a live server tells a player something, and when it keeps quiet."""

import time

import pytest

from tests.support.campaigns import Member
from tests.support.client import Client, moves, ok, seated_table
from tests.support.inboxes import Program, settle


def reasons(inbox):
    return [[reason for table in notice["tables"] for reason in table["reasons"]] for notice in inbox.notices]


def finish_turn(player, table):
    while (view := player.view(table))["seats"][view["you"]["seat"] - 1]["awaited"]:
        player.send(table, moves(view)[0])


def test_a_decision_is_told_once_it_has_waited_even_with_a_tab_open_and_not_if_answered(hooked, inbox):
    table, (ada, bea) = seated_table(hooked.url, start=False)
    quick, slow = (inbox(Program).add(player, after_seconds=2) for player in (ada, bea))
    with bea.stream(f"/v1/tables/{table['id']}/stream"):
        began = time.time()
        ada.send(table, "table.start")
        finish_turn(ada, table)
        slow.hears("your turn")
    assert slow.requests[-1].at - began >= 2
    ada.send(table, "table.say", text="Still there?")
    settle(hooked, ada, bea)
    assert reasons(slow) == [["started", "turn"]], "what falls due together goes together"
    assert reasons(quick) == [["started"]]


@pytest.mark.long
def test_she_is_reminded_once_before_the_deadline(hooked, inbox):
    table, (ada, bea) = seated_table(hooked.url, start=False, turn_seconds=3600)
    hers = inbox(Program).add(bea)
    ada.send(table, "table.start")
    assert hers.hears("You have about 60 minutes.")["tables"][0]["deadline"] == bea.view(table)["deadline"]
    ada.send(table, "table.set_turn_limit", turn_seconds=4)
    hers.hears("Your time is running out.")
    assert reasons(hers) == [["started", "turn"], ["deadline"]]


def test_whisper_notice_offer_ending_and_rematch(hooked, inbox):
    table, (ada, bea) = seated_table(hooked.url)
    heir = Client.register(hooked.url)
    hers, theirs = inbox(Program).add(bea, after_seconds=3600), inbox(Program).add(heir)
    ada.send(table, "table.say", text="Aloud")
    bea.send(table, "table.say", text="Her own whisper", to=1)
    ada.send(table, "table.say", text="MARKER", to=2)
    hers.hears("You have a whisper.")
    ada.send(table, "table.say", text="MARKER again", to=2)
    ada.send(table, "table.give_notice", seat=2)
    hers.hears("whether you are still there")
    bea.send(table, "table.pass_seat", to=heir.id)
    theirs.hears("You are offered a seat.")
    ada.send(table, "table.abandon")
    hers.hears("abandoned")
    again = ok(ada.post(f"/v1/tables/{table['id']}/rematch"))
    assert hers.hears("rematch")["url"].endswith(again["id"])
    settle(hooked, bea, heir)
    assert reasons(hers) == [["whisper"], ["absence"], ["abandoned"], ["rematch"]]
    assert reasons(theirs) == [["offer"]]
    assert not any(b"MARKER" in request.body for request in hers.requests)


def test_a_muted_table_is_silent_until_it_is_unmuted(hooked, inbox):
    table, (ada, bea) = seated_table(hooked.url, start=False)
    hers, path = inbox(Program).add(bea), f"/v1/me/muted-tables/{table['id']}"
    assert bea.request("PUT", path).status_code == 204
    ada.send(table, "table.start")
    settle(hooked, bea)
    assert not hers.requests
    assert bea.request("DELETE", path).status_code == 204
    assert hers.hears("your turn") and reasons(hers) == [["turn"]]


def test_a_shorter_delay_applies_to_what_is_waiting(hooked, inbox):
    _, (ada, _) = seated_table(hooked.url)
    hers = inbox(Program).add(ada, after_seconds=3600)
    settle(hooked, ada)
    ok(ada.request("PATCH", hers.route, json={"after_seconds": 0}))
    hers.hears("your turn")


def test_members_hear_of_a_table_laid_in_their_campaign_until_they_are_removed(hooked, inbox):
    owner = Member.found(hooked.url)
    ada = owner.invite()
    hers, owners = inbox(Program).add(ada), inbox(Program).add(owner)
    table = owner.lay()
    assert hers.hears("laid in your campaign")["url"].endswith(table["id"])
    owner.do("remove_member", player=ada.id)
    owner.lay()
    settle(hooked, ada, owner)
    assert (len(hers.requests), len(owners.requests)) == (1, 0)


def test_the_admin_hears_of_each_roll_and_of_a_scene_handed_back_but_not_of_free_play(hooked, inbox):
    table, (admin, ada, bea) = seated_table(hooked.url, ("admin", "executioner", "executioner"), "cain")
    admins, hers = inbox(Program).add(admin), inbox(Program).add(ada)

    def told(player, command, **fields):
        player.send(table, command, **fields)
        settle(hooked, admin, ada)
        return len(admins.notices), len(hers.notices)

    def declare(player):
        return told(
            player, next(move for move in moves(player.view(table)) if move["type"] == "cain.declare")
        )

    assert told(ada, "table.say", text="I look around.") == (0, 0)
    assert told(admin, "cain.spotlight", seats=[2]) == (0, 1)
    assert told(ada, "table.say", text="I open the door.") == (1, 1)
    assert told(bea, "table.say", text="So do I.") == (1, 1)
    assert declare(ada) == (2, 1)
    assert declare(bea) == (3, 1)


def test_an_undo_asks_again_whoever_had_answered_and_withdraws_what_was_waiting(hooked, inbox):
    table, (admin, ada) = seated_table(hooked.url, ("admin", "executioner"), "cain")
    admins, hers = inbox(Program).add(admin, after_seconds=3600), inbox(Program).add(ada)
    declaration = next(move for move in moves(ada.view(table)) if move["type"] == "cain.declare")
    for player, command in [
        (admin, {"type": "cain.spotlight", "seats": [2]}),
        (ada, declaration),
        (admin, "table.undo"),
    ]:
        player.send(table, command)
        settle(hooked, admin, ada)
    ok(admin.request("PATCH", admins.route, json={"after_seconds": 0}))
    settle(hooked, admin)
    assert (reasons(admins), reasons(hers)) == ([], [["turn"], ["turn"]])
