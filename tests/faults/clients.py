"""Clients that keep playing whatever happens, and remember all that they were told."""

import json
import random
import socket
import threading
import time
import uuid
from dataclasses import dataclass, field
from functools import partial
from urllib.parse import urlsplit

import httpx

from domain.games import GAMES
from tests.support.client import Client, moves, ok
from tests.support.servers import eventually

PATIENCE_SECONDS = 180
MOST_MOVES = 80
BOMB = {"type": "cain.set_tag", "name": "Bomb", "length": 3, "every_seconds": 1, "between_sessions": True}


def settled(view):
    """An unattended table has paused itself, or its bomb has gone off."""
    return view["status"] == "paused" or any(tag["slashes"] == 3 for tag in view["state"].get("tags", ()))


@dataclass
class Witness:
    """What the clients of one table saw."""

    table: dict
    players: list
    unattended: bool
    acknowledged: list = field(default_factory=list)  # (player, key, events)
    refused: dict = field(default_factory=dict)  # by key, when the refused request was sent
    cursors: dict = field(default_factory=dict)  # the highest in any view, by player
    streamed: dict = field(default_factory=dict)  # by player


class Clients:
    def __init__(self, urls, seed, unattended=True):
        self.urls = urls
        self.unattended = unattended
        self.chance = random.Random(seed)
        self.stopping = threading.Event()
        self.replies_to_drop = threading.Semaphore(0)
        self.witnesses = []
        self.followers = []
        self.failures = []
        self.server_errors = []
        self.retries = self.dropped = 0

    @property
    def acknowledged(self):
        return sum(len(witness.acknowledged) for witness in self.witnesses)

    def thread(self, work, *arguments):
        def guarded():
            try:
                work(*arguments)
            except BaseException as failure:
                self.failures.append(failure)

        thread = threading.Thread(target=guarded, daemon=True)
        thread.start()
        return thread

    def persist(self, player, request):
        """Repeats a request, on any node, until it has a definite answer."""
        deadline = time.monotonic() + PATIENCE_SECONDS
        while time.monotonic() < deadline:
            try:
                reply = request(player.at(self.chance.choice(self.urls)))
                if reply.status_code < 500:
                    return reply
                if reply.status_code != 503:  # It fails the run, but only once the losses have been counted.
                    self.server_errors.append(reply.text)
            except httpx.TransportError:
                pass
            self.retries += 1
            time.sleep(0.05)
        raise AssertionError("The service did not come back.")

    def post(self, player, path, body):
        key = uuid.uuid4().hex
        if self.replies_to_drop.acquire(blocking=False):
            self._send_and_hang_up(player, path, body, key)
        return key, self.persist(player, lambda client: client.post(path, body, key))

    def _send_and_hang_up(self, player, path, body, key):
        content = json.dumps(body)
        head = f"POST {path} HTTP/1.1\r\nHost: localhost\r\nContent-Length: {len(content)}"
        headers = f"Authorization: Bearer {player.token}\r\nIdempotency-Key: {key}"
        port = urlsplit(self.chance.choice(self.urls)).port
        try:
            with socket.create_connection(("127.0.0.1", port), 5) as line:
                line.sendall(f"{head}\r\n{headers}\r\n\r\n{content}".encode())
                if self.chance.random() < 0.5:
                    line.recv(1)  # Otherwise the retry races the original.
                self.dropped += 1
        except OSError:
            pass

    def send(self, witness, player, command):
        key, reply = self.post(player, f"/v1/tables/{witness.table['id']}/commands", command)
        if reply.status_code == 409:  # A deadline came first.
            witness.refused[key] = (time.time() - reply.elapsed.total_seconds()) * 1000
        else:
            witness.acknowledged.append((player, key, ok(reply)["events"]))

    def view(self, witness, player):
        view = ok(self.persist(player, lambda client: client.get(f"/v1/tables/{witness.table['id']}")))
        assert view["cursor"] >= witness.cursors.get(player, 0), "a view went back in time"
        witness.cursors[player] = view["cursor"]
        return view

    def follow(self, witness, player):
        seen = witness.streamed[player] = []
        while not seen or seen[-1]["type"] not in ("table.finished", "table.abandoned"):
            try:
                client, last = player.at(self.chance.choice(self.urls)), seen[-1]["n"] if seen else None
                with client.stream(f"/v1/tables/{witness.table['id']}/stream", last_id=last) as stream:
                    for _, event in stream:
                        seen.append(event)
            except (httpx.TransportError, AssertionError):
                time.sleep(0.1)

    def lay_table(self, game, unattended):
        def register():
            player = ok(
                self.persist(Client(None), lambda client: client.post("/v1/players", {"name": "Tester"}))
            )
            return Client(None, player["token"], player["id"])

        roles = [role.id for role in game.roles for _ in range(min(role.most, 2))]
        players = [register() for _ in roles]
        timed = game.id != "cain" if unattended else self.chance.random() < 0.6
        table = ok(
            self.post(players[0], "/v1/tables", {"game": game.id, "turn_seconds": 1 if timed else None})[1]
        )
        witness = Witness(table, players, unattended)
        for player, role in zip(players, roles, strict=True):
            ok(
                self.post(
                    player, f"/v1/tables/{table['id']}/seats", {"role": role, "invite": table["invite"]}
                )[1]
            )
        self.witnesses.append(witness)
        self.followers += [self.thread(self.follow, witness, player) for player in (players[0], players[-1])]
        if game.roles[0].has_bot and not unattended:
            self.send(witness, players[0], {"type": "table.add_bot", "role": game.roles[0].id})
        self.send(witness, players[0], {"type": "table.start"})
        if game.id == "cain":
            self.send(witness, players[roles.index("admin")], BOMB)
        return witness

    def end_if_settled(self, witness):
        if ends := settled(self.view(witness, witness.players[0])):
            self.send(witness, witness.players[0], {"type": "table.abandon"})
        return ends

    def play(self, game_id):
        """Table after table. Beside each, one is left to its deadlines and timers alone."""
        left = []
        while not self.stopping.is_set():
            # Ended as they settle, or a long run would gather their followers by the thousand.
            left = [witness for witness in left if not self.end_if_settled(witness)]
            if self.unattended:
                left.append(self.lay_table(GAMES[game_id], unattended=True))
            witness = self.lay_table(GAMES[game_id], unattended=False)
            host = witness.players[0]
            for _ in range(MOST_MOVES):
                player = self.chance.choice(witness.players)
                view = self.view(witness, player)
                if view["status"] == "finished" or self.stopping.is_set():
                    break
                if view["status"] == "paused":
                    self.send(witness, host, {"type": "table.resume"})
                elif offered := moves(view):
                    self.send(witness, player, self.chance.choice([offered[0], self.chance.choice(offered)]))
                time.sleep(1.1 if self.chance.random() < 0.02 else 0.02)
            self.send(witness, host, {"type": "table.abandon"})
        for witness in left:
            eventually(partial(self.end_if_settled, witness), 120)
