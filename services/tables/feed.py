"""Reading one table's feed: by page, by long poll, or as it happens."""

from collections.abc import AsyncIterator
from typing import Annotated, Literal

from msgspec import Meta, Struct
from msgspec.structs import replace

from domain.kernel.feed import FeedEvent, feed_name, visible
from domain.table.state import Table
from domain.table.view import awaited
from services.access import Visitor, may_see, no_such_table, visit, withheld_from
from services.app import App
from services.streams.cache import Head
from services.streams.following import STREAM_PAGE, Follower, Frame, LiveFeed, follow
from services.tables.views import kept_view, view_of

Views = Literal["never", "turn", "always"]


class EventPage(Struct, frozen=True):
    """The next events of the reader's feed."""

    events: list[FeedEvent]
    cursor: Annotated[int, Meta(description="Send this as `after` to go on.")]
    feed: Annotated[str, Meta(description="Whose numbering this is. Start again from 0 when it changes.")]


def feed_of(head: Head[Table], visitor: Visitor) -> int:
    return head.state.roster.viewer(visitor.viewer).seat


async def read_page(app: App, head: Head[Table], feed: int, after: int, limit: int) -> EventPage:
    events = visible(await app.tables.page(head, feed, after, limit), head.id, feed)
    return EventPage(events, events[-1].n if events else min(after, head.position.n(feed)), feed_name(feed))


async def _table_at(app: App, visitor: Visitor, table_id: str, version: int) -> Head[Table] | None:
    head = await app.tables.at_least(table_id, version)
    return head if head and await may_see(app, head, visitor) else None


def _is_over(head: Head[Table], linger: bool) -> bool:
    """One who lingers waits on after the ending, for chat and a rematch."""
    return head.state.roster.ended and not linger


async def long_poll(
    app: App,
    follower: Follower,
    visitor: Visitor,
    table_id: str,
    after: int,
    limit: int,
    linger: bool = False,
) -> EventPage:
    """Returns early only for what the reader may see: a hidden event leaves her waiting."""
    head = await visit(app, table_id, visitor)
    feed = feed_of(head, visitor)
    while head.position.n(feed) <= after and feed_of(head, visitor) == feed and not _is_over(head, linger):
        changed = await follower.next_change()
        if changed is None:
            break
        newer = await _table_at(app, visitor, table_id, changed.get(table_id, head.position.version))
        if newer is None:
            raise no_such_table()
        head = newer
    return await read_page(app, head, feed_of(head, visitor), after, limit)


async def follow_table(
    app: App,
    follower: Follower,
    visitor: Visitor,
    table_id: str,
    after: int,
    views: Views,
    linger: bool = False,
) -> AsyncIterator[list[Frame]] | None:
    """None if the table has ended and the reader has all of it."""
    head = await visit(app, table_id, visitor)
    if _is_over(head, linger) and after >= head.position.n(feed_of(head, visitor)):
        return None
    withheld = {} if views == "never" else await withheld_from(app, visitor.grant)
    return follow(follower, _TableFeed(app, visitor, head, after, views, withheld, linger))


class _TableFeed(LiveFeed):
    """It ends with the table, or when the reader's feed is no longer hers."""

    def __init__(
        self,
        app: App,
        visitor: Visitor,
        head: Head[Table],
        after: int,
        views: Views,
        withheld: dict[str, object],
        linger: bool,
    ) -> None:
        self._app = app
        self._visitor = visitor
        self._table_id = head.id
        self._version = head.position.version
        self._feed = feed_of(head, visitor)
        self._after = min(after, head.position.n(self._feed))
        self._views = views
        self._withheld = withheld
        self._linger = linger
        self._viewed = -1

    async def read(self, changed: dict[str, int]) -> list[Frame]:
        table_id, feed = self._table_id, self._feed
        head = await _table_at(self._app, self._visitor, table_id, changed.get(table_id, self._version))
        if head is None or feed_of(head, self._visitor) != feed:
            self.ended = True
            return [Frame("0")]
        position = head.position
        self._version, last = position.version, position.n(feed)
        frames = []
        if self._after < last:
            events = visible(
                await self._app.tables.next_few(head, feed, self._after, STREAM_PAGE), table_id, feed
            )
            self._after = events[-1].n
            frames = [Frame(str(event.n), event) for event in events]
        self.behind = self._after < last
        self.ended = not self.behind and _is_over(head, self._linger)
        # A view follows only her own feed, so a hidden event sends none.
        if self._views != "never" and not self.behind and self._viewed < last:
            is_live, self._viewed = bool(frames) and self._viewed >= 0, last
            if self._views == "always" or head.state.roster.ended or feed in awaited(head.state):
                viewer = self._visitor.viewer
                view = (is_live and kept_view(head, viewer)) or await view_of(self._app, head, viewer)
                frames.append(Frame(str(last), replace(view, **self._withheld), "view"))
        return frames
