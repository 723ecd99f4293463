"""Signed records. One is made when it is asked for, with the key of the day."""

from collections.abc import AsyncIterator, Iterator
from functools import partial
from pathlib import Path
from tempfile import NamedTemporaryFile, SpooledTemporaryFile
from typing import IO

from msgspec.structs import asdict, replace

from domain.audit.canonical import canonical, write
from domain.audit.record import Record, Signature
from domain.audit.recording import SEATED, Recorder, heading
from domain.table.lifecycle import wrong_status
from domain.table.state import Table
from infra.postgres import history, keys, streams
from infra.postgres.keys import KeyRow
from infra.signing import KeyPair, sign_file
from services.app import App
from services.streams.cache import Head
from services.streams.pacing import Pace, paced

CHUNK_BYTES = 128 * 1024
# Signing needs the whole text at once, so a longer one is signed by another process.
MOST_SIGNED_HERE = 2**20


async def record_of(app: App, head: Head[Table], who: str) -> AsyncIterator[bytes]:
    """The file, in pieces. Its two lists wait in temporary files, so its size does not matter."""
    if not head.state.roster.ended:
        raise wrong_status(head.state, "have the record until the table ends")
    with SpooledTemporaryFile(CHUNK_BYTES) as commands, SpooledTemporaryFile(CHUNK_BYTES) as events:
        record = await _write_lists(app, head, commands, events)
        fields: dict[str, bytes | IO[bytes]] = {
            name: canonical(value) for name, value in asdict(record).items()
        }
        fields |= {"commands": commands, "events": events}
        del fields["signature"]
        signed = await _sign(app, who, _pieces(dict(sorted(fields.items()))))
        for piece in _pieces({**fields, "signature": write(signed)}):
            yield piece


async def _write_lists(app: App, head: Head[Table], commands: IO[bytes], events: IO[bytes]) -> Record:
    """Returns the rest of the record."""
    recorder, seatings, version = Recorder(head.state), [], head.position.version
    pace = Pace()  # One for the whole, so that reading from Postgres earns its rests too.
    for first in range(1, version + 1, streams.STRETCH):
        last = min(first + streams.STRETCH - 1, version)
        if not (logged := await history.commands_between(app.database, head.id, first, last)):
            continue
        start = logged[0].version
        entries = await streams.entries_between(app.database, head.id, start, logged[-1].last_version)
        seatings += [replace(entry, data=entry.data.copy()) for entry in entries if entry.type == SEATED]
        for one in logged:
            await pace.pause()
            if step := recorder.step(one, entries[one.version - start : one.last_version - start + 1]):
                _add(commands, step[0])
                for event in step[1]:
                    _add(events, event)
    return heading(head.id, head.state, seatings)


def _add(items: IO[bytes], item: object) -> None:
    items.write((b"," if items.tell() else b"") + canonical(item))


def _pieces(fields: dict[str, bytes | IO[bytes]]) -> Iterator[bytes]:
    """A JSON object. A file holds the items of a list."""
    for place, (name, value) in enumerate(fields.items()):
        yield (b"," if place else b"{") + write(name) + b":"
        if isinstance(value, bytes):
            yield value
        else:
            value.seek(0)
            yield b"["
            yield from iter(partial(value.read, CHUNK_BYTES), b"")
            yield b"]"
    yield b"}"


async def _sign(app: App, who: str, message: Iterator[bytes]) -> Signature:
    key = await keys.current(app.database)
    with NamedTemporaryFile(prefix="vespers-record-") as file:
        async for piece in paced(message):
            file.write(piece)
        file.flush()
        path = Path(file.name)
        if file.tell() <= MOST_SIGNED_HERE:
            return _signature(key, sign_file(key, path))
        return _signature(key, await app.workshop.run(who, sign_file, key, path))


def _signature(key: KeyPair, value: bytes) -> Signature:
    return Signature("Ed25519", key.public.hex(), value.hex())


def signature(key: KeyPair, message: bytes) -> Signature:
    return _signature(key, key.sign(message))


async def signing_keys(app: App) -> list[KeyRow]:
    """Every key that has signed records, the current one first."""
    return await keys.published(app.database)
