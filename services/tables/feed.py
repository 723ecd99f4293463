"""Reading one table's feed: by page, by long poll, or as it happens."""

from collections.abc import AsyncIterator
from typing import Annotated

from msgspec import Meta, Struct

from domain.kernel.feed import FeedEvent, feed_name, visible
from domain.table.state import Table
from services.access import Visitor, may_see, no_such_table, visit
from services.app import App
from services.streams.cache import Head
from services.streams.following import STREAM_PAGE, Follower, Frame


class EventPage(Struct, frozen=True):
    """The next events of the reader's feed."""

    events: list[FeedEvent]
    cursor: Annotated[int, Meta(description="Send this as `after` to go on.")]
    feed: Annotated[str, Meta(description="Whose numbering this is. Start again from 0 when it changes.")]


def feed_of(head: Head[Table], visitor: Visitor) -> int:
    return head.state.roster.viewer(visitor.player).seat


async def read_page(app: App, head: Head[Table], feed: int, after: int, limit: int) -> EventPage:
    events = visible(await app.tables.page(head, feed, after, limit), head.id, feed)
    return EventPage(events, events[-1].n if events else min(after, head.position.n(feed)), feed_name(feed))


async def _table_at(app: App, visitor: Visitor, table_id: str, version: int) -> Head[Table] | None:
    head = await app.tables.at_least(table_id, version)
    return head if head and await may_see(app, head, visitor) else None


async def long_poll(
    app: App, follower: Follower, visitor: Visitor, table_id: str, after: int, limit: int
) -> EventPage:
    """Returns early only for what the reader may see: a hidden event leaves her waiting."""
    head = await visit(app, table_id, visitor)
    feed = feed_of(head, visitor)
    while head.position.n(feed) <= after and feed_of(head, visitor) == feed and not head.state.roster.ended:
        changed = await follower.changes()
        if changed is None:
            break
        follower.heartbeat_due()
        newer = await _table_at(app, visitor, table_id, changed.get(table_id, head.position.version))
        if newer is None:
            raise no_such_table()
        head = newer
    return await read_page(app, head, feed_of(head, visitor), after, limit)


def follow_table(
    app: App, follower: Follower, visitor: Visitor, head: Head[Table], after: int
) -> AsyncIterator[list[Frame]] | None:
    """None if the table has ended and the reader has all of it."""
    if head.state.roster.ended and after >= head.position.n(feed_of(head, visitor)):
        return None
    return _frames(app, follower, visitor, head, after)


async def _frames(
    app: App, follower: Follower, visitor: Visitor, head: Head[Table], after: int
) -> AsyncIterator[list[Frame]]:
    """Yields frames, or none at a heartbeat, until the table ends or the reader's feed is no longer hers."""
    table_id = head.id
    feed = feed_of(head, visitor)
    after = min(after, head.position.n(feed))
    while True:
        while after < head.position.n(feed):
            events = visible(await app.tables.page(head, feed, after, STREAM_PAGE), table_id, feed)
            after = events[-1].n
            follower.heartbeat_due()
            yield [Frame(str(event.n), event) for event in events]
        if head.state.roster.ended:
            return
        version = head.position.version
        del head  # An idle stream should not keep alive a table that the cache has let go.
        while not (changed := await follower.changes()):
            if changed is None:
                return
            follower.heartbeat_due()
            yield []
        newer = await _table_at(app, visitor, table_id, changed.get(table_id, version))
        if newer is None or feed_of(newer, visitor) != feed:
            yield [Frame("0")]
            return
        head = newer
        del newer
