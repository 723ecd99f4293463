"""With the client open, she knows where she is awaited and what she has missed."""

import pytest
from playwright.sync_api import expect

from tests.support.client import Client, moves, ok, seated_table
from tests.web.visitor import PHONE

pytestmark = pytest.mark.long

# Playwright keeps every page visible. The page's checks are stopped too, so that only a stream can tell it.
WATCHED = """
    Object.defineProperty(document, "hidden", {get: () => Boolean(window.away)});
    window.setInterval = () => 0;
    window.streams = [];
    window.EventSource = class extends EventSource { constructor(url) { super(url); streams.push(this); } };
    window.tones = 0;
    const start = OscillatorNode.prototype.start;
    OscillatorNode.prototype.start = function (when) { tones++; start.call(this, when); };
"""
# Chromium tells a page that it is hidden after telling it that it is left.
LOOKOUT_AFTER_LEAVING = """() => {
    dispatchEvent(new Event("pagehide"));
    document.dispatchEvent(new Event("visibilitychange"));
    return localStorage.getItem("vespers.lookout");
}"""
OPEN_STREAMS = "streams.filter(one => one.readyState === 1).map(one => new URL(one.url).pathname)"


def hide(page, away=True):
    page.evaluate(
        "away => { window.away = away; document.dispatchEvent(new Event('visibilitychange')) }", away
    )


def holds_streams(page, *paths):
    for _ in range(600):
        if page.evaluate(OPEN_STREAMS) == list(paths):
            return
        page.wait_for_timeout(50)
    assert page.evaluate(OPEN_STREAMS) == list(paths)


def is_awaited(table, player):
    view = player.view(table)
    return any(seat["awaited"] and seat["seat"] == view["you"]["seat"] for seat in view["seats"])


def move(table, player):
    player.send(table, moves(player.view(table))[0])


def answer_all(table, player):
    while is_awaited(table, player):
        move(table, player)


def test_hidden_tabs_show_her_turn_through_one_stream(server, visit):
    first, (ada, bea) = seated_table(server.url, name="First", seed="tabs")
    second = bea.create(name="Second")
    for player in (ada, bea):
        player.sit(second)
    answer_all(first, ada)
    at_table = visit(player=ada).page
    at_table.context.add_init_script(WATCHED)
    at_home = at_table.context.new_page()
    at_table.goto(f"{server.url}/?again#/table/{first['id']}")
    at_home.goto(server.url)
    at_table.get_by_role("button", name="Table menu").click()
    at_table.get_by_label("Ring a bell").check()
    sample = at_table.evaluate("tones")
    assert sample > 0
    icon = at_table.locator("link[rel=icon]")
    expect(at_table).to_have_title("First · Vespers")
    expect(icon).to_have_attribute("href", "web/art/icon.svg")

    hide(at_table)
    holds_streams(at_table, "/v1/stream")
    hide(at_home)
    holds_streams(at_home, "/v1/stream")
    holds_streams(at_table)
    while not is_awaited(first, ada):
        move(first, bea)
    expect(at_table).to_have_title("Your turn · First · Vespers")
    expect(at_home).to_have_title("(1) Vespers")
    expect(icon).to_have_attribute("href", "web/art/icon-awaited.svg")
    assert at_table.evaluate("tones") == 2 * sample

    assert at_home.evaluate(LOOKOUT_AFTER_LEAVING) is None
    at_home.goto("about:blank")
    holds_streams(at_table, "/v1/stream")
    bea.send(second, "table.start")
    expect(at_table).to_have_title("(2) Your turn · First · Vespers")
    for table in (first, second):
        answer_all(table, ada)
    expect(at_table).to_have_title("First · Vespers")
    expect(icon).to_have_attribute("href", "web/art/icon.svg")


def test_a_table_that_awaits_her_comes_first_from_any_page_of_the_list(server, visit):
    oldest, (ada, _) = seated_table(server.url, name="Oldest")
    host = Client.register(server.url)
    for _ in range(3):
        ada.sit(host.create())
    visitor = visit(player=ada)
    visitor.page.route(
        "**/v1/tables?*mine=true*", lambda r: r.continue_(url=r.request.url.replace("limit=100", "limit=2"))
    )
    visitor.page.reload()
    tables = visitor.page.locator("section", has_text="My tables").get_by_role("link")
    expect(tables).to_have_count(4)
    expect(tables.first).to_contain_text(oldest["name"])
    expect(tables.first).to_contain_text("Your turn")


def test_cains_admin_has_a_turn_only_when_she_is_asked_something(server, visit):
    hunt, (admin, wren) = seated_table(server.url, ["admin", "executioner"], "cain", name="Hunt")
    admin.sit(admin.create(name="Newer"))
    at_table = visit(f"#/table/{hunt['id']}", player=admin)
    at_home = visit(player=admin).page
    first = at_home.locator("section", has_text="My tables").get_by_role("link").first

    def listed():
        [row] = ok(admin.get("/v1/tables", my_turn=True))["items"]
        return row["my_turn"], row["my_question"]

    assert listed() == (True, False)
    expect(first).to_contain_text("In your hands")
    at_table.sees("In your hands")
    assert (at_table.page.title(), at_home.title()) == ("Hunt · Vespers", "Vespers")
    wren.send(hunt, "cain.declare", intent="I listen.", skill="covert")
    assert listed() == (True, True)
    expect(first).to_contain_text("Your turn")
    expect(at_table.page).to_have_title("Your turn · Hunt · Vespers")
    expect(at_home).to_have_title("(1) Vespers")


def test_a_move_taken_back_hides_nothing_that_she_has_yet_to_read(server, visit):
    hunt, (admin, wren) = seated_table(server.url, ["admin", "executioner"], "cain")
    admin.send(hunt, "cain.fate", question="Is the door locked?")
    admin.send(hunt, "table.undo")
    admin.send(hunt, "table.say", text="Forget that")
    visitor = visit(f"#/table/{hunt['id']}", player=wren, phone=True)
    visitor.click("Chat")
    visitor.sees("Forget that")
    visitor.page.goto("about:blank")
    admin.send(hunt, "table.say", text="It is open")
    visitor.go(f"#/table/{hunt['id']}")
    expect(visitor.button("Chat")).to_contain_text("Chat1")
    expect(visitor.button("Story")).to_have_text("Story1 new")


def test_coming_back_she_sees_a_mark_at_the_first_thing_that_she_missed(server, visit):
    table, (ada, bea) = seated_table(server.url)
    place = f"#/table/{table['id']}"
    visitor = visit(place, player=ada)
    page = visitor.page
    page.add_init_script(WATCHED)
    mark, first_missed = page.locator(".missed-mark"), page.locator(".missed-mark + li")

    def say(*lines):
        for line in lines:
            bea.send(table, "table.say", text=line)

    say("Said to her face")
    visitor.sees("Said to her face")
    expect(mark).to_have_count(0)
    page.goto("about:blank")
    say("Said while it was closed", *(f"And {count} more" for count in range(15)))
    visitor.go(place)
    expect(first_missed).to_contain_text("Said while it was closed")
    expect(mark).to_be_in_viewport()
    assert 0 <= mark.bounding_box()["y"] - page.get_by_role("log").bounding_box()["y"] < 20
    visitor.check("missed")

    hide(page)
    holds_streams(page, "/v1/stream")
    say("Said while it was hidden")
    hide(page, away=False)
    expect(first_missed).to_contain_text("Said while it was hidden")
    expect(mark).to_be_in_viewport()

    # On a phone the story is out of sight, so the mark waits for her, even through a reload.
    page.goto("about:blank")
    say("Said to her phone", "Twice")
    page.set_viewport_size(PHONE)
    visitor.go(place)
    expect(visitor.button("Story")).to_have_text("Story2 new")
    page.reload()
    expect(visitor.button("Story")).to_have_text("Story2 new")
    visitor.click("Story")
    expect(first_missed).to_contain_text("Said to her phone")
    expect(mark).to_be_in_viewport()
    expect(visitor.button("Story")).to_have_text("Story")
    page.reload()
    visitor.sees("Twice")
    expect(mark).to_have_count(0)
