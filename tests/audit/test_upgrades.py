"""A table keeps the rules that it began with, unless a release withdraws them."""

import json

import pytest
from msgspec.structs import replace

from domain.games import GAMES
from domain.games.run_nun_run.game import Version1
from domain.table import commands as c
from domain.table.replay import replay
from domain.table.rules import TABLE_RULES
from domain.table.snapshot import packed, unpacked
from domain.table.upgrades import due_upgrade
from domain.testing.local_table import HOST, refused, types
from services.access import Visitor
from services.tables.commands import run_command
from tests.support.client import Client, ok, play_out, problem, seated_table
from tests.support.in_process import within
from tests.support.records import LoggedTable, checked, not_passed, signed_again

PACT = {"type": "rnr.roll", "attempt": "Run", "pact": 11}


def old_table():
    """Under version 1, with one nun damned and the other silent."""
    table = LoggedTable.started("run-nun-run", "nun", "nun", rules_version=1, turn_seconds=60)
    table.send(1, PACT)
    table.send(1, {"type": "rnr.accept"})
    assert [nun.fate for nun in table.state.nuns] == ["damned", "running"]
    return table


def after_silence(table):
    table.advance(4 * 60)
    fate = table.state.nun(2).fate
    table.send(HOST, c.Abandon())
    return fate


@pytest.fixture
def withdraw(monkeypatch):
    return lambda: monkeypatch.setattr(Version1, "replaced_by", 2)


def test_a_table_keeps_its_version_when_there_is_a_newer_one():
    table = old_table()
    assert due_upgrade(table.table) is None
    with refused("no-upgrade"):
        table.serve(c.Upgrade(2, table.table.rules.version))
    for reloaded in (replay(GAMES, None, table.entries), unpacked(GAMES, packed(table.table))):
        assert reloaded.game.rules_version == 1
    table.send(2, {"type": "rnr.roll", "attempt": "Run", "prayer": True}, dice=(2, 3))
    assert after_silence(table) == "running"


def test_a_withdrawn_version_is_left_by_an_event_that_the_verifier_follows(withdraw, monkeypatch):
    table = old_table()
    withdraw()
    assert types(table.serve(due_upgrade(table.table))) == ["table.rules_changed"]
    assert (table.view().rules_version, due_upgrade(table.table)) == (2, None)
    assert replay(GAMES, None, table.entries) == table.table == unpacked(GAMES, packed(table.table))
    assert after_silence(table) == "caught"
    checks = checked(table.file())
    assert not_passed(checks) == {} and "version 1 and then 2" in checks["rules"].detail
    assert table.record()["rules_version"] == 1

    # A release that never declared the move does not accept it.
    monkeypatch.undo()
    changed = next(event for event in table.record()["events"] if event["type"] == "table.rules_changed")
    assert not_passed(checked(table.file())) == {"rules": ("failed", changed["n"])}


def test_a_record_made_before_a_withdrawal_still_holds_and_no_new_table_gets_those_rules(withdraw):
    table = old_table()
    after_silence(table)
    withdraw()
    assert due_upgrade(table.table) is None and not_passed(checked(table.file())) == {}
    with refused("no-such-version"):
        old_table()


def test_a_record_cannot_claim_another_version_than_it_was_played_under():
    table = old_table()
    after_silence(table)
    record = table.record()
    record["rules_version"] = record["events"][0]["data"]["rules_version"] = 2
    assert checked(signed_again(record))["rules"].status == "failed"


@pytest.mark.parametrize("game", ["run-nun-run", "cain"])
def test_the_tables_own_rules_are_withdrawn_in_the_same_way(game, monkeypatch):
    old = TABLE_RULES[max(TABLE_RULES)]
    monkeypatch.setitem(TABLE_RULES, old.version, replace(old, replaced_by=99))
    table = LoggedTable(game)
    monkeypatch.setitem(TABLE_RULES, 99, replace(old, version=99, most_spectators=1))
    table.sit("spectator", "first")
    table.fork().sit("spectator", "second")
    table.serve(due_upgrade(table.table))
    with refused("table-full"):
        table.sit("spectator", "second")
    table.send(HOST, c.Abandon())
    assert "failed" not in {check.status for check in checked(table.file()).values()}


def test_the_server_moves_a_table_on_before_its_next_command(server, withdraw):
    table, players = seated_table(server.url, rules_version=1)
    assert table["rules_version"] == 1
    withdraw()

    async def chat(app):
        await run_command(app, table["id"], Visitor(await app.players.grant(players[0].token)), c.Say("Hi"))

    within(server, chat)
    assert [event["type"] for event in players[1].events(table)[-2:]] == ["table.rules_changed", "table.said"]
    assert play_out(table, players)["rules_version"] == 2
    record = ok(players[0].get(f"/v1/tables/{table['id']}/record"))
    assert not_passed(checked(json.dumps(record).encode())) == {}


def test_the_versions_are_listed_and_an_unknown_one_is_refused(server):
    ada = Client.register(server.url)
    game = next(game for game in ok(ada.get("/v1/games"))["items"] if game["id"] == "run-nun-run")
    assert [(one["version"], one["withdrawn"]) for one in game["rules_versions"]] == [(1, False), (2, False)]
    assert ada.create()["rules_version"] == game["rules_version"] == 2
    refusal = ada.post("/v1/tables", {"game": "run-nun-run", "rules_version": 7})
    assert "Choose from: 1, 2" in problem(refusal, 409, "no-such-version")
