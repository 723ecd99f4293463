"""The browser keeps the public feed and its receipts, and holds the record to them."""

import json

import pytest
from playwright.sync_api import expect

from domain.audit.canonical import canonical
from tests.releases import corpus
from tests.support.client import Client, ok, play_out, seated_table
from tests.support.records import signed_again
from tests.web.visitor import MARKUP
from tests.web.witnessing import AGREES, Game, verify

EXPOSED = "The record is not the game that this browser saw."


@pytest.mark.long
def test_an_honest_game_agrees_across_two_tabs_and_a_reload(server, visit, tmp_path):
    game = Game(visit, server.url)
    asked = []
    game.page.on("request", lambda request: "/receipt" in request.url and asked.append(request))
    game.page.clock.set_fixed_time(game.page.evaluate("Date.now()") / 1000)  # However slow the machine.
    other_tab = game.page.context.new_page()
    other_tab.goto(game.page.url)
    game.begin()
    game.player.send(game.table, "table.say", text="Sœur 🕯 \u2028 \x7f")
    game.player.send(game.table, "table.say", text="To myself", to=1)
    game.move()
    game.reload()
    game.finish()
    game.visitor.sees(AGREES)
    expect(other_tab.get_by_text(AGREES)).to_be_visible()
    game.visitor.check("evidence-agrees")
    assert len(asked) <= 3

    evidence, record = game.evidence(), game.record()
    assert evidence["events"] == [event for event in game.player.events(game.table) if event["public_n"]]
    start, latest = evidence["receipts"]
    assert start["public_n"] < latest["public_n"] == len(evidence["events"])
    assert record["format"] == "vespers-record/2" and game.types().count("table.share_revealed") == 1
    found = verify(tmp_path, record, evidence)
    assert (found["exit_code"], found["shown_as_played"]) == (0, True)

    game.visitor.follow("Watch the replay")
    game.visitor.sees("Keep this game")
    game.visitor.sees(AGREES)
    assert game.evidence() == evidence
    game.visitor.check("evidence-replay")
    game.visitor.follow("Your evidence")
    game.visitor.sees("This browser saves what happens in public")
    assert game.evidence() == evidence
    game.visitor.check("evidence-list")


def rewind(nodes, game, to):
    """The operator cuts the table's history after its first event of that type."""
    nodes.apis[0].kill()
    own = f"stream = '{game.id}'"
    version = nodes.sql(f"SELECT min(version) FROM events WHERE {own} AND type = '{to}'")
    nodes.sql(
        f"""DELETE FROM events WHERE {own} AND version > {version};
        DELETE FROM commands WHERE {own} AND version > {version};
        DELETE FROM snapshots WHERE {own};
        UPDATE streams SET version = {version} WHERE id = '{game.id}'"""
    )
    assert nodes.run("rebuild").returncode == 0
    nodes.apis[0].start()


@pytest.mark.long
def test_a_game_rewritten_in_the_database_is_exposed_by_the_browser_and_by_verify(deploy, visit, tmp_path):
    nodes = deploy(workers=0)
    game = Game(visit, nodes.url).begin()
    game.visitor.fill("What do you try?", "Hot-wire the hearse")
    game.finish()
    game.visitor.sees(AGREES)
    honest = game.record()
    game.visitor.go("#/evidence")

    rewind(nodes, game, "table.share_revealed")
    game.player.send(game.table, "rnr.roll", attempt=MARKUP, pact=3)
    play_out(game.table, [game.player])
    forged = game.record()
    assert forged["signature"]["public_key"] == honest["signature"]["public_key"]
    alone = verify(tmp_path, forged)
    assert (alone["exit_code"], alone["shown_as_played"]) == (0, False)

    first = next(event for event in honest["events"] if event["type"] == "rnr.rolled")
    for place in (f"#/replay/{game.id}", game.place):
        game.visitor.go(place)
        notice = game.page.locator(".evidence")
        expect(notice).to_contain_text(f"{EXPOSED} At public event {first['public_n']},")
        expect(notice).to_contain_text("Hot-wire the hearse")
        expect(notice).to_contain_text(MARKUP)
    assert json.loads(game.visitor.download("Download that record")) == forged
    game.visitor.check("evidence-exposed")
    found = verify(tmp_path, forged, game.evidence())
    assert (found["exit_code"], found["first_wrong_event"]) == (1, first["n"])
    assert any("signed two histories" in check["detail"] for check in found["checks"])


@pytest.mark.long
def test_a_rotated_key_is_no_forgery_but_a_vanished_one_is_noticed(deploy, visit, tmp_path):
    nodes = deploy(workers=0)
    game, other = (Game(visit, nodes.url).begin() for _ in range(2))
    other.visitor.go("#/evidence").sees("This browser saves what happens in public")
    assert nodes.run("keys", "rotate").returncode == 0
    game.abandon()
    game.visitor.sees(AGREES)
    evidence = game.evidence()
    assert len({receipt["signature"]["public_key"] for receipt in evidence["receipts"]}) == 2
    (tmp_path / "keys.json").write_text(json.dumps(ok(game.player.get("/v1/keys"))))
    assert verify(tmp_path, game.record(), evidence, "--key", str(tmp_path / "keys.json"))["exit_code"] == 0

    nodes.sql("DELETE FROM signing_keys WHERE retired_at IS NOT NULL")
    other.abandon()
    other.visitor.go(other.place).sees("no longer lists the key that it used before")


def test_what_is_saved_outlasts_what_the_server_says_later(server, visit, tmp_path):
    game = Game(visit, server.url).begin()
    game.player.send(game.table, "table.say", text="I was never there")
    game.saved_all()

    def misquote(page):
        for event in page["events"]:
            event["text"] = event["text"].replace("never ", "")

    game.rewrite_replies("events", misquote)
    game.reload()
    game.visitor.sees("but the server now has")
    game.page.unroute_all()
    game.reload()
    game.abandon()
    game.visitor.sees("The game is abandoned")
    game.visitor.sees("but the server now has")
    evidence = game.evidence()
    said = [event["text"].split(": ")[1] for event in evidence["events"] if event["type"] == "table.said"]
    assert said == ["I was never there", "I was there"]
    assert verify(tmp_path, game.record(), evidence)["exit_code"] == 1


def cut_short(record):
    del record["events"][-1]


def with_another_die(record):
    next(event for event in record["events"] if event["rolls"])["rolls"][0]["dice"][0] = 7


@pytest.mark.long
@pytest.mark.parametrize(
    ("route", "change", "words"),
    [
        ("receipt", lambda receipt: receipt.update(hash="0" * 64), "receipt that does not fit its signature"),
        (
            "receipt",
            lambda receipt: receipt.update(json.loads(signed_again(receipt))),
            "does not list as its own",
        ),
        ("record", lambda record: record.update(seed="0" * 64), "record that does not fit its signature"),
        ("record", cut_short, "The record ends before public event"),
        ("record", with_another_die, "as its rolls.0.dice.0, but the record has «7»"),
        ("record", dict.clear, "What the server sent is not a record"),
    ],
)
def test_a_wrong_receipt_or_record_is_named(server, visit, route, change, words):
    game = Game(visit, server.url).begin()
    game.rewrite_replies(route, change)
    game.abandon()
    game.visitor.sees(words)
    assert len(game.evidence()["receipts"]) == (1 if route == "receipt" else 2)


@pytest.mark.long
def test_it_vouches_only_for_what_it_saw_before_the_end(server, visit):
    table, players = seated_table(server.url)
    play_out(table, players)
    latecomer = visit(f"#/table/{table['id']}", player=players[0])
    for place in ("table", "replay"):
        latecomer.go(f"#/{place}/{table['id']}").sees("saw nothing of this game until it had ended")
        expect(latecomer.button("Download my evidence")).to_have_count(0)

    game = Game(visit, server.url).begin()
    game.saved_all()
    seen = game.notes()["count"]
    game.visitor.go("#/evidence").sees("This browser saves what happens in public")
    play_out(game.table, [game.player])
    for _ in range(2):
        game.visitor.go(game.place).sees(f"agrees with the {seen} public events that this browser saved")
        game.visitor.sees("It saw the rest only after the end")
        game.reload()


def test_another_player_at_the_same_browser_is_not_shown_her_evidence(server, visit):
    game = Game(visit, server.url).sit()
    game.visitor.follow("Your evidence")
    expect(game.visitor.button("Download my evidence")).to_have_count(1)
    other = Client.register(server.url, "Bea")
    me = json.dumps({"id": other.id, "name": "Bea", "token": other.token})
    game.page.evaluate("me => localStorage.setItem('vespers.player', me)", me)
    game.page.reload()
    game.visitor.sees("Nothing is saved yet")


FILL = """async ({count, size}) => {
  const {Folder, savedTables} = await import('./web/evidence/storage.js');
  for (let number = 0; number < count; number++) {
    await (await Folder.open(`tbl_${size}_${number}`)).change((notes, events) => {
      notes.seated = number === 0;
      if (number === 1) notes.findings.feed = {text: 'Two stories.'};
      events.push({text: 'x'.repeat(size)});
    });
  }
  const tables = (await savedTables()).map(({table}) => table);
  const open = indexedDB.open('vespers-evidence');
  await new Promise(done => { open.onsuccess = done });
  const events = open.result.transaction('events').objectStore('events').count();
  await new Promise(done => { events.onsuccess = done });
  return {tables, events: events.result};
}"""


@pytest.mark.long
def test_storage_is_bounded_and_lets_watched_games_go_first(server, visit):
    page = visit().page
    kept = page.evaluate(FILL, {"count": 205, "size": 1})
    assert len(kept["tables"]) == kept["events"] == 200
    assert {"tbl_1_0", "tbl_1_1", "tbl_1_204"} <= set(kept["tables"]) and "tbl_1_2" not in kept["tables"]
    kept = page.evaluate(FILL, {"count": 8, "size": 9_000_000})
    assert sum("9000000" in table for table in kept["tables"]) == 5
    assert "tbl_10000000_0" not in page.evaluate(FILL, {"count": 1, "size": 10_000_000})["tables"]


def test_the_browser_writes_each_games_records_as_the_server_signed_them(server, visit):
    page = visit().page
    one_of_each = {record["game"]: record for record in corpus.records() if record["entropy"]}
    odd = {
        "é": [1.5, 1e-7, 0.00001, 2**53, -0.0, 2.0],
        "😀": "\x1f\u2028",
        "\uffff": None,
        "10": True,
        "9": {},
    }
    hashes = "import('./web/evidence/hashes.js')"
    for record in one_of_each.values():
        signed = f"async text => (await {hashes}).isSigned(JSON.parse(text))"
        assert page.evaluate(signed, json.dumps(record)) is True
    written = page.evaluate(f"async text => (await {hashes}).canonical(JSON.parse(text))", json.dumps(odd))
    assert written.encode() == canonical(odd)
