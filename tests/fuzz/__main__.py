"""`make fuzz`: atheris against the readers of maps, Universal VTT files, records, saved feeds and evidence.

Usage: python -m tests.fuzz [SECONDS_EACH [READER ...]]. Inputs that crash a reader are left in build/fuzz/.
"""

import json
import subprocess
import sys
import tempfile
from pathlib import Path

from domain.games import GAMES
from domain.games.nuns_on_the_run.maps.format import abbey_file
from tests.support.client import ok, play_out, seated_table
from tests.support.servers import ROOT, Databases, Deployment

READERS = ["map", "vtt", "record", "feed", "evidence"]
FINDINGS = ROOT / "build/fuzz"


def samples(url):
    """Real files to start from, by reader."""
    yield "map", json.loads(abbey_file())
    for game in GAMES.values():
        table, players = seated_table(url, [role.id for role in game.roles], game.id, seed="fuzz")
        play_out(table, players)
        path = f"/v1/tables/{table['id']}"
        yield "record", ok(players[0].get(f"{path}/record"))
        yield "feed", (page := ok(players[0].get(f"{path}/events", limit=12)))
        receipts = [ok(players[0].get(f"{path}/receipt"))]
        yield "evidence", {"format": "vespers-evidence/1", "events": page["events"], "receipts": receipts}
        if game.keeper:
            players[0].send(table, "table.open_secrets")
            yield "record", ok(players[0].get(f"{path}/record"))
        if (export := players[0].get(f"{path}/map.dd2vtt")).is_success:
            whole = export.json() | {"image": "AAAA"}
            yield (
                "vtt",
                whole | {"line_of_sight": whole["line_of_sight"][:8], "portals": whole["portals"][:3]},
            )


seconds, *wanted = sys.argv[1:] or ["60"]
FINDINGS.mkdir(parents=True, exist_ok=True)
with tempfile.TemporaryDirectory() as name:
    folder = Path(name)
    with Databases(folder) as databases, Deployment(databases, folder, workers=0) as server:
        for number, (reader, sample) in enumerate(samples(server.url)):
            (folder / reader).mkdir(exist_ok=True)
            (folder / reader / str(number)).write_text(json.dumps(sample))
    failed = []
    for reader in wanted or READERS:
        options = [f"-max_total_time={seconds}", "-timeout=30", "-max_len=400000", "-len_control=0"]
        command = [sys.executable, "-m", "tests.fuzz.readers", reader, folder / reader, *options]
        run = subprocess.run(
            [*command, f"-artifact_prefix={FINDINGS}/{reader}-"], stderr=subprocess.PIPE, text=True
        )
        print(f"{reader}: {run.stderr.splitlines()[-1]}", flush=True)
        failed += [reader] * bool(run.returncode)
sys.exit(f"Crashed: {', '.join(failed)}" if failed else 0)
