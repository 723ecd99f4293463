from msgspec import Struct
from msgspec.structs import astuple, replace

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
    # True only of a session's ticket.
    from_session: bool = False
    # The token's digest, once it is stored.
    hash: bytes = b""

    @property
    def is_minted(self) -> bool:
        return not (self.manages_account or self.from_session)

    @property
    def holder(self) -> str:
        """Whose limits it uses. A minted token has its own, so that it cannot use up the player's."""
        return self.player if self.manages_account or self.from_session else self.parent or self.id

    def covers(self, table: str | None, campaign: str | None) -> bool:
        return self.table_id in (None, table) and self.campaign_id in (None, campaign)


GRANT_COLUMNS = ", ".join(Grant.__struct_fields__)
_GRANT_VALUES = ", ".join(f"${n}" for n, _ in enumerate(Grant.__struct_fields__, 1))


async def insert_player(connection: Connection, player: str, name: str, at: int) -> None:
    await connection.execute(
        "INSERT INTO players (id, name, created_at) VALUES ($1, $2, $3)", player, name, at
    )


async def hold_for_joining(connection: Connection, player: str) -> bool:
    """False if her account has ended. Her row's own lock would deadlock with subscribing a webhook."""
    return bool(
        await connection.fetchrow(
            """SELECT pg_advisory_xact_lock(hashtextextended(id, 0)) FROM players
            WHERE id = $1 AND disabled_at IS NULL FOR KEY SHARE""",
            player,
        )
    )


async def insert_token(connection: Connection, digest: bytes, grant: Grant) -> None:
    await connection.execute(
        "DELETE FROM tokens WHERE player = $1 AND expires_at < $2", grant.player, grant.created_at
    )
    await connection.execute(
        f"INSERT INTO tokens ({GRANT_COLUMNS}) VALUES ({_GRANT_VALUES})",
        *astuple(replace(grant, hash=digest)),
    )


async def note_user_agent(connection: Connection, token_id: str, user_agent: str) -> None:
    """A session keeps the first that it is given."""
    await connection.execute(
        "UPDATE tokens SET user_agent = $2 WHERE id = $1 AND user_agent IS NULL", token_id, user_agent
    )


async def user_agents(database: Database, token_ids: list[str]) -> dict[str, str]:
    rows = await database.fetch(
        "SELECT id, user_agent FROM tokens WHERE id = ANY($1) AND user_agent IS NOT NULL", token_ids
    )
    return {row["id"]: row["user_agent"] for row in rows}


async def is_read_only(database: Database, token_id: str | None) -> bool:
    return await database.fetchval("SELECT read_only FROM tokens WHERE id = $1", token_id) is not False


async def trim_tickets(connection: Connection, ticket: Grant, keep: int, keep_minted: int) -> None:
    """Makes room for `ticket` among its holder's. One of a minted token never pushes out a session's."""
    await connection.execute(
        """WITH alike AS (SELECT * FROM tokens WHERE player = $1 AND is_ticket AND from_session = $2)
        DELETE FROM tokens WHERE id IN (
            (SELECT id FROM alike WHERE $2 OR parent = $3 ORDER BY created_at DESC OFFSET $4)
            UNION (SELECT id FROM alike ORDER BY created_at DESC OFFSET $5)
        )""",
        *(ticket.player, ticket.from_session, ticket.parent, keep, keep_minted),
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
        f"""SELECT {GRANT_COLUMNS} FROM tokens WHERE hash = ANY($1)
        AND EXISTS (SELECT FROM players WHERE players.id = tokens.player AND disabled_at IS NULL)""",
        digests,
    )
    found = {row["hash"]: Grant(**row) for row in rows}
    return [found.get(digest) for digest in digests]


async def find_names(connection: Connection, groups: list[list[str]]) -> list[dict[str, str | None]]:
    """The names of each group of players. A deleted account has none."""
    wanted = [player for group in groups for player in group]
    rows = await connection.fetch("SELECT id, name FROM players WHERE id = ANY($1)", wanted)
    found = {row["id"]: row["name"] for row in rows}
    return [{player: found.get(player) for player in group} for group in groups]
