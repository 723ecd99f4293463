"""What each release stored must open whole in every later one.

A release's fixture is a backup, and what its players were shown. `VESPERS_RECORD_RELEASE=1` writes this
version's; never rewrite that of an earlier one. Its players are throwaways, and it holds no private key.
"""

import gzip
import json
import os
import tomllib
from pathlib import Path

import pytest
from click.testing import CliRunner

from api.cli import main
from domain.games import GAMES
from tests.support.client import Client, moves, ok, play_out, seated_table
from tests.support.servers import ROOT

HERE = Path(__file__).parent
RELEASES = sorted(path.stem for path in HERE.glob("*.zip"))


def still_holds(old, new):
    """Replies may gain fields."""
    if isinstance(old, dict):
        return isinstance(new, dict) and all(key in new and still_holds(old[key], new[key]) for key in old)
    if isinstance(old, list):
        return isinstance(new, list) and len(old) == len(new) and all(map(still_holds, old, new))
    return old == new


def some_tables(url):
    """Of each game, one finished and one under way."""
    for game in GAMES.values():
        for finished in (True, False):
            table, players = seated_table(url, [role.id for role in game.roles], game.id)
            players[0].send(table, "table.say", text="Sœur 🕯", to=table["seats"][-1]["seat"])
            if finished:
                play_out(table, players)
            else:
                mover = next(player for player in players if moves(player.view(table)))
                mover.send(table, moves(mover.view(table))[0])
            yield table, players, finished


def record_release(server, version):
    shown, records, unfinished = [], [], []
    for table, players, finished in some_tables(server.url):
        path = f"/v1/tables/{table['id']}"
        for player in players:
            view = player.view(table)
            shown.append((player.token, path, {key: view[key] for key in view if key != "actions"}))
            shown.append((player.token, f"{path}/events?limit=1000", {"events": player.events(table)}))
        if finished:
            records.append(ok(players[0].get(f"{path}/record")))
        else:
            unfinished.append((table["id"], [player.token for player in players]))
    owner = Client.register(server.url)
    path = "/v1/campaigns/" + ok(owner.post("/v1/campaigns", {"name": "Lent"}))["id"]
    for action in ok(owner.get(path))["actions"]:
        if "character" in action["type"] or "clock" in action["type"]:
            ok(owner.post(f"{path}/commands", action["command"]))
    view = ok(owner.get(path))
    shown.append((owner.token, path, {key: view[key] for key in view if key != "actions"}))
    server.sql("UPDATE signing_keys SET private_key = NULL, retired_at = created_at")
    assert server.run("backup", HERE / f"{version}.zip").returncode == 0
    expected = {"shown": shown, "records": records, "unfinished": unfinished}
    (HERE / f"{version}.json.gz").write_bytes(gzip.compress(json.dumps(expected).encode(), mtime=0))


def test_this_version_has_a_fixture(deploy):
    version = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["version"]
    if os.environ.get("VESPERS_RECORD_RELEASE"):
        record_release(deploy(workers=0), version)
    assert (HERE / f"{version}.zip").exists()


@pytest.mark.parametrize("release", RELEASES)
def test_a_releases_data_opens_whole_and_plays_on(deploy, release, tmp_path):
    expected = json.loads(gzip.decompress((HERE / f"{release}.json.gz").read_bytes()))
    server = deploy(apis=0, workers=0, migrated=False)
    assert server.run("restore", HERE / f"{release}.zip").returncode == 0
    url = server.add_api().url
    for token, path, then in expected["shown"]:
        assert still_holds(then, ok(Client(url, token).get(path))), path
    for record in expected["records"]:
        (tmp_path / "record.json").write_text(json.dumps(record))
        verified = CliRunner().invoke(main, ["verify", str(tmp_path / "record.json")])
        assert verified.exit_code == (0 if record["secrets_open"] else 3), verified.output
    for table_id, tokens in expected["unfinished"]:
        assert play_out({"id": table_id}, [Client(url, token) for token in tokens])["status"] == "finished"
