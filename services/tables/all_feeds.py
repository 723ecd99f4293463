"""One stream for all of a player's tables. Its resume point is her place in each of their feeds."""

from collections.abc import AsyncIterator
from functools import partial

from msgspec import Struct

from domain.kernel.feed import visible
from infra.clock import now
from infra.postgres import lobby
from services.access import Grant, Visitor, may_see
from services.app import App
from services.streams.cache import if_installed
from services.streams.following import STREAM_PAGE, Follower, Frame, LiveFeed, follow
from services.streams.resume_points import ResumePoints, read_resume_point, unknown_resume_point
from services.streams.wakeups import Listener
from services.tables.feed import feed_of

# Commits that were under way during a search, and clocks that differ between nodes, fall within this.
_SLACK_MS = 10_000


class Bookmark(Struct):
    """`places` holds a feed and its last `n`, by table. Tables that ended before `since` are done with."""

    since: int
    places: dict[str, tuple[int, int]]


async def read_bookmark(app: App, player: str, text: str | None) -> Bookmark:
    if not text:
        return Bookmark(now(), {})
    hers = partial(lobby.joined_among, app.database, player)
    bookmark = Bookmark(*await read_resume_point(app.database, text, int, tuple[int, int], hers))
    if 0 <= bookmark.since < 2**53 and all(n >= 0 for _, n in bookmark.places.values()):
        return bookmark
    raise unknown_resume_point()


def follow_all(
    app: App, follower: Follower, grant: Grant, bookmark: Bookmark, *, from_now: bool
) -> AsyncIterator[list[Frame]]:
    return follow(follower, _AllTables(app, follower.listener, grant, bookmark, from_now))


class _AllTables(LiveFeed):
    def __init__(
        self, app: App, listener: Listener, grant: Grant, bookmark: Bookmark, from_now: bool
    ) -> None:
        self._app = app
        self._listener = listener
        self._visitor = Visitor(grant)
        self._bookmark = bookmark
        self._ids = ResumePoints(app.database, grant)
        self._from_now = from_now
        # Tables with news, and the version to read; None asks the database for it.
        self._unread: dict[str, int | None] = {}
        # When the search began whose tables are still being read.
        self._searched_at: int | None = None

    async def read(self, changed: dict[str, int]) -> list[Frame]:
        player = self._visitor.player or ""
        is_first = not (changed or self.behind)
        if is_first or player in changed:
            await self._search(player)
        for topic, version in changed.items():
            if topic != player and topic in self._listener.topics:
                self._unread.setdefault(topic, version)
        frames: list[Frame] = []
        while self._unread and not frames:
            frames = await self._page(next(iter(self._unread)))
        self.behind = bool(self._unread)
        if not self.behind and self._searched_at is not None:
            # Only now has every table that the search found its place in the bookmark.
            self._bookmark.since = max(self._bookmark.since, self._searched_at - _SLACK_MS)
            self._searched_at = None
            await self._drop_ended()
            if self._from_now:
                self._from_now = False
                frames.append(await self._frame())
        return frames

    async def _frame(self, event: object = None) -> Frame:
        return Frame(await self._ids.id_of(self._bookmark.since, self._bookmark.places), event)

    async def _search(self, player: str) -> None:
        self._searched_at = now()
        found = await lobby.tables_of(self._app.database, player, self._bookmark.since)
        for table_id in (*self._bookmark.places, *found):
            if table_id not in self._listener.topics:
                self._app.wakeups.follow(self._listener, table_id)
                self._unread[table_id] = None

    async def _page(self, table_id: str) -> list[Frame]:
        app, visitor, places = self._app, self._visitor, self._bookmark.places
        version = self._unread[table_id]
        head = await if_installed(
            app.tables.fresh(table_id) if version is None else app.tables.at_least(table_id, version)
        )
        if not (head and visitor.player in head.state.roster.members and await may_see(app, head, visitor)):
            self._drop(table_id)
            return []
        feed = feed_of(head, visitor)
        last = head.position.n(feed)
        feed_before, after = places.get(table_id, (feed, last if self._from_now else 0))
        after = after if feed_before == feed else 0
        places[table_id] = feed, after
        frames = []
        for event in visible(await app.tables.next_few(head, feed, after, STREAM_PAGE), table_id, feed):
            after = event.n
            places[table_id] = feed, after
            frames.append(await self._frame(event))
        if after >= last:
            del self._unread[table_id]
        return frames

    async def _drop_ended(self) -> None:
        for table_id, (feed, after) in list(self._bookmark.places.items()):
            head = await if_installed(self._app.tables.at_least(table_id, 0))
            ended_at = head and head.state.ended_at
            if head and ended_at and ended_at < self._bookmark.since and after >= head.position.n(feed):
                self._drop(head.id)

    def _drop(self, table_id: str) -> None:
        self._app.wakeups.unfollow(self._listener, table_id)
        self._bookmark.places.pop(table_id, None)
        self._unread.pop(table_id, None)
