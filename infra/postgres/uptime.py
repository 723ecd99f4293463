"""When no API node could store a command, so that deadlines that nobody could meet are excused."""

from msgspec import Struct

from infra.clock import now
from infra.errors import Unavailable
from infra.postgres.database import NOT_STORING, Connection, Database

BEAT_SECONDS = 1
OUTAGE_MS = 3000

# It fails whenever a command would. The empty inserts take a command's locks and need its rights.
_BEAT = """
WITH before AS (SELECT served_at FROM deployment FOR UPDATE),
outage AS (INSERT INTO outages SELECT served_at, $1 FROM before WHERE $1 - served_at >= $2),
stream AS (INSERT INTO streams SELECT * FROM streams WHERE false),
command AS (INSERT INTO commands SELECT * FROM commands WHERE false),
event AS (INSERT INTO events SELECT * FROM events WHERE false)
UPDATE deployment SET served_at = greatest((SELECT served_at FROM before), $1) RETURNING take_a_page()
"""


class Outage(Struct, frozen=True):
    began_at: int
    ended_at: int


class Uptime:
    def __init__(self, database: Database, *, serving: bool) -> None:
        self._database = database
        self._serving = serving
        self._served_at = 0
        self._outages: list[Outage] = []

    async def beat(self, source: "Database | Connection") -> None:
        """An API node says that it can store, and records the outage that this ends. A worker only tries."""
        await source.execute(_BEAT, now() if self._serving else None, OUTAGE_MS)

    async def is_served(self) -> bool:
        if not self._database.is_storing:
            raise Unavailable(NOT_STORING)
        # While the last known beat is recent, no outage can have begun since.
        if now() - self._served_at >= OUTAGE_MS:
            if self._serving:
                await self.beat(self._database)
            served_at = await self._database.fetchval("SELECT coalesce(served_at, 0) FROM deployment")
            rows = await self._database.fetch("SELECT * FROM outages ORDER BY began_at DESC LIMIT 100")
            # Together, or a caller in between would find service back and no outage to excuse.
            self._served_at, self._outages = served_at, [Outage(**row) for row in rows]
        return self._serving or now() - self._served_at < OUTAGE_MS

    def outage_at(self, moment: int) -> Outage | None:
        """Up to date just after `is_served` has said yes."""
        return next((o for o in self._outages if o.began_at <= moment <= o.ended_at), None)

    def first_outage_within(self, after: int, until: int) -> Outage | None:
        return next((o for o in reversed(self._outages) if after < o.ended_at and o.began_at <= until), None)
