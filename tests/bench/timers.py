"""How late turn limits fire: from the due time until a worker announces the committed event."""

import asyncio
import json
import secrets

from domain.games import GAMES
from domain.table.commands import Create, Sit, Start
from domain.table.creation import Setup, create
from domain.table.decide import decide
from domain.table.state import Actor
from infra import ids
from infra.clock import now
from infra.settings import Settings
from services.app import open_app
from services.tables.storing import store
from tests.support.client import Client

TURN_SECONDS = 3600
# As many as one player may host.
TABLES_PER_HOST = 100


async def table_due_at(app, due, host):
    """Stored as if started an hour before `due`, which no client could arrange to the millisecond."""
    table_id, began = ids.new_id(ids.TABLE), due - TURN_SECONDS * 1000
    setup = Setup(host=host.player, turn_seconds=TURN_SECONDS)
    decision = create(GAMES["run-nun-run"], setup, secrets.token_bytes(32), began)
    head = (await store(app, table_id, None, decision, host, Create())).head
    for command in (Sit("nun"), Start()):
        head = (
            await store(app, table_id, head, decide(head.state, host, command, began), host, command)
        ).head
    return table_id, head.position.version


async def lateness(app, url, dues):
    hosts = [Actor(Client.register(url).id) for _ in dues[::TABLES_PER_HOST]]
    pending = {}
    for number, due in enumerate(dues):
        table_id, version = await table_due_at(app, due, hosts[number // TABLES_PER_HOST])
        pending[table_id] = due, version
    late = []
    async with app.redis.pubsub(ignore_subscribe_messages=True) as changes, asyncio.timeout(120):
        await changes.subscribe(f"{app.namespace}:changes")
        assert now() < min(dues), "the tables were not ready in time"
        while pending:
            if message := await changes.get_message(timeout=1):
                heard_at, data = now(), message["data"]
                for table_id, version in json.loads(data[data.index(b"{") :]).items():
                    if table_id in pending and version > pending[table_id][1]:
                        late.append(heard_at - pending.pop(table_id)[0])
    late.sort()
    assert late[0] >= 0, "a timer fired early"
    print(f"{len(late)} timers: {late[len(late) // 2]} ms late at the median, {late[-1]} ms at most")
    return late[int(0.99 * (len(late) - 1))]


async def both(deployment):
    async with open_app(
        Settings(database_url=deployment.database_url, redis_url=deployment.redis_url)
    ) as app:
        first = now() + 15_000
        steady = await lateness(app, deployment.url, [first + 40 * i for i in range(500)])
        together = await lateness(app, deployment.url, [now() + 30_000] * 1000)
    return {"timer_p99_ms_at_25_a_second": steady, "timer_p99_ms_1000_together": together}


def measure(deployment, quick):
    return asyncio.run(both(deployment))
