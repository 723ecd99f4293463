import re
from datetime import UTC, datetime, timedelta

import pytest
from playwright.sync_api import expect

from tests.support.client import Client, ok, seated_table
from tests.web.visitor import MARKUP


def test_a_newcomer_is_playing_with_bots_in_two_clicks(server, visit):
    visitor = visit()
    visitor.check("lobby-newcomer")
    visitor.page.get_by_label("Your name").click()
    visitor.page.keyboard.type("Ada")
    visitor.click("Play with bots")
    expect(visitor.button("Roll the dice")).to_be_visible()
    expect(visitor.page.get_by_role("list", name="Seats").get_by_text("Bot")).to_have_count(2)
    visitor.sees(re.compile("Sister Brigid .*rolls"))
    visitor.check("rnr-bots")
    visitor.click("Rules")
    visitor.check("rules")


def test_another_players_move_arrives_with_its_view_and_needs_no_fetch(server, visit):
    table, [ada, bea] = seated_table(server.url)
    visitor = visit(player=bea)
    with visitor.page.expect_response(re.compile("/stream.*view=always")):
        visitor.go(f"#/table/{table['id']}")
    fetched = []
    visitor.page.on("request", lambda request: fetched.append(request.url))
    for number in range(10):
        visitor.catch_up(ada.send(table, "table.say", text=f"Psalm {number}")["view"])
    visitor.sees(re.compile("Psalm 9"))
    # The page also fetches when its stream opens, and every 20 s.
    assert len([url for url in fetched if url.endswith(table["id"])]) < 5


@pytest.mark.long
def test_every_quick_start_reaches_a_running_game(server, visit):
    player = Client.register(server.url)
    visitor = visit(player=player)
    starts = visitor.page.get_by_role("button", name="with bots")
    count = starts.count()
    for index in range(count):
        starts.nth(index).click()
        assert visitor.status == "playing"
        visitor.page.get_by_role("link", name="Tables").click()
    assert len(ok(player.get("/v1/tables", mine="true"))["items"]) == count > 0


@pytest.mark.long
def test_friends_gather_by_link_and_their_markup_stays_text(visit):
    host = visit("#/new/run-nun-run")
    host.fill("Your name", MARKUP)
    host.fill("Table name", MARKUP)
    host.page.get_by_label("Time for each turn").select_option(label="5 minutes")
    host.page.get_by_text("More options").click()
    host.fill("Name in the story", MARKUP)
    host.check("new-table")
    host.click("Create the table")
    link = host.page.get_by_label("Invite link").input_value()

    friend = visit(link, phone=True)
    friend.fill("Your name", "Bea")
    friend.fill("Name in the story", MARKUP)
    with friend.failing_requests():
        friend.click("Sit down")
        expect(friend.page.get_by_role("alert")).to_contain_text("Someone at this table is already called")
    friend.check("joining")
    friend.fill("Name in the story", "")
    friend.click("Sit down")
    watcher = visit(link)
    watcher.fill("Your name", "Cyn")
    watcher.page.get_by_label("Just watch").check()
    watcher.click("Watch")

    friend.page.get_by_label("Who hears it").select_option(index=1)
    friend.fill("Message", "The key is under the mat")
    friend.click("Send")
    host.sees("The key is under the mat")
    host.fill("Message", f"Hello {MARKUP}")
    host.click("Send")
    watcher.sees(f"{MARKUP}: Hello {MARKUP}")
    assert "under the mat" not in watcher.page.content()
    expect(watcher.page.locator("h1")).to_have_text(MARKUP)
    expect(watcher.page.locator("main b, img[src=x]")).to_have_count(0)
    host.click("Add a bot")
    host.check("gathering")
    host.click("Start the game")
    expect(friend.page.get_by_role("timer")).to_have_text(re.compile(r"[45]:\d\d left"))


@pytest.mark.long
def test_votes_pauses_and_passing_a_seat(server, visit):
    table, players = seated_table(server.url, ["nun"] * 3)
    heir = Client.register(server.url, "Heir")
    heir.sit(table, "spectator")
    second, watcher = (visit(f"#/table/{table['id']}", player=player) for player in (players[1], heir))
    players[2].send(table, "table.pause")
    second.sees("Sister Clare asks to pause")
    second.click("Agree")
    watcher.sees("The game is paused")
    players[0].send(table, "table.resume")
    second.click("Table menu")
    second.check("menu")
    second.click("Pass my seat on")
    expect(second.page.get_by_role("radio", name="Heir")).to_be_checked()
    second.click("Pass my seat on")
    with second.failing_requests():
        watcher.click("Take over Sister Brigid")
        expect(watcher.button("Roll the dice")).to_be_visible()
        expect(second.button("Roll the dice")).to_have_count(0)


@pytest.mark.long
def test_live_updates_leave_typing_focus_and_dialogs_alone(server, visit):
    table, players = seated_table(server.url, turn_seconds=600)
    visitor = visit(player=players[0])
    page = visitor.page
    page.clock.set_fixed_time(datetime.now(UTC) + timedelta(days=3))
    visitor.go(f"#/table/{table['id']}")
    expect(page.get_by_role("timer")).to_have_text(re.compile(r"(10|9):\d\d left"))
    page.get_by_label("What do you try?").press_sequentially("Up the")
    players[1].send(table, "rnr.roll", attempt="Down the drain")
    visitor.sees("Down the drain")
    page.keyboard.type(" wall")
    expect(page.get_by_label("What do you try?")).to_have_value("Up the wall")
    visitor.click("Rules")
    players[1].send(table, "table.say", text="Still here")
    visitor.sees("Still here")
    expect(page.get_by_role("dialog")).to_be_visible()
    page.keyboard.press("Escape")
    expect(visitor.button("Rules")).to_be_focused()


def test_a_lost_reply_is_retried_with_the_same_key(server, visit):
    table, players = seated_table(server.url)
    visitor = visit(f"#/table/{table['id']}", player=players[0])
    visitor.page.route("**/commands", lambda route: (route.fetch(), route.abort()), times=1)
    visitor.fill("Message", "Once only")
    with visitor.failing_requests():
        visitor.click("Send")
    expect(visitor.page.get_by_label("Message")).to_have_value("")
    assert [event["type"] for event in players[0].events(table)].count("table.said") == 1


def test_tables_that_wait_for_me_come_first(server, visit):
    _, (player, _) = seated_table(server.url, name="Older, but waiting")
    player.create(name="Newer")
    visitor = visit(player=player)
    names = visitor.page.locator("section", has_text="My tables").locator("strong")
    expect(names).to_have_text(["Older, but waiting", "Newer"])
    visitor.check("lobby")


def test_a_game_without_a_folder_is_playable_from_its_actions(server, visit):
    table, (player,) = seated_table(server.url, ["nun"])
    visitor = visit(player=player)
    page = visitor.page

    def without_games(route):
        route.fulfill(json=[path for path in route.fetch().json() if not path.startswith("games/")])

    page.route("**/contents.json", without_games)
    page.reload()
    visitor.go(f"#/table/{table['id']}")
    form = page.locator("details", has_text="Make a Pact, with a memory")
    form.locator("summary").click()
    form.get_by_label("Pact dice").fill("3")
    # Two fields with no pause between them, as on a busy phone or with autofill.
    form.get_by_label("A location").evaluate(
        """(kind, fact) => {
            kind.click();
            fact.value = "The belfry";
            fact.dispatchEvent(new Event("input", { bubbles: true }));
        }""",
        form.get_by_label("The fact").element_handle(),
    )
    visitor.check("plain-table")
    visitor.click("Make a Pact, with a memory")
    remembered, rolled = (event["data"] for event in player.events(table)[-2:])
    assert (remembered["kind"], remembered["text"], rolled["pact"]) == ("location", "The belfry", 3)


def test_the_checks_can_fail(visit):
    visitor = visit()
    visitor.page.evaluate("document.querySelector('footer').append(document.createElement('button'))")
    with pytest.raises(AssertionError, match="button-name"):
        visitor.check("broken")
    visitor.page.evaluate("console.error('on purpose')")
    assert visitor.errors.pop() == "on purpose"


def test_a_closed_server_asks_for_its_invitation_code(visit):
    visitor = visit()
    refusal = {
        "type": "urn:vespers:problem:invitation-needed",
        "status": 403,
        "detail": "By invitation only.",
    }
    reply = {"status": 403, "content_type": "application/problem+json", "json": refusal}
    visitor.page.route("**/v1/players", lambda route: route.fulfill(**reply))
    visitor.fill("Your name", "Ada")
    with visitor.failing_requests():
        visitor.click("Play with bots")
        visitor.fill("Invitation code", " open-sesame ")
        with visitor.page.expect_request("**/v1/players") as sent:
            visitor.click("Play with bots")
    assert sent.value.post_data_json == {"name": "Ada", "invitation": "open-sesame"}
