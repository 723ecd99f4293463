"""Whoever holds the lease on a webhook's or a channel's row is alone in sending for it."""

from collections.abc import Collection

from msgspec import Struct

from infra.postgres.database import Database


class Lease(Struct, frozen=True):
    """`scope` and `id` are the row's key."""

    scope: str
    id: str
    token: str


class Leases:
    def __init__(self, table: str, scope: str) -> None:
        self._table, self._scope = table, scope
        # For a statement whose first arguments are the lease's fields.
        self.held = f"{scope} = $1 AND id = $2 AND lease = $3"

    async def take_over(self, database: Database, offered: Lease, token: str, until: int) -> bytes | None:
        """The row, as JSON. It swaps the token, so that a job that runs twice or late finds nothing."""
        row: bytes | None = await database.fetchval(
            f"""UPDATE {self._table} t SET lease = $4, leased_until = $5
            WHERE {self.held} RETURNING to_json(t)""",
            *(offered.scope, offered.id, offered.token, token, until),
        )
        return row

    async def renew(self, database: Database, leases: Collection[Lease], until: int) -> None:
        """Never waits for a row, so it cannot deadlock with appends. The next call catches what it skips."""
        table, scope = self._table, self._scope
        await database.execute(
            f"""WITH held AS MATERIALIZED (
                SELECT {scope}, id FROM {table}
                JOIN unnest($1::text[], $2::text[], $3::text[]) AS l ({scope}, id, lease)
                    USING ({scope}, id, lease)
                FOR NO KEY UPDATE OF {table} SKIP LOCKED
            )
            UPDATE {table} t SET leased_until = $4 FROM held
            WHERE t.{scope} = held.{scope} AND t.id = held.id""",
            [lease.scope for lease in leases],
            [lease.id for lease in leases],
            [lease.token for lease in leases],
            until,
        )

    async def release(self, database: Database, lease: Lease) -> None:
        sql = f"UPDATE {self._table} SET lease = NULL, leased_until = 0 WHERE {self.held}"
        await database.execute(sql, lease.scope, lease.id, lease.token)
