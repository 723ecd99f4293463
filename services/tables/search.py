"""The lobby: lists of tables, from the projection."""

from collections.abc import Sequence
from typing import Annotated

from msgspec import Meta, Struct
from msgspec.structs import replace

from domain.games import GAMES
from domain.kernel.audience import reaches
from domain.kernel.clock import Timestamp, timestamp
from domain.kernel.game import Game, Outcome
from domain.table.events import Visibility
from domain.table.roster import Status
from domain.table.state import Table
from domain.table.view import Person, SeatView, You, awaited
from infra.postgres import lobby
from infra.postgres.lobby import LobbyFilter as LobbyFilter
from infra.postgres.lobby import LobbyRow
from infra.postgres.players import Grant
from services.access import has_access
from services.app import App


class TableSummary(Struct, frozen=True):
    """A table in a list. It holds only what a spectator may see."""

    id: str
    game: str
    name: str
    status: Status
    visibility: Visibility
    host: str | None
    campaign: str | None
    seeded: bool
    turn_seconds: int | None
    created_at: Timestamp
    ended_at: Timestamp | None
    seats: list[SeatView]
    outcome: Outcome | None
    you: You | None
    my_turn: bool
    my_question: Annotated[
        bool, Meta(description="As `my_turn`, but not while you are merely free to act, as CAIN's Admin is.")
    ]
    my_notice: Annotated[bool, Meta(description="You have been given notice, and have not answered.")]
    my_veto: Annotated[bool, Meta(description="You are the host, and a vote will carry unless you refuse.")]


async def find_tables(app: App, grant: Grant | None, wanted: LobbyFilter) -> list[LobbyRow]:
    if grant is not None:
        if grant.campaign_id and wanted.campaign not in (None, grant.campaign_id):
            return []
        wanted = replace(wanted, table=grant.table_id, campaign=grant.campaign_id or wanted.campaign)
        if wanted.campaign is not None:
            wanted = replace(wanted, insider=await has_access(app, wanted.campaign, grant.player))
    return await lobby.search(app.database, wanted)


async def summaries(app: App, rows: Sequence[LobbyRow], player: str | None) -> list[TableSummary]:
    names = await app.players.names({seat.player for row in rows for seat in row.seats if seat.player})
    found = [_summary(row, player, names) for row in rows]
    unsure = [one.id for one in found if one.my_turn and _names_its_questions(one.game)]
    heads = await app.tables.all_fresh(unsure)
    return [
        replace(one, my_question=_is_asked(heads[one.id].state, player)) if one.id in heads else one
        for one in found
    ]


def _names_its_questions(game_id: str) -> bool:
    """In any other game whoever is awaited has a question, so its tables need not be loaded."""
    return game_id in GAMES and type(GAMES[game_id]).questions is not Game.questions


def _is_asked(table: Table, player: str | None) -> bool:
    viewer = table.roster.viewer(player)
    return viewer.seat in awaited(table) and bool(table.game.questions(table.state, viewer, table.options))


def _summary(row: LobbyRow, player: str | None, names: dict[str, str | None]) -> TableSummary:
    you = next((You(s.seat, s.role) for s in row.seats if player and s.player == player), None)
    my_turn = you is not None and reaches(row.awaited, you.seat)
    seats = [
        SeatView(
            s.seat,
            s.role,
            s.name,
            s.bot,
            reaches(row.awaited, s.seat),
            Person(s.player, names[s.player]) if s.player else None,
        )
        for s in row.seats
    ]
    return TableSummary(
        id=row.id,
        game=row.game,
        name=row.name,
        status=row.status,
        visibility=row.visibility,
        host=row.host,
        campaign=row.campaign,
        seeded=row.seeded,
        turn_seconds=row.turn_seconds,
        created_at=timestamp(row.created_at),
        ended_at=None if row.ended_at is None else timestamp(row.ended_at),
        seats=seats,
        outcome=row.outcome,
        you=you,
        my_turn=my_turn,
        my_question=my_turn,
        my_notice=player is not None and any(seat.doubted == player for seat in row.seats),
        my_veto=player is not None and player == row.host and any(seat.carrying for seat in row.seats),
    )
