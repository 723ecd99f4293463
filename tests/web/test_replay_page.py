import json
import re

import pytest
from playwright.sync_api import expect

from tests.support.campaigns import EXECUTION
from tests.support.client import ok, play_out, seated_table
from tests.web.visitor import MARKUP


def shows(visitor, n, feed=None):
    replay = visitor.page.locator(".replay")
    if feed:
        expect(replay).to_have_attribute("data-feed", feed)
    expect(replay).to_have_attribute("data-cursor", str(n))


@pytest.mark.long
def test_a_match_is_found_stepped_through_and_downloaded(server, visit):
    table, (ada, bea) = seated_table(server.url, name=MARKUP, seed="replay")
    end = play_out(table, [ada, bea])
    called_off = ada.create(name="Called off")
    ada.sit(called_off)
    ada.send(called_off, "table.abandon")
    events = ada.events(table)
    start = next(event["n"] for event in events if event["type"] == "table.started")

    visitor = visit("#/history", player=ada)
    page, matches = visitor.page, visitor.page.locator(".matches li")
    visitor.check("history")
    visitor.fill("To", "2001-01-01")
    visitor.sees("No match fits")
    visitor.fill("To", "")
    visitor.choose("Ending", "Abandoned")
    expect(matches.first).to_contain_text("Called off")
    expect(matches.filter(has_text=MARKUP)).to_have_count(0)
    page.wait_for_url(re.compile("ending=abandoned"))
    matches.first.click()
    visitor.sees("The game had not begun")
    page.go_back()
    expect(page.get_by_label("Ending").locator(":checked")).to_have_text("Abandoned")
    visitor.choose("Played by", "Me")
    visitor.choose("Ending", "Finished")
    expect(matches).to_have_text([re.compile(re.escape(MARKUP))])
    visitor.follow(MARKUP)

    shows(visitor, end["cursor"], "seat-1")
    visitor.sees(end["outcome"]["text"])
    [tally] = ok(ada.get(f"/v1/tables/{table['id']}/dice"))["dice"]
    expect(page.locator(".dice-chart .count")).to_have_text([str(count) for count in tally["faces"]])
    page.get_by_label("Moment").press("Home")
    shows(visitor, start)
    visitor.click("Step forward")
    page.keyboard.press("Shift+ArrowRight")
    page.keyboard.press("ArrowLeft")
    shows(visitor, start + 10)
    expect(page.get_by_role("log").get_by_role("listitem")).to_have_count(start + 10)
    visitor.check("replay")

    visitor.choose("Watch as", table["seats"][1]["name"])
    shows(visitor, start + 10, "seat-2")
    page.wait_for_url(re.compile(f"seat=2&n={start + 10}$"))
    page.reload()
    shows(visitor, start + 10, "seat-2")
    page.get_by_label("Moment").fill(str(end["cursor"] - 3))
    visitor.choose("Speed", "Racing")
    visitor.click("Play")
    shows(visitor, end["cursor"])
    expect(visitor.button("Replay")).to_be_visible()

    assert json.loads(visitor.download("Download the record")) == ok(
        ada.get(f"/v1/tables/{table['id']}/record")
    )
    path = f"/v1/tables/{table['id']}/transcript"
    assert visitor.download("Download the transcript") == ada.get(path, seat=2).text != ada.get(path).text
    assert visitor.download("Download every seat’s story") == ada.get(path).text
    expect(page.locator(".table-layout").get_by_text(re.compile(r"^ \(you\)$|^You\b"))).to_have_count(1)
    assert page.locator("img[src=x], b").count() == 0


def test_a_game_masters_seat_is_offered_only_once_she_opens_it(server, visit):
    table, (admin, player) = seated_table(server.url, ("admin", "executioner"), "cain")
    for command in EXECUTION:
        admin.send(table, command)
    visitor = visit(f"#/replay/{table['id']}", player=player)
    seats = visitor.page.get_by_label("Watch as").get_by_role("option")
    expect(seats).to_have_count(2)
    visitor.sees("Other seats stay closed")

    admin.send(table, "table.open_secrets")
    visitor.page.reload()
    visitor.choose("Watch as", table["seats"][0]["name"])
    last = admin.view(table)["cursor"]
    shows(visitor, last, "seat-1")
    visitor.check("replay-cain")
    # Even a view from the middle of a command can be drawn.
    for n in range(last - 1, int(visitor.page.get_by_label("Moment").get_attribute("min")) - 1, -1):
        visitor.button("Step back").click()
        shows(visitor, n)
