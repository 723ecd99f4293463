from msgspec import Struct

from infra.postgres.database import Connection, Database


class Grant(Struct, frozen=True, kw_only=True):
    """What a token allows, and to whom."""

    id: str
    player: str
    parent: str | None = None
    label: str | None = None
    # True only of a session: the token from registering or signing in.
    manages_account: bool = False
    is_ticket: bool = False
    read_only: bool = False
    table_id: str | None = None
    campaign_id: str | None = None
    created_at: int
    expires_at: int | None = None

    def covers(self, table: str | None, campaign: str | None) -> bool:
        return self.table_id in (None, table) and self.campaign_id in (None, campaign)


GRANT_COLUMNS = ", ".join(Grant.__struct_fields__)
_GRANT_VALUES = ", ".join(f"${n}" for n, _ in enumerate(Grant.__struct_fields__, 2))


async def insert_player(connection: Connection, player: str, name: str, at: int) -> None:
    await connection.execute(
        "INSERT INTO players (id, name, created_at) VALUES ($1, $2, $3)", player, name, at
    )


async def insert_token(connection: Connection, digest: bytes, grant: Grant) -> None:
    await connection.execute(
        "DELETE FROM tokens WHERE player = $1 AND expires_at < $2", grant.player, grant.created_at
    )
    await connection.execute(
        f"INSERT INTO tokens (hash, {GRANT_COLUMNS}) VALUES ($1, {_GRANT_VALUES})",
        digest,
        *(getattr(grant, field) for field in Grant.__struct_fields__),
    )


async def is_read_only(database: Database, token_id: str | None) -> bool:
    return await database.fetchval("SELECT read_only FROM tokens WHERE id = $1", token_id) is not False


async def trim_tickets(connection: Connection, player: str, keep: int) -> None:
    await connection.execute(
        """DELETE FROM tokens WHERE id IN (
            SELECT id FROM tokens WHERE player = $1 AND is_ticket ORDER BY created_at DESC OFFSET $2
        )""",
        player,
        keep,
    )


async def trim_sessions(connection: Connection, player: str, keep: int) -> bool:
    """Returns whether any had to go."""
    ended = await connection.fetch(
        """DELETE FROM tokens WHERE id IN (
            SELECT id FROM tokens WHERE player = $1 AND manages_account ORDER BY created_at DESC OFFSET $2
        ) RETURNING id""",
        player,
        keep,
    )
    return bool(ended)


async def live_tokens(connection: Connection, player: str, at: int) -> list[Grant]:
    """Newest first, without tickets."""
    rows = await connection.fetch(
        f"""SELECT {GRANT_COLUMNS} FROM tokens
        WHERE player = $1 AND NOT is_ticket AND (expires_at IS NULL OR expires_at > $2)
        ORDER BY created_at DESC, id DESC""",
        player,
        at,
    )
    return [Grant(**row) for row in rows]


async def token_exists(connection: Connection, token_id: str) -> bool:
    return bool(await connection.fetchval("SELECT true FROM tokens WHERE id = $1", token_id))


async def delete_token(connection: Connection, token_id: str) -> None:
    await connection.execute("DELETE FROM tokens WHERE id = $1", token_id)


async def delete_other_tokens(connection: Connection, kept: Grant) -> None:
    await connection.execute("DELETE FROM tokens WHERE player = $1 AND id <> $2", kept.player, kept.id)


async def find_grants(connection: Connection, digests: list[bytes]) -> list[Grant | None]:
    rows = await connection.fetch(
        f"""SELECT hash, {GRANT_COLUMNS} FROM tokens WHERE hash = ANY($1)
        AND EXISTS (SELECT FROM players WHERE players.id = tokens.player AND disabled_at IS NULL)""",
        digests,
    )
    found = {digest: Grant(**dict(zip(Grant.__struct_fields__, rest, strict=True))) for digest, *rest in rows}
    return [found.get(digest) for digest in digests]


async def find_names(connection: Connection, groups: list[list[str]]) -> list[dict[str, str | None]]:
    """The names of each group of players. A deleted account has none."""
    wanted = [player for group in groups for player in group]
    rows = await connection.fetch("SELECT id, name FROM players WHERE id = ANY($1)", wanted)
    found = {row["id"]: row["name"] for row in rows}
    return [{player: found.get(player) for player in group} for group in groups]
