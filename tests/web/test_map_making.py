"""From a map maker's file to a game, and the editor."""

import json
import re

import pytest
from playwright.sync_api import expect

from tests.support.campaigns import Member
from tests.support.client import Client, ok
from tests.support.drawn_map import drawn
from tests.support.floor_plans import manor, picture, vtt
from tests.web.visitor import MARKUP

pytestmark = pytest.mark.long

GAME = "nuns-on-the-run"
JOB_MS = 180_000


def hurry_bots(visitor):
    visitor.page.route(
        "**/v1/maps/jobs?*", lambda route: route.continue_(url=route.request.url + "&games=20")
    )


def choose_file(visitor, content):
    file = {"name": "map.json", "mimeType": "application/json", "buffer": content}
    visitor.page.get_by_label("Choose a map file").set_input_files(file)


def waits_for(visitor, text):
    expect(visitor.page.get_by_text(text)).to_be_visible(timeout=JOB_MS)


def space(visitor, number):
    return visitor.page.locator(f'[data-space="{number}"]')


def tap(visitor, *targets):
    """A number is a space, and a point is in the map's squares."""
    for target in targets:
        anchor = space(visitor, target if isinstance(target, int) else 35)
        anchor.evaluate("space => space.scrollIntoView({block: 'center', inline: 'center'})")
        centre = "space => new DOMPoint().matrixTransform(space.getScreenCTM()).toJSON()"
        at = anchor.evaluate(centre)
        if not isinstance(target, int):
            square = space(visitor, 36).evaluate(centre)["x"] - at["x"]
            at = {"x": at["x"] + (target[0] - 4.5) * square, "y": at["y"] + (target[1] - 2.5) * square}
        visitor.page.mouse.click(at["x"], at["y"])
        visitor.settle()


def test_a_dropped_file_is_furnished_and_played_on_with_its_picture(server, visit):
    visitor = visit(f"#/new/{GAME}")
    hurry_bots(visitor)
    with visitor.failing_requests():
        visitor.drop("Old_Manor.dd2vtt", manor(picture()))
        visitor.sees("Give a name first")
    visitor.fill("Your name", "Ada")
    visitor.click("Try again")
    visitor.sees("Furnishing Old Manor")
    visitor.page.reload()
    waits_for(visitor, "Old Manor is ready to play, with 108 spaces")
    visitor.sees("between bots, against 4 novices")
    expect(visitor.page.locator("image.notr-picture")).to_have_count(1)
    visitor.check("map-furnished")

    # Neither opening the file picker again nor a bad file drops her map.
    with visitor.page.expect_file_chooser() as chooser:
        visitor.page.get_by_text("Choose a map file").click()
    chooser.value.set_files([])
    with visitor.failing_requests():
        for content, sentence in ((b"", "This file is empty"), (picture(), "only a picture")):
            choose_file(visitor, content)
            visitor.sees(sentence)
    choose_file(visitor, vtt(size=(3, 3)))
    waits_for(visitor, "This map cannot be furnished")
    visitor.sees("Old Manor is ready to play")
    visitor.click("Create the table")
    expect(visitor.page.get_by_role("heading", name="Old Manor")).to_be_visible()
    expect(visitor.page.locator("[data-space]")).to_have_count(108)
    shown = visitor.page.locator("image.notr-picture")
    assert shown.evaluate(
        "image => Object.assign(new Image(), {src: image.href.baseVal}).decode().then(() => true)"
    )


def test_a_map_with_faults_cannot_be_played_until_it_is_replaced(server, visit):
    host = Client.register(server.url)
    visitor = visit(f"#/new/{GAME}", player=host)
    visitor.page.get_by_text("More options").click()
    broken = drawn(cells=[1, 2], key=99)
    broken["spaces"] += [broken["spaces"][0] | {"id": 77, "steps": [88]}]
    choose_file(visitor, json.dumps(broken).encode())
    visitor.sees("Missing cell.")
    visitor.click("Create the table")
    visitor.check("map-faults")
    assert "#/new/" in visitor.page.url
    choose_file(visitor, json.dumps(drawn(name=MARKUP)).encode("utf-16"))
    visitor.sees(f"{MARKUP} is ready to play")
    visitor.page.get_by_label("With more catches than novices").check()
    visitor.click("Create the table")
    expect(visitor.page.get_by_role("heading", name=MARKUP)).to_be_visible()
    assert host.view({"id": visitor.page.url.split("/")[-1]})["state"]["guards_win"] == "catch_total"


def test_the_form_is_as_she_left_it_after_the_editor_but_not_after_another_page(server, visit):
    host = Client.register(server.url)
    visitor = visit(f"#/new/{GAME}", player=host)
    name = visitor.page.get_by_label("Table name")
    name.fill("Abandoned")
    visitor.page.get_by_text("More options").click()
    visitor.follow("Open the map editor")
    visitor.sees("Make a map")
    visitor.go("#/").sees("Set a table for friends")
    visitor.go(f"#/new/{GAME}")
    expect(name).to_have_value("")

    name.fill("Friday")
    visitor.page.get_by_label("None: I only host").check()
    visitor.page.get_by_text("More options").click()
    visitor.page.get_by_label("With more catches than novices").check()
    visitor.follow("Open the map editor")
    choose_file(visitor, json.dumps(drawn()).encode())
    visitor.follow("Set a table on this map")
    expect(name).to_have_value("Friday", timeout=5000)
    visitor.sees("Priory is ready to play")
    visitor.click("Create the table")
    visitor.page.wait_for_url("**/#/table/*")
    view = host.view({"id": visitor.page.url.split("/")[-1]})
    assert (view["name"], view["state"]["guards_win"], view["you"]) == ("Friday", "catch_total", None)


def test_a_map_is_edited_on_a_phone_tested_saved_to_a_campaign_and_chosen_there(server, visit):
    host = Member.found(server.url)
    visitor = visit(f"#/maps/{GAME}?campaign={host.campaign}", player=host, phone=True)
    hurry_bots(visitor)
    visitor.check("map-editor-empty")
    choose_file(visitor, json.dumps(drawn()).encode())
    visitor.sees("Priory is ready to play")

    tap(visitor, 32, 34)
    visitor.click("Steps")
    tap(visitor, 36, 17)
    visitor.sees("A wall stands between 36 and 17")
    visitor.click("Spaces")
    tap(visitor, 33)
    visitor.sees("Wish 1 is on space 33. Move it first.")
    tap(visitor, 38, (4.5, 3.5))
    visitor.click("Move")
    tap(visitor, 6, 7)
    visitor.click("Doors")
    tap(visitor, (4.5, 1))
    visitor.sees("Unreachable cell.")
    expect(space(visitor, 5)).to_have_class(re.compile("notr-faulty"))
    visitor.check("map-editor-fault")

    visitor.page.reload()
    visitor.sees("Unreachable cell.")
    visitor.click("Undo")
    visitor.sees("Priory is ready to play")
    visitor.click("Steps")
    tap(visitor, 34, 35)
    visitor.click("Rooms")
    tap(visitor, 35)
    visitor.fill("Room name", MARKUP)
    visitor.click("Name it")
    expect(visitor.page.locator("text.notr-room")).to_have_text(MARKUP)
    visitor.sees("Priory is ready to play")
    visitor.click("Test the balance")
    waits_for(visitor, "of 20 games between bots")
    visitor.page.get_by_role("button", name="Save", exact=True).click()
    visitor.sees("Priory is saved")
    visitor.check("map-editor")

    [saved] = ok(host.get("/v1/maps/saved", campaign=host.campaign))["items"]
    map = ok(host.get(f"/v1/maps/saved/{saved['id']}"))["map"]
    steps = {each["id"]: set(each["steps"]) for each in map["spaces"]}
    assert saved["playable"] and (map["wishes"][0]["key"], map["cells"]) == (34, [1, 2, 3, 4, 5, 7])
    assert 38 not in steps and steps[35] == {36, 7} and steps[5] == {15}
    downloaded = json.loads(visitor.download("Download"))
    assert ok(host.post("/v1/maps/check", downloaded))["playable"] and downloaded["spaces"] == map["spaces"]

    member = visit(f"#/new/{GAME}?campaign={host.campaign}", player=host.invite())
    member.page.get_by_text("More options").click()
    member.choose("Map", "Priory (the campaign's)")
    member.sees("Priory is ready to play")
    member.click("Create the table")
    expect(member.page.get_by_role("heading", name="Priory")).to_be_visible()
