"""After the faults: was anything lost, doubled or missed?"""

import asyncio
import json
from collections import Counter

from click.testing import CliRunner

from api.cli import main
from domain.games import GAMES
from domain.table.replay import replay
from domain.table.timing import next_due
from infra.postgres.database import connect
from infra.postgres.streams import END, entries_between
from tests.support.client import ok


async def _stored(url, table_ids):
    async with connect(url) as database:
        query = "SELECT * FROM commands WHERE stream = $1 ORDER BY version"
        return {
            t: (await database.fetch(query, t), await entries_between(database, t, 1, END)) for t in table_ids
        }


def check_commands(witness, commands, feeds):
    keys = Counter(command["idempotency_key"] for command in commands)
    for player, key, events in witness.acknowledged:
        assert keys[key] == 1, f"an acknowledged command is stored {keys[key]} times"
        assert events == feeds[player][events[0]["n"] - 1 : events[-1]["n"]], "acknowledged events changed"
    # A refusal does not use up its key, so a copy that was delayed on its way may be accepted afterwards.
    delayed = [command for command in commands if command["idempotency_key"] in witness.refused]
    for command in delayed:
        assert command["at"] >= witness.refused[command["idempotency_key"]], "a stored command was refused"
    sent = sum(command["player"] is not None for command in commands) - len(delayed)
    assert sent == 1 + len(witness.players) + len(witness.acknowledged), "a command was carried out twice"
    return len(delayed)


def check_feeds(witness, feeds):
    for player, feed in feeds.items():
        assert [event["n"] for event in feed] == list(range(1, len(feed) + 1))
        assert witness.cursors.get(player, 0) <= len(feed), "a view showed what is not stored"
        assert witness.streamed.get(player, feed) == feed, "a stream had a gap or a repeat"


def check_deadlines(witness, commands, entries):
    """Returns how many fired. One that fired twice or early finds nothing due."""
    table, fired = None, 0
    for command in commands:
        if json.loads(command["body"])["type"] == "table.expire":
            assert (next_due(table) or float("inf")) <= command["at"], "a deadline fired that was not due"
            fired += 1
        table = replay(GAMES, table, entries[command["version"] - 1 : command["last_version"]])
    assert fired == 3 or not witness.unattended, f"{fired} deadlines fired at a table that had three"
    return fired


def check_record(witness, host, feed, folder):
    path = f"/v1/tables/{witness.table['id']}"
    for player in witness.players:  # Only a game master is offered this.
        if any(
            action["type"] == "table.open_secrets"
            for action in player.at(host.url).view(witness.table)["actions"]
        ):
            player.at(host.url).send(witness.table, "table.open_secrets")
    (folder / "record.json").write_text(json.dumps(ok(host.get(f"{path}/record"))))
    (folder / "feed.json").write_text(json.dumps(feed))
    result = CliRunner().invoke(
        main, ["verify", str(folder / "record.json"), "--feed", str(folder / "feed.json")]
    )
    assert result.exit_code == 0, result.output


def reckon(nodes, witnesses, folder):
    stored = asyncio.run(_stored(nodes.database_url, [witness.table["id"] for witness in witnesses]))
    totals = Counter(tables=len(witnesses))
    for witness in witnesses:
        commands, entries = stored[witness.table["id"]]
        feeds = {player: player.at(nodes.url).events(witness.table) for player in witness.players}
        host = witness.players[0]
        totals["delayed"] += check_commands(witness, commands, feeds)
        check_feeds(witness, feeds)
        totals["deadlines"] += check_deadlines(witness, commands, entries)
        check_record(witness, host.at(nodes.url), witness.streamed[host], folder)
        totals["acknowledged"] += len(witness.acknowledged)
        totals["streamed"] += sum(map(len, witness.streamed.values()))
    return totals
