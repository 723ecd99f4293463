import re

import pytest
from playwright.sync_api import expect

from tests.support.client import seated_table


def decide(visitor):
    """Takes her first option, praying when she rolls. Returns whether she had one."""
    panel = visitor.page.get_by_role("region", name="Your decision")
    if not panel.count():
        return False
    if panel.get_by_role("radio", name="Prayer").count():
        panel.get_by_role("radio", name="Prayer").check()
    panel.locator("button.primary").first.click()
    visitor.settle()
    return True


@pytest.mark.long
def test_two_players_click_through_a_whole_game(server, visit):
    table, players = seated_table(server.url, seed="candle", name="The Friday job", turn_seconds=300)
    agnes, brigid = (visit(f"#/table/{table['id']}", player=player) for player in players)
    page = agnes.page

    expect(page.get_by_role("radio", name="Trust to luck")).to_have_accessible_name(re.compile("58%"))
    agnes.fill("What do you try?", "Hot-wire the hearse")
    page.get_by_role("radio", name="Pact").check()
    page.get_by_label("Pact dice").fill("2")
    page.get_by_label("Remember something").check()
    page.get_by_label("An object").check()
    agnes.fill("The fact", "The bishop’s ring is in my shoe.")
    agnes.check("rnr-roll")
    agnes.click("Roll the dice")
    rolled = players[0].events(table)[-1]["data"]
    assert (rolled["attempt"], rolled["pact"], len(rolled["dice"])) == ("Hot-wire the hearse", 2, 4)
    expect(brigid.page.locator(".rnr-note")).to_contain_text("The bishop’s ring is in my shoe.")
    expect(brigid.page.get_by_role("img", name="DAMNATION 4 of 12")).to_be_visible()
    agnes.check("rnr-open-roll")
    agnes.click("Buy 1 die")
    brigid.click("Split off")
    expect(agnes.button("Join Sister Brigid")).to_be_visible()
    brigid.page.get_by_label("Remember something").check()

    for _ in range(200):
        for visitor, player in zip((agnes, brigid), players, strict=True):
            visitor.catch_up(player.view(table))
            decide(visitor)
        if outcome := players[0].view(table)["outcome"]:
            break
    agnes.sees(outcome["text"])
    brigid.sees(outcome["text"])
    expect(page.locator(".rnr-note.confession")).to_have_count(2)
    agnes.check("rnr-end")


def test_a_double_click_acts_once(server, visit):
    table, (player, _) = seated_table(server.url)
    visitor = visit(f"#/table/{table['id']}", player=player)
    # The second click comes after the reply, when nothing is in flight to block it.
    visitor.button("Split off").hover()
    for count in (1, 2):
        visitor.page.mouse.down(click_count=count)
        visitor.page.mouse.up(click_count=count)
        visitor.settle()
        visitor.button("Join Sister Brigid").hover()
    visitor.button("Roll the dice").dblclick()
    visitor.sees("against your HEAT")
    assert [e["type"] for e in player.events(table) if e["seat"] == 1][1:] == ["rnr.regrouped", "rnr.rolled"]


@pytest.mark.long
def test_a_page_survives_a_restart_with_a_move_under_way(deploy, visit):
    deployment = deploy(workers=0)
    table, players = seated_table(deployment.url)
    agnes, brigid = (visit(f"#/table/{table['id']}", player=player) for player in players)
    brigid.fill("What do you try?", "Half a thought")
    with agnes.failing_requests(), brigid.failing_requests():
        deployment.apis[0].kill()
        brigid.sees("Reconnecting")
        agnes.fill("What do you try?", "Vault the font")
        agnes.button("Roll the dice").click()
        deployment.apis[0].start()
        brigid.sees("Vault the font")
        agnes.click("Accept")
        expect(brigid.page.get_by_text("Reconnecting")).to_have_count(0)
    brigid.click("Roll the dice")
    agnes.sees("Half a thought")
    assert [event["type"] for event in players[0].events(table)].count("rnr.rolled") == 2
