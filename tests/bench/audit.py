"""Verifying a long record, and a page of history among many tables."""

import json
import random
import statistics
import tempfile
import time
from pathlib import Path

from domain.audit.recording import is_whisper
from domain.kernel.audience import NOBODY
from domain.table import commands as c
from domain.testing.local_table import HOST
from domain.testing.playing import random_move
from tests.support.client import Client, ok
from tests.support.records import LoggedTable
from tests.support.servers import clean_env, vespers

EVENTS = 10_000
TABLES = 100_000

# Four players a table, of 2,000; half the tables are public, and a fifth are in one of 50 campaigns.
# The asker played at 2,000 tables and belongs to 5 campaigns.
_FILL = """
INSERT INTO tables SELECT 'tbl_' || lpad(to_hex(i), 20, '0'),
    (ARRAY['run-nun-run', 'nuns-on-the-run', 'cain'])[i % 3 + 1], 'A table',
    CASE WHEN i % 97 = 0 THEN 'abandoned' ELSE 'finished' END,
    CASE WHEN i % 2 = 0 THEN 'public' ELSE 'private' END, NULL,
    CASE WHEN i % 5 = 0 THEN 'cmp_' || i / 5 % 50 END, false, NULL, ended - 1000, ended,
    (SELECT json_agg(json_build_object('seat', s, 'role', 'nun', 'name', 'A nun', 'bot', false, 'player',
        CASE WHEN s = 1 AND i % 50 = 7 THEN '{asker}' ELSE 'ply_' || (i * 7 + s * 13) % 2000 END))
     FROM generate_series(1, 4) s),
    json_build_object('winners', ARRAY[i % 4 + 1], 'text', 'The end.', 'result', 'result-' || i % 7)
FROM generate_series(1, {tables}) i, LATERAL (SELECT 1700000000000 + i * 600000::bigint AS ended) e;
INSERT INTO table_members SELECT id, s ->> 'player', (s ->> 'seat')::smallint, created_at, ended_at
FROM tables, json_array_elements(seats) s;
INSERT INTO matches SELECT id, player, ended_at, seat IN (0, (outcome -> 'winners' ->> 0)::integer),
    visibility = 'public', false, true, game, campaign,
    CASE WHEN status = 'abandoned' THEN status ELSE outcome ->> 'result' END
FROM tables JOIN (SELECT table_id AS id, player, seat FROM table_members
                  UNION ALL SELECT id, '', 0 FROM tables) p USING (id);
INSERT INTO campaign_members SELECT 'cmp_' || i, '{asker}', 'member' FROM generate_series(1, 5) i;
ANALYZE
"""

_SEARCHES = {
    "all": {},
    "player": {"player": "ply_42"},
    "game": {"game": "cain"},
    "campaign": {"campaign": "cmp_3"},
    "date": {"since": "2024-03-01", "until": "2024-04-01"},
    "result": {"result": "result-3"},
    "abandoned": {"status": "abandoned"},
    "won": {"player": "ply_42", "won": True},
    "deep_page": {"cursor": "1700600000000-tbl_0"},
    "nothing_found": {"game": "cain", "result": "none"},
}


def long_record(events):
    """A hunt of CAIN by random moves, passing over any that would end it."""
    table, chance = LoggedTable.started("cain", "admin", *["executioner"] * 4), random.Random(0)
    recorded = 0
    while recorded < events:
        after = table.fork()
        random_move(after, chance)
        if not after.roster.ended:
            new = after.entries[len(table.entries) :]
            recorded += sum(entry.audience != NOBODY and not is_whisper(entry) for entry in new)
            table = after
    table.send(HOST, c.Abandon())
    table.send(1, c.OpenSecrets())
    return table.file()


def _median_seconds(act, times):
    taken = []
    for _ in range(times):
        began = time.perf_counter()
        act()
        taken.append(time.perf_counter() - began)
    return statistics.median(taken)


def verify_figures(folder, events):
    file = folder / "record.json"
    file.write_bytes(long_record(events))
    seconds = _median_seconds(lambda: vespers("verify", file, env=clean_env()).check_returncode(), 3)
    return {"events": len(json.loads(file.read_bytes())["events"]), "seconds": round(seconds, 2)}


def history_figures(deployment, tables):
    asker = Client.register(deployment.url)
    deployment.sql(_FILL.format(asker=asker.id, tables=tables))

    def page_ms(query):
        return round(1000 * _median_seconds(lambda: ok(asker.get("/v1/history", **query)), 21), 1)

    return {name: page_ms(query) for name, query in _SEARCHES.items()}


def measure(deployment, quick):
    with tempfile.TemporaryDirectory() as folder:
        verifying = verify_figures(Path(folder), EVENTS // 10 if quick else EVENTS)
    tables = TABLES // 10 if quick else TABLES
    return {
        "verify": verifying,
        "history": {"tables": tables, "page_ms": history_figures(deployment, tables)},
    }
