"""Device links, reset links and recovery codes. Whoever changes one holds its account's lock."""

from typing import Literal

from msgspec import Struct
from msgspec.structs import astuple

from infra.postgres.database import Connection

CodeKind = Literal["device", "reset", "recovery"]


class CodeRow(Struct, frozen=True):
    hash: bytes
    player: str
    kind: CodeKind
    created_at: int
    expires_at: int | None
    maker: str | None
    cancelled: bool = False
    used_at: int | None = None
    opened: str | None = None
    retry_hash: bytes | None = None


_COLUMNS = ", ".join(CodeRow.__struct_fields__)
_VALUES = ", ".join(f"${n}" for n, _ in enumerate(CodeRow.__struct_fields__, 1))


async def insert(connection: Connection, code: CodeRow, keep_ended: int) -> None:
    await connection.execute(
        """DELETE FROM sign_in_codes WHERE hash IN (
            SELECT hash FROM sign_in_codes
            WHERE player = $1 AND kind = $2 AND (cancelled OR used_at IS NOT NULL OR expires_at <= $3)
            ORDER BY coalesce(used_at, created_at) DESC OFFSET $4
        )""",
        *(code.player, code.kind, code.created_at, keep_ended),
    )
    await connection.execute(f"INSERT INTO sign_in_codes ({_COLUMNS}) VALUES ({_VALUES})", *astuple(code))


async def find(connection: Connection, digest: bytes) -> CodeRow | None:
    row = await connection.fetchrow(f"SELECT {_COLUMNS} FROM sign_in_codes WHERE hash = $1", digest)
    return None if row is None else CodeRow(**row)


async def cancel(connection: Connection, player: str, kind: CodeKind, maker: str | None) -> None:
    await connection.execute(
        """UPDATE sign_in_codes SET cancelled = true
        WHERE player = $1 AND kind = $2 AND maker IS NOT DISTINCT FROM $3 AND NOT cancelled""",
        *(player, kind, maker),
    )


async def cancel_own(connection: Connection, player: str) -> None:
    """Ends every code, and the repeating of any use. Only the operator's unused link is spared.

    A thief who has the password could otherwise end each link before she opens it.
    """
    await connection.execute(
        """UPDATE sign_in_codes SET cancelled = true, retry_hash = NULL
        WHERE player = $1 AND (kind <> 'reset' OR used_at IS NOT NULL)""",
        player,
    )


async def use_up(
    connection: Connection, digest: bytes, at: int, opened: str, retry_hash: bytes | None
) -> None:
    await connection.execute(
        """UPDATE sign_in_codes SET used_at = coalesce(used_at, $2), opened = $3, retry_hash = $4
        WHERE hash = $1""",
        *(digest, at, opened, retry_hash),
    )
