"""One stream for all of a player's tables. Its resume point is her place in each of their feeds."""

import base64
import binascii
from collections.abc import AsyncIterator

from msgspec import DecodeError, Struct, msgpack

from domain.kernel.feed import visible
from domain.kernel.refusal import Refused
from domain.table.state import Table
from infra import ids
from infra.clock import now
from infra.postgres import lobby
from services.access import Visitor, may_see
from services.app import App
from services.streams.cache import Head
from services.streams.following import STREAM_PAGE, Follower, Frame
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


async def follow_all(
    app: App, follower: Follower, visitor: Visitor, bookmark: Bookmark, *, from_now: bool
) -> AsyncIterator[list[Frame]]:
    listener, player = follower.listener, visitor.player or ""
    changed: dict[str, int] | None = {player: 0}
    while changed is not None:
        if player in changed:
            searched_at = now()
            known = [f"{ids.TABLE}_{packed.hex()}" for packed in bookmark.places]
            for table_id in dict.fromkeys(
                known + await lobby.tables_of(app.database, player, bookmark.since)
            ):
                if table_id not in listener.topics:
                    app.wakeups.follow(listener, table_id)
                    async for frames in _catch_up(app, follower, visitor, bookmark, table_id, None, from_now):
                        yield frames
            bookmark.since = max(bookmark.since, searched_at - _SLACK_MS)
            await _drop_ended(app, follower, visitor, bookmark)
            if from_now:
                from_now = False
                yield [Frame(bookmark.text())]
        for table_id, version in changed.items():
            if table_id != player and table_id in listener.topics:
                async for frames in _catch_up(
                    app, follower, visitor, bookmark, table_id, version, from_now=False
                ):
                    yield frames
        if follower.heartbeat_due():
            yield []
        changed = await follower.changes()


async def _catch_up(
    app: App,
    follower: Follower,
    visitor: Visitor,
    bookmark: Bookmark,
    table_id: str,
    version: int | None,
    from_now: bool,
) -> AsyncIterator[list[Frame]]:
    packed = _packed(table_id)
    head: Head[Table] | None = await (
        app.tables.fresh(table_id) if version is None else app.tables.at_least(table_id, version)
    )
    if not (head and visitor.player in head.state.roster.members and await may_see(app, head, visitor)):
        app.wakeups.unfollow(follower.listener, table_id)
        bookmark.places.pop(packed, None)
        return
    feed = feed_of(head, visitor)
    last = head.position.n(feed)
    feed_before, after = bookmark.places.get(packed, (feed, last if from_now else 0))
    after = after if feed_before == feed else 0
    bookmark.places[packed] = feed, after
    while after < last:
        frames = []
        for event in visible(await app.tables.page(head, feed, after, STREAM_PAGE), table_id, feed):
            after = event.n
            bookmark.places[packed] = feed, after
            frames.append(Frame(bookmark.text(), event))
        follower.heartbeat_due()
        yield frames


async def _drop_ended(app: App, follower: Follower, visitor: Visitor, bookmark: Bookmark) -> None:
    for packed, (feed, after) in list(bookmark.places.items()):
        table_id = f"{ids.TABLE}_{packed.hex()}"
        head = await app.tables.at_least(table_id, 0)
        ended_at = head and head.state.ended_at
        if head and ended_at and ended_at < bookmark.since and after >= head.position.n(feed):
            del bookmark.places[packed]
            app.wakeups.unfollow(follower.listener, table_id)
