"""What the pages say when something is wrong, gone or about to be lost."""

import re

import pytest
from playwright.sync_api import expect

from tests.support.campaigns import Member
from tests.support.client import Client, moves, ok, play_out, seated_table

pytestmark = pytest.mark.long


def refused_beside(visitor, label, button, sentence):
    control = visitor.page.get_by_label(label, exact=True)
    with visitor.failing_requests():
        visitor.click(button)
        expect(control).to_have_accessible_description(re.compile(sentence))
    expect(control).to_have_attribute("aria-invalid", "true")
    expect(control).to_be_focused()
    expect(visitor.page.locator(".fault")).to_be_in_viewport()
    expect(visitor.page.locator(".notice")).to_have_count(0)


def test_a_refusal_stands_beside_its_field(server, visit):
    table, (zoe,) = seated_table(server.url, ["nun"], start=False)
    visitor = visit(f"#/table/{table['id']}?invite={table['invite']}", phone=True)
    visitor.fill("Your name", "\u200b")
    visitor.fill("Name in the story", "Sister Agn\u0435s")
    refused_beside(visitor, "Your name", "Sit down", "only blank space")
    visitor.fill("Your name", "Bea")
    expect(visitor.page.locator(".fault")).to_have_count(0)
    refused_beside(visitor, "Name in the story", "Sit down", "already called “Sister Agnes”")
    visitor.check("fault-twin")
    visitor.fill("Name in the story", "Bea")
    visitor.click("Sit down")

    visitor.fill("Message", "  ")
    refused_beside(visitor, "Message", "Send", "only blank space")
    zoe.send(table, "table.start")
    visitor.page.get_by_label("Remember something").check()
    visitor.fill("The fact", "  ")
    refused_beside(visitor, "The fact", "Roll the dice", "only blank space")

    visitor.go("#/settings")
    visitor.fill("Login", "bea-of-the-long-password")
    visitor.fill("New password", "x" * 201)
    refused_beside(visitor, "New password", "Add the login", "Use at most 200 characters")
    visitor.check("fault-password")
    visitor.fill("Your name", "Beatrice")
    visitor.click("Change my name")
    expect(visitor.page.locator(".whoami")).to_have_text("Beatrice")
    assert zoe.view(table)["seats"][1]["player"]["name"] == "Beatrice"


def test_a_browser_whose_session_has_ended_asks_her_to_sign_in(server, visit):
    table, (ada,) = seated_table(server.url, ["nun"])
    login = {"login": ada.id, "password": "seven psalms"}
    ok(ada.post("/v1/me/login", login))
    visitor = visit(f"#/table/{table['id']}", player=ada)
    with visitor.failing_requests():
        ada.request("DELETE", "/v1/me/token")
        visitor.sees("You are signed out")
    visitor.check("signed-out")
    visitor.fill("Login", login["login"])
    visitor.fill("Password", login["password"])
    visitor.click("Sign in")
    expect(visitor.button("Roll the dice")).to_be_visible()


def test_quick_clicks_fill_the_lobby_and_a_latecomer_is_told(server, visit):
    table, (ada,) = seated_table(server.url, ["nun"], start=False)
    host = visit(f"#/table/{table['id']}", player=ada, phone=True)
    host.button("Add a bot").click(click_count=7)
    expect(host.page.get_by_role("list", name="Seats").get_by_role("listitem")).to_have_count(8)
    latecomer = visit(f"#/table/{table['id']}?invite={table['invite']}", player=Client.register(server.url))
    latecomer.sees("Every seat is taken")
    latecomer.check("full-lobby")
    latecomer.click("Watch")
    latecomer.sees("Every seat is taken")

    host.click("Table menu")
    host.click("Replace the invite")
    host.sees("The old invite stops working")
    assert ada.view(table)["invite"] == table["invite"]
    host.confirm("Replace the invite")
    assert ada.view(table)["invite"] != table["invite"]

    ada.send(table, "table.abandon")
    host.follow("Watch the replay")
    host.sees("The game had not begun")


@pytest.mark.parametrize("start", [False, True])
def test_a_whisper_to_someone_who_has_gone_is_not_sent_to_anyone(server, visit, start):
    table, (ada, bea, _) = seated_table(server.url, ["nun"] * 3, start=start)
    visitor = visit(f"#/table/{table['id']}", player=ada)
    visitor.choose("Who hears it", "Whisper to Sister Brigid")
    visitor.fill("Message", "The key is under the mat")
    bea.send(table, "table.leave")
    expect(visitor.page.get_by_label("Who hears it").locator(":checked")).to_have_text(
        "Sister Brigid has gone"
    )
    visitor.click("Send")
    visitor.sees("so nothing was sent")
    assert "table.said" not in [event["type"] for event in ada.events(table)]
    visitor.choose("Who hears it", "Whisper to Sister Clare")
    visitor.click("Send")
    visitor.sees("whispering to Sister Clare: The key is under the mat")


def test_a_history_search_by_a_deleted_player_still_finds_her_matches(server, visit):
    table, (ada, bea) = seated_table(server.url, name="Her last game", seed="gone")
    play_out(table, [ada, bea])
    bea.post("/v1/me/deletion", {})
    visitor = visit(player=ada)
    with visitor.failing_requests():
        visitor.go(f"#/history?player={bea.id}")
        expect(visitor.page.get_by_label("Played by").locator(":checked")).to_have_text("A former player")
    expect(visitor.page.locator("h1")).to_have_text("History")


def test_a_campaign_offers_what_she_may_do_and_follows_its_tables(server, visit):
    owner = Member.found(server.url)
    ada = owner.invite("Ada")
    race = owner.lay()
    owner.seat(race)
    member = visit(player=ada)
    # Without its check every 20 s, only the stream can bring the page news.
    member.page.add_init_script("window.setInterval = () => 0")
    member.page.reload()
    with member.page.expect_response(re.compile("/campaigns/.*/stream")):
        member.go(f"#/campaign/{owner.campaign}")
    member.click("Set a table")
    expect(member.page.get_by_role("dialog").get_by_role("link", name="CAIN")).to_have_count(0)
    member.sees("Only a game master can set a table of CAIN")
    member.check("campaign-games")
    member.click("Close")
    owner.send(race, "table.start")
    expect(member.page.get_by_role("region", name="Tables")).to_contain_text("In play")

    master = visit(f"#/campaign/{owner.campaign}", player=owner)
    master.click("Change role of Ada")
    master.page.get_by_role("radio", name="Owner").check()
    master.page.get_by_role("dialog").get_by_role("button", name="Change role of Ada").click()
    master.sees("Only she could give it back")
    assert ok(owner.get(owner.path))["owner"] == owner.id
    master.confirm("Give it to Ada")
    assert ok(owner.get(owner.path))["owner"] == ada.id


def test_a_get_out_shows_its_own_roll_and_a_confession_starts_empty(server, visit):
    table, players = seated_table(server.url, ["nun"] * 3, seed="way out 27")
    while not any(nun["deciding"] == "confession" for nun in players[0].view(table)["state"]["nuns"]):
        for player in players:
            view = player.view(table)
            if view["seats"][view["you"]["seat"] - 1]["awaited"] and view["state"]["phase"] == "flight":
                player.send(table, moves(view)[0])
    events = players[0].events(table)
    get_out = next(e["data"] for e in events if e["type"] == "rnr.get_out_closed" and e["data"]["success"])
    visitor = visit(f"#/table/{table['id']}", player=players[get_out["seats"][0] - 1])
    expect(visitor.page.locator(".rnr-nun.mine .rnr-last")).to_have_text(
        f"Get Out: {get_out['total']} against {get_out['heat']}, it worked"
    )
    visitor.page.get_by_label("What have you done?").press_sequentially("I rang the bell.")
    visitor.check("rnr-confession")
    visitor.click("Confess")
    visitor.sees("confesses: “I rang the bell.”")
