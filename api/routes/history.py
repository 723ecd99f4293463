"""Ended tables, replays, transcripts and dice statistics."""

from datetime import UTC, datetime
from typing import Annotated, Literal

from litestar import get
from litestar.openapi import ResponseSpec
from litestar.params import FromPath
from msgspec import Meta, Struct

from api.http import parameters as p
from api.http.access import Access
from api.http.downloads import Download
from api.http.parameters import MaybeCaller, Query, Services
from api.http.request import Request
from api.openapi import examples
from domain.kernel.audience import HIGHEST_SEAT
from domain.kernel.messages import Input, Token, matching
from domain.table.view import TableView
from services.access import Visitor, visit
from services.history import replays, search
from services.history.replays import TableDice
from services.history.search import MatchFilter, PlayerDice
from services.tables.feed import EventPage
from services.tables.search import TableSummary, summaries

MARKDOWN = "text/markdown"

# The pattern admits only days that exist, so that whatever the schema allows is accepted.
_LEAP_YEAR = "([2-9][0-9](0[48]|[2468][048]|[13579][26])|([2468][048]|[3579][26])00)"
_MONTH_AND_DAY = "((0[1-9]|1[0-2])-(0[1-9]|1[0-9]|2[0-8])|(0[13-9]|1[0-2])-(29|30)|(0[13578]|1[02])-31)"
_HOURS_AND_MINUTES = "([01][0-9]|2[0-3]):[0-5][0-9]"
_TIME = rf"T{_HOURS_AND_MINUTES}:[0-5][0-9](\.[0-9]{{1,9}})?(Z|[+-]{_HOURS_AND_MINUTES})"
Moment = Annotated[
    str,
    matching(
        f"((19|[2-9][0-9])[0-9]{{2}}-{_MONTH_AND_DAY}|{_LEAP_YEAR}-02-29)({_TIME})?",
        "such as 2026-12-25 or 2026-12-25T10:00:00Z",
    ),
]
Seat = Annotated[
    Annotated[int, Meta(ge=0, le=HIGHEST_SEAT)] | None,
    Meta(description="0 is the spectators'. Another's seat needs `secrets_open`."),
]


class MatchSearch(p.Paging, frozen=True):
    player: Annotated[Token | None, Meta(description="The id of someone who played there.")] = None
    game: Token | None = None
    campaign: Token | None = None
    since: Annotated[Moment | None, Meta(description="Ended at or after this time, or UTC day's start.")] = (
        None
    )
    until: Annotated[Moment | None, Meta(description="Ended before this time, or UTC day's start.")] = None
    status: Literal["finished", "abandoned"] | None = None
    result: Annotated[Token | None, Meta(description="The outcome's `result`.")] = None
    won: Annotated[bool | None, Meta(description="Whether `player` won or, without one, anyone did.")] = None


class MatchPage(Struct):
    """Ended tables, the latest first."""

    items: list[TableSummary]
    next: str | None


class TableQuery(Input, frozen=True):
    invite: p.Invite = None


class SeatQuery(TableQuery, frozen=True):
    seat: Seat = None


class MomentQuery(SeatQuery, frozen=True):
    n: Annotated[
        Annotated[int, Meta(ge=1, le=2**31 - 1)] | None, Meta(description="By default, the last.")
    ] = None


class ReplayPageQuery(SeatQuery, frozen=True):
    after: p.After = 0
    limit: p.EventLimit = 200


class PlayerDiceQuery(Input, frozen=True):
    game: Token | None = None
    campaign: Token | None = None


def _milliseconds(moment: str | None) -> int | None:
    if moment is None:
        return None
    parsed = datetime.fromisoformat(moment)
    return round(parsed.replace(tzinfo=parsed.tzinfo or UTC).timestamp() * 1000)


@get("/v1/history", operation_id="searchHistory", guards=[Access(token="optional", narrow=True)])
async def search_history(app: Services, grant: MaybeCaller, params: Query[MatchSearch]) -> MatchPage:
    """Search ended tables

    The public ones, your own and those of your campaigns, the latest first.
    """
    asker = grant.player if grant else None
    wanted = MatchFilter(
        asker=asker,
        player=params.player,
        game=params.game,
        campaign=params.campaign,
        result=params.result,
        abandoned=None if params.status is None else params.status == "abandoned",
        won=params.won,
        since=_milliseconds(params.since),
        until=_milliseconds(params.until),
        before=params.before,
    )
    rows = await search.find_matches(app, grant, wanted, params.limit + 1)
    items = await summaries(app, rows[: params.limit], asker)
    return MatchPage(items, params.next([(row.ended_at or 0, row.id) for row in rows]))


@get(
    "/v1/tables/{id:str}/replay",
    operation_id="replayView",
    guards=[Access(token="optional", narrow=True)],
    errors=(403,),
)
async def replay_view(
    app: Services, grant: MaybeCaller, id: FromPath[str], params: Query[MomentQuery]
) -> TableView:
    """Get a seat's view as it was

    The view just after event `n` of that seat's feed, without actions. By default the seat is your own.
    """
    visitor = Visitor(grant, params.invite)
    return await replays.view_at(app, await visit(app, id, visitor), visitor.player, params.seat, params.n)


@get(
    "/v1/tables/{id:str}/replay/events",
    operation_id="replayEvents",
    guards=[Access(token="optional", narrow=True)],
    errors=(403,),
    reply_example=examples.event_page,
)
async def replay_events(
    app: Services, grant: MaybeCaller, id: FromPath[str], params: Query[ReplayPageQuery]
) -> EventPage:
    """Read a seat's feed

    By default the seat is your own. Another's comes without its whispers, numbered as if there had been none.
    """
    visitor = Visitor(grant, params.invite)
    head = await visit(app, id, visitor)
    return await replays.events_of(app, head, visitor.player, params.seat, params.after, params.limit)


@get(
    "/v1/tables/{id:str}/transcript",
    operation_id="getTranscript",
    guards=[Access(token="optional", narrow=True)],
    errors=(403,),
    responses={200: ResponseSpec(str, generate_examples=False, media_type=MARKDOWN)},
    media_type=MARKDOWN,
)
async def get_transcript(
    app: Services, request: Request, grant: MaybeCaller, id: FromPath[str], params: Query[SeatQuery]
) -> Download:
    """Read the game as Markdown

    Without `seat`: your own feed or, once secrets are open, every seat's but for whispers.
    """
    visitor = Visitor(grant, params.invite)
    pieces = replays.transcript_of(app, await visit(app, id, visitor), visitor.player, params.seat)
    return Download(request, pieces, f"{MARKDOWN}; charset=utf-8")


@get("/v1/tables/{id:str}/dice", operation_id="getTableDice", guards=[Access(token="optional", narrow=True)])
async def get_table_dice(
    app: Services, grant: MaybeCaller, id: FromPath[str], params: Query[TableQuery]
) -> TableDice:
    """Count a table's dice

    Those in your feed or, once secrets are open, all of them, beside what fair dice would give.
    """
    visitor = Visitor(grant, params.invite)
    return await replays.dice_at(app, await visit(app, id, visitor), visitor.player)


@get(
    "/v1/players/{id:str}/dice", operation_id="getPlayerDice", guards=[Access(token="optional", narrow=True)]
)
async def get_player_dice(
    app: Services, grant: MaybeCaller, id: FromPath[str], params: Query[PlayerDiceQuery]
) -> PlayerDice:
    """Count a player's dice

    Those that you may see, at ended tables other than practice ones, beside what fair dice would give.
    """
    return await search.dice_of(app, grant, id, params.game, params.campaign)
