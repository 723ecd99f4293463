"""Signed records. One is made when it is asked for, with the key of the day."""

import asyncio
from typing import Any

from msgspec import Raw, json
from msgspec.structs import asdict

from domain.audit.canonical import canonical, write
from domain.audit.record import Record, Signature
from domain.audit.recording import heading, steps
from domain.table.lifecycle import wrong_status
from domain.table.state import Table
from infra.postgres import history, keys
from infra.postgres.keys import KeyRow
from infra.signing import KeyPair
from services.app import App
from services.history.timelines import gathered, stretches, timeline_of
from services.streams.cache import Head


async def record_of(app: App, head: Head[Table]) -> bytes:
    table, version = head.state, head.position.version
    if not table.roster.ended:
        raise wrong_status(table, "have the record until the table ends")
    entries = (await timeline_of(app, head)).entries[:version]
    logged = []
    for first, last in stretches(0, version):
        logged += await history.commands_between(app.database, head.id, first, last)
    written = await gathered(
        (Raw(canonical(command)), [Raw(canonical(event)) for event in events])
        for command, events in steps(table, entries, logged)
    )
    commands, events = [command for command, _ in written], [event for _, some in written for event in some]
    key = await keys.current(app.database)
    return await asyncio.to_thread(signed, heading(head.id, table, entries), commands, events, key)


def signed(record: Record, commands: list[Raw], events: list[Raw], key: KeyPair) -> bytes:
    """The file. `commands` and `events` come in canonical form, since that takes a while."""
    fields: dict[str, Any] = {name: Raw(canonical(value)) for name, value in asdict(record).items()}
    fields |= {"commands": commands, "events": events}
    del fields["signature"]
    return json.encode({**fields, "signature": signature(key, write(dict(sorted(fields.items()))))})


def signature(key: KeyPair, message: bytes) -> Signature:
    return Signature("Ed25519", key.public.hex(), key.sign(message).hex())


async def signing_keys(app: App) -> list[KeyRow]:
    """Every key that has signed records, the current one first."""
    return await keys.published(app.database)
