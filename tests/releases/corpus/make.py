"""Makes a release's corpus, through the server and worker of any checkout. It takes a few minutes.

PROGRAM is that checkout's `.venv/bin/vespers`, and FOLDER is `tests/releases/corpus/VERSION`.
"""

import itertools
import json
import lzma
import random
import subprocess
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import click

from infra.embedded.address import Address
from infra.embedded.process import Process
from tests.releases.corpus import BACKUP, RECORDS, TABLES, scenes
from tests.releases.corpus.random_play import ENDED
from tests.support.client import Client, ok
from tests.support.servers import Databases, Deployment, eventually

# How many tables of each game.
PLAN = {
    scenes.idle: 3,
    scenes.late: 6,
    scenes.plain: 6,
    scenes.with_bots: 9,
    scenes.restless: 7,
    scenes.practice: 4,
    scenes.seat_passed: 2,
    scenes.taken_back: 3,
    scenes.secrets_left_closed: 4,
    scenes.abandoned_by_the_host: 2,
    scenes.decided_by_votes: 2,
    scenes.unsettled_lobby: 2,
    scenes.host_deleted: 1,
    scenes.under_way: 5,
    scenes.paused: 1,
    scenes.in_the_lobby: 3,
}
CENTURY = 100 * 365 * 24 * 3600
OUTAGE_TURN_SECONDS = 8
BOTS_AWAITED = "SELECT count(*) FROM streams WHERE due_at <= extract(epoch FROM now()) * 1000"


class Checkout:
    """The `vespers` program of a checkout, on an empty database and Redis."""

    def __init__(self, program, stores):
        self.program, self.stores = program, stores

    def run(self, *arguments):
        subprocess.run([self.program, *arguments], env=self.stores.env, check=True)

    def node(self, name, *arguments, **env):
        folder = self.stores.folder
        argv, env = [self.program, *arguments], self.stores.env | env
        return Process(name, argv, claim_file=folder.claim_file(name), env=env, log=folder.log(name))

    def api(self, address, lobby_seconds):
        port = str(address.port)
        return self.node(f"serve-{port}", "serve", "--port", port, VESPERS_LOBBY_SECONDS=str(lobby_seconds))


def each(work, items):
    with ThreadPoolExecutor(6) as pool:
        return list(pool.map(work, items))


def expired_lobbies(stage, checkout):
    address = Address.vacant()
    with checkout.api(address, lobby_seconds=3):
        eventually(address.healthy)
        for game in [*stage.games] * 2:
            play = scenes.gather(stage, game, random.Random(), url=address.url)
            eventually(lambda play=play: play.look(play.people[0])["status"] in ENDED)
            scenes.end(play)


def outage(stage, api, address):
    """Kills the only API process until a deadline of every table has passed."""

    in_secret = itertools.cycle((False, True))

    def begin(game):
        play = scenes.begin(stage, game, random.Random(), turn_seconds=OUTAGE_TURN_SECONDS)
        if game == "cain":  # A hunt has no deadline in free play, but its clocks may tick, even in secret.
            hidden = next(in_secret)
            tag = {"name": "Dawn", "length": 3, "every_seconds": OUTAGE_TURN_SECONDS, "hidden": hidden}
            play.people[0].send(play.table, "cain.set_tag", **tag)
        return play

    plays = each(begin, [*stage.games] * 3 + ["cain"] * 2)
    api.kill()
    time.sleep(OUTAGE_TURN_SECONDS + 1)
    api.start()
    eventually(address.healthy)
    each(lambda play: scenes.end(play, 30), plays)


def signed_records(stage):
    for table, noted in stage.tables.items():
        # Whoever passed the table on and left is a stranger to it, and the tests read as the first person.
        noted["people"].sort(
            key=lambda id: Client(stage.url, stage.tokens[id]).get(f"/v1/tables/{table}").is_error
        )
        reader = Client(stage.url, stage.tokens[noted["people"][0]])
        if ok(reader.get(f"/v1/tables/{table}"))["status"] in ENDED:
            yield reader.get(f"/v1/tables/{table}/record").raise_for_status().content


def make(checkout, folder):
    checkout.run("migrate")
    address = Address.vacant()
    with checkout.node("worker", "worker"), checkout.api(address, CENTURY) as api:
        eventually(address.healthy)
        stage = scenes.Stage(address.url)
        for scene in [scenes.brawl, scenes.rare_rulings, scenes.come_and_go, scenes.last_stands] * 2:
            scene(stage, random.Random())
        outage(stage, api, address)
        expired_lobbies(stage, checkout)
        scenes.Campaign(stage, random.Random("campaign")).run()
        for scene, count in PLAN.items():
            click.echo(scene.__name__)
            each(
                lambda table, scene=scene: scene(stage, table[0], random.Random(f"{scene.__name__} {table}")),
                [(game, number) for number in range(count) for game in stage.games],
            )
        # Bots may still be moving at the open tables, and could end one.
        eventually(lambda: checkout.stores.sql(BOTS_AWAITED) == "0")
        # Alike records lie together, which compresses them better.
        files = sorted(signed_records(stage), key=lambda file: json.loads(file)["game"])
    folder.mkdir(parents=True)
    (folder / RECORDS).write_bytes(lzma.compress(b"\n".join(files), preset=9 | lzma.PRESET_EXTREME))
    (folder / TABLES).write_text(json.dumps({"tokens": stage.tokens, "tables": stage.tables}) + "\n")
    checkout.stores.sql("UPDATE signing_keys SET private_key = NULL, retired_at = created_at")
    checkout.run("backup", folder / BACKUP)
    (folder / BACKUP).chmod(0o644)


@click.command(help=__doc__)
@click.argument("program", type=click.Path(exists=True, dir_okay=False, resolve_path=True))
@click.argument("folder", type=click.Path(path_type=Path))
def main(program, folder):
    if folder.exists():
        raise click.UsageError(f"{folder} exists, and a release's corpus is never made again.")
    with tempfile.TemporaryDirectory() as scratch:
        Path(scratch).chmod(0o755)
        with (
            Databases(Path(scratch) / "postgres") as databases,
            Deployment(databases, Path(scratch) / "nodes", apis=0, workers=0, migrated=False) as stores,
        ):
            make(Checkout(program, stores), folder)


if __name__ == "__main__":
    main()
