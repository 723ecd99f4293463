"""One stream for all of a player's tables. Its resume point is her place in each of their feeds."""

import base64
import binascii
from collections.abc import AsyncIterator

from msgspec import DecodeError, Struct, msgpack

from domain.kernel.feed import visible
from domain.kernel.refusal import Refused
from infra import ids
from infra.clock import now
from infra.postgres import lobby
from services.access import Visitor, may_see
from services.app import App
from services.streams.cache import if_installed
from services.streams.following import STREAM_PAGE, Follower, Frame, LiveFeed, follow
from services.streams.wakeups import Listener
from services.tables.feed import feed_of

# Commits that were under way during a search, and clocks that differ between nodes, fall within this.
_SLACK_MS = 10_000


class Bookmark(Struct, array_like=True, forbid_unknown_fields=True):
    """`places` holds a feed and its last `n`, by table. Tables that ended before `since` are done with."""

    since: int
    places: dict[bytes, tuple[int, int]]

    def text(self) -> str:
        return base64.urlsafe_b64encode(msgpack.encode(self)).decode().rstrip("=")


def read_bookmark(text: str | None) -> Bookmark:
    if not text:
        return Bookmark(now(), {})
    try:
        bookmark = msgpack.decode(base64.urlsafe_b64decode(text + "=="), type=Bookmark)
        if 0 <= bookmark.since < 2**53 and all(n >= 0 for _, n in bookmark.places.values()):
            return bookmark
    except (DecodeError, binascii.Error, ValueError):
        pass
    raise Refused("unknown-resume-point", "Last-Event-ID is not an id that this stream has sent.")


def _packed(table_id: str) -> bytes:
    return bytes.fromhex(table_id.partition("_")[2])


def _table_id(packed: bytes) -> str:
    return f"{ids.TABLE}_{packed.hex()}"


def follow_all(
    app: App, follower: Follower, visitor: Visitor, bookmark: Bookmark, *, from_now: bool
) -> AsyncIterator[list[Frame]]:
    return follow(follower, _AllTables(app, follower.listener, visitor, bookmark, from_now))


class _AllTables(LiveFeed):
    def __init__(
        self, app: App, listener: Listener, visitor: Visitor, bookmark: Bookmark, from_now: bool
    ) -> None:
        self._app = app
        self._listener = listener
        self._visitor = visitor
        self._bookmark = bookmark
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
                frames.append(Frame(self._bookmark.text()))
        return frames

    async def _search(self, player: str) -> None:
        self._searched_at = now()
        found = await lobby.tables_of(self._app.database, player, self._bookmark.since)
        for table_id in (*map(_table_id, self._bookmark.places), *found):
            if table_id not in self._listener.topics:
                self._app.wakeups.follow(self._listener, table_id)
                self._unread[table_id] = None

    async def _page(self, table_id: str) -> list[Frame]:
        app, visitor, places, packed = self._app, self._visitor, self._bookmark.places, _packed(table_id)
        version = self._unread[table_id]
        head = await if_installed(
            app.tables.fresh(table_id) if version is None else app.tables.at_least(table_id, version)
        )
        if not (head and visitor.player in head.state.roster.members and await may_see(app, head, visitor)):
            self._drop(table_id)
            return []
        feed = feed_of(head, visitor)
        last = head.position.n(feed)
        feed_before, after = places.get(packed, (feed, last if self._from_now else 0))
        after = after if feed_before == feed else 0
        places[packed] = feed, after
        frames = []
        for event in visible(await app.tables.page(head, feed, after, STREAM_PAGE), table_id, feed):
            after = event.n
            places[packed] = feed, after
            frames.append(Frame(self._bookmark.text(), event))
        if after >= last:
            del self._unread[table_id]
        return frames

    async def _drop_ended(self) -> None:
        for packed, (feed, after) in list(self._bookmark.places.items()):
            head = await if_installed(self._app.tables.at_least(_table_id(packed), 0))
            ended_at = head and head.state.ended_at
            if head and ended_at and ended_at < self._bookmark.since and after >= head.position.n(feed):
                self._drop(head.id)

    def _drop(self, table_id: str) -> None:
        self._app.wakeups.unfollow(self._listener, table_id)
        self._bookmark.places.pop(_packed(table_id), None)
        self._unread.pop(table_id, None)
