"""Plays any game to its end through a generated client, knowing no rules.

Each player has a share in the dice. The host saves the public feed and two receipts, compares the record with
them, and leaves TABLE.json and TABLE.evidence.json for `vespers verify TABLE.json --evidence FILE`.

openapi-python-client generate --path openapi/vespers.json --meta none --output-path vespers_client
PYTHONPATH=. python examples/play.py http://127.0.0.1:8000 nuns-on-the-run
"""

import hashlib
import json
import secrets
import sys
import uuid
from functools import partial
from pathlib import Path

from vespers_client import AuthenticatedClient, Client, models
from vespers_client.api.feeds import list_events
from vespers_client.api.games import list_games
from vespers_client.api.players import create_player
from vespers_client.api.records import get_receipt, get_record
from vespers_client.api.tables import create_table, get_table, send_command, take_seat

NEW_TABLES = {
    "run-nun-run": models.RnrNewTable,
    "nuns-on-the-run": models.NotrNewTable,
    "cain": models.CainNewTable,
}
COMPARED = ("public_n", "at", "type", "seat", "text", "rolls", "data")


def checked(reply):
    if isinstance(reply, models.Problem):
        raise SystemExit(reply.detail)
    return reply


def as_sent(response):
    """Plain JSON. The models would write times in another way, and hashes cover every character."""
    checked(response.parsed)
    return json.loads(response.content)


def sign_up(url, name):
    player = checked(create_player.sync(client=Client(url), body=models.NewPlayer(name)))
    return AuthenticatedClient(url, player.token)


def send(client, table, command):
    # A command's schema is named after its type: `rnr.get_out` is RnrGetOutCommand.
    model = getattr(models, command["type"].title().replace(".", "").replace("_", "") + "Command")
    body = model.from_dict(command)
    checked(send_command.sync(table.id, client=client, body=body, idempotency_key=uuid.uuid4().hex))


class Evidence:
    """The public feed as one player received it, and the server's signed receipts for it."""

    def __init__(self, client, table):
        self.client, self.table = client, table.id
        self.cursor, self.events, self.receipts = 0, [], []

    def read_on(self):
        read = partial(list_events.sync_detailed, self.table, client=self.client)
        while page := as_sent(read(after=self.cursor))["events"]:
            self.cursor = page[-1]["n"]
            self.events += [event for event in page if event["public_n"]]
            print(*(event["text"] for event in page), sep="\n")

    def save(self):
        self.read_on()
        self.receipts.append(as_sent(get_receipt.sync_detailed(self.table, client=self.client)))
        kept = {"table": self.table, "events": self.events, "receipts": self.receipts}
        Path(f"{self.table}.evidence.json").write_text(json.dumps({"format": "vespers-evidence/1", **kept}))

    def compare(self):
        record = as_sent(get_record.sync_detailed(self.table, client=self.client))
        Path(f"{self.table}.json").write_text(json.dumps(record))
        recorded = {event["public_n"]: event for event in record["events"]}
        for saved in self.events:
            if any(saved[name] != recorded.get(saved["public_n"], {}).get(name) for name in COMPARED):
                raise SystemExit(f"The record differs at public event {saved['public_n']}: {saved['text']}")
        print(f"The record agrees with all {len(self.events)} public events saved during play.")


def commitment(table, share):
    return hashlib.sha256(f"vespers-share/1:{table.id}:{share}".encode()).hexdigest()


def play(url, game_id):
    game = next(game for game in checked(list_games.sync(client=Client(url))).items if game.id == game_id)
    roles = [role.id for role in game.roles for _ in range(min(role.max_, 2))]
    players = [sign_up(url, f"Player {number}") for number in range(1, len(roles) + 1)]
    host = players[0]
    table = checked(create_table.sync(client=host, body=NEW_TABLES[game_id].from_dict({"game": game_id})))
    # A share is stored before its commitment is sent, so that a restart cannot lose it.
    shares = [secrets.token_hex(32) for _ in players]
    Path(f"{table.id}.shares.json").write_text(json.dumps(shares))
    for player, role, share in zip(players, roles, shares, strict=True):
        seat = models.NewSeat(role, invite=table.invite, commit=commitment(table, share))
        checked(take_seat.sync(table.id, client=player, body=seat))
    send(host, table, {"type": "table.start"})

    # The lobby is saved before any share is told, or the server could learn one and rewrite the lobby.
    evidence = Evidence(host, table)
    evidence.save()
    published = [event["data"]["commit"] for event in evidence.events if event["type"] == "table.seated"]
    started = any(event["type"] == "table.started" for event in evidence.events)
    if not started or published != [commitment(table, share) for share in shares]:
        raise SystemExit("The server has not published the commitments and the start.")
    for player, share in zip(players, shares, strict=True):
        send(player, table, {"type": "table.reveal", "share": share})
    evidence.read_on()
    if [event["data"]["share"] for event in evidence.events if "share" in event["data"]] != shares:
        raise SystemExit("The server has learnt the shares, but has not added them to the dice.")

    while (view := checked(get_table.sync(table.id, client=host))).status == "playing":
        player = next(player for player, seat in zip(players, view.seats, strict=True) if seat.awaited)
        actions = checked(get_table.sync(table.id, client=player)).actions
        send(player, table, actions[0].command.to_dict())
        evidence.read_on()
    evidence.save()
    evidence.compare()
    print(f"The table has {view.status}.")


if __name__ == "__main__":
    play(*sys.argv[1:])
