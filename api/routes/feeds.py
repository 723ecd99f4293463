"""Events: by page, by long poll and as a stream."""

from collections.abc import AsyncIterator
from typing import Annotated, Literal

from litestar import get
from litestar.params import FromPath
from litestar.response.base import ASGIResponse
from msgspec import Meta

from api.http import parameters as p
from api.http.access import Access
from api.http.lean import Lean
from api.http.parameters import Caller, MaybeCaller, Query, Services
from api.http.replies import Encoded, encode, reply
from api.http.request import Request
from api.http.streaming import EVENT_STREAM, EventStream, following
from api.openapi import examples
from domain.kernel.messages import Input
from services.access import Visitor, visit
from services.streams.following import Follower, Frame
from services.tables import feed
from services.tables.all_feeds import follow_all, read_bookmark
from services.tables.feed import EventPage

Linger = Annotated[bool, Meta(description="Go on waiting after the ending, for chat and a rematch.")]


class PageQuery(Input, frozen=True):
    after: p.After = 0
    limit: p.EventLimit = 200
    wait: p.Wait = 0
    linger: Linger = False
    invite: p.Invite = None
    spectate: p.Spectate = False


class StreamQuery(Input, frozen=True):
    after: p.After = 0
    ticket: p.Ticket = None
    invite: p.Invite = None
    close_after: p.CloseAfter = None
    linger: Linger = False
    view: Annotated[
        feed.Views,
        Meta(description="When to send your view too. `turn` is while you are awaited, and at the end."),
    ] = "never"
    spectate: p.Spectate = False


class AllTablesQuery(Input, frozen=True):
    start: Annotated[
        Literal["beginning", "now"],
        Meta(description="Where your open tables start, if you are not resuming."),
    ] = "beginning"
    ticket: p.Ticket = None
    close_after: p.CloseAfter = None


@Lean(
    "/v1/tables/{id:str}/events",
    http_method="GET",
    operation_id="listEvents",
    guards=[Access(token="optional", narrow=True)],
    query=PageQuery,
    responses={200: reply(EventPage)},
    reply_example=examples.event_page,
)
async def list_events(request: Request) -> ASGIResponse:
    """Read your feed

    Your seat's events or, without a seat, the spectators'. With `wait` this is a long poll, which can do all
    that a stream does. A table that has ended is waited for only with `linger`.
    """
    app, id, params = request.services, request.path_params["id"], request.query(PageQuery)
    visitor = Visitor(request.grant, params.invite, params.spectate)
    if params.wait:
        with following(request, id, seconds=params.wait) as follower:
            page = await feed.long_poll(app, follower, visitor, id, params.after, params.limit, params.linger)
    else:
        head = await visit(app, id, visitor)
        page = await feed.read_page(app, head, feed.feed_of(head, visitor), params.after, params.limit)
    return Encoded(encode(page))


@get(
    "/v1/tables/{id:str}/stream",
    operation_id="streamEvents",
    guards=[Access(token="optional", narrow=True, tickets=True)],
    responses={204: reply(None, "The table has ended and you have all its events, so `EventSource` stops.")},
    media_type=EVENT_STREAM,
    headers={"Last-Event-ID": "The `n` of the last event that you have. It overrides `after`."},
    reply_example=examples.stream,
)
async def stream_events(
    app: Services, request: Request, grant: MaybeCaller, id: FromPath[str], params: Query[StreamQuery]
) -> EventStream:
    """Follow your feed

    Server-sent events: each `data` is a `FeedEvent` and each `id` its `n`. The stream closes when the table
    ends. When you gain or lose a seat it sends `id: 0` and closes, so that you reconnect to your new feed.

    With `view`, a message with `event: view` and a `TableView` as its `data` comes whenever the stream has
    caught up, at first and after new events. A view that is read with a ticket has no `invite`.
    """
    visitor, after = Visitor(grant, params.invite, params.spectate), p.resume_after(request, params.after)
    return EventStream(
        following(request, id, seconds=params.close_after),
        lambda follower: feed.follow_table(app, follower, visitor, id, after, params.view, params.linger),
    )


@get(
    "/v1/stream",
    operation_id="streamMyTables",
    guards=[Access(narrow=True, tickets=True)],
    media_type=EVENT_STREAM,
    headers={"Last-Event-ID": "The last `id` that you have."},
)
async def stream_my_tables(
    app: Services, request: Request, grant: Caller, params: Query[AllTablesQuery]
) -> EventStream:
    """Follow all your tables

    Server-sent events from every open table that you host, sit at or watch, and from those that you join
    later. Each `data` is a `FeedEvent`; `id` is opaque. A table's `n` starts again with a new feed.
    """
    last_id = request.header("Last-Event-ID")
    bookmark, from_now = (
        await read_bookmark(app, grant.player, last_id),
        params.start == "now" and not last_id,
    )

    async def batches(follower: Follower) -> AsyncIterator[list[Frame]]:
        return follow_all(app, follower, grant, bookmark, from_now=from_now)

    return EventStream(following(request, seconds=params.close_after), batches)
