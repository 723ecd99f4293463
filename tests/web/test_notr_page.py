import re

import pytest
from playwright.sync_api import expect

from tests.support.client import Client, seated_table

GAME = "nuns-on-the-run"
NO_NOISE = {"numbers": {"sneak_noise": 7, "walk_noise": 7, "run_noise": 7}}

# Keeps the body of every reply, and every message of a stream.
WIRETAP = """
window.heard = [];
const realFetch = fetch;
window.fetch = async (...request) => {
  const reply = await realFetch(...request);
  heard.push(await reply.clone().text());
  return reply;
};
window.EventSource = class extends EventSource {
  constructor(url) {
    super(url);
    // The page fetches its view once more when the stream opens, and a move must not race with that.
    this.addEventListener("open", () => {
      const before = heard.length;
      window.listening = () => heard.slice(before).some((text) => text.startsWith('{"id":'));
    });
    this.addEventListener("view", ({ data }) => heard.push(`viewed ${data}`));
    this.addEventListener("message", ({ data }) => heard.push(`streamed ${data}`));
  }
};
"""


def space(visitor, number):
    return visitor.page.locator(f'[data-space="{number}"]')


def mark(visitor, about):
    return visitor.page.locator(f'[data-about^="{about}"]')


def confirm(visitor):
    visitor.page.locator(".notr-go").click()
    visitor.settle()


def offers(view):
    return [action for action in view["actions"] if action["type"].startswith("notr.")]


def offer(view, label):
    return next(action for action in offers(view) if action["label"] == label)


def awaited(view):
    return any(seat["awaited"] and seat["seat"] == view["you"]["seat"] for seat in view["seats"])


def click_a_path(visitor, view):
    """Plans her move on the board, for `confirm` to send. A novice runs."""
    visitor.catch_up(view)
    action = offer(view, "Run") if view["you"]["role"] == "novice" else offers(view)[-1]
    if len({each["command"].get("guard") for each in offers(view)}) > 1:
        visitor.click("Move the Prioress first")
    if path := action["command"]["path"]:
        space(visitor, path[-1]).click()
        expect(visitor.page.locator(".notr-chosen")).to_have_attribute("data-space", str(path[-1]))


def steps_walked(log):
    return {
        frozenset(step)
        for line in log
        for step in zip([line["start"], *line["path"]], line["path"], strict=False)
    }


def steps_drawn(visitor):
    lines = visitor.page.locator(".notr-drawing .notr-true .notr-line")
    return lines.evaluate_all("lines => lines.map(line => line.getAttribute('d').split('M').length - 1)")


@pytest.mark.long
def test_a_novice_and_a_guard_click_through_a_whole_game(server, visit):
    table, players = seated_table(server.url, ["novice", "guard"], GAME, start=False, seed="lauds")
    for _ in range(2):
        players[0].send(table, "table.add_bot", role="novice")
    novice, guard = (visit(f"#/table/{table['id']}", player=player) for player in players)
    expect(novice.page.get_by_role("group", name="The board")).to_be_visible()
    novice.click("Start the game")

    unchecked = {novice: "notr-novice", guard: "notr-guard"}
    while (view := players[0].view(table))["status"] == "playing":
        for visitor, player in zip((novice, guard), players, strict=True):
            if not awaited(view := player.view(table)):
                continue
            click_a_path(visitor, view)
            if view["state"]["turn"] >= 3 and visitor in unchecked:
                visitor.check(unchecked.pop(visitor))
            confirm(visitor)
    assert not unchecked

    novice.sees(view["outcome"]["text"])
    guard.sees("Where they really went")
    stories = view["state"]["revealed"]
    assert steps_drawn(guard) == [len(steps_walked(story["log"])) for story in stories]
    expect(guard.page.locator(".notr-marks .notr-sign-caught")).to_have_count(view["state"]["catches"])
    expect(mark(guard, "Novice Anna, key")).to_have_attribute(
        "data-about", re.compile(f": {stories[0]['wish']['key']},")
    )
    guard.check("notr-end")
    guard.page.get_by_role("switch", name="Novice Anna").uncheck()
    expect(mark(guard, "Novice Anna, key")).to_have_count(0)
    assert len(steps_drawn(guard)) == len(stories) - 1

    # The replay draws only as far as the moment shown.
    events = players[1].events(table)
    moment = next(e["n"] for e in events if e["type"] == "notr.phase_began" and e["data"]["turn"] == 3)
    guard.go(f"#/replay/{table['id']}?n={moment}")
    expect(guard.page.locator(".notr-night")).to_contain_text("Turn 3 of")
    early = [[line for line in story["log"] if line["turn"] < 3] for story in stories]
    assert steps_drawn(guard) == [len(steps_walked(log)) for log in early]
    expect(guard.page.get_by_role("region", name="Your move")).to_have_count(0)


@pytest.mark.long
def test_a_path_is_planned_step_by_step_by_keyboard_on_a_phone(server, visit):
    table, (player, *_) = seated_table(server.url, ["novice", "novice", "guard"], GAME)
    visitor = visit(f"#/table/{table['id']}", player=player, phone=True)
    page, start = visitor.page, table["state"]["me"]["space"]
    door = offer(table, "Sneak")["command"]["path"][0]
    expect(space(visitor, start)).to_be_in_viewport()
    assert space(visitor, start).bounding_box()["width"] > 30
    space(visitor, door).click()
    expect(visitor.button(f"Sneak to {door}")).to_be_visible()

    page.get_by_text("Spaces and single steps").press("Enter")
    for name in (f"Step to {start},", f"Step to {door},", "Undo"):
        visitor.button(name).press("Enter")
    noise = round(100 * offer(table, "Walk")["help"]["noise"])
    expect(page.get_by_role("radio", checked=True)).to_have_accessible_name(f"Walk 2 steps {noise}% noise")
    visitor.button(f"Walk to {start}").press("Enter")
    visitor.sees("Your move is in")
    assert player.view(table)["state"]["me"]["plan"]["path"] == [door, start]
    visitor.check("notr-steps")

    visitor.click("Rules")
    visitor.sees("A novice’s errand")

    spectator = visit(f"#/table/{table['id']}?invite={table['invite']}")
    expect(mark(spectator, "The Abbess")).to_have_count(1)
    expect(spectator.page.locator(".notr-open, .notr-planner, .notr-errand")).to_have_count(0)


@pytest.mark.long
def test_every_blessing_can_be_used(server, visit):
    # Six of the eight cards may lack one kind, but not at every table.
    unused = {"swiftness", "silence", "veil", "echo"}
    for seed in "abcdef":
        table, players = seated_table(server.url, ["novice"] * 6 + ["guard"], GAME, seed=seed)
        for player in players[:6]:
            if (kind := player.view(table)["state"]["me"]["blessing"]) not in unused:
                continue
            unused.remove(kind)
            visitor = visit(f"#/table/{table['id']}", player=player)
            visitor.page.get_by_label(f"Use {kind.capitalize()}").check()
            visitor.page.get_by_role("radio", name="Run").check()
            echo = None
            if kind == "echo":
                echo = int(visitor.page.get_by_label("The false noise").select_option(index=0)[0])
            confirm(visitor)
            plan = player.view(table)["state"]["me"]["plan"]
            assert (plan["blessing"]["kind"], plan["blessing"].get("space")) == (kind, echo)
            assert len(plan["path"]) == (4 if kind == "swiftness" else 3)
            visitor.page.close()
        if not unused:
            break
    assert not unused


@pytest.mark.long
def test_nothing_that_reaches_the_guard_depends_on_where_a_hidden_novice_is(server, visit):
    """Two tables differ only in her path. Her own page is the control: the same comparison fails there."""
    players = [Client.register(server.url, name) for name in ("Hider", "Seeker")]
    visitors = [visit(player=player) for player in players]
    for visitor in visitors:
        visitor.page.add_init_script(WIRETAP)

    def night(choice):
        table = players[0].create(GAME, seed="twin", options=NO_NOISE)
        for player, role in zip(players, ("novice", "guard"), strict=True):
            player.sit(table, role)
        players[0].send(table, "table.start")
        for visitor in visitors:
            visitor.page.goto("about:blank")
            visitor.go(f"#/table/{table['id']}").page.wait_for_function("() => window.listening?.()")
            # What the page asks for as it opens must be answered at the same point of both nights.
            for word in ("vespers-receipt", "my_question"):
                visitor.page.wait_for_function("word => heard.some((text) => text.includes(word))", arg=word)
        for _ in range(2):
            run = offer(players[0].view(table), "Run")
            unseen = [route["path"] for route in run["help"]["routes"] if not route.get("seen")]
            players[0].send(table, run["command"] | {"path": unseen[choice]})
            for visitor, player in zip(visitors, players, strict=True):
                visitor.catch_up(player.view(table))
        assert players[1].view(table)["state"]["novices"][0]["space"] is None
        seen = players[0].view(table)["state"]["me"]["space"], *(witnessed(each, table) for each in visitors)
        players[0].send(table, "table.abandon")  # Or the next night's pages would list it as awaiting her.
        return seen

    (here, hider, seeker), (there, twin_hider, twin_seeker) = night(0), night(-1)
    assert here != there
    assert any('"notr.paced"' in message for message in seeker["traffic"])
    for channel in ("page", "traffic"):
        assert seeker[channel] == twin_seeker[channel]
        assert hider[channel] != twin_hider[channel]


def witnessed(visitor, table):
    """Her page and every message, less ids, invites, tickets, times, seals, and the signatures over them."""
    varying = re.compile(
        rf'{table["id"]}|{table["invite"]}|"ticket":"[^"]*"|\b([0-9a-f]{{64}}){{1,2}}\b|'
        r"\d{4}-\d\d-\d\dT[\d:.]+Z"
    )
    visitor.page.wait_for_function("() => heard.some((text) => /^streamed .*the guards move/.test(text))")
    return {
        "page": varying.sub("", visitor.page.locator("body").inner_html()),
        "traffic": {varying.sub("", text) for text in visitor.page.evaluate("heard")},
    }
