"""The browser commits to a share, pins the lobby and only then reveals, or says why it does not."""

import hashlib

import pytest
from playwright.sync_api import expect

from tests.support.client import Client, ok
from tests.support.servers import eventually
from tests.web.visitor import Visitor
from tests.web.witnessing import AGREES, Game, verify

pytestmark = pytest.mark.long

LAPSED = "This seat’s share has lapsed"


def test_the_share_and_then_the_start_are_on_disk_before_the_server_hears_of_them(server, visit):
    game = Game(visit, server.url)
    held = []
    game.page.route(f"**{game.path}/seats", lambda request: held.append(request))
    with game.page.expect_request("**/seats"):
        game.visitor.button("Sit down").click()
    [mine] = game.notes()["shares"]
    commit = hashlib.sha256(f"vespers-share/1:{game.id}:{mine['share']}".encode()).hexdigest()
    assert held[0].request.post_data_json["commit"] == commit
    held.pop().continue_()
    game.visitor.sees("This browser holds your share")
    game.visitor.check("evidence-lobby")

    game.reload()
    game.page.route(f"**{game.path}/commands", lambda request: held.append(request))
    with game.page.expect_request("**/commands") as reveal:
        game.player.send(game.table, "table.start")
    assert reveal.value.post_data_json == {"type": "table.reveal", "share": mine["share"]}
    notes, start = game.notes(), game.types().index("table.started") + 1
    assert notes["count"] >= start and notes["receipts"]["start"]["public_n"] >= start

    # She clicks while the reveal is still on its way, and her move waits for it.
    game.visitor.button("Roll the dice").click()
    game.page.wait_for_timeout(300)
    [revealing] = held
    with game.page.expect_request("**/commands"):
        revealing.continue_()
    game.page.unroute(f"**{game.path}/commands")
    game.visitor.sees("Your share is in the dice")
    game.visitor.settle()
    assert game.types().index("table.share_revealed") < game.types().index("rnr.rolled")


def test_playing_with_bots_commits_too_and_watching_or_practice_does_not(server, visit):
    player = Client.register(server.url)
    visitor = visit(player=player)
    visitor.click("Play with bots")
    visitor.sees("Your share is in the dice")

    practice = Game(visit, server.url, seed="candle").sit()
    practice.visitor.sees("nobody has a share")
    assert practice.share() is None
    visitor.go(f"{practice.place}?invite={practice.table['invite']}")
    visitor.page.get_by_label("Just watch").check()
    visitor.click("Watch")
    assert practice.types()[-1] == "table.spectator_joined"


def test_sitting_down_again_takes_a_new_share(server, visit):
    game = Game(visit, server.url).sit()
    game.player.send(game.table, "table.leave")
    game.begin()
    commits = [e["data"]["commit"] for e in game.player.events(game.table) if e["type"] == "table.seated"]
    assert len(set(commits)) == 2


def test_a_seat_passed_to_her_in_the_lobby_gets_her_own_share(server, visit):
    game, other = Game(visit, server.url), Client.register(server.url, "Bea")
    other.sit(game.table, commit="0" * 64)
    other.send(game.table, "table.pass_seat", to=game.player.id)
    game.visitor.click("Take over Sister Agnes")
    game.visitor.sees("This browser holds your share")
    game.start().visitor.sees("Your share is in the dice")
    assert game.notes()["findings"] == {}


def test_a_reveal_that_the_server_swallows_is_noticed(server, visit):
    game = Game(visit, server.url).sit()

    def swallow_reveals(route):
        if route.request.post_data_json["type"] == "table.reveal":
            return route.fulfill(json={})
        return route.continue_()

    game.page.route(f"**{game.path}/commands", swallow_reveals)
    game.start().move()
    game.reload()
    game.visitor.sees("but played on without it")


def test_a_device_without_the_share_says_so_and_plays_on(server, visit):
    game = Game(visit, server.url).sit()
    game.visitor.go("#/")
    game.player.send(game.table, "table.start")
    game.visitor = visit(game.place, player=game.player, phone=True)
    game.page = game.visitor.page
    game.visitor.sees("This device lacks your seat’s share")
    game.visitor.check("evidence-other-device")
    game.move()
    game.visitor.sees(LAPSED)
    expect(game.page.get_by_text("This device lacks")).to_have_count(0)
    game.player.send(game.table, "table.abandon")
    game.visitor.sees(f"saved during play. {LAPSED}")


@pytest.mark.parametrize("commit", [None, "0" * 64])
def test_a_commitment_that_the_server_drops_or_swaps_is_noticed(server, visit, commit):
    game = Game(visit, server.url)
    game.page.route(
        f"**{game.path}/seats",
        lambda route: route.continue_(post_data=route.request.post_data_json | {"commit": commit}),
    )
    game.sit().start().visitor.sees("but left it out")
    game.move()
    assert "table.share_revealed" not in game.types()


def test_the_share_is_held_back_if_the_receipt_is_for_another_lobby(server, visit):
    game = Game(visit, server.url)
    game.rewrite_replies(
        "events",
        lambda page: [e["data"].update(entropy="x") for e in page["events"] if "entropy" in e["data"]],
    )
    game.sit()
    game.reload()
    game.start().visitor.sees("Your share in the dice is held back")
    game.visitor.sees("does not fit those that this browser saved")
    assert game.share() == "committed"


def test_a_move_fails_rather_than_lapse_a_share_that_got_no_answer(server, visit):
    game = Game(visit, server.url).sit()

    def fail_reveals(route):
        if route.request.post_data_json["type"] == "table.reveal":
            return route.fulfill(status=500, body="")
        return route.continue_()

    game.page.route(f"**{game.path}/commands", fail_reveals)
    with game.visitor.failing_requests():
        game.start().move()
        expect(game.page.get_by_role("alert")).to_contain_text("turned away")
        assert game.share() == "committed"
        game.page.unroute(f"**{game.path}/commands")
        game.move()
    assert game.share() == "revealed"


def test_on_plain_http_it_commits_to_nothing_and_still_keeps_evidence(server, browser, chromium, tmp_path):
    # Loopback counts as secure, so it goes by another name.
    rules = ["--host-resolver-rules=MAP abbey.test 127.0.0.1", "--no-proxy-server"]
    with browser.browser_type.launch(executable_path=chromium, args=rules) as insecure:
        url = server.url.replace("127.0.0.1", "abbey.test")
        game = Game(lambda place, player: Visitor(insecure, url, player).go(place), server.url).sit()
        assert game.page.evaluate("crypto.subtle") is None
        game.visitor.sees("HTTPS would protect your dice")
        game.start()
        eventually(lambda: game.notes()["receipts"])
        game.abandon()
        game.visitor.sees(AGREES)
        evidence, record = game.evidence(), game.record()
        assert game.visitor.errors == []
    assert record["format"] == "vespers-record/1" and len(evidence["receipts"]) == 2
    assert verify(tmp_path, record, evidence)["shown_as_played"]


def test_with_storage_refused_it_commits_to_nothing_and_compares_from_memory(server, visit, tmp_path):
    game = Game(visit, server.url)
    game.page.add_init_script("indexedDB.open = () => { throw new DOMException('No.', 'SecurityError') }")
    game.reload()
    game.sit().visitor.sees("storage is off or full")
    assert game.share() is None
    game.start().abandon()
    game.visitor.sees(AGREES)
    assert verify(tmp_path, game.record(), game.evidence())["shown_as_played"]


def test_with_storage_full_the_share_waits_until_the_start_can_be_saved(server, visit):
    game = Game(visit, server.url).sit()
    game.saved_all()
    game.page.add_init_script(
        """const add = IDBObjectStore.prototype.add;
        IDBObjectStore.prototype.add = function (...given) {
          if (!sessionStorage.roomy) throw new DOMException('Full.', 'QuotaExceededError');
          return add.apply(this, given);
        }"""
    )
    game.reload()
    game.start().visitor.sees("could not save the start of the game")
    assert ok(game.player.get(game.path))["seats"][0]["share"] == "committed"
    game.page.evaluate("sessionStorage.roomy = 1")
    game.reload()
    game.visitor.sees("Your share is in the dice")
