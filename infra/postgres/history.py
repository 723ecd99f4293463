"""The history projection: ended tables, who played them and how their dice fell."""

from msgspec import Struct, json

from domain.audit.participation import MILESTONES, Milestone, Participation
from domain.audit.recording import LoggedCommand
from domain.audit.statistics import Faces
from domain.table.state import Table
from infra.postgres.database import Connection, Database
from infra.postgres.lobby import LobbyRow, decode_rows

ABANDONED = "abandoned"
# Few enough that counting them holds up no other request. A transaction cannot rest between them.
ROLLS_PER_QUERY = 500

_decode_milestones = json.Decoder(list[Milestone]).decode
_decode_commands = json.Decoder(list[LoggedCommand]).decode


class MatchFilter(Struct, frozen=True, kw_only=True):
    """`asker` bounds what is found; `table` is for a token that reaches only one."""

    asker: str | None
    table: str | None = None
    player: str | None = None
    game: str | None = None
    campaign: str | None = None
    result: str | None = None
    abandoned: bool | None = None
    won: bool | None = None
    since: int | None = None
    until: int | None = None
    before: tuple[int, str] | None = None


async def _participation(connection: Connection, table_id: str) -> Participation:
    played, after = Participation(), 0
    while True:
        found = await connection.fetchval(
            """SELECT coalesce(json_agg(e ORDER BY version), '[]') FROM (
                SELECT version, type, seat, audience, rolls,
                       CASE WHEN type = ANY($2) THEN data ->> 'player' END AS player
                FROM events WHERE stream = $1 AND version > $3 AND (type = ANY($2) OR rolls::text <> '[]')
                ORDER BY version LIMIT $4
            ) e""",
            *(table_id, MILESTONES, after, ROLLS_PER_QUERY),
        )
        played.add(milestones := _decode_milestones(found))
        if len(milestones) < ROLLS_PER_QUERY:
            return played
        after = milestones[-1].version


async def project(connection: Connection, table_id: str, table: Table) -> None:
    """For an ended table, whose events this connection can already read."""
    played = await _participation(connection, table_id)
    setup, outcome = table.setup, table.outcome
    winners = outcome.winners if outcome else ()
    won = {"": bool(winners)} | {player: seat in winners for player, seat in played.final_seats.items()}
    dice = [
        {"player": player, "audience": audience, "sides": sides, "faces": counts}
        for (player, audience), faces in played.dice.items()
        for sides, counts in faces.items()
    ]
    await connection.execute(
        """WITH dice AS (
            INSERT INTO match_dice SELECT $1, d.*
            FROM json_to_recordset($11) AS d (player text, audience bigint, sides integer, faces integer[])
            ON CONFLICT DO NOTHING
        )
        INSERT INTO matches
            (table_id, player, won, ended_at, public, seeded, secrets_open, game, campaign, result)
        SELECT $1, p.*, $4, $5, $6, $7, $8, $9, $10 FROM unnest($2::text[], $3::boolean[]) AS p
        ON CONFLICT (table_id, player) DO UPDATE SET secrets_open = excluded.secrets_open""",
        table_id,
        list(won),
        list(won.values()),
        table.ended_at,
        setup.visibility == "public",
        setup.seeded,
        table.secrets_open,
        setup.game,
        setup.campaign,
        outcome.result if outcome else ABANDONED,
        json.encode(dice),
    )


class _Query:
    """Conditions on `matches h`. Only the filters in use are written, so that each mix gets its own plan."""

    def __init__(self, wanted: MatchFilter) -> None:
        self.arguments: list[object] = []
        self.asker = self.given(wanted.asker)
        tests = {
            "h.player =": wanted.player or "",
            "h.table_id =": wanted.table,
            "h.game =": wanted.game,
            "h.campaign =": wanted.campaign,
            "h.result =": wanted.result,
            "h.won =": wanted.won,
        }
        self.conditions = [
            f"{test} {self.given(value)}" for test, value in tests.items() if value is not None
        ]
        if wanted.abandoned is not None:
            self.conditions.append(f"h.result {'=' if wanted.abandoned else '<>'} '{ABANDONED}'")

    def given(self, value: object) -> str:
        self.arguments.append(value)
        return f"${len(self.arguments)}"

    def campaigns(self, *, removed: bool = False) -> str:
        return f"""SELECT campaign FROM campaign_members
            WHERE player = {self.asker} AND role {"=" if removed else "<>"} 'removed'"""

    def not_removed(self) -> str:
        return f"(h.campaign IS NULL OR h.campaign NOT IN ({self.campaigns(removed=True)}))"


async def search(database: Database, wanted: MatchFilter, limit: int) -> list[LobbyRow]:
    """Latest first. Public tables, her own and each campaign's are read in index order, then merged."""
    query = _Query(wanted)
    bounds = [f"{{0}}.ended_at >= {query.given(wanted.since or 0)}"]
    if wanted.until is not None:
        bounds.append(f"{{0}}.ended_at < {query.given(wanted.until)}")
    if wanted.before:
        bounds.append(f"({{0}}.ended_at, {{0}}.table_id) < ({', '.join(map(query.given, wanted.before))})")

    def latest(source: str, by: str, condition: str) -> str:
        conditions = [condition, *query.conditions, *(bound.format(by) for bound in bounds)]
        return f"""(SELECT h.ended_at, h.table_id FROM {source} WHERE {" AND ".join(conditions)}
            ORDER BY {by}.ended_at DESC, {by}.table_id DESC LIMIT {limit:d})"""

    public = latest("matches h", "h", "h.public")
    own = latest(
        "table_members m JOIN matches h USING (table_id)",
        "m",
        f"m.player = {query.asker} AND {query.not_removed()}",
    )
    in_campaign = latest("matches h", "h", "h.campaign = c.campaign")
    found = await database.fetchval(
        f"""SELECT coalesce(json_agg(t ORDER BY t.ended_at DESC, t.id DESC), '[]') FROM (
            {public} UNION {own} UNION (SELECT h.* FROM ({query.campaigns()}) c, LATERAL {in_campaign} h)
            ORDER BY ended_at DESC, table_id DESC LIMIT {limit:d}
        ) page JOIN tables t ON t.id = page.table_id""",
        *query.arguments,
    )
    return decode_rows(found)


async def dice_of(database: Database, wanted: MatchFilter) -> tuple[int, Faces]:
    """The dice of `wanted.player` that the asker may see, and at how many tables. Practice does not count."""
    query = _Query(wanted)
    rows = await database.fetch(
        f"""WITH seen AS (
            SELECT d.* FROM match_dice d JOIN matches h USING (table_id, player)
            LEFT JOIN table_members m ON m.table_id = h.table_id AND m.player = {query.asker}
            WHERE {" AND ".join(query.conditions)} AND NOT h.seeded
              AND (h.public OR h.campaign IN ({query.campaigns()})
                   OR m.seat IS NOT NULL AND {query.not_removed()})
              AND (d.audience >> coalesce(m.seat, 0) & 1 = 1 OR h.secrets_open AND d.audience <> 0)
        )
        SELECT sides, sum(times) AS times, (SELECT count(DISTINCT table_id) FROM seen) AS tables
        FROM seen, unnest(faces) WITH ORDINALITY AS f (times, face)
        GROUP BY sides, face ORDER BY sides, face""",
        *query.arguments,
    )
    faces: Faces = {}
    for row in rows:
        faces.setdefault(row["sides"], []).append(row["times"])
    return rows[0]["tables"] if rows else 0, faces


async def commands_between(database: Database, stream: str, first: int, last: int) -> list[LoggedCommand]:
    found = await database.fetchval(
        """SELECT coalesce(json_agg(c ORDER BY version), '[]') FROM (
            SELECT version, last_version, at, player, bot_seat, body
            FROM commands WHERE stream = $1 AND version BETWEEN $2 AND $3
        ) c""",
        stream,
        first,
        last,
    )
    return _decode_commands(found)
