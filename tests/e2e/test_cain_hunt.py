"""CAIN through a real server."""

import re
import shutil
import subprocess

import pytest
from click.testing import CliRunner

from api.cli import main
from tests.support.client import Client, at_once, ok, play_out, seated_table
from tests.support.servers import ROOT, clean_env, eventually

MARKER = "zq-marker"
ROLES = ("executioner", "admin")


def fetchable(client, table, other_id):
    """The text of every GET operation, with every seat's number tried wherever one can be asked for."""
    texts = {}
    for path, item in ok(client.get("/openapi.json"))["paths"].items():
        if "get" not in item:
            continue
        names = {parameter["name"] for parameter in item["get"].get("parameters", ())}
        owner = table["id"] if path.startswith("/v1/tables/") else other_id
        query = {"close_after": 1, "after": 0, "start": "beginning"} if "close_after" in names else {}
        query = {name: value for name, value in query.items() if name in names}
        asks = [{}, {"seat": 1}, {"seat": 2}] if "seat" in names else [{}]
        for ask in asks:
            response = client.get(re.sub(r"\{\w+\}", owner, path), **query, **ask)
            assert response.status_code < 500 and (not query or response.status_code != 400), response.text
            texts[path, str(ask)] = response.text
    return texts


def leaks(client, table, other_id):
    return [where for where, text in fetchable(client, table, other_id).items() if MARKER in text]


def test_no_marker_in_a_secret_field_reaches_a_player_or_a_spectator(server):
    table, [player, admin] = seated_table(server.url, ROLES, "cain", start=False, visibility="public")
    spectator = Client.register(server.url)
    spectator.sit(table, "spectator")
    admin.send(table, "cain.prepare", answers=[MARKER] * 3, palace=MARKER, powers=[MARKER], points=[MARKER])
    player.send(table, "table.start")
    admin.send(table, "cain.note", text=MARKER)
    admin.send(table, "cain.fate", secret=True, question=MARKER)
    admin.send(table, "cain.d3", secret=True, question=MARKER)
    view = admin.send(table, "cain.set_tag", name=MARKER, length=99, hidden=True, every_seconds=1)["view"]
    admin.send(table, "cain.correct_clock", tag=view["state"]["tags"][0]["id"], slashes=1, reason=MARKER)
    outsiders = (player, spectator, Client(server.url))

    def found_by(*clients):
        return at_once(lambda client: leaks(client, table, admin.id), clients)

    *outside, inside = found_by(*outsiders, admin)
    assert outside == [[], [], []]
    assert {"/v1/tables/{id}", "/v1/tables/{id}/events", "/v1/tables/{id}/stream"} <= {p for p, _ in inside}
    play_out(table, [player, admin])
    assert found_by(*outsiders) == [[], [], []]
    admin.send(table, "table.open_secrets")
    assert MARKER in str(spectator.view(table))


@pytest.mark.long
def test_a_timed_tag_fills_exactly_once_with_no_client_across_a_worker_restart(deploy):
    nodes = deploy()
    table, [_, admin] = seated_table(nodes.url, ROLES, "cain")
    admin.send(table, "cain.set_tag", name="Bomb", length=3, every_seconds=1)

    def stored():
        """From Postgres, since a request to the API might be what applies a tick."""
        rows = nodes.sql(f"SELECT type FROM events WHERE stream = '{table['id']}' ORDER BY version").split()
        return rows[rows.index("cain.timer_set") + 1 :]

    eventually(stored)
    nodes.workers[0].kill()
    nodes.workers[0].start()
    eventually(lambda: "cain.tag_filled" in stored())
    view = admin.view(table)
    assert (view["deadline"], view["state"]["tags"][0]["slashes"]) == (None, 3)
    assert [kind for kind in stored() if kind != "table.extended"] == [
        *["cain.slashed"] * 3,
        "cain.tag_filled",
    ]


def test_the_demo_shows_teamwork_a_timer_a_counter_and_an_execution(server):
    run = CliRunner().invoke(main, ["demo", "cain", "--url", server.url], catch_exceptions=False)
    told = " ".join(run.output.split())
    for words in ("leading Wren and Ash", "Time passes.", "turns trauma 2", "The anomaly is executed."):
        assert words in told, run.output


@pytest.mark.skipif(not (shutil.which("jq") and shutil.which("curl")), reason="needs curl and jq")
def test_the_first_hunt_in_the_docs_plays_to_its_end(server):
    blocks = re.findall(r"```sh\n(.*?)```", (ROOT / "docs/cain-first-hunt.md").read_text(), re.DOTALL)
    shell = ["sh", "-ec", "".join(blocks)]
    result = subprocess.run(shell, env=clean_env(URL=server.url), capture_output=True, text=True, timeout=180)
    assert (result.returncode, result.stderr) == (0, "")
    assert "The anomaly is executed. Wren came home." in result.stdout
