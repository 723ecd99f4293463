"""What an operator does: metrics, logs and backups."""

import stat

import pytest
from prometheus_client.parser import text_string_to_metric_families

from tests.support.accounts import PASSWORD, preview, recover
from tests.support.client import Client, moves, ok, play_out, problem, seated_table
from tests.support.servers import clean_env, eventually, vespers


def samples(client):
    families = text_string_to_metric_families(client.get("/metrics").text)
    return {(s.name, *s.labels.values()): s.value for family in families for s in family.samples}


@pytest.mark.long
def test_metrics_count_commands_conflicts_timers_and_streams(deploy):
    nodes = deploy(apis=2, env={"VESPERS_METRICS_TOKEN": "operator", "VESPERS_LOG_LEVEL": "debug"})
    operator = Client(nodes.url, "operator")
    table, [ada, _] = seated_table(nodes.url, turn_seconds=1)
    ada.at(nodes.apis[1].url).send(table, "table.say", text="A secret", to=2)
    ada.send(table, "table.say", text="Now the first node's cache is stale")
    ticket = ok(ada.post("/v1/tickets"))["ticket"]
    with Client(nodes.url).stream("/v1/stream", ticket=ticket):
        eventually(lambda: samples(operator)["vespers_timer_lateness_seconds_count",] >= 1)
        found = samples(operator)
    assert found["vespers_request_seconds_count", "sendCommand"] == 2
    assert found["vespers_conflicts_total",] >= 1
    assert found["vespers_open_streams",] == 1
    assert ("vespers_queue_depth", "timers") in found
    problem(ada.get("/metrics"), 403)
    nodes.redis.kill()
    assert samples(operator)["vespers_store_up", "redis"] == 0
    logs = eventually(lambda: "waiting for a server" in nodes.logs() and nodes.logs())
    assert [secret for secret in (ada.token, ticket, table["invite"], "A secret") if secret in logs] == []


def test_without_a_token_metrics_are_for_the_machine_itself(server):
    assert Client(server.url).get("/metrics").status_code == 200
    problem(Client(server.url).get("/metrics", {"X-Forwarded-For": "127.0.0.1"}), 403)


@pytest.mark.long
def test_a_restored_backup_plays_on_and_signs_with_the_same_key(deploy, tmp_path):
    original, file = deploy(workers=0), tmp_path / "vespers.zip"
    ended, [host] = seated_table(original.url, ["nun"])
    host.send(ended, "table.abandon")
    record = ok(host.get(f"/v1/tables/{ended['id']}/record"))
    table, players = seated_table(original.url)
    players[0].send(table, "table.say", text="Tabs\tand\nlines \\N ☾", to=2)
    rolled = players[0].send(table, moves(table)[0], key="roll")
    code = ok(host.post("/v1/me/login", {"login": "ada", "password": PASSWORD}))["recovery_code"]
    link = ok(host.post("/v1/me/device-link"))
    assert original.run("backup", file).returncode == 0
    assert stat.S_IMODE(file.stat().st_mode) == 0o600
    assert "already has players" in original.run("restore", file).stderr

    copy = deploy(apis=0, workers=0, migrated=False)
    damaged = bytearray(file.read_bytes())
    damaged[damaged.index(b"events.tsv") + 200] ^= 0xFF
    for content in (damaged, damaged[:500]):
        (tmp_path / "damaged.zip").write_bytes(content)
        assert "not a whole Vespers backup" in copy.run("restore", tmp_path / "damaged.zip").stderr
    assert copy.run("restore", file).returncode == 0
    url = copy.add_api().url
    assert ok(host.at(url).get(f"/v1/tables/{ended['id']}/record")) == record
    assert ok(preview(url, link["code"]))["player"] == ok(recover(url, code))["id"] == host.id
    assert players[1].at(url).events(table) == players[1].events(table)
    assert players[0].at(url).send(table, moves(table)[0], key="roll") == rolled
    assert play_out(table, [player.at(url) for player in players])["status"] == "finished"

    folder = tmp_path / "new folder"
    assert vespers("restore", file, "--data-dir", folder, env=clean_env()).returncode == 0
    assert vespers("backup", tmp_path / "again.zip", "--data-dir", folder, env=clean_env()).returncode == 0
