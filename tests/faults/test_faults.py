"""All three games through two API processes and two workers, under faults. `make soak` runs it long."""

import os
import random
import re
import time
from contextlib import nullcontext

import pytest

from domain.games import GAMES
from tests.faults import reckoning
from tests.faults.clients import Clients, Witness
from tests.faults.havoc import FAULTS
from tests.support.postgres import Disk, Replicated
from tests.support.servers import Deployment, eventually

COUNT = int(os.environ.get("FAULTS", len(FAULTS)))
SEED = int(os.environ.get("SEED", 1))
# rq reports losing Redis as an error, which here it is not.
OUR_ERROR = re.compile(r'"level":"error","logger":"(?!rq)')


@pytest.fixture
def nodes(tmp_path):
    with (
        Disk.mounted(tmp_path / "disk") as disk,
        Replicated(tmp_path / "disk") as pair,
        Deployment(pair, tmp_path, apis=2, workers=2, env={"VESPERS_DATABASE_SECONDS": "4"}) as deployment,
    ):
        if disk is None:
            print("\nThis user may not mount a tmpfs, so no disk is filled.")
        deployment.disk = disk
        pair.add_standby()
        yield deployment


@pytest.mark.long
def test_nothing_is_lost_doubled_or_missed(nodes, tmp_path):
    chance, clients = random.Random(SEED), Clients([api.url for api in nodes.apis], SEED)
    lanes = [clients.thread(clients.play, game) for game in GAMES]
    try:
        eventually(lambda: len(clients.witnesses) >= 2 * len(GAMES) or clients.failures)
        rounds = [fault for _ in range(0, COUNT, len(FAULTS)) for fault in chance.sample(FAULTS, len(FAULTS))]
        rounds = rounds[:COUNT]
        for fault in rounds:
            assert not clients.failures
            fault(nodes, clients, chance)
            time.sleep(chance.uniform(0.1, 0.8))
            # As a service manager would: one that starts without Postgres exits.
            for worker in nodes.workers:
                worker.launch()
    finally:
        clients.stopping.set()
    for lane in lanes:
        lane.join(240)
    eventually(lambda: not any(thread.is_alive() for thread in (*lanes, *clients.followers)))
    assert clients.failures == []
    totals = reckoning.reckon(nodes, clients.witnesses, tmp_path)
    print(f"\n{len(rounds)} faults, {clients.retries} retries, {clients.dropped} replies dropped")
    print(dict(totals))
    assert clients.retries and totals["deadlines"]
    logged = [line for line in nodes.logs().splitlines() if OUR_ERROR.search(line)]
    assert not logged and not clients.server_errors, "\n".join([*logged[:3], *clients.server_errors[:3]])


EVENT = {"n": 1}


@pytest.mark.parametrize(
    ("keys", "streamed", "complaint"),
    [
        (["k"], [EVENT], None),
        ([], [EVENT], "stored 0 times"),
        (["k", "retry"], [EVENT], "carried out twice"),
        (["k"], [EVENT, EVENT], "gap or a repeat"),
    ],
)
def test_the_reckoning_notices(keys, streamed, complaint):
    witness = Witness({}, ["ada"], False, acknowledged=[("ada", "k", [EVENT])], streamed={"ada": streamed})
    commands = [{"idempotency_key": key, "player": "ada"} for key in ["create", "sit", *keys]]
    with pytest.raises(AssertionError, match=complaint) if complaint else nullcontext():
        reckoning.check_commands(witness, commands, {"ada": [EVENT]})
        reckoning.check_feeds(witness, {"ada": [EVENT]})
