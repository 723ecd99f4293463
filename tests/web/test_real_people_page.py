"""People who vanish, object and want another round, on their phones."""

import re

import pytest
from playwright.sync_api import expect

from tests.support.campaigns import Member
from tests.support.client import Client, ok, play_out, seated_table
from tests.support.notices import given_long_ago, run_out
from tests.web.visitor import MARKUP

pytestmark = pytest.mark.long


def at(visit, table, player):
    return visit(f"#/table/{table['id']}", player=player, phone=True)


def shown_table(visitor):
    return {"id": re.search(r"tbl_\w+", visitor.page.url)[0]}


def test_a_vanished_player_is_asked_replaced_and_comes_back(server, visit):
    table, [ada, bea] = seated_table(server.url, notice_seconds=600)
    stayer, vanished = at(visit, table, ada), at(visit, table, bea)

    def ask():
        stayer.click("Table menu")
        stayer.click("Ask if a player is still there")
        stayer.confirm("Ask if a player is still there")
        stayer.sees("Sister Brigid has been asked whether she is still there")

    ask()
    vanished.sees("Are you still there?")
    vanished.check("notice-given")
    vanished.page.mouse.wheel(0, 2000)
    expect(vanished.button("I am still here")).to_be_in_viewport()
    vanished.click("I am still here")
    expect(stayer.page.get_by_role("timer")).to_have_count(0)

    vanished.page.goto("about:blank")
    ask()
    run_out(server, table)
    expect(stayer.button("Let a bot play Sister Brigid")).to_be_visible()
    stayer.check("notice-ran-out")
    stayer.click("Play the default for Sister Brigid")
    assert "rnr.passed" in [event["type"] for event in ada.events(table)]
    stayer.click("Let a bot play Sister Brigid")

    vanished.go("#/")
    vanished.follow("Still there?")
    vanished.sees("a bot is playing Sister Brigid for you")
    vanished.check("seat-with-a-bot")
    vanished.click("Take my seat back")
    assert [seat["bot"] for seat in ada.view(table)["seats"]] == [False, False]

    ask()
    run_out(server, table)
    ada.send(table, "table.hand_to_bot", seat=2)
    ada.send(table, "table.abandon")
    vanished.sees("The game is abandoned")
    expect(vanished.page.get_by_text("You have left")).to_have_count(0)
    vanished.click("Play again")
    vanished.sees("Still to come from the last game")


def test_the_host_is_seated_and_refuses_a_guests_vote(server, visit):
    host = visit("#/new/run-nun-run", player=Client.register(server.url, "Host"), phone=True)
    host.choose("Time for each turn", "2 minutes")
    host.check("new-table-pace")
    host.click("Create the table")
    guest = visit(host.page.get_by_label("Invite link").input_value(), phone=True)
    guest.sees("You have 2 minutes for each turn. If your time runs out you lose that roll")
    guest.fill("Your name", "Guest")
    guest.check("joining-terms")
    guest.click("Sit down")
    guest.click("Ask to start the game")
    guest.sees("That happens unless the host refuses")
    expect(host.page.get_by_role("list", name="Seats").get_by_text("You · Host")).to_be_visible()
    host.sees("Sister Brigid asks to start the game. That happens unless you refuse")
    expect(host.page.get_by_role("timer")).to_have_text(re.compile(r"[23]:\d\d left"))
    host.go("#/")
    host.follow("A vote")
    host.sees("That happens unless you refuse")
    host.check("vote-to-refuse")
    host.page.mouse.wheel(0, 2000)
    expect(host.button("Refuse")).to_be_in_viewport()
    host.click("Refuse")
    guest.sees("The host refuses to start the game")
    expect(guest.button("Ask to start the game")).to_be_visible()
    assert guest.status == "lobby"

    host.click("Table menu")
    host.check("menu-host")
    host.click("Pass hosting on")
    host.confirm("Pass hosting on")
    expect(guest.button("Start the game")).to_be_visible()


def test_they_chat_after_the_ending_and_play_again_with_roles_swapped(server, visit):
    table, players = seated_table(server.url, ["novice", "guard"], "nuns-on-the-run", start=False)
    ada, bea = players
    ada.send(table, "table.add_bot", role="novice")
    first, second = (at(visit, table, player) for player in players)
    ada.send(table, "table.abandon")
    first.fill("Message", f"Again? {MARKUP}")
    first.click("Send")
    second.sees(f"Again? {MARKUP}")
    first.page.get_by_label("Swap roles").check()
    first.check("play-again")
    first.click("Play again")
    first.sees("Still to come from the last game: one novice")
    second.sees("The next table is laid")
    second.click("Play again")
    second.sees("Gathering the players")
    new = ada.view(shown_table(second))
    assert new["id"] == ada.view(table)["rematch"] == shown_table(first)["id"]
    seats = [(seat["role"], seat["player"] and seat["player"]["id"], seat["share"]) for seat in new["seats"]]
    assert seats == [("novice", None, None), ("guard", ada.id, "committed"), ("novice", bea.id, "committed")]
    first.click("Start the game")
    expect(second.page.locator("[data-status=playing]")).to_be_visible()


def test_talk_after_the_ending_leaves_her_evidence_in_agreement_with_the_record(server, visit):
    table, [ada] = seated_table(server.url, ["nun"])
    visitor = at(visit, table, ada)
    play_out(table, [ada])
    ada.send(table, "table.say", text="That was close")
    visitor.catch_up(ada.send(table, "table.new_invite")["view"])
    visitor.sees(re.compile("record agrees", re.I))
    expect(visitor.page.locator(".evidence.alarming")).to_have_count(0)
    visitor.check("finished")


def test_an_offer_is_declined_at_home_and_a_lost_seat_and_a_left_table_are_explained(server, visit):
    table, [ada, bea] = seated_table(server.url, name=MARKUP, notice_seconds=60)
    heir = Client.register(server.url, "Heir")
    bea.send(table, "table.pass_seat", to=heir.id)
    offered = visit(player=heir, phone=True)
    offered.sees("A seat is waiting for you")
    offered.check("offers")
    offered.click("Decline")
    expect(offered.page.get_by_text(MARKUP)).to_have_count(0)

    heir.sit(table, "spectator")
    given_long_ago(server, table, ada, {"type": "table.pass_seat", "to": heir.id, "seat": 2})
    heir.send(table, "table.take_seat", seat=2)
    at(visit, table, bea).sees("Your seat, Sister Brigid, has passed to another player")

    offered.go(f"#/table/{table['id']}")
    offered.click("Table menu")
    offered.click("Leave the table")
    with offered.failing_requests():
        offered.confirm("Leave the table")
        offered.sees("You have left this private table")
    offered.page.reload()
    offered.click("Take my seat back")
    assert heir.view(table)["you"]["seat"] == 2


def test_a_game_master_reassigns_a_seat_from_the_table_menu(server, visit):
    master = Member.found(server.url)
    ada, bea = master.invite("Ada"), master.invite("Bea")
    table = ada.create(campaign=master.campaign)
    ada.sit(table)
    visitor = at(visit, table, master)
    visitor.click("Table menu")
    visitor.click("Reassign a seat")
    visitor.page.get_by_role("radio", name="Bea").check()
    visitor.check("reassign")
    visitor.confirm("Reassign the seat")
    run_out(server, table)
    assert [one["id"] for one in ok(bea.get("/v1/tables", offered=True))["items"]] == [table["id"]]
