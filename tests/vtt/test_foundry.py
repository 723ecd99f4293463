import io
import json
import re
import zipfile
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.support.accounts import approve, done
from tests.support.client import Client, ok, problem, seated_table
from tests.support.servers import eventually
from tests.vtt.hosting import private_events, public_events
from tests.web.test_notr_page import awaited, click_a_path, confirm
from tests.web.test_run_nun_run_page import decide

HOSTILE = "<img src=x onerror=alert(1)> [[/r 1d6]] @UUID[Macro.x] &Reference[y]"
# The module of 0.1.0, less the address that the server writes into it.
RELEASED = Path(__file__).with_name("released_module.zip")


def download(url):
    manifest = ok(Client(url).get("/foundry/module.json"))
    return manifest, zipfile.ZipFile(io.BytesIO(Client(url).get("/foundry/vespers.zip").content))


def press(guest, name):
    guest.tab.get_by_role("button", name=name, exact=True).click()


def test_the_manifest_leads_to_a_zip_that_holds_what_it_names(server):
    manifest, archive = download(server.url)
    assert manifest["download"] == f"{server.url}/foundry/vespers.zip"
    assert json.loads(archive.read("module.json")) == manifest
    assert {*manifest["esmodules"], *manifest["styles"]} <= {*archive.namelist()}
    released = json.loads(zipfile.ZipFile(RELEASED).read("module.json"))
    assert manifest["id"] == released["id"] and manifest["version"] > released["version"]
    problem(Client(server.url).get("/foundry/module.json", headers={"Host": 'x";alert(1)//'}), 400)


def test_the_public_url_overrides_the_requests_address(deploy):
    manifest, archive = download(deploy(workers=0, env={"VESPERS_PUBLIC_URL": "https://play.test/"}).url)
    assert manifest["manifest"] == "https://play.test/foundry/module.json"
    assert b'"https://play.test"' in archive.read("scripts/server.js")


@pytest.mark.long
def test_public_events_reach_chat_once_whoever_is_there(hosts, world, in_foundry):
    table, (ada, bea, cat) = seated_table(hosts.url, ("nun",) * 3)

    def caught_up():
        world.has_posted(public_events(ada, table))

    first = in_foundry("ada", gm=True).pair(ada, table=table["id"])
    caught_up()
    second = in_foundry("ada", gm=True, beside=first, opens=False)
    other_gm = in_foundry("bea", gm=True, generation=14).pair(bea, table=table["id"])
    player = in_foundry("cat", generation=14).pair(cat, table=table["id"])
    press(player, "Close window")

    bea.send(table, "table.say", text="the key is under the font", to=1)
    bea.send(table, "table.say", text=HOSTILE)
    assert decide(first)
    caught_up()
    expect(first.page.get_by_role("log")).to_contain_text("the key is under the font")
    said = first.tab.locator("#chat li", has_text="onerror").inner_text()
    assert HOSTILE in said.replace("\u2060", "") and not re.search(r"\[\[|[@&]\w+\[", said)
    assert first.tab.locator("img").count() == 0
    rolled = next(event for event in public_events(ada, table) if event["rolls"])
    roll = world.messages[rolled["public_n"] - 1]["rolls"][0]
    assert [die["result"] for die in roll["terms"][0]["results"]] == rolled["rolls"][0]["dice"]
    assert roll["evaluated"] and roll["total"] == sum(rolled["rolls"][0]["dice"])
    first.gave_nothing_away(private_events(ada, table))

    # With no GM, a closed window, and a server that was away.
    for gone in (first, second, other_gm):
        gone.tab.close()
    hosts.server.apis[0].kill()
    player.tab.context.set_offline(True)
    hosts.server.apis[0].start()
    eventually(hosts.server.apis[0].ready)
    for number in range(3):
        bea.send(table, "table.say", text=f"While you were away, {number}")
    player.tab.context.set_offline(False)
    caught_up()
    player.errors[:] = [error for error in player.errors if not error.startswith("Failed to load resource")]

    assert world.collisions == []
    assert world.options[0] == {"keepId": True, "rollMode": "publicroll"}
    assert world.options[-1] == {"keepId": True, "messageMode": "public"}
    assert "under the font" not in world.shared() and "vsp_" not in world.shared()

    eventually(lambda: str(world.posted()[-1]) in player.tab.evaluate("localStorage['vespers.posted']"))
    player.tab.goto("about:blank")
    world.messages.clear()
    bea.send(table, "table.say", text="After the chat was cleared")
    in_foundry("cat", beside=player, opens=False)
    world.has_posted(public_events(ada, table)[-1:])


@pytest.mark.long
def test_an_undo_repeats_in_chat_the_public_lines_that_it_strikes(hosts, world, in_foundry):
    table, (admin, _) = seated_table(hosts.url, ["admin", "executioner"], "cain")
    [asked] = admin.send(table, "cain.fate", question=HOSTILE)["events"]
    admin.send(table, "cain.note", text="A secret")
    many = admin.send(table, "cain.slash", tag="pressure", count=6)["events"]
    guest = in_foundry("ada").pair(admin, table=table["id"])
    for _ in range(3):
        admin.send(table, "table.undo")
    world.has_posted(public_events(admin, table))
    struck = guest.tab.locator("#chat s")
    expect(struck).to_have_count(6)
    lines = struck.all_inner_texts()
    assert [line.replace("\u2060", "") for line in lines] == [one["text"] for one in (*many[:5], asked)]
    assert not re.search(r"\[\[|[@&]\w+\[", lines[-1]) and guest.tab.locator("img").count() == 0
    expect(guest.tab.locator("#chat em")).to_have_text(f"and {len(many) - 5} more")
    assert "A secret" not in world.shared()


@pytest.mark.long
def test_an_event_that_comes_before_those_that_were_missed_waits_for_them(hosts, world, in_foundry):
    table, (ada, _) = seated_table(hosts.url)
    events = public_events(ada, table)
    guest = in_foundry("ada", opens=False)
    offer = """async (events) => {
      (await import("/vespers/scripts/relay.js")).relay(events[0].table, events);
      await new Promise((done) => setTimeout(done, 800));
    }"""
    guest.tab.evaluate(offer, events[-1:])
    guest.tab.evaluate(offer, events)
    world.has_posted(events)


@pytest.mark.long
def test_posting_goes_on_after_the_browser_has_failed_to_save(hosts, world, in_foundry):
    table, (ada, _) = seated_table(hosts.url)
    events = public_events(ada, table)
    in_foundry("ada", opens=False).tab.evaluate(
        """async (events) => {
          const { set } = game.settings;
          let failures = 2;
          game.settings.set = (...all) => (failures-- > 0 ? Promise.reject(new Error("Full")) : set(...all));
          const timer = setTimeout;
          window.setTimeout = (run, ms) => timer(run, Math.min(ms, 400));
          (await import("/vespers/scripts/relay.js")).relay(events[0].table, events);
        }""",
        events,
    )
    world.has_posted(events)


@pytest.mark.long
def test_the_button_shows_her_turn_and_the_window_survives_closing_and_detaching(hosts, world, in_foundry):
    table, (ada, bea) = seated_table(hosts.url, ["novice", "guard"], "nuns-on-the-run", start=False)
    guest = in_foundry("ada").pair(ada, table=table["id"])
    button = guest.tab.locator("#controls button")
    press(guest, "Close window")
    ada.send(table, "table.start")
    expect(button).to_have_text("Vespers: your turn")

    guest.tab.evaluate("game.modules.get('vespers').api.open()")
    guest.enter().sees("Your turn")
    with guest.tab.expect_popup() as detached:
        press(guest, "Detach")
    guest.enter(detached.value).sees("Your turn")
    while awaited(view := ada.view(table)):
        click_a_path(guest, view)
        confirm(guest)
    expect(button).to_have_text("Vespers")
    world.has_posted(public_events(bea, table))

    someone_else = in_foundry("bea", beside=guest, opens=False)
    someone_else.tab.evaluate("Hooks.call('chatMessage', null, '/vespers')")
    someone_else.enter().sees("Pair with Vespers")


@pytest.mark.long
def test_the_released_module_still_plays_and_its_upgrade_revokes_and_erases_its_token(
    hosts, world, in_foundry
):
    table, (ada, _) = seated_table(hosts.url)
    world.install(RELEASED.read_bytes())
    (world.folder / "vespers/scripts/server.js").write_text(f'export const SERVER = "{hosts.url}";')
    guest = in_foundry("ada", opens=False)
    press(guest, "Vespers")
    press(guest, "Pair")
    done(approve(ada, guest.tab.locator(".vespers-code").inner_text(), table=table["id"]))
    guest.tab.get_by_label("What do you try?").first.press("Enter")
    expect(guest.tab.locator(".vespers-log")).to_contain_text("rolls")
    world.has_posted(public_events(ada, table))
    leaked = Client(hosts.url, re.search(r"vsp_[\w-]+", world.shared())[0])
    ok(leaked.get("/v1/me"))

    world.install(Client(hosts.url).get("/foundry/vespers.zip").content)
    with guest.failing_requests():
        guest.tab.reload()
        expect(guest.tab.locator("#notifications")).to_contain_text("pair again")
        guest.tab.wait_for_function("() => localStorage['vespers.pairings'] === '{}'")
        problem(leaked.get("/v1/me"), 401)
        guest.enter().pair(ada, table=table["id"])
    ada.send(table, "table.say", text="Back again")
    world.has_posted(public_events(ada, table))
    guest.gave_nothing_away([])


@pytest.mark.long
def test_the_window_says_when_vespers_does_not_answer_and_tries_again(hosts, world, guest):
    one = guest()
    one.tab.clock.install()
    one.tab.route(f"{hosts.url}/embed?*", lambda route: route.abort())
    one.tab.goto(world.address("ada"))
    press(one, "Vespers")
    alert = one.tab.get_by_role("alert")

    def later(condition):
        eventually(lambda: one.tab.clock.fast_forward(15_000) or one.tab.wait_for_timeout(500) or condition())

    later(alert.count)
    assert f"{world.origin} in VESPERS_FRAME_ORIGINS" in alert.inner_text()
    one.tab.unroute_all()
    with one.tab.expect_request(f"{hosts.url}/embed?*"):
        one.tab.wait_for_timeout(500)
        one.tab.clock.fast_forward(15_000)
    one.enter().sees("Pair with Vespers")
    expect(alert).to_have_count(0)
    one.errors.clear()
