"""A table's past from one angle. Postgres does the choosing, so the queries depend only on what is shown."""

from collections.abc import AsyncIterator

from msgspec import Struct, json

from domain.audit.recording import SAID
from domain.audit.timeline import Angle
from domain.kernel.audience import PUBLIC
from domain.kernel.dice import Roll
from domain.kernel.feed import Entry
from domain.kernel.messages import OWN_NOTE
from infra.postgres.database import Database
from infra.postgres.streams import STRETCH, decode_entries, entries_where

ROLLS_PER_QUERY = 2000


class Rolled(Struct, frozen=True):
    version: int
    seat: int | None
    rolls: tuple[Roll, ...]


_SHOWN = f"""audience & $2 <> 0
    AND ($3 OR audience = {PUBLIC} OR type <> '{SAID}' AND type NOT LIKE '%{OWN_NOTE}')
    AND version > $4 AND version <= $5"""
_ENTRIES = entries_where(f"{_SHOWN} ORDER BY version LIMIT {STRETCH}")
_ROLLED = f"""SELECT coalesce(json_agg(e ORDER BY version), '[]') FROM (
    SELECT version, seat, rolls FROM events WHERE stream = $1 AND {_SHOWN} AND rolls::text <> '[]'
    ORDER BY version LIMIT {ROLLS_PER_QUERY}
) e"""
_decode_rolled = json.Decoder(list[Rolled]).decode


async def shown_entries(
    database: Database, table_id: str, angle: Angle, after: int, last: int
) -> AsyncIterator[list[Entry]]:
    """Those that follow version `after`, up to version `last`."""
    while True:
        found = await database.fetchval(_ENTRIES, table_id, angle.feeds, angle.whispers, after, last)
        yield (entries := decode_entries(found))
        if len(entries) < STRETCH:
            return
        after = entries[-1].version


async def shown_rolls(
    database: Database, table_id: str, angle: Angle, last: int
) -> AsyncIterator[list[Rolled]]:
    after = 0
    while True:
        found = await database.fetchval(_ROLLED, table_id, angle.feeds, angle.whispers, after, last)
        yield (rolled := _decode_rolled(found))
        if len(rolled) < ROLLS_PER_QUERY:
            return
        after = rolled[-1].version


async def shown_versions(
    database: Database, table_id: str, angle: Angle, last: int, first_n: int, last_n: int
) -> tuple[int, list[int]]:
    """How many events are shown, and the versions of those with these numbers, both cut down to that many."""
    [(count, versions)] = await database.fetch(
        f"""SELECT count(*), (array_agg(version ORDER BY version))[
            least($6::bigint, count(*)) : least($7::bigint, count(*))
        ]
        FROM events WHERE stream = $1 AND {_SHOWN}""",
        *(table_id, angle.feeds, angle.whispers, 0, last, first_n, last_n),
    )
    return count, versions or []
