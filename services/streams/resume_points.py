"""The ids of a stream that follows many tables. Each says where its reader is in every one of them.

In full, an id is a header and a place for each table. With many tables the places are stored as a bookmark,
and an id holds only its key and the places that have moved since. So its length does not grow with them.
"""

from base64 import urlsafe_b64decode, urlsafe_b64encode
from collections.abc import Awaitable, Callable, Collection, Mapping
from contextlib import suppress
from typing import Any, TypeVar

from msgspec import Raw, msgpack

from domain.kernel.refusal import Refused
from infra import ids
from infra.clock import now
from infra.errors import Unavailable
from infra.postgres import bookmarks
from infra.postgres.database import Database
from infra.postgres.players import Grant

Header = TypeVar("Header")
Place = TypeVar("Place")

MOST_IN_FULL = 8
MOST_CHANGED_BYTES = 120
# A bookmark in use is saved again this often, so that it stays among its client's newest.
RENEWED_MS = 600_000
RETRY_MS = 60_000

# A change names a table by its number in the bookmark or, if it is new, by its id. None takes it out.
_decode_short = msgpack.Decoder(tuple[int | list[int], dict[int | bytes, list[int] | None], bytes]).decode
_decode_places = msgpack.Decoder(dict[bytes, Any]).decode


def unknown_resume_point() -> Refused:
    return Refused("unknown-resume-point", "This feed has not given that id or cursor, or it has expired.")


def _text(value: object) -> str:
    return urlsafe_b64encode(msgpack.encode(value)).decode().rstrip("=")


def _packed(table_id: str) -> bytes:
    return bytes.fromhex(table_id.partition("_")[2])


def _all_packed(places: Mapping[str, object]) -> dict[bytes, object]:
    return {_packed(table_id): place for table_id, place in places.items()}


def in_full(header: object, places: Mapping[str, object]) -> str:
    return _text((header, _all_packed(places)))


async def read_resume_point(
    database: Database,
    text: str,
    header_type: type[Header],
    place_type: type[Place],
    followable: Callable[[Collection[str]], Awaitable[set[str]]],
) -> tuple[Header, dict[str, Place]]:
    """An id can name thousands of tables. `followable` picks out in one query those worth loading."""
    try:
        packed = await _expanded(database, urlsafe_b64decode(text + "=="))
        header, places = msgpack.decode(packed, type=tuple[header_type, dict[bytes, place_type]])  # type: ignore[valid-type]
    except (ValueError, IndexError):
        raise unknown_resume_point() from None
    named = {f"{ids.TABLE}_{table.hex()}": place for table, place in places.items()}
    kept = await followable(named) if len(named) > MOST_IN_FULL else named
    return header, {table: place for table, place in named.items() if table in kept}


async def _expanded(database: Database, packed: bytes) -> bytes:
    if not packed.startswith(b"\x93"):  # A list of three.
        return packed
    header, changes, key = _decode_short(packed)
    if (stored := await bookmarks.find(database, key)) is None:
        raise unknown_resume_point()
    places = _decode_places(stored)
    tables = list(places)
    places |= {tables[name] if isinstance(name, int) else name: place for name, place in changes.items()}
    return msgpack.encode((header, {table: place for table, place in places.items() if place is not None}))


class ResumePoints:
    """Writes the ids of one open stream."""

    def __init__(self, database: Database, grant: Grant) -> None:
        self._database, self._grant = database, grant
        self._key: bytes | None = None
        self._saved: dict[str, object] = {}
        self._numbers: dict[str, int] = {}
        self._save_again_at = 0

    async def id_of(self, header: object, places: Mapping[str, object]) -> str:
        if len(places) <= MOST_IN_FULL:
            return in_full(header, places)
        changes = self._changes(places)
        if now() >= self._save_again_at or (self._key and len(changes) > MOST_CHANGED_BYTES):
            await self._save(places)
            changes = self._changes(places)
        return _text((header, Raw(changes), self._key)) if self._key else in_full(header, places)

    def _changes(self, places: Mapping[str, object]) -> bytes:
        saved, numbers = self._saved, self._numbers
        moved = {table: place for table, place in places.items() if saved.get(table) != place}
        moved |= dict.fromkeys(sorted(saved.keys() - places.keys()))
        return msgpack.encode({numbers[t] if t in numbers else _packed(t): p for t, p in moved.items()})

    async def _save(self, places: Mapping[str, object]) -> None:
        """While the database takes no writes, ids are written in full."""
        at, packed = now(), msgpack.encode(_all_packed(places))
        self._key, self._save_again_at = None, at + RETRY_MS
        with suppress(Unavailable):
            self._key = await bookmarks.save(self._database, self._grant, packed, at)
            self._save_again_at = at + RENEWED_MS
            self._saved, self._numbers = dict(places), {table: n for n, table in enumerate(places)}
