"""Play by post: paragraphs, the spotlight, and a campaign's pings."""

import re

import pytest
from playwright.sync_api import expect

from tests.support.client import Client, ok, seated_table


@pytest.mark.long
def test_a_post_keeps_its_paragraphs_and_none_passes_for_an_event(server, visit):
    table, (_, player) = seated_table(server.url, ["admin", "executioner"], "cain")
    visitor = visit(f"#/table/{table['id']}", player=player)
    page = visitor.page
    visitor.fill("Message", "I try the door.")
    page.keyboard.press("Shift+Enter")
    page.keyboard.press("Shift+Enter")
    page.keyboard.type("Session 2 begins.")
    page.keyboard.press("Enter")
    expect(page.locator(".said .continued")).to_have_text("Session 2 begins.")
    item, rest = (page.locator(part).bounding_box() for part in ("li.said", ".said .continued"))
    assert item["y"] + item["height"] - rest["y"] - rest["height"] < rest["height"], "an empty line follows"
    expect(page.get_by_label("Message")).to_have_value("")
    assert player.events(table)[-1]["data"]["text"] == "I try the door.\n\nSession 2 begins."
    player.send(table, "cain.declare", intent="I listen.\n\nThe file is closed.", skill="covert")
    expect(page.locator("[data-type='cain.declared'] .continued")).to_contain_text("The file is closed.")
    visitor.fill("Message", "One.\n\nTwo.")
    visitor.check("posts")


@pytest.mark.long
def test_a_campaigns_webhook_is_given_members_to_ping(server, visit):
    owner = Client.register(server.url, "Ada")
    campaign = ok(owner.post("/v1/campaigns", {"name": "Lent"}))
    visitor = visit(f"#/settings/webhooks?place={campaign['id']}", player=owner)
    visitor.fill("Address", "https://receiver.invalid/hook")
    visitor.fill("Ada", "123456789012345678")
    visitor.sees("“Member 1” in this campaign.")
    visitor.check("settings-campaign-pings")
    visitor.click("Add the webhook")
    [hook] = ok(owner.get("/v1/webhooks"))["items"]
    assert hook["member_mentions"] == [{"player": owner.id, "user": "123456789012345678"}]
    late = Client.register(server.url, "Bea")
    ok(late.post(f"/v1/campaigns/{campaign['id']}/members", {"invite": campaign["invite"], "name": "Bea"}))
    visitor.click("Whom it pings")
    entry = visitor.page.get_by_role("dialog").get_by_label("Bea")
    entry.fill("@bea")
    with visitor.failing_requests():
        visitor.click("Save")
        expect(entry).to_have_accessible_description(re.compile("a Discord user's id"))
    visitor.check("settings-change-pings")
    entry.fill("2" * 18)
    visitor.confirm("Save")
    [changed] = ok(owner.get("/v1/webhooks"))["items"]
    assert changed["member_mentions"] == [*hook["member_mentions"], {"player": late.id, "user": "2" * 18}]


@pytest.mark.long
def test_the_admin_hands_the_scene_over_and_gets_it_back(server, visit):
    table, players = seated_table(server.url, ["admin", "executioner", "executioner"], "cain")
    admin, wren = (visit(f"#/table/{table['id']}", player=player) for player in players[:2])
    admin.click("Spotlight: Everyone")
    admin.fill("What you ask", "The door is ajar. What do you do?")
    admin.check("cain-spotlight-form")
    admin.confirm("Hand over the scene")
    admin.sees("The spotlight is on Wren and Marlow")
    admin.check("cain-spotlight-admin")
    wren.sees("The spotlight is on you and Marlow")
    wren.fill("Your answer", "I push it open.")
    wren.check("cain-spotlight-player")
    wren.click("Say it")
    admin.sees("The spotlight is on Marlow")
    admin.click("Take the scene back")
    expect(wren.page.get_by_role("region", name="The spotlight")).to_have_count(0)
    players[0].send(table, "cain.spotlight", seats=[2], text="And then?")
    wren.fill("Your answer", "I step inside, and")
    players[0].send(table, "cain.scene")
    wren.sees("The spotlight has left you")
    page = wren.page
    page.reload()
    expect(page.get_by_label("Your answer")).to_have_value("I step inside, and")
    wren.check("cain-spotlight-late")
    wren.click("Discard it")
    expect(page.get_by_role("region", name="The spotlight")).to_have_count(0)
    admin.click("Spotlight: Marlow")
    admin.confirm("Hand over the scene")
    assert [seat["name"] for seat in players[0].view(table)["seats"] if seat["awaited"]] == ["Marlow"]
