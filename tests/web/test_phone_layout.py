"""On a phone, and in a small frame, nothing that she needs is more than one tap away."""

import pytest
from playwright.sync_api import expect

from domain.games import GAMES
from tests.support.campaigns import Member
from tests.support.client import Client, moves, ok, play_out, seated_table
from tests.web.visitor import PHONE

FRAME = {"width": 360, "height": 500}
UNBROKEN = "W" * 58

pytestmark = pytest.mark.long


def in_sight(locator):
    """On screen, and not under the dock, the status bar or anything else."""
    expect(locator).to_be_in_viewport()
    assert locator.evaluate(
        """element => {
            const {x, y, width, height} = element.getClientRects()[0];
            const top = document.elementFromPoint(x + width / 2, y + Math.min(height / 2, 12));
            return (element.closest(".news") ?? element).contains(top);
        }"""
    )


def tap(visitor, name):
    button = visitor.page.get_by_role("navigation", name="At this table").get_by_role("button", name=name)
    in_sight(button)
    button.click()
    visitor.settle()


def to_the_foot(visitor):
    visitor.page.evaluate("scrollTo(0, document.body.scrollHeight)")


@pytest.mark.parametrize("game", GAMES.values(), ids=GAMES)
def test_her_decision_the_story_and_a_whisper_are_one_tap_away(server, visit, game):
    roles = [role.id for role in game.roles for _ in range(max(role.fewest, min(role.most - 1, 4)))]
    players = [Client.register(server.url, f"{UNBROKEN}{number}") for number in range(len(roles))]
    table = players[0].create(game.id, name=UNBROKEN)
    for number, (player, role) in enumerate(zip(players, roles, strict=True)):
        player.sit(table, role, name=f"{UNBROKEN}{number}")
    view = players[0].send(table, "table.start")["view"]
    seat = next((seat["seat"] for seat in view["seats"] if seat["awaited"]), 1)
    her, other = players[seat - 1], players[seat % len(players)]
    [listed] = ok(her.get("/v1/tables", mine=True))["items"]
    visitor = visit(f"#/table/{table['id']}", player=her, phone=True)
    page = visitor.page

    for size in (PHONE, FRAME):
        page.set_viewport_size(size)
        page.evaluate("scrollTo(0, 0)")
        other.send(table, "table.say", text=f"Psst {size['width']} {'x' * 60}", to=seat)
        expect(visitor.button("Chat")).to_have_text("Chat1 unread, with a whisper")
        tap(visitor, "Chat")
        in_sight(page.get_by_role("log").get_by_text(f"Psst {size['width']}"))
        in_sight(page.get_by_label("Message"))
        expect(page.get_by_role("log").locator("li:not(.said)")).to_have_count(0)
        tap(visitor, "Story")
        in_sight(page.get_by_role("log").get_by_role("listitem").last)
        to_the_foot(visitor)
        tap(visitor, "Your turn" if listed["my_question"] else "Game")
        in_sight(page.locator(".table-layout .primary" if game.keeper else ".panel.lit").first)
        assert page.evaluate("document.documentElement.scrollWidth") <= size["width"]
    visitor.check(f"phone-{game.id}")

    page.reload()
    expect(visitor.button("Chat")).to_have_text("Chat")
    page.goto("about:blank")
    other.send(table, "table.say", text="While you were out")
    visitor.go(f"#/table/{table['id']}")
    expect(visitor.button("Chat")).to_have_text("Chat1 unread")


def test_her_dice_and_the_ending_are_in_sight_wherever_she_has_scrolled(server, visit):
    table, players = seated_table(server.url, ["nun"] * 4, seed="dock")
    visitor = visit(f"#/table/{table['id']}", player=players[0], phone=True)
    news = visitor.page.locator(".dock .news")
    visitor.click("Roll the dice")
    rolled = players[0].events(table)[-1]
    players[1].send(table, moves(players[1].view(table))[0])
    visitor.catch_up(players[0].view(table))
    expect(news).to_contain_text(rolled["text"])
    in_sight(news.get_by_role("img", name="Dice: {}, {}".format(*rolled["data"]["dice"])))
    visitor.check("phone-rolled")
    tap(visitor, "what just happened")
    in_sight(visitor.page.get_by_role("log").get_by_text(rolled["text"]))
    visitor.check("phone-story")

    tap(visitor, "Story")
    to_the_foot(visitor)
    ending = play_out(table, players)["outcome"]["text"]
    in_sight(news.get_by_text(ending))
    tap(visitor, "what just happened")
    in_sight(visitor.page.locator(".status-bar").get_by_text(ending))


def test_a_vote_that_she_must_answer_shows_while_the_chat_covers_the_game(server, visit):
    table, (host, guest) = seated_table(server.url, notice_seconds=600)
    visitor = visit(f"#/table/{table['id']}", player=host, phone=True)
    visitor.page.set_viewport_size(FRAME)
    tap(visitor, "Chat")
    guest.send(table, "table.abandon")
    tap(visitor, "A vote")
    in_sight(visitor.button("Refuse"))


def test_long_unbroken_text_scrolls_no_page_sideways(server, visit):
    owner = Member.found(server.url)
    owner.post("/v1/me/name", {"name": UNBROKEN})
    for verb in ("rename", "set_my_name", "add_character"):
        owner.do(verb, name=UNBROKEN)
    owner.do("add_clock", name=UNBROKEN, length=4)
    owner.do("say", text="x" * 4000)
    ended, waiting = (owner.lay(name=UNBROKEN) for _ in range(2))
    for table in (ended, waiting):
        owner.sit(table, name=UNBROKEN)
    owner.send(ended, "table.start")
    owner.send(ended, "rnr.roll", attempt="x" * 500, memory={"kind": "object", "text": "x" * 500})
    play_out(ended, [owner])

    visitor = visit(player=owner, phone=True)
    visitor.page.set_viewport_size(FRAME)
    tables = [f"table/{waiting['id']}", f"table/{ended['id']}", f"replay/{ended['id']}"]
    for place in ["", "campaigns", f"campaign/{owner.campaign}", "history", "settings/webhooks", *tables]:
        visitor.page.goto("about:blank")
        visitor.go(f"#/{place}")
        assert visitor.page.evaluate("document.documentElement.scrollWidth") <= FRAME["width"], place
