"""Each release's corpus, restored from its backup and served by this release."""

import json
import random
from collections import Counter

import pytest

from tests.releases import corpus
from tests.releases.corpus import scenes
from tests.releases.corpus.random_play import ENDED, RandomPlay
from tests.support.client import Client, ok
from tests.support.records import checked, not_passed
from tests.support.servers import Deployment, eventually

pytestmark = pytest.mark.long


class Restored:
    def __init__(self, server, release):
        self.server, self.records = server, corpus.records(release)
        noted = corpus.tables(release)
        self.tables = noted["tables"]
        self.players = {id: Client(server.url, token, id) for id, token in noted["tokens"].items()}

    def people(self, table):
        return [self.players[id] for id in self.tables[table]["people"]]

    def record(self, table):
        return self.people(table)[0].get(f"/v1/tables/{table}/record").raise_for_status().content


@pytest.fixture(scope="module", params=corpus.RELEASES)
def restored(request, databases, tmp_path_factory):
    with Deployment(
        databases, tmp_path_factory.mktemp("corpus"), apis=0, workers=0, migrated=False
    ) as server:
        restoring = server.run("restore", corpus.HERE / request.param / corpus.BACKUP)
        assert restoring.returncode == 0, restoring.stderr
        assert server.sql("SELECT count(private_key) FROM signing_keys") == "0"
        server.add_api()
        server.add_worker()
        yield Restored(server, request.param)


@pytest.mark.parametrize("restored", ["0.1.0"], indirect=True)
def test_tables_with_a_seat_on_offer_move_to_the_corrected_rules_unasked(restored):
    """That release put the table in the list of whoever was offered the seat."""
    having = "EXISTS (SELECT FROM events WHERE stream = t.id AND type = 'table.{}')".format
    counted = f"SELECT count(*) FROM tables t WHERE ended_at IS NULL AND {having('consented')}"
    assert restored.server.sql(counted) != "0"
    eventually(lambda: restored.server.sql(f"{counted} AND NOT {having('rules_changed')}") == "0")


def test_ended_tables_give_the_records_that_their_release_signed(restored):
    for kept in restored.records:
        now = json.loads(restored.record(kept["table"]))
        assert now | {"signature": None} == kept | {"signature": None}, kept["table"]


def test_the_backup_holds_whispers_which_records_leave_out(restored):
    whispered = restored.server.sql(
        "SELECT DISTINCT stream FROM events WHERE type = 'table.said' AND data->>'to' IS NOT NULL"
    ).split()
    games = {record["game"] for record in restored.records if record["table"] in whispered}
    assert games == {record["game"] for record in restored.records}


def test_open_tables_play_on_to_the_end_and_their_records_hold(restored):
    found = Counter()
    for table in sorted(restored.tables.keys() - {record["table"] for record in restored.records}):
        people = restored.people(table)
        view = people[0].view({"id": table})
        assert view["status"] not in ENDED
        found[view["game"], view["status"]] += 1
        if view["status"] == "lobby":
            view = people[0].send(view, "table.start")["view"]
        scenes.end(RandomPlay(view, people, random.Random(table)), 10)
        assert people[0].view(view)["status"] == "finished"
        assert not_passed(checked(restored.record(table))) == {}, table
    for game in {record["game"] for record in restored.records}:
        assert found[game, "playing"] >= 3 and found[game, "lobby"] >= 3 and found[game, "paused"], found


def game_in(record):
    """The events, without their times or the ids and settings of the table itself."""
    return [{name: event[name] for name in event if name != "at"} for event in record["events"][1:]]


def test_a_practice_seed_and_rules_version_give_the_same_game_again(restored):
    replayed = Counter()
    for kept in restored.records:
        setup = kept["events"][0]["data"]
        if not kept["seeded"] or setup["campaign"]:
            continue
        host = restored.players[setup["host"]]
        seed = restored.tables[kept["table"]]["seed"]
        table = host.create(
            kept["game"], seed=seed, rules_version=kept["rules_version"], options=setup["options"]
        )
        for step in kept["commands"][1:]:
            player, command = restored.players[step["player"]], dict(step["command"])
            if command["type"] == "table.sit":
                del command["type"]
                player.sit(table, **command)
            else:
                player.send(table, command)
        assert game_in(ok(host.get(f"/v1/tables/{table['id']}/record"))) == game_in(kept), kept["table"]
        replayed[kept["game"]] += 1
    assert replayed.keys() == {record["game"] for record in restored.records}
