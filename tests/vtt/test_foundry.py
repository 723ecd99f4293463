import io
import json
import re
import shutil
import zipfile

import pytest
from playwright.sync_api import expect

from domain.games import GAMES
from tests.support.accounts import approve, done
from tests.support.campaigns import Member
from tests.support.client import Client, ok, problem, seated_table
from tests.support.other_origin import serving
from tests.vtt.foundry_world import STAND_IN, World

HOSTILE = "<img src=x onerror=alert(1)> [[/r 1d6]] @UUID[Macro.x] &Reference[y]"
PATIENTLY = {"timeout": 60_000}


def download(url):
    manifest = ok(Client(url).get("/foundry/module.json"))
    return manifest, zipfile.ZipFile(io.BytesIO(Client(url).get("/foundry/vespers.zip").content))


@pytest.fixture
def world(deploy, browser, tmp_path):
    with serving(tmp_path) as origin:
        world = World(browser, origin)
        world.server = deploy(workers=0, env={"VESPERS_CORS_ORIGINS": origin})
        download(world.server.url)[1].extractall(tmp_path / "vespers")
        shutil.copy(STAND_IN, tmp_path / "index.html")
        yield world
        assert not world.errors


def pair(tab, player, **scope):
    tab.get_by_role("button", name="Pair").click()
    done(approve(player, tab.locator(".vespers-code").inner_text(), **scope))
    tab.get_by_role("button", name="Unpair").wait_for()
    return tab


def test_the_manifest_leads_to_a_zip_that_holds_what_it_names(server):
    manifest, archive = download(server.url)
    assert manifest["download"] == f"{server.url}/foundry/vespers.zip"
    assert json.loads(archive.read("module.json")) == manifest
    assert {*manifest["esmodules"], *manifest["styles"]} <= {*archive.namelist()}
    problem(Client(server.url).get("/foundry/module.json", headers={"Host": 'x";alert(1)//'}), 400)


def test_the_public_url_overrides_the_requests_address(deploy):
    manifest, archive = download(deploy(workers=0, env={"VESPERS_PUBLIC_URL": "https://play.test/"}).url)
    assert manifest["manifest"] == "https://play.test/foundry/module.json"
    assert b'"https://play.test"' in archive.read("scripts/server.js")


@pytest.mark.long
def test_public_events_reach_chat_once_and_secrets_never(world, tmp_path):
    table, (ada, bea, cat) = seated_table(world.server.url, ("nun",) * 3, name="<b>Compline</b>")

    def public():
        return [event for event in ada.events(table) if event["public_n"]]

    def caught_up():
        wanted = [event["public_n"] for event in public()]
        world.until(lambda: wanted[-1] in world.posted())
        assert world.posted() == wanted

    first = pair(world.open("ada", gm=True), ada, table=table["id"])
    caught_up()
    second = world.open("ada", gm=True, beside=first)
    other_gm = pair(world.open("bea", gm=True, generation=14), bea, table=table["id"])
    player = pair(world.open("cat", generation=14), cat, table=table["id"])

    first.get_by_label("What do you try?").first.fill("Half a thought")
    bea.send(table, "table.say", text="the key is under the font", to=1)
    bea.send(table, "table.say", text=HOSTILE)
    caught_up()
    expect(first.locator(".vespers-log")).to_contain_text("the key is under the font", **PATIENTLY)
    expect(player.locator(".vespers-log")).to_contain_text(HOSTILE, **PATIENTLY)
    expect(first.get_by_label("What do you try?").first).to_have_value("Half a thought")
    assert "under the font" not in player.content()
    assert first.locator("img").count() == first.locator("h2 b").count() == 0
    said = first.locator("#chat li").last.inner_text()
    assert HOSTILE in said.replace("\u2060", "") and not re.search(r"\[\[|[@&]\w+\[", said)

    first.get_by_label("What do you try?").first.press("Enter")
    world.until(lambda: any(event["rolls"] for event in public()))
    caught_up()
    rolled = next(event for event in public() if event["rolls"])
    assert "Half a thought" in json.dumps(public())
    roll = world.messages[rolled["public_n"] - 1]["rolls"][0]
    assert [die["result"] for die in roll["terms"][0]["results"]] == rolled["rolls"][0]["dice"]
    assert roll["evaluated"] and roll["total"] == sum(rolled["rolls"][0]["dice"])
    first.screenshot(path=tmp_path / "panel.png", full_page=True)

    for tab in (first, second, other_gm):
        world.close(tab)
    world.server.apis[0].kill()
    expect(player.get_by_role("alert")).to_contain_text("No answer", **PATIENTLY)
    player.context.set_offline(True)
    world.server.apis[0].start()
    for number in range(3):
        bea.send(table, "table.say", text=f"While you were away, {number}")
    player.context.set_offline(False)
    caught_up()
    expect(player.get_by_role("alert")).to_have_count(0, **PATIENTLY)

    assert all(re.fullmatch(r"[A-Za-z0-9]{16}", message["_id"]) for message in world.messages)
    assert world.options[0] == {"keepId": True, "rollMode": "publicroll"}
    assert world.options[-1] == {"keepId": True, "messageMode": "public"}
    shared = json.dumps([world.messages, world.broadcast])
    assert "under the font" not in shared and "vsp_" not in shared

    world.messages.clear()
    returned = world.open("cat", beside=player)
    world.close(player)
    bea.send(table, "table.say", text="After the chat was cleared")
    world.until(world.posted)
    assert world.posted() == [public()[-1]["public_n"]]

    done(cat.request("DELETE", f"/v1/tokens/{ok(cat.get('/v1/tokens'))['items'][0]['id']}"))
    returned.get_by_role("button", name="Pair", exact=True).wait_for()


@pytest.mark.long
def test_a_campaigns_pairing_sends_each_games_first_form_as_it_is_offered(world, tmp_path):
    owner = Member.found(world.server.url)
    tab = pair(world.open("owner"), owner, campaign=owner.campaign)
    for game in GAMES.values():
        table = owner.lay(game.id, name=game.title, seed="forms")
        roles = [role.id for role in game.roles for _ in range(role.fewest)]
        players = [owner, *(owner.invite(f"Guest {game.id} {n}") for n in range(1, len(roles)))]
        for player, role in zip(players, sorted(roles, reverse=True), strict=True):
            player.seat(table, role)
        owner.send(table, "table.start")
        tab.get_by_role("button", name="Refresh").click()
        tab.get_by_role("button", name=game.title).click()
        offered = owner.view(table)["actions"][0]["command"]
        form = tab.locator(".vespers-panel form").first
        form.wait_for()
        tab.screenshot(path=tmp_path / f"{game.id}.png", full_page=True)
        with tab.expect_response(
            lambda r: r.url.endswith("/commands") and r.request.method == "POST"
        ) as sent:
            form.get_by_role("button").click()
        assert sent.value.status == 200, sent.value.text()
        assert {name: sent.value.request.post_data_json[name] for name in offered} == offered
        tab.get_by_role("button", name="Another table").click()
    tab.get_by_role("button", name="Unpair").click()
    tab.get_by_role("button", name="Pair", exact=True).wait_for()
    assert len(ok(owner.get("/v1/tokens"))["items"]) == 1
