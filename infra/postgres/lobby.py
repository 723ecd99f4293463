"""The lobby projection: a row per table, and who belongs to it."""

from collections.abc import Collection

from msgspec import Struct, json

from domain.kernel.game import Outcome
from domain.table.events import Visibility
from domain.table.roster import Status
from domain.table.state import Table
from infra.postgres.database import Connection, Database


class ListedSeat(Struct, frozen=True):
    seat: int
    role: str
    name: str
    bot: bool
    player: str | None
    # Its player, or the one for whom a bot plays it, while she has a notice to answer.
    doubted: str | None = None
    # Its player has cast a vote that will carry unless the host refuses it.
    carrying: bool = False


class LobbyRow(Struct, frozen=True):
    id: str
    game: str
    name: str
    status: Status
    visibility: Visibility
    host: str | None
    campaign: str | None
    seeded: bool
    turn_seconds: int | None
    created_at: int
    ended_at: int | None
    seats: list[ListedSeat]
    outcome: Outcome | None
    awaited: int = 0


class LobbyFilter(Struct, frozen=True, kw_only=True):
    player: str | None
    mine: bool = False
    my_turn: bool = False
    offered: bool = False
    # Set for a member of `campaign`, who sees its private tables too.
    insider: bool = False
    table: str | None = None
    game: str | None = None
    status: str | None = None
    ended: bool | None = None
    campaign: str | None = None
    before: tuple[int, str] | None = None
    limit: int


decode_rows = json.Decoder(list[LobbyRow]).decode


async def project(connection: Connection, table_id: str, table: Table) -> None:
    setup, roster, members = table.setup, table.roster, sorted(table.roster.members)
    doubted = {seat.number: player for player, seat in roster.doubted.items()}
    voters = {vote.player for vote in roster.votes if roster.notice_of(vote.motion)}
    await connection.execute(
        """WITH gone AS (
            DELETE FROM table_members WHERE table_id = $1 AND player <> ALL($14)
        ), staying AS (
            INSERT INTO table_members (table_id, player, seat, created_at, ended_at)
            SELECT $1, player, seat, $10, $11 FROM unnest($14::text[], $15::smallint[]) AS m (player, seat)
            ON CONFLICT (table_id, player) DO UPDATE SET seat = excluded.seat, ended_at = excluded.ended_at
        )
        INSERT INTO tables (id, game, name, status, visibility, host, campaign, seeded, turn_seconds,
                               created_at, ended_at, seats, outcome, offered)
        VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13, $16)
        ON CONFLICT (id) DO UPDATE SET status = $4, host = $6, ended_at = $11, seats = $12, outcome = $13,
            turn_seconds = $9, offered = $16""",
        table_id,
        setup.game,
        setup.name,
        roster.status,
        setup.visibility,
        roster.host,
        setup.campaign,
        setup.seeded,
        roster.turn_seconds,
        table.created_at,
        table.ended_at,
        json.encode(
            [
                ListedSeat(
                    s.number, s.role, s.name, s.bot, s.player, doubted.get(s.number), s.player in voters
                )
                for s in roster.seats
            ]
        ),
        json.encode(table.outcome),
        members,
        [roster.viewer(member).seat for member in members],
        sorted(roster.offered),
    )


# Removal from a campaign evicts her only from open tables; she stays in the history of ended ones.
_NOT_REMOVED = """(t.campaign IS NULL OR t.visibility = 'public' OR NOT EXISTS (
    SELECT FROM campaign_members c
    WHERE c.campaign = t.campaign AND c.player = m.player AND c.role = 'removed'
))"""
_OFFERED = "offered <> '{{}}' AND offered @> ARRAY[{}::text]"


async def search(database: Database, wanted: LobbyFilter) -> list[LobbyRow]:
    """Newest first. Her own tables and the public ones are each read in index order, then merged."""
    arguments: list[object] = []

    def given(value: object) -> str:
        arguments.append(value)
        return f"${len(arguments)}"

    equal = {"id": wanted.table, "game": wanted.game, "status": wanted.status, "campaign": wanted.campaign}
    shared = [f"t.{column} = {given(value)}" for column, value in equal.items() if value is not None]
    ended = [] if wanted.ended is None else ["ended_at IS NOT NULL" if wanted.ended else "ended_at IS NULL"]
    shared += [f"t.{condition}" for condition in ended]
    limit = given(wanted.limit)

    def branch(join: str, order: str, conditions: list[str]) -> str:
        if wanted.before:
            conditions.append(f"({order}) < ({given(wanted.before[0])}, {given(wanted.before[1])})")
        return f"""(SELECT t.id FROM tables t JOIN streams s ON s.id = t.id {join}
            WHERE {" AND ".join(conditions + shared)}
            ORDER BY {order.replace(",", " DESC,")} DESC LIMIT {limit})"""

    player = given(wanted.player)
    own = [f"m.player = {player}", _NOT_REMOVED, *(f"m.{condition}" for condition in ended)]
    if wanted.my_turn:
        own += ["m.ended_at IS NULL", "s.awaited >> m.seat & 1 = 1"]
    if wanted.offered:
        branches = [branch("", "t.created_at, t.id", [_OFFERED.format(player)])]
    else:
        branches = [branch("JOIN table_members m ON m.table_id = t.id", "m.created_at, m.table_id", own)]
    if not (wanted.mine or wanted.my_turn or wanted.offered):
        branches.append(
            branch("", "t.created_at, t.id", ["true" if wanted.insider else "t.visibility = 'public'"])
        )
    found = await database.fetchval(
        f"""SELECT coalesce(json_agg(r ORDER BY created_at DESC, id DESC), '[]') FROM (
            SELECT tables.*, awaited FROM tables JOIN streams USING (id)
            WHERE id IN ({" UNION ".join(branches)}) ORDER BY created_at DESC, id DESC LIMIT {limit}
        ) r""",
        *arguments,
    )
    return decode_rows(found)


async def count_open(connection: Connection, player: str) -> int:
    """Only tables that she hosts or sits at, so that others cannot use up her allowance."""
    count: int = await connection.fetchval(
        """SELECT count(*) FROM table_members m JOIN tables t ON t.id = m.table_id
        WHERE m.player = $1 AND m.ended_at IS NULL AND (m.seat > 0 OR t.host = $1)""",
        player,
    )
    return count


async def tables_of(database: Database, player: str, ended_since: int) -> list[str]:
    rows = await database.fetch(
        """SELECT table_id FROM table_members WHERE player = $1 AND (ended_at IS NULL OR ended_at >= $2)
        ORDER BY created_at, table_id""",
        player,
        ended_since,
    )
    return [row["table_id"] for row in rows]


async def joined_among(database: Database, player: str, tables: Collection[str]) -> set[str]:
    sql = "SELECT table_id FROM table_members WHERE player = $1 AND table_id = ANY($2)"
    return {row["table_id"] for row in await database.fetch(sql, player, list(tables))}


async def in_campaign_among(database: Database, campaign: str, tables: Collection[str]) -> set[str]:
    sql = "SELECT id FROM tables WHERE campaign = $1 AND id = ANY($2)"
    return {row["id"] for row in await database.fetch(sql, campaign, list(tables))}


async def tables_offered(database: Database, player: str) -> list[str]:
    rows = await database.fetch(f"SELECT id FROM tables WHERE {_OFFERED.format('$1')}", player)
    return [row["id"] for row in rows]


async def membership_marks(database: Database, players: Collection[str], ended_since: int) -> dict[str, int]:
    """A number per player that changes when she joins or leaves a table."""
    rows = await database.fetch(
        """SELECT player, sum(hashtext(table_id)) AS mark FROM table_members
        WHERE player = ANY($1) AND (ended_at IS NULL OR ended_at >= $2) GROUP BY player""",
        list(players),
        ended_since,
    )
    return {row["player"]: row["mark"] for row in rows}
