"""/embed in a plain page that shares Vespers' storage, which is the harder case."""

from io import BytesIO

import pytest
from PIL import Image
from playwright.sync_api import expect

from tests.support.accounts import done, mint
from tests.support.browser import find_chromium
from tests.support.campaigns import Member
from tests.support.client import Client, moves, ok, play_out, seated_table
from tests.support.servers import eventually
from tests.vtt.hosting import Guest, private_events, public_events
from tests.web.test_notr_page import WIRETAP
from tests.web.visitor import MARKUP

pytestmark = pytest.mark.long

# Notes every name that a frame of Vespers asks its storage for.
STORAGE_TAP = """
window.asked = new Set();
for (const [holder, method] of [[Storage, "getItem"], [Storage, "setItem"], [IDBFactory, "open"]]) {
  const real = holder.prototype[method];
  holder.prototype[method] = function (name, ...rest) {
    asked.add(name);
    return real.call(this, name, ...rest);
  };
}
"""

# What a page may do on the site without a thought.
LATER_FEATURE = """() => {
  const secrets = [...document.querySelectorAll(".cain-hidden")];
  secrets.find((one) => one.textContent.includes("children")).scrollIntoView();
  history.pushState(null, "", "#/secret");
  return new Promise((done) => requestAnimationFrame(() => setTimeout(done, 100)));
}"""


def tokens(player):
    return [token for token in ok(player.get("/v1/tokens"))["items"] if not token["manages_account"]]


def test_it_pairs_for_itself_and_never_meets_the_signed_in_player(hosts, guest):
    _, (ada, _) = seated_table(hosts.url, name=MARKUP)
    one = guest(signed_in=ada)
    one.tab.context.add_init_script(STORAGE_TAP)
    sent = []
    one.tab.on("request", lambda request: sent.append(request.headers.get("authorization")))
    one.frame_at(hosts.friend)
    one.click("Pair")
    code = one.page.locator(".frame-code").inner_text()
    one.check("embed-code")

    one.move_frame().sees(code)
    with one.tab.context.expect_page() as opened:
        one.follow("Approve this code")
    expect(opened.value.get_by_text(f"A table in {hosts.friend.removeprefix('http://')}")).to_be_visible()
    opened.value.get_by_role("button", name="Approve").click()
    one.sees("Your turn")
    one.move_frame().sees(MARKUP)

    history = one.spied()["history"]
    for place in ("#/settings", f"#/pair/{code}"):
        one.page.evaluate("(place) => { location.replace(location.href.split('#')[0] + place) }", place)
        one.sees("This frame is not paired for that")
        one.click("Dismiss")
    one.click("Table menu")
    with one.tab.context.expect_page() as opened:
        one.follow("Send the story to Discord")
    opened.value.wait_for_url(f"{hosts.url}/#/settings/webhooks?*")
    assert one.page.get_by_label("Invite link").input_value().startswith(f"{hosts.url}/#/table/")
    one.confirm("Close")
    assert one.status == "playing" and one.spied()["history"] == history

    names = one.page.evaluate("[...asked]")
    assert len(names) > 1 and all(name.startswith("vespers-embed") for name in names)
    assert any(sent) and f"Bearer {ada.token}" not in sent
    one.gave_nothing_away([])

    one.click("Unpair")
    one.confirm("Unpair")
    one.sees("Pair with Vespers")
    assert tokens(ada) == []
    one.tab.goto(hosts.url)
    expect(one.tab.locator(".whoami")).to_have_text("Player 1")


def test_private_events_leave_no_trace_in_the_host(hosts, guest):
    table, (admin, wren) = seated_table(hosts.url, ["admin", "executioner"], "cain")
    one = guest().frame_at(hosts.friend).pair(admin, table=table["id"])
    one.was_told(public_events(admin, table))
    eventually(lambda: one.messages("state")[-1]["awaited"])
    assert one.messages("state")[-1] == {
        "vespers": 1,
        "type": "state",
        "paired": True,
        "table": table["id"],
        "awaited": True,
    }
    one.tab.evaluate("document.body.style.height = '300vh'")
    one.click("Chat")
    one.click("Chat")
    before = one.spied()

    wren.send(table, "table.say", text="the key is under the font", to=1)
    admin.send(table, "cain.set_tag", name="It finds the children", length=4, hidden=True)
    one.catch_up(admin.view(table))
    one.click("Chat")
    expect(one.page.get_by_text("the key is under the font")).to_be_in_viewport()
    one.page.evaluate(LATER_FEATURE)
    expect(one.page.locator(".cain-hidden", has_text="It finds the children")).to_be_in_viewport()
    assert one.spied() == before and one.page.url == before["frames"][0]["address"]

    wren.send(table, "table.say", text="Amen")
    one.was_told(public := public_events(admin, table))
    [line] = one.spied()["log"][len(before["log"]) :]
    assert line["detail"]["data"]["events"] == public[-1:]
    one.gave_nothing_away(private_events(admin, table))

    with one.failing_requests():
        done(admin.request("DELETE", f"/v1/tokens/{tokens(admin)[0]['id']}"))
        one.sees("Pair with Vespers")
    eventually(lambda: not one.messages("state")[-1]["paired"])


def test_the_host_cannot_ask_by_a_fragment_which_controls_she_has(hosts, guest):
    table, (ada, _) = seated_table(hosts.url)
    one = guest().frame_at(hosts.friend).pair(ada, table=table["id"])
    control = one.page.get_by_label("What do you try?").first.get_attribute("id")
    one.tab.evaluate("document.body.appendChild(document.createElement('input')).focus()")
    one.tab.evaluate("(id) => { document.querySelector('iframe').src += `#${id}` }", control)
    ada.send(table, "table.say", text="Amen")
    one.catch_up(ada.view(table))
    assert one.tab.evaluate("document.activeElement.tagName") == "INPUT"


def test_a_host_that_names_another_origin_is_neither_told_nor_heard(hosts, guest):
    table, (ada, _) = seated_table(hosts.url)
    spare = mint(ada, table=table["id"])
    ask = "(message) => frames[0].postMessage({ vespers: 1, ...message }, '*')"
    one = guest()
    for claimed in (hosts.owlbear, "*"):
        one.frame_at(hosts.friend, parent=claimed, mode="watch", table=table["id"], invite=table["invite"])
        one.tab.evaluate(ask, {"type": "revoke", "tokens": [spare.token]})
        one.tab.evaluate(ask, {"type": "hello"})
        ada.send(table, "table.say", text=f"Who is {claimed}?")
        one.catch_up(ada.view(table))
        assert one.messages("state") == one.messages("events") == []
    ok(spare.get("/v1/me"))
    one.errors[:] = [error for error in one.errors if "target origin" not in error]

    one.frame_at(hosts.friend)
    one.tab.evaluate(ask, {"type": "revoke", "tokens": [spare.token]})
    eventually(lambda: one.messages("revoked"))
    assert spare.get("/v1/me").status_code == 401


@pytest.mark.parametrize(
    ("asked", "approved"), [({"mode": "watch"}, {}), ({"mode": "play"}, {"read_only": True}), (None, None)]
)
def test_a_shared_screen_shows_no_secret_of_the_player_who_paired_it(hosts, guest, asked, approved):
    table, (novice, _, guard) = seated_table(hosts.url, ["novice", "novice", "guard"], "nuns-on-the-run")
    one = guest(signed_in=novice)
    one.tab.context.add_init_script(WIRETAP)
    if asked:
        one.frame_at(hosts.friend, **asked).pair(novice, table=table["id"], **approved)
        assert tokens(novice)[0]["read_only"]
    else:
        one.go(f"#/table/{table['id']}").click("Table menu")
        link = one.page.get_by_role("link", name="Open for a shared screen").get_attribute("href")
        one.go(link.replace("mode=watch", "mode=overlay"))
        *_, opacity = Image.open(BytesIO(one.tab.screenshot(omit_background=True))).getpixel((1, 1))
        assert 0 < opacity < 255
    guard.send(table, "table.say", text="the key is under the font", to=1)
    novice.send(table, moves(novice.view(table))[-1])
    guard.send(table, "table.say", text="Amen")
    expect(one.page.get_by_role("log")).to_contain_text("Amen")
    expect(one.page.get_by_role("group", name="The board")).to_be_visible()
    expect(one.page.locator("form, .secret, .notr-planner, .notr-errand")).to_have_count(0)
    heard = " ".join(one.page.evaluate("heard"))
    assert '"you":null' in heard and '"you":{' not in heard and '"public_n":null' not in heard
    if not asked:
        one.check("embed-overlay")


def test_a_campaigns_token_picks_a_table_and_takes_a_share_in_its_dice(hosts, guest):
    owner = Member.found(hosts.url)
    bea = owner.invite("Bea")
    one = guest(signed_in=owner).frame_at(hosts.friend).pair(owner, campaign=owner.campaign)
    one.sees("This campaign has no table yet")
    lauds, prime = owner.lay(name="Lauds"), owner.lay(name="Prime")
    one.sees("Prime")
    one.check("embed-campaign")
    history = one.spied()["history"]

    def share(table):
        return next(seat["share"] for seat in owner.view(table)["seats"] if seat["player"]["id"] == owner.id)

    one.follow("Lauds")
    one.click("Sit down")
    bea.seat(lauds)
    one.move_frame().click("Start the game")
    eventually(lambda: one.settle() or share(lauds) == "revealed")

    # A seat that was taken on the site has its share there, and the frame leads her to it.
    site = guest(beside=one).go(f"#/table/{prime['id']}")
    site.click("Sit down")
    site.tab.close()
    bea.seat(prime)
    owner.send(prime, "table.start")
    one.click("Another table")
    one.follow("Prime")
    one.sees("This frame lacks your seat’s share")
    assert share(prime) == "committed"
    one.follow("Open the table")
    eventually(lambda: one.settle() or share(prime) == "revealed")
    assert one.messages("events")[-1]["table"] == prime["id"] and one.spied()["history"] == history

    play_out(prime, [owner, bea])
    one.click("Play again")
    expect(one.page.locator("[data-status=lobby]")).to_be_visible()
    eventually(lambda: one.messages("state")[-1]["table"] == owner.view(prime)["rematch"])


def test_it_says_so_and_plays_on_when_the_browser_refuses_it_storage(hosts, browser):
    table, (ada, _) = seated_table(hosts.url)
    # With storage unpartitioned, a private window gives another site's frame none at all.
    flags = ["--disable-features=ThirdPartyStoragePartitioning", "--disable-gpu"]
    with browser.browser_type.launch(executable_path=find_chromium(full=True), args=flags) as strict:
        one = Guest(strict, hosts.url).frame_at(hosts.owlbear)
        one.sees("refuses Vespers storage")
        one.pair(ada, table=table["id"]).click("Roll the dice")
        assert any(event["rolls"] for event in ada.events(table))
        one.page.evaluate("scrollTo(0, 0)")
        one.check("embed-no-storage")
        one.move_frame().sees("Pair with Vespers")
        assert one.errors == []


def test_a_refused_or_expired_code_says_so(hosts, guest):
    one = guest().frame_at(hosts.friend)
    one.click("Pair")
    code = one.page.locator(".frame-code")
    done(Client.register(hosts.url).request("DELETE", f"/v1/pairings/{code.inner_text()}"))
    one.sees("The pairing was refused")
    one.click("Pair")
    with one.failing_requests():
        hosts.server.sql(f"UPDATE pairings SET expires_at = 1 WHERE code = '{code.inner_text()}'")
        one.sees("Ask for a new code")
