"""Logins, counted attempts and invitations to register."""

import asyncpg
from msgspec import Struct

from infra.postgres.database import Connection, Database


class AccountRow(Struct, frozen=True):
    id: str
    name: str
    login: str | None
    password_hash: str | None
    created_at: int
    disabled_at: int | None
    recovery_code_at: int | None


_SELECT = """SELECT id, name, login, password_hash, created_at, disabled_at, (
    SELECT max(code.created_at) FROM sign_in_codes code
    WHERE code.player = players.id AND kind = 'recovery' AND NOT cancelled
) AS recovery_code_at FROM players"""


def _account(row: asyncpg.Record | None) -> AccountRow | None:
    return None if row is None else AccountRow(**row)


async def by_id(database: Database, player: str) -> AccountRow | None:
    return _account(await database.fetchrow(f"{_SELECT} WHERE id = $1", player))


async def by_login(database: Database, login: str) -> AccountRow | None:
    return _account(await database.fetchrow(f"{_SELECT} WHERE login = $1", login))


async def lock(connection: Connection, player: str) -> AccountRow | None:
    return _account(await connection.fetchrow(f"{_SELECT} WHERE id = $1 FOR NO KEY UPDATE", player))


async def search(database: Database, text: str, *, only_disabled: bool, limit: int) -> list[AccountRow]:
    """Newest first."""
    rows = await database.fetch(
        f"""{_SELECT} WHERE (id = $1 OR strpos(lower(name), lower($1)) > 0 OR strpos(login, lower($1)) > 0)
        AND (disabled_at IS NOT NULL OR NOT $2) ORDER BY created_at DESC, id DESC LIMIT $3""",
        text,
        only_disabled,
        limit,
    )
    return [AccountRow(**row) for row in rows]


async def set_credentials(connection: Connection, player: str, login: str | None, password_hash: str) -> bool:
    """False if the login is taken, and then the transaction has failed."""
    try:
        await connection.execute(
            "UPDATE players SET login = $2, password_hash = $3 WHERE id = $1", player, login, password_hash
        )
    except asyncpg.UniqueViolationError:
        return False
    return True


async def set_name(connection: Connection, player: str, name: str) -> None:
    await connection.execute("UPDATE players SET name = $2 WHERE id = $1", player, name)


async def set_disabled(database: Database, player: str, at: int | None) -> None:
    await database.execute("UPDATE players SET disabled_at = $2 WHERE id = $1", player, at)


async def delete(database: Database, player: str) -> None:
    """Her tokens, codes, pairings and webhooks go with the row."""
    await database.execute("DELETE FROM players WHERE id = $1", player)


async def take_attempt(database: Database, key: bytes, limit: int, at: int, window_ms: int) -> int | None:
    """Counts one attempt. If none is left, returns the time at which there will be."""
    async with database.connection() as connection:
        await connection.execute(
            """DELETE FROM attempts WHERE key IN (
                SELECT key FROM attempts WHERE resets_at <= $1 FOR UPDATE SKIP LOCKED
            )""",
            at,
        )
        if await connection.fetchval(
            """INSERT INTO attempts VALUES ($1, 1, $3)
            ON CONFLICT (key) DO UPDATE SET used = attempts.used + 1 WHERE attempts.used < $2
            RETURNING true""",
            key,
            limit,
            at + window_ms,
        ):
            return None
        return await connection.fetchval("SELECT resets_at FROM attempts WHERE key = $1", key) or at


async def return_attempt(database: Database, key: bytes) -> None:
    await database.execute("UPDATE attempts SET used = used - 1 WHERE key = $1 AND used > 0", key)


async def clear_attempts(connection: Connection, key: bytes) -> None:
    await connection.execute("DELETE FROM attempts WHERE key = $1", key)


async def insert_invitation(database: Database, digest: bytes, uses: int, at: int, expires_at: int) -> None:
    await database.execute("DELETE FROM registration_invitations WHERE uses_left = 0 OR expires_at <= $1", at)
    await database.execute(
        "INSERT INTO registration_invitations VALUES ($1, $2, $3)", digest, uses, expires_at
    )


async def use_invitation(connection: Connection, digest: bytes, at: int) -> bool:
    return bool(
        await connection.fetchval(
            """UPDATE registration_invitations SET uses_left = uses_left - 1
            WHERE hash = $1 AND uses_left > 0 AND expires_at > $2 RETURNING true""",
            digest,
            at,
        )
    )
