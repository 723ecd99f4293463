"""A campaign's own events and its tables' play, merged by time as they are read.

Nothing is copied into the campaign, so a move costs the same at its tables as at any other. Each table is
read in the feed that the reader has there, and so shows her no more than the table itself would.
"""

from collections import deque
from collections.abc import AsyncIterator
from typing import Annotated, Any, Generic, TypeVar

from msgspec import Meta, Struct, json

from domain.campaign.events import TableEnded, TableOpened
from domain.campaign.state import FEED_NAMES, MEMBERS, Campaign
from domain.kernel.audience import SPECTATORS
from domain.kernel.clock import Timestamp
from domain.kernel.dice import Roll
from domain.kernel.feed import Entry, feed_name, visible
from domain.kernel.messages import type_of
from domain.table.state import Table
from services.access import no_such_campaign
from services.app import App
from services.campaigns.cursor import Cursor, Place
from services.streams.cache import Head, StreamCache

S = TypeVar("S")

READ_AHEAD = 100


class Reader(Struct, frozen=True):
    """A member. With `public` she is given only what every member may see; without `play`, no tables."""

    player: str
    public: bool = False
    play: bool = True


class CampaignFeedEvent(Struct, frozen=True):
    """An event of a campaign, or of one of its tables."""

    campaign: str
    table: Annotated[str | None, Meta(description="Null for the campaign's own events.")]
    feed: Annotated[str, Meta(description="Whose numbering `n` is, at that table or in the campaign.")]
    n: Annotated[int, Meta(description="Counts without gaps in that feed.")]
    public_n: Annotated[int | None, Meta(description="Its `n` for all who can look; null if private.")]
    at: Timestamp
    type: str
    seat: int | None
    text: str
    rolls: tuple[Roll, ...]
    data: Annotated[
        Any,
        Meta(
            description="By `type`; see `CampaignEventData`, or `EventData` for a table's.",
            extra_json_schema={"type": "object"},
        ),
    ]


def shown(campaign_id: str, table_id: str | None, feed: int, entries: list[Entry]) -> list[CampaignFeedEvent]:
    name = feed_name(feed) if table_id else FEED_NAMES[feed]
    return [
        CampaignFeedEvent(
            campaign_id, table_id, name, e.n, e.public_n, e.at, e.type, e.seat, e.text, e.rolls, e.data
        )
        for e in visible(entries, campaign_id, feed)
    ]


class _Source(Generic[S]):
    """One stream, read in one feed."""

    def __init__(self, cache: StreamCache[S], head: Head[S], feed: int) -> None:
        self.head = head
        self.feed = feed
        self.place = Place(feed)
        self._cache = cache
        self._ahead: deque[Entry] = deque()

    @property
    def has_more(self) -> bool:
        return self.place.n < self.head.position.n(self.feed)

    def _pass(self, entry: Entry) -> None:
        self.place = Place(self.feed, entry.n(self.feed), entry.public_n)

    def skip_all(self) -> None:
        self._pass(self.head.position)

    async def skip(self, feed: int, n: int) -> None:
        """Goes past the event `n` of `feed`, which is either the reader's or the public one."""
        if n := min(n, self.head.position.n(feed)):
            self._pass((await self._cache.page(self.head, feed, n - 1, 1))[0])

    async def resume(self, place: Place) -> None:
        if place.feed != self.feed:
            await self.skip(SPECTATORS, place.public_n)
        elif place.n > self.head.position.n(self.feed):
            self.skip_all()
        else:
            self.place = place

    async def peek(self) -> Entry:
        if not self._ahead:
            self._ahead.extend(await self._cache.next_few(self.head, self.feed, self.place.n, READ_AHEAD))
        return self._ahead[0]

    async def take(self) -> Entry:
        self._pass(await self.peek())
        return self._ahead.popleft()


class Merge:
    """What a reader has yet to see, as of the moment when it was opened."""

    def __init__(self, app: App, reader: Reader, head: Head[Campaign]) -> None:
        feed = head.state.feed_of(reader.player)
        if feed is None:
            raise no_such_campaign()
        self._app = app
        self.reader = reader
        self.own = _Source(app.campaigns, head, MEMBERS if reader.public else feed)
        self.tables: dict[str, _Source[Table]] = {}

    @classmethod
    async def open(cls, app: App, campaign_id: str, reader: Reader, after: Cursor | int | None) -> "Merge":
        """From a cursor, from one of the campaign's own events or, with None, from now."""
        known = after.tables if isinstance(after, Cursor) and reader.play else {}
        head = await app.campaigns.fresh(campaign_id)
        if head is None:
            raise no_such_campaign()
        merge = cls(app, reader, head)
        if isinstance(after, Cursor):
            await merge.own.resume(after.own)
            for source in await merge._follow(*known):
                await source.resume(known[source.head.id])
        elif after != 0:
            await merge.own.skip(merge.own.feed, head.position.n(merge.own.feed) if after is None else after)
            for source in await merge._follow(*head.state.tables if reader.play else ()):
                source.skip_all()
        return merge

    async def _follow(self, *table_ids: str) -> list[_Source[Table]]:
        """A cursor comes from the client, so neither its tables nor its feeds are taken on trust."""
        cache, reader, sources = self._app.tables, self.reader, []
        for head in (await cache.all_fresh(table_ids)).values():
            if head.state.setup.campaign == self.own.head.id:
                feed = SPECTATORS if reader.public else head.state.roster.viewer(reader.player).seat
                source = self.tables[head.id] = _Source(cache, head, feed)
                sources.append(source)
        return sources

    def cursor(self) -> Cursor:
        return Cursor(self.own.place, {table_id: source.place for table_id, source in self.tables.items()})

    async def events(self, limit: int) -> AsyncIterator[CampaignFeedEvent]:
        """After each, `cursor` is just past it."""
        for _ in range(limit):
            source = await self._next_source()
            if source is None:
                return
            entry = await source.take()
            if source is self.own and self.reader.play:
                if entry.type == type_of(TableOpened):
                    await self._follow(json.decode(entry.data, type=TableOpened).table)
                elif entry.type == type_of(TableEnded):
                    self.tables.pop(json.decode(entry.data, type=TableEnded).table, None)
            table_id = None if source is self.own else source.head.id
            for event in shown(self.own.head.id, table_id, source.feed, [entry]):
                yield event

    async def _next_source(self) -> _Source[Any] | None:
        # On equal times a table goes first, since what the campaign does then follows from it.
        sources: list[_Source[Any]] = [*self.tables.values(), self.own]
        waiting = [((await s.peek()).at, order) for order, s in enumerate(sources) if s.has_more]
        if not waiting:
            return None
        earliest = sources[min(waiting)[1]]
        if earliest is self.own and (entry := await earliest.peek()).type == type_of(TableEnded):
            return await self._unfinished(json.decode(entry.data, type=TableEnded).table) or earliest
        return earliest

    async def _unfinished(self, table_id: str) -> _Source[Table] | None:
        """All of a table's play comes before its end, whatever the nodes' clocks said."""
        source = self.tables.get(table_id)
        if source is not None and not source.head.state.roster.ended:
            place = source.place
            for source in await self._follow(table_id):
                await source.resume(place)
        return source if source and source.has_more else None
