"""The examples, run on clients generated from the committed document."""

import json
import shutil
import subprocess
import sys

import pytest

from domain.games import GAMES
from tests.support.browser import unavailable
from tests.support.client import ok, play_out, seated_table
from tests.support.servers import ROOT, VESPERS, clean_env

pytestmark = pytest.mark.long

DOCUMENT = ROOT / "openapi/vespers.json"
NODE_TOOLS = ROOT / "node_modules/.bin"

# Each runs an example against a server whose record tells the start in other words.
PLAY_MISLED = """
import runpy, sys
from vespers_client.api.records import get_record
honest = get_record.sync_detailed
def misleading(*given, **named):
    reply = honest(*given, **named)
    reply.content = reply.content.replace(b"The game begins.", b"The game began.")
    return reply
get_record.sync_detailed = misleading
runpy.run_path(sys.argv.pop(1), run_name="__main__")
"""
FOLLOW = "import('./follow.js').then((client) => client.follow(...process.argv.slice(1)))"
FOLLOW_MISLED = f"""
const honest = fetch;
globalThis.fetch = async (url, options) => {{
  const reply = await honest(url, options);
  if (!url.endsWith('/record')) return reply;
  return new Response((await reply.text()).replace('The game begins.', 'The game began.'));
}};
{FOLLOW}"""


def run(*command, **options):
    result = subprocess.run(command, capture_output=True, text=True, timeout=240, **options)
    assert result.returncode == 0, result.stdout[-4000:] + result.stderr[-4000:]
    return result.stdout + result.stderr


def verified(record, evidence):
    command = [*VESPERS, "verify", "--json", record, "--evidence", evidence]
    return json.loads(subprocess.run(command, cwd=ROOT, capture_output=True, timeout=240).stdout)


def test_the_python_client_generates_without_warning_and_plays_every_game(server, tmp_path):
    (tmp_path / "config.yaml").write_text("post_hooks: []")  # They only reformat the output.
    said = run(
        *(sys.executable, "-m", "openapi_python_client", "generate", "--fail-on-warning", "--meta", "none"),
        *("--path", DOCUMENT, "--output-path", "vespers_client", "--config", "config.yaml"),
        cwd=tmp_path,
    )
    assert "warning" not in said.lower()
    env = clean_env(PYTHONPATH=str(tmp_path), NO_PROXY="127.0.0.1")
    for game in GAMES:
        story = run(sys.executable, ROOT / "examples/play.py", server.url, game, env=env, cwd=tmp_path)
        assert story.endswith("saved during play.\nThe table has finished.\n")
        [evidence] = tmp_path.glob("*.evidence.json")
        kept = json.loads(evidence.read_text())
        found = verified(tmp_path / f"{kept['table']}.json", evidence)
        assert found["shown_as_played"] and found["exit_code"] == (3 if GAMES[game].keeper else 0)
        types = [event["type"] for event in kept["events"]]
        assert types.count("table.share_revealed") == types.count("table.seated")
        assert len(kept["receipts"]) == 2
        evidence.unlink()

    command = [sys.executable, "-c", PLAY_MISLED, ROOT / "examples/play.py", server.url, "run-nun-run"]
    misled = subprocess.run(command, env=env, cwd=tmp_path, capture_output=True, text=True, timeout=240)
    assert (misled.returncode, misled.stderr) == (
        1,
        "The record differs at public event 4: The game begins.\n",
    )


def test_the_typescript_client_compiles_strictly_and_follows_a_stream(server, tmp_path):
    if not (NODE_TOOLS / "tsc").exists():
        unavailable("needs Node.js, and `npm install`")
    shutil.copy(ROOT / "examples/follow.ts", tmp_path)
    (tmp_path / "package.json").write_text('{"type": "module"}')
    run(NODE_TOOLS / "openapi-typescript", DOCUMENT, "-o", "vespers.d.ts", cwd=tmp_path)
    run(
        NODE_TOOLS / "tsc",
        "--strict",
        "--target",
        "es2022",
        "--module",
        "nodenext",
        "follow.ts",
        cwd=tmp_path,
    )

    def follow_a_game(script):
        table, players = seated_table(server.url)
        command = ["node", "-e", script, server.url, table["id"], players[0].token]
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
        with subprocess.Popen(command, cwd=tmp_path, text=True, **pipes) as follower:
            try:
                first = follower.stdout.readline()
                end = play_out(table, players)
                return [first, *follower.stdout], follower.wait(60), end, players[0]
            finally:
                follower.kill()

    (*told, winners, verdict), status, end, player = follow_a_game(FOLLOW)
    assert status == 0
    assert [int(line.split()[0]) for line in told] == list(range(1, end["cursor"] + 1))
    assert winners.startswith("Winning seats: ") and verdict.startswith("The record agrees")
    (tmp_path / "record.json").write_text(json.dumps(ok(player.get(f"/v1/tables/{end['id']}/record"))))
    found = verified(tmp_path / "record.json", tmp_path / f"{end['id']}.evidence.json")
    assert (found["exit_code"], found["shown_as_played"]) == (0, True)
    assert "already ended" in run("node", "-e", FOLLOW, server.url, end["id"], player.token, cwd=tmp_path)

    lines, status, *_ = follow_a_game(FOLLOW_MISLED)
    assert status == 1 and "Error: The record differs at public event 4: The game begins.\n" in lines
