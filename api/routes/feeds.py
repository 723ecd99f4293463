"""Events: by page, by long poll and as a stream."""

from typing import Annotated, Literal

from msgspec import Meta

from api.http import parameters as p
from api.http.endpoint import endpoint
from api.http.request import Request
from api.http.streaming import EVENT_STREAM, following, send_events
from api.openapi import examples
from domain.kernel.messages import Input
from services.access import Grant, Visitor, visit
from services.app import App
from services.tables import feed
from services.tables.all_feeds import follow_all, read_bookmark
from services.tables.feed import EventPage


class PageQuery(Input, frozen=True):
    after: p.After = 0
    limit: p.EventLimit = 200
    wait: p.Wait = 0
    invite: p.Invite = None


class StreamQuery(Input, frozen=True):
    after: p.After = 0
    ticket: p.Ticket = None
    invite: p.Invite = None
    close_after: p.CloseAfter = None


class AllTablesQuery(Input, frozen=True):
    start: Annotated[
        Literal["beginning", "now"],
        Meta(description="Where your open tables start, if you are not resuming."),
    ] = "beginning"
    ticket: p.Ticket = None
    close_after: p.CloseAfter = None


@endpoint(
    "GET", "/v1/tables/{id}/events", "listEvents", narrow_tokens=True, reply_example=examples.event_page
)
async def list_events(
    app: App, request: Request, grant: Grant | None, id: str, query: PageQuery
) -> EventPage:
    """Read your feed

    Your seat's events or, without a seat, the spectators'. With `wait` this is a long poll, which can do all
    that a stream does. A table that has ended is never waited for.
    """
    visitor = Visitor(grant, query.invite)
    if query.wait:
        with following(app, request, visitor, id, seconds=query.wait) as follower:
            return await feed.long_poll(app, follower, visitor, id, query.after, query.limit)
    head = await visit(app, id, visitor)
    return await feed.read_page(app, head, feed.feed_of(head, visitor), query.after, query.limit)


@endpoint(
    "GET",
    "/v1/tables/{id}/stream",
    "streamEvents",
    narrow_tokens=True,
    tickets=True,
    returns=str,
    media_type=EVENT_STREAM,
    headers={"Last-Event-ID": "The `n` of the last event that you have. It overrides `after`."},
    other_replies={204: "The table has ended and you have all its events, so `EventSource` stops."},
    reply_example=examples.stream,
)
async def stream_events(app: App, request: Request, grant: Grant | None, id: str, query: StreamQuery) -> None:
    """Follow your feed

    Server-sent events: each `data` is a `FeedEvent` and each `id` its `n`. The stream closes when the table
    ends. When you gain or lose a seat it sends `id: 0` and closes, so that you reconnect to your new feed.
    """
    visitor, after = Visitor(grant, query.invite), p.resume_after(request, query.after)
    with following(app, request, visitor, id, seconds=query.close_after) as follower:
        batches = feed.follow_table(app, follower, visitor, await visit(app, id, visitor), after)
        if batches is not None:
            await send_events(request, follower, batches)


@endpoint(
    "GET",
    "/v1/stream",
    "streamMyTables",
    narrow_tokens=True,
    tickets=True,
    returns=str,
    media_type=EVENT_STREAM,
    headers={"Last-Event-ID": "The last `id` that you have."},
)
async def stream_my_tables(app: App, request: Request, grant: Grant, query: AllTablesQuery) -> None:
    """Follow all your tables

    Server-sent events from every open table that you host, sit at or watch, and from those that you join
    later. Each `data` is a `FeedEvent`; `id` is opaque. A table's `n` starts again with a new feed.
    """
    last_id = request.header(b"last-event-id")
    bookmark = read_bookmark(last_id)
    with following(app, request, Visitor(grant), seconds=query.close_after) as follower:
        from_now = query.start == "now" and not last_id
        await send_events(
            request, follower, follow_all(app, follower, Visitor(grant), bookmark, from_now=from_now)
        )
